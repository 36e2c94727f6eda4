from unittest import mock

import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from lld_guard.lld.resolve import siblings
from tests.support.designs import SHOP, MemoryProposal, check_plan, faults

CREATES = "- Create: `shop/new.py`"
MODIFIES = "- Modify: `shop/new.py`"
BASE = dict.fromkeys(SHOP, "")


@pytest.mark.parametrize(
    ("own", "other", "is_sibling"),
    [
        ("specs/001-coupons/tasks.md", "specs/001-coupons/plan.md", True),
        ("plans/2026-01-06-coupons-ui.md", "plans/2026-01-05-coupons-api.md", True),
        ("plans/2026-01-06-coupons.md", "plans/2026-01-05-search.md", False),
        ("specs/001-coupons/tasks.md", "specs/002-search/plan.md", False),
    ],
)
def test_only_a_document_of_the_same_feature_creates_a_file(own, other, is_sibling):
    result = check_plan(MODIFIES, path=own, tree=BASE | {other: CREATES})
    assert faults(result) == ([] if is_sibling else [("path-missing", "shop/new.py")])


def test_a_plan_that_is_named_or_changed_alongside_is_a_sibling():
    assert faults(check_plan(MODIFIES, also={"docs/plans/search.md": CREATES})) == []
    assert (
        faults(check_plan(f"After search.md:\n{MODIFIES}", tree=BASE | {"docs/plans/search.md": CREATES}))
        == []
    )


@pytest.mark.parametrize("sibling", [MODIFIES, "- " * 100 + CREATES])
def test_a_sibling_that_creates_nothing_or_is_unreadable_excuses_nothing(sibling):
    result = check_plan(MODIFIES, tree=BASE | {"docs/plans/coupons-api.md": sibling})
    assert faults(result) == [("path-missing", "shop/new.py")]


@pytest.mark.parametrize("row", ["Create: `shop/{old,new}.py`", "Modify: `shop/new.py` (new)"])
def test_a_sibling_creates_it_however_that_is_written(row):
    assert faults(check_plan(MODIFIES, also={"docs/plans/search.md": f"- {row}"})) == []


@pytest.mark.parametrize(
    "row", ["Create: `shop/kit/`", "Create: `shop/kit` (directory)", "Rename: `shop/billing` to `shop/kit`"]
)
def test_a_sibling_makes_its_folder(row):
    tree = BASE | {"shop/billing/tax.py": "", "docs/plans/coupons-api.md": f"- {row}"}
    assert faults(check_plan("- Modify: `shop/kit/tax.py`", tree=tree)) == []


@pytest.mark.parametrize(
    "path", ["app/[id]/(main).tsx", "shop/Makefile", "shop/größe.py", "shop/.env.sample"]
)
def test_a_sibling_creates_an_odd_name(path):
    assert (
        faults(check_plan(f"- Modify: `{path}`", also={"docs/plans/search.md": f"- Create: `{path}`"})) == []
    )


def test_a_sibling_creates_files_however_many_are_sought():
    paths = [f"shop/new_{n}.py" for n in range(30)]
    others = {f"docs/plans/part-{n}.md": f"- Create: `{path}`" for n, path in enumerate(paths)}
    assert faults(check_plan("".join(f"- Modify: `{path}`\n" for path in paths), also=others)) == []


@pytest.mark.parametrize(
    "sentence", ["Extract the totals into `shop/new.py`.", "First of all,\nwrite `shop/new.py`."]
)
def test_a_sentence_of_a_sibling_creates_it(sentence):
    sibling = {"docs/plans/search.md": f"# Search\n\n{sentence}\n"}
    assert faults(check_plan("Update `shop/new.py`.\n")) != []
    assert faults(check_plan("Update `shop/new.py`.\n", also=sibling)) == []


@pytest.mark.parametrize("sibling", [MODIFIES, "# Part\n\nSee `shop/new.py`, and update it to match.\n"])
def test_siblings_that_only_modify_the_file_are_not_parsed(sibling):
    others = {f"specs/001/part-{n}.md": sibling for n in range(5)}
    with mock.patch.object(siblings, "read_document", wraps=siblings.read_document) as read_document:
        check_plan(MODIFIES, path="specs/001/plan.md", tree=BASE | others)
    assert read_document.call_count == 0


def test_the_siblings_and_ignore_rules_of_many_plans_are_read_in_one_batch():
    plans = {f"specs/{n}/tasks.md": f"- Modify: `p{n}/a.py`\n{MODIFIES}" for n in range(10)}
    others = {f"specs/{n}/plan.md": CREATES for n in range(10)} | {
        f"p{n}/.gitignore": "a.py" for n in range(10)
    }
    proposal = MemoryProposal(BASE | others, plans)
    assert faults(check_design(proposal, Settings(), named=list(plans))) == []
    assert len(proposal.reads) <= 3
