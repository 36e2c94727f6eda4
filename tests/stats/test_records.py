import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lld_guard.stats.figures import count
from lld_guard.stats.formats import as_markdown, as_text
from lld_guard.stats.records import Skip, assemble, parse
from lld_guard.stats.sections import sections
from tests.support.lineage import History

((PATH, CONTENT),) = History().fail("a").files.items()
RECORD = json.loads(CONTENT)


def changed(**fields):
    return json.dumps(RECORD | fields).encode()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\x00",
        b"[]",
        CONTENT[:-9],
        pytest.param(b"[" * 100_000, id="deep"),
        changed(version="1"),
        changed(version=True),
        changed(version=0),
        changed(kind="other"),
        changed(revision=-1),
        changed(revision="2"),
        changed(log={"bytes": 10**400}),
        changed(diagnostics=[{"code": 1}]),
        changed(breaker={"attempt": 1, "reason": "@someone"}),
    ],
)
def test_what_is_no_record_is_damaged_under_our_name_and_foreign_under_another(content):
    assert parse(PATH, content) is Skip.DAMAGED
    assert parse("7-lld/pass-pr-7-002-abcdef0.json", content) is Skip.DAMAGED
    assert parse("7-lld/approved.json", content) is Skip.FOREIGN


def test_a_higher_version_is_newer_only_if_the_file_is_ours():
    assert parse(PATH, b'{"version": 2}') is parse("moved.json", changed(version=2)) is Skip.NEWER
    assert parse("other.json", b'{"version": 2}') is Skip.FOREIGN


def test_a_record_counts_under_any_name_with_new_fields_and_with_a_path_that_is_not_unicode():
    (content,) = History().fail("caf\udce9.py", added_later=1).files.values()
    assert parse("moved.json", content).diagnostics[0].path == "caf\udce9.py"


@given(
    st.dictionaries(st.sampled_from([*RECORD, "log", "summary_bytes"]), st.sampled_from([None, 0, 7, "", []]))
)
def test_any_record_is_counted_or_skipped(fields):
    lineage = assemble([(PATH, changed(**fields))])
    assert lineage.records + len(lineage.skipped) == 1
    shown = list(sections(count(lineage), show_all=False))
    assert "Lessons" in as_text(shown, colour=False) and "Lessons" in as_markdown(shown)
