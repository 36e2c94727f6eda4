import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from lld_guard.repo.proposal import Unread
from lld_guard.work.near_paths import MAX_PATHS, pair_up
from tests.support.designs import LLD, SHOP, MemoryProposal, check, codes, lld, row

BASE = dict.fromkeys(SHOP, "")
DESIGN = lld(row("shop/cart.py"), row("shop/coupons.py", "Add"), row("README.md"))
DONE = {"shop/cart.py": "", "shop/coupons.py": "", "README.md": ""}


def subjects(result):
    return [(f.code, f.subject) for f in result.findings]


def test_a_design_alone_is_not_compared():
    for also in ({}, {"README.md": "x"}, {"shop/price_list.py": "x"}):
        result = check(DESIGN, also=also)
        assert (result.plan, result.findings) == ((), ())


def test_a_picture_or_the_settings_beside_a_design_are_no_code():
    after = {LLD: DESIGN, "plans/flow.svg": "", ".github/lld-guard.yml": ""}
    assert check_design(MemoryProposal(BASE, after, branch="41-coupons"), Settings()).plan == ()


def test_configuration_beside_a_new_design_does_not_implement_it():
    after = {LLD: DESIGN, ".github/workflows/gate.yml": ""}
    assert check_design(MemoryProposal(BASE, after, branch="41-coupons"), Settings()).plan == ()
    assert check_design(MemoryProposal(BASE, after | {"a.py": ""}, branch="41-coupons"), Settings()).plan


def test_a_design_of_documents_is_implemented_by_documents():
    result = check(lld(row("README.md"), row("docs/guide.md")), also={"README.md": "x"})
    assert subjects(result) == [("change-unmade", "docs/guide.md")]


def test_planned_against_done():
    routine = [
        "tests/test_x.py",
        "web/a.spec.ts",
        "docs/a.png",
        "uv.lock",
        "web/package-lock.json",
        "made/a.py",
    ]
    also = dict.fromkeys(routine, "") | {"shop/cart.py": None, "README.md": "x", "shop/extra.py": ""}
    result = check(DESIGN, also=also, settings={"always-planned": "made/**"}, implements=[LLD])
    assert [(item.path, item.planned, item.done, item.outcome) for item in result.plan] == [
        ("shop/cart.py", "modify", "delete", "different"),
        ("shop/coupons.py", "add", None, "unmade"),
        ("README.md", "modify", "modify", "done"),
        ("shop/extra.py", None, "add", "unplanned"),
    ]
    assert codes(result) == ["change-unmade", "change-unplanned"]
    assert [f.severity for f in result.findings] == ["warning", "warning"]
    assert result.findings[-1].replacement.startswith("| `shop/extra.py` | Add |")


@pytest.mark.parametrize(
    ("rows", "also", "expected"),
    [
        ([row("shop/*.py")], {"shop/cart.py": "", "shop/new.py": ""}, []),
        ([row("shop/billing/", "Delete")], {"shop/billing/invoice.py": None}, []),
        ([row("pkg/", "Add")], {"pkg/a.py": ""}, []),
        (
            [row("pkg/", "Add"), row("pkg/a.py", "Add")],
            {"pkg/a.py": "", "pkg/b.py": ""},
            ["change-unplanned"],
        ),
        ([row("shop/cart.py"), row("Makefile", "Exists")], {"shop/cart.py": ""}, []),
        ([row("shop/cart.py → shop/bag.py", "Move")], {"shop/cart.py": None, "shop/bag.py": ""}, []),
        ([row("shop/cart.py → shop/bag.py", "Move")], {"shop/bag.py": ""}, []),
    ],
)
def test_what_a_row_covers(rows, also, expected):
    result = check(lld(*rows), also=also)
    assert result.plan
    assert codes(result) == expected


def test_an_unplanned_rename():
    after = {LLD: DESIGN, "shop/prices.py": ""} | DONE
    result = check_design(MemoryProposal(BASE, after, {"shop/prices.py": "shop/price_list.py"}), Settings())
    assert "`shop/price_list.py → shop/prices.py` | Rename" in result.findings[0].replacement


def test_several_designs_share_their_plans():
    second = {"docs/lld/b.md": lld(row("Makefile")), "Makefile": "", "extra.py": ""}
    assert subjects(check(DESIGN, also=DONE | second)) == [("change-unplanned", "extra.py")]


def test_a_merged_design_is_found_by_its_issue_and_only_compared():
    earlier = [
        row("shop/gone.py", "Delete"),
        row("old.py → shop/price_list.py", "Move"),
    ]
    before = BASE | {LLD: lld(row("shop/cart.py"), row("README.md"), *earlier), "docs/lld/LLD-410.md": ""}
    result = check_design(MemoryProposal(before, {"shop/cart.py": "x"}, description="Closes #41"), Settings())
    assert ([d.path for d in result.documents], subjects(result)) == ([LLD], [("change-unmade", "README.md")])
    only_documents = MemoryProposal(before, {"README.md": "x"}, branch="41-coupons")
    assert check_design(only_documents, Settings()).documents == ()
    assert codes(check_design(only_documents, Settings(), implements=[LLD])) == ["change-unmade"]


@pytest.mark.parametrize(("content", "why"), [("Prose.", "lists no files"), (Unread("too-large"), "1 MB")])
def test_a_merged_design_that_cannot_be_compared_is_noted(content, why):
    proposal = MemoryProposal(BASE | {LLD: content}, {"shop/cart.py": "x"}, branch="41-coupons")
    result = check_design(proposal, Settings())
    assert result.findings == ()
    assert why in result.notes[0]


def of_a_plan(plan, after):
    path = "docs/plans/coupons.md"
    proposal = MemoryProposal(BASE, {path: f"# Coupons\n\n{plan}", **after})
    return subjects(check_design(proposal, Settings(), implements=[path]))


def test_a_file_that_a_task_names_is_planned_whatever_the_verb():
    plan = "## Files\n\n- Create: `shop/a.py`\n\n## Tasks\n\n- [ ] Point the totals at `shop/rates.py`\n"
    after = dict.fromkeys(("shop/a.py", "shop/rates.py", "shop/extra.py"), "LIMIT = 5\n")
    assert of_a_plan(plan, after) == [("change-unplanned", "shop/extra.py")]


def test_a_bare_name_in_a_plan_may_be_created_in_any_folder():
    plan = "- Create: `Cart.test.tsx`\n- Create: `Tax.test.tsx`\n- Modify: `shop/cart.py`\n"
    after = {"web/tests/unit/Cart.test.tsx": "", "shop/cart.py": "LIMIT = 5\n"}
    assert of_a_plan(plan, after) == [("change-unmade", "Tax.test.tsx")]


def test_a_namesake_is_found_among_more_files_than_are_compared():
    made = [f"a/{number}.py" for number in range(MAX_PATHS)] + ["shop/deals/coupon_rules.py"]
    assert pair_up(["shop/coupon_rules.py"], made) == {"shop/coupon_rules.py": made[-1]}
