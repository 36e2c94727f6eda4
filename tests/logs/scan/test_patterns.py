import sys

import pytest
from pydantic import ValidationError

from lld_guard.errors import UsageError
from lld_guard.logs.scan import patterns
from tests.support.logs import brief, result

LINT = {
    "name": "sql",
    "regex": r"^(?P<severity>\w+) (?P<file>\S+)@(?P<line>\w+) (?P<code>\w+): (?P<message>.*)",
}


def test_named_groups_fill_the_finding():
    log = "\x1b[31mBAD\x1b[0m q.sql@3 L1: no star\nwarn q.sql@x L2: long\n"
    found = result(log, {"patterns": [LINT]}, tool="sql").findings
    assert [(f.tool, f.severity, f.file, f.line, f.code, f.message) for f in found] == [
        ("sql", "error", "q.sql", 3, "L1", "no star"),
        ("sql", "warning", "q.sql", None, "L2", "long"),
    ]


def test_without_groups_the_line_is_the_message():
    assert brief("a\nit DRIFTED\n", settings={"patterns": [{"regex": "DRIFT"}]}) == [
        (None, None, "error", "it DRIFTED")
    ]


def test_a_pattern_overrides_a_parser_on_the_same_line():
    own = {"regex": r"^(?P<file>\S+):(?P<line>\d+):1: error", "severity": "warning"}
    assert [f.severity for f in result("a.c:1:1: error: x\nok\n", {"patterns": [own]}).findings] == [
        "warning"
    ]


@pytest.mark.parametrize(
    ("regex", "reason"),
    [("(", "not a regular expression"), ("(?P<path>a)", "'path' is none of"), ("a*", "empty line")],
)
def test_a_bad_pattern_is_refused(regex, reason):
    with pytest.raises(ValidationError, match=reason):
        result("", {"patterns": [{"regex": regex}]})


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer signal")
def test_a_pattern_that_backtracks_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS_PER_BLOCK", 0.05)
    with pytest.raises(UsageError, match="takes too long"):
        result("a" * 80 + "!\n", {"patterns": [{"regex": "(a+)+$"}]})
