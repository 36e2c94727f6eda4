import pytest

from lld_guard.logs.parsers import registry
from lld_guard.report import log_text
from lld_guard.report.formats import Style
from lld_guard.report.model import Report
from tests.support.jobs import NOISE, invented, job
from tests.support.logs import errors, result


@pytest.fixture
def no_parsers(monkeypatch):
    monkeypatch.setattr(registry, "select", lambda *_: [])


def summary(output):
    return log_text.render(Report.of(result(job(("./ci", output, 1)))), Style())


@pytest.mark.parametrize(("output", "wanted"), invented("unknown-tools"))
def test_the_cause_is_shown_with_no_parser(no_parsers, output, wanted):
    text = summary(NOISE + output)
    assert [each for each in wanted if each not in text] == [], text
    assert len(text) < 2000


@pytest.mark.parametrize(("output", "wanted"), invented("unknown-tools"))
def test_no_parser_hides_the_cause(output, wanted):
    assert wanted[0] in summary(NOISE + output)


def test_different_causes_have_different_fingerprints(no_parsers):
    outputs = [case.values[0] for name in ("unknown-tools", "authors") for case in invented(name)]
    assert len({errors(output, failed=True)[0].fingerprint for output in outputs}) >= len(outputs) - 1


def test_the_last_meaningful_lines_always_end_the_excerpt():
    (error,) = errors(f"error: no such theme\n{NOISE}left the stage\nDownloading a\n\n", failed=True)
    assert error.message == "error: no such theme"
    assert error.detail.endswith("\nleft the stage")


@pytest.mark.parametrize(
    "line",
    [
        "Downloading error-prone-2.1.jar",
        "Receiving objects:  40% (4/10)",
        "Usage: shipit [--fail-fast]",
        "> Run with --stacktrace option to get the stack trace.",
        "✓ reports an error",
        "Found 0 errors",
    ],
)
def test_what_only_sounds_like_a_failure_is_not_the_cause(line):
    (error,) = errors(f"the theme is missing\n{line}\n", failed=True)
    assert error.message == "the theme is missing"


def test_the_cause_gives_the_place():
    (error,) = errors("pages/cart.tmpl:12:3: the tag is not closed\n", failed=True)
    assert (error.file, error.line, error.column) == ("pages/cart.tmpl", 12, 3)


def test_a_cause_far_from_the_end_of_a_large_log_is_kept():
    (error,) = errors(NOISE * 100 + "FATAL: no such theme\n" + NOISE * 800, failed=True)
    assert error.message == "FATAL: no such theme"
