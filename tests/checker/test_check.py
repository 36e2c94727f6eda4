import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.lld.select.selection import is_lld
from lld_guard.repo.proposal import Unread
from tests.support.designs import LLD, SHOP, MemoryProposal, check, codes, errors, lld, row

BASE = dict.fromkeys(SHOP, "")
GOOD, BAD = lld(row("shop/cart.py")), lld(row("shop/gone.py"))
OTHER = "docs/lld/done/LLD-041.md"


def severities(proposal, **options):
    return [(f.subject, f.severity) for f in check_design(proposal, Settings(), **options).findings]


@pytest.mark.parametrize(
    ("path", "settings", "selected"),
    [
        ("docs/lld/a/b.md", {}, True),
        ("Docs/LLD/Crème, b.MD", {}, True),
        ("lld-7.md", {}, True),
        (".plans/x.lld.md", {}, True),
        ("docs/lld/README.md", {}, False),
        ("docs/lld/feature-template.md", {}, False),
        ("docs/lineage/active/LLD-1.md", {}, False),
        ("docs/guide.md", {}, False),
        ("plans/a/b.md", {"paths": "./plans/"}, True),
        ("plans/a.png", {"paths": ["plans/**"]}, False),
        ("plans/a.txt", {"paths": ["plans/*.txt"]}, True),
        ("plans/a.txt", {"paths": ["plans/*.{md,txt}"]}, True),
        ("plans/old/a.md", {"paths": "plans\n!plans/old"}, False),
        ("docs/lld/old/a.md", {"exclude": "docs/lld/old"}, False),
        ("docs/lineage/a/validation-errors-draft001.md", {"paths": "docs", "exclude": None}, False),
    ],
)
def test_selection(path, settings, selected):
    assert is_lld(path, Settings.model_validate(settings)) is selected


def test_nothing_is_read_without_an_lld():
    proposal = MemoryProposal(BASE | {LLD: BAD}, {LLD: None, "shop/cart.py": "x"}, description="Closes #41")
    assert check_design(proposal, Settings()).documents == ()
    assert proposal.reads == []


def test_reads_are_few_and_progress_is_told():
    before = BASE | {"docs/lld/a.md": GOOD, "docs/lld/b.md": GOOD}
    proposal = MemoryProposal(before, {"docs/lld/a.md": GOOD + "x", "docs/lld/b.md": BAD, LLD: BAD})
    told = []
    result = check_design(proposal, Settings(), on_document=lambda *step: told.append(step))
    assert proposal.reads[0] == ("read", list(proposal.after))
    assert len(proposal.reads) <= 4
    assert told == [(3, 3)]
    assert [document.issue for document in result.documents] == [None, None, 41]


def test_what_the_proposal_adds_or_deletes_exists():
    document = lld(row("new/a.py", "Add"), row("new/b.py"), row("shop/cart.py", "Delete"))
    assert errors(check(document, also={"new/a.py": "", "new/b.py": "", "shop/cart.py": None})) == []


def test_an_old_error_is_a_notice_and_a_new_one_blocks():
    after = "Intro\n\n" + lld(row("shop/other.py"), row("shop/gone.py", "Update"), row("shop/gone.py"))
    proposal = MemoryProposal(BASE | {LLD: BAD}, {LLD: after})
    assert [severity for _, severity in severities(proposal)] == ["error", "notice", "error", "warning"]
    assert "notice" not in dict(severities(proposal, named=[LLD])).values()


def test_a_moved_lld_keeps_its_excuses_and_fingerprints():
    moved = MemoryProposal(BASE | {LLD: BAD}, {OTHER: BAD + "\n"}, renames={OTHER: LLD})
    assert severities(moved) == [("shop/gone.py", "notice")]
    assert check(BAD).findings[0].fingerprint == check("\n\n" + BAD, path=OTHER).findings[0].fingerprint


def test_a_rename_that_breaks_the_title_blocks():
    new = "docs/lld/LLD-042.md"
    assert severities(MemoryProposal(BASE | {LLD: GOOD}, {new: GOOD}, renames={new: LLD})) == [
        (None, "error")
    ]


@pytest.mark.parametrize("content", [Unread("symlink"), Unread("submodule"), Unread("too-large"), ">" * 99])
def test_what_was_not_read_never_passes_and_excuses_nothing(content):
    assert severities(MemoryProposal(BASE | {LLD: content}, {LLD: content})) == [(None, "error")]
    assert severities(MemoryProposal(BASE | {LLD: content}, {LLD: BAD})) == [("shop/gone.py", "error")]


def test_absent_documents():
    with pytest.raises(UsageError, match="no such file"):
        check(GOOD, implements=["nowhere.md"])
    with pytest.raises(CouldNotCheckError, match="no such file"):
        check(Unread("absent"))


def test_too_many_documents():
    assert len(check(GOOD, limit=1).documents) == 1
    with pytest.raises(CouldNotCheckError, match="2 designs, and at most 1"):
        check(GOOD, also={OTHER: GOOD}, limit=1)


def test_a_valid_draft_after_a_failing_one_has_nothing_stale():
    assert codes(check(BAD)) == ["path-missing"]
    assert severities(MemoryProposal(BASE | {LLD: BAD}, {LLD: GOOD})) == []


def test_only_narrows_the_changed_designs():
    bad = lld(row("shop/ghost.py"))
    result = check(bad, also={"docs/lld/LLD-042.md": bad}, only=[LLD])
    assert [document.path for document in result.documents] == [LLD]
