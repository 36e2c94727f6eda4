import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from lld_guard.lld.resolve.partial_tree import MAX_FOLDERS, folders_needed
from tests.support.designs import LLD, PLAN, SHOP, PartlyListedProposal, errors, faults, lld, row

TREE = (*SHOP, "apps/web/src/menu.ts", "apps/web/shop/till.py", "vendor/big/deep/tax.py")


def check_partly(document, path=PLAN, budget=1000, files=None):
    proposal = PartlyListedProposal(dict.fromkeys(TREE, "") | (files or {}), {path: document})
    proposal.budget = budget
    return check_design(proposal, Settings(), named=[path]), proposal


@pytest.mark.parametrize(
    ("text", "folders"),
    [
        ("- Modify: `shop/billing/invoice.py`", ["shop", "shop/billing"]),
        ("- Modify: `shop/*/a/*.py`", ["shop"]),
        ("In `apps/web`:\n\n- Modify: `src/menu.ts`", ["apps", "apps/web", "apps/web/src", "src"]),
        ("- Rename: `old/a.py` → `new/a.py`", ["old", "new"]),
        ("- Modify: `/srv/shop/cart.py`", ["srv", "srv/shop", "shop"]),
        ("- Modify: [cart.py](../shop/cart.py)", ["shop"]),
        ("See `shop/cart.py`, and the route a/b.", ["shop"]),
        ("- " * 100 + "too deep to read", []),
    ],
)
def test_the_folders_that_a_design_needs(text, folders):
    assert folders_needed({"docs/a.md": text.encode()}) == ["docs", *folders]


def test_claims_come_before_changed_files_and_the_list_is_bounded():
    text = "\n".join(f"- Modify: `p{n}/a.py`" for n in range(2 * MAX_FOLDERS)).encode()
    assert folders_needed({"a.md": text}, ["other/b.py"]) == [f"p{n}" for n in range(MAX_FOLDERS)]


def test_only_the_folders_of_a_sound_design_are_listed_and_in_one_batch():
    result, proposal = check_partly(lld(row("shop/billing/invoice.py"), row("shop/new.py", "Add")), LLD)
    assert (result.findings, result.notes) == ((), ())
    listed = [paths for call, paths in proposal.reads if call == "list_folders"]
    assert listed == [["docs", "docs/lld", "shop", "shop/billing"]]


@pytest.mark.parametrize(
    ("document", "path"), [(lld(row("shop/price-list.py")), LLD), ("- Modify: `shop/price-list.py`", PLAN)]
)
def test_a_false_claim_still_blocks_and_the_suggestion_says_that_it_searched_less(document, path):
    result, _ = check_partly(document, path)
    (finding,) = errors(result)
    assert (finding.code, finding.candidates[0]) == ("path-missing", "shop/price_list.py")
    assert any("too large to list whole" in note for note in result.notes)


@pytest.mark.parametrize("path", ["tax.py", "src/menu.ts", "vendor/**/*.py"])
def test_what_an_unlisted_folder_may_hold_is_said_to_be_unchecked(path):
    result, _ = check_partly(f"- Modify: `{path}`")
    assert faults(result) == []
    assert result.notes == (
        f"In `{PLAN}`, `{path}` could not be checked: the repository is too large to search.",
    )


def test_a_path_that_a_package_of_the_design_may_hide_is_only_a_warning():
    result, _ = check_partly("- Modify: `apps/web/src/menu.ts`\n- Modify: `shop/till.py`")
    assert faults(result) == [("reference-missing", "shop/till.py")]


@pytest.mark.parametrize("budget", range(8))
def test_no_budget_causes_a_false_block(budget):
    document = lld(row("vendor/big/deep/tax.py"), row("vendor/big/deep/new.py", "Add"), row("shop/*.py"))
    result, _ = check_partly(document, LLD, budget)
    assert faults(result) == []


def test_ignore_rules_and_siblings_are_found_in_the_listed_folders():
    files = {"shop/.gitignore": "local.py", "docs/plans/coupons-api.md": "- Create: `shop/api.py`"}
    result, _ = check_partly("- Modify: `shop/local.py`\n- Modify: `shop/api.py`", files=files)
    assert faults(result) == []
