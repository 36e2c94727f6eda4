"""What is not worth a reviewer's time, each beside the nearest case that is."""

import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from lld_guard.repo.file_kinds import is_test
from tests.support.designs import LLD, SHOP, MemoryProposal, check, lld, row

BASE = dict.fromkeys(SHOP, "")
CART = row("shop/cart.py")
PRICES = "shop/price_list.py"


def implement(design, changes=None, before=None):
    after = {"shop/cart.py": "x"} | (changes or {})
    proposal = MemoryProposal(BASE | {LLD: design} | (before or {}), after, description="Closes #41")
    return check_design(proposal, Settings())


def said(result):
    return [(finding.code, finding.subject) for finding in result.findings]


def plan(*lines):
    return "# Coupons\n\n## Tasks\n\n- Modify: `shop/cart.py`\n" + "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    "design",
    [
        lld(CART, row("shop/rules/", "Add (Directory)")),
        lld(CART, row("shop/billing")),
        lld(CART, row(PRICES, "Modify (if needed)")),
        lld(CART, row(PRICES, "Update if prices are cached")),
        lld(CART, row(PRICES, note="Export the new type if needed")),
        lld(CART, row(PRICES, note="Optional: cache the prices")),
        lld(CART, row(PRICES, note="May need a new import")),
        lld(CART, row("shop/billing/__init__.py", "Add", "Marks the package (if not present)")),
        lld(CART, row(PRICES, note="Handled in #52")),
        lld(CART, row(PRICES, note="Deferred to a follow-up PR")),
        plan("- Test: `tests/test_cart.py`"),
        plan("", f"### Prices (`{PRICES}`)"),
        plan("", "Then update `sales.py` with the new rules."),
        plan(f"- Modify: `{LLD}`"),
        plan(f"- [ ] If totals are cached, update `{PRICES}`"),
        plan(f"- [x] Update `{PRICES}` with sale prices"),
        plan("", "## Sale prices (deferred)", f"- Modify: `{PRICES}`"),
    ],
)
def test_a_row_that_is_not_due(design):
    result = implement(design)
    assert len(result.documents[0].rows) == 2
    assert (said(result), [item.path for item in result.plan]) == ([], ["shop/cart.py"])


@pytest.mark.parametrize(
    ("design", "path"),
    [
        (lld(CART, row(PRICES, note="Return zero if the item is unknown")), PRICES),
        (lld(CART, row(PRICES, note="Optional currency parameter")), PRICES),
        (lld(CART, row(PRICES, note="Add sale prices; tidy the imports if needed")), PRICES),
        (plan("- Test: `tests/test_coupons.py`"), "tests/test_coupons.py"),
        (plan("- Modify: `tests/test_cart.py`"), "tests/test_cart.py"),
        (plan(f"- [ ] Update `{PRICES}` with sale prices"), PRICES),
        (plan("", f"Then extend `{PRICES}` with sale prices."), PRICES),
    ],
)
def test_a_row_that_is_due_whether_declared_or_stated(design, path):
    assert said(implement(design)) == [("change-unmade", path)]


def test_an_add_that_an_earlier_pull_request_made_is_done():
    result = implement(lld(CART, row(PRICES, "Add")))
    assert (result.findings, [item.outcome for item in result.plan]) == ((), ["done", "done"])


def test_a_row_whose_file_is_gone_says_so():
    [finding] = implement(lld(CART, row("shop/gone.py"))).findings
    assert finding.message.endswith("but there is no such file to change.")


def test_a_file_changed_in_another_way_is_only_in_the_table():
    result = implement(lld(CART, row(PRICES, "Add")), {PRICES: "x"})
    assert (said(result), result.plan[1].outcome) == ([], "different")


@pytest.mark.parametrize(
    ("planned", "made"),
    [
        ("shop/coupons.py", "shop/coupon.py"),
        ("shop/coupons.py", "shop/coupon_rules.py"),
        ("shop/coupons.py", "shop/billing/coupons.py"),
        ("shop/vouchers.py", "shop/vuochers.py"),
        ("web/CouponForm.js", "web/coupon-form.tsx"),
        ("web/coupon.ts", "web/coupon/index.ts"),
        ("db/003_coupons.sql", "db/004_coupons.sql"),
        ("tests/test_coupons.py", "tests/unit/test_coupon.py"),
    ],
)
def test_a_file_under_a_near_name_is_paired(planned, made):
    result = implement(lld(CART, row(planned, "Add")), {made: "x"})
    assert said(result) == []
    assert [(i.path, i.instead, i.outcome) for i in result.plan[1:]] == [(planned, made, "different")]


@pytest.mark.parametrize(
    ("planned", "made"),
    [
        ("shop/order_model.py", "shop/user_model.py"),
        ("shop/coupons.py", "shop/coupons.sql"),
        ("shop/coupons.py", "tests/test_coupons.py"),
        ("shop/tax/rules/config.py", "shop/coupons/admin/config.py"),
        ("shop/drafts/.gitkeep", "shop/draft.py"),
        ("shop/a/__init__.py", "shop/b/__init__.py"),
        ("shop/coupon_api_v1.py", "shop/coupon_api_v2.py"),
    ],
)
def test_another_file_is_not_paired(planned, made):
    assert ("change-unmade", planned) in said(implement(lld(CART, row(planned, "Add")), {made: "x"}))


def test_one_file_stands_for_one_row():
    design = lld(CART, row("shop/coupon_rules.py", "Add"), row("shop/coupons.py", "Add"))
    assert said(implement(design, {"shop/coupon.py": "x"})) == [("change-unmade", "shop/coupon_rules.py")]


@pytest.mark.parametrize(
    ("after", "is_small"),
    [
        ("a\nb\nc\nd\ne\n1\n2\n3\n4\n", True),
        ("1\r\n2\r\n3\r\n4\r\ne\r\n", True),
        ("a\nb\nc\nd\ne\n1\n2\n3\n4\n5\n", False),
        ("", False),
        (None, False),
    ],
)
def test_an_unplanned_edit_of_up_to_four_lines_is_only_in_the_table(after, is_small):
    result = implement(lld(CART), {PRICES: after}, {PRICES: "a\nb\nc\nd\ne\n"})
    assert said(result) == ([] if is_small else [("change-unplanned", PRICES)])
    assert result.plan[1].outcome == "unplanned"


def test_gitignore_needs_no_row():
    assert said(implement(lld(CART), {".gitignore": "a\n" * 9, "web/.gitignore": "a"})) == []


@pytest.mark.parametrize(
    "path", ["openapi-spec.yaml", "api.spec.json", "src/spec/parser.ts", "spec/api.yaml"]
)
def test_a_specification_is_no_test(path):
    assert said(implement(lld(CART), {path: "x"})) == [("change-unplanned", path)]


@pytest.mark.parametrize("path", ["spec/rails_helper.rb", "gems/a/spec/", "src/a.spec.ts", "lib/a_spec.rb"])
def test_a_spec_is_a_test(path):
    assert is_test(path)


def test_a_broad_glob_plans_nothing():
    assert said(implement(lld(CART, row("**/*")), {"shop/new.py": "x"})) == [
        ("change-unplanned", "shop/new.py")
    ]


def test_what_a_plan_leaves_open_may_be_settled_in_any_way():
    design = plan("- Create: `db/<timestamp>_coupons.sql`", "- Modify: `a.ts`")
    before = {"web/a.ts": "", "api/a.ts": ""}
    result = implement(design, {"db/20260105_coupons.sql": "x", "web/a.ts": "x\n" * 9}, before)
    assert [item.outcome for item in result.plan] == ["done"] * 3


def test_the_rows_of_a_design_that_is_only_being_written_are_not_due():
    later = lld(CART, row(PRICES), row("Makefile")).replace("41", "42")
    result = check(lld(CART), also={"docs/lld/LLD-042.md": later, "shop/cart.py": "x"})
    assert (said(result), len(result.plan)) == ([], 1)
    assert said(implement(lld(CART), {"docs/lld/LLD-042.md": later})) == []


def test_a_design_that_the_body_links_to_as_background_is_not_due():
    other = "docs/lld/prices.md"
    before = BASE | {LLD: lld(CART), other: lld(row(PRICES))}
    proposal = MemoryProposal(before, {"shop/cart.py": "x"}, description=f"{LLD} builds on {other}.")
    result = check_design(proposal, Settings())
    assert (said(result), [document.path for document in result.documents]) == ([], [LLD])


def test_a_new_file_that_git_ignores_is_not_due():
    assert said(implement(lld(CART, row(".env", "Add")), before={".gitignore": ".env\n"})) == []


def test_one_of_two_alternatives_is_enough():
    design = plan(f"- Modify: `{PRICES}` or `shop/billing/invoice.py`")
    assert said(implement(design, {PRICES: "x"})) == []


def test_two_designs_that_list_one_file_report_it_once():
    design = lld(CART, row(PRICES))
    assert said(implement(design, before={"docs/lld/041-tasks.md": design})) == [("change-unmade", PRICES)]


@pytest.mark.parametrize(("box", "expected"), [(" ", []), ("x", [("task-undone", PRICES)])])
def test_a_file_list_is_not_due_while_the_features_tasks_are_open(box, expected):
    after = {
        "specs/001-coupons/plan.md": f"# Plan\n\n- Create: `shop/coupons.py`\n- Modify: `{PRICES}`\n",
        "specs/001-coupons/tasks.md": f"- [x] Create `shop/coupons.py`\n- [{box}] Update `{PRICES}`\n",
        "shop/coupons.py": "x",
    }
    assert said(check_design(MemoryProposal(BASE, after), Settings())) == expected


@pytest.mark.parametrize(("made", "unmade"), [(2, 0), (9, 3)])
def test_a_long_list_that_is_only_begun_is_not_due(made, unmade):
    paths = [f"shop/part_{number}.py" for number in range(12)]
    after = {"docs/plans/parts.md": "".join(f"- Create: `{path}`\n" for path in paths)} | dict.fromkeys(
        paths[:made], "x"
    )
    assert len(check_design(MemoryProposal(BASE, after), Settings()).findings) == unmade


@pytest.mark.parametrize(
    ("label", "expected"), [("Remove or replace", []), ("Modify", [("path-missing", PRICES)])]
)
def test_a_file_that_the_change_deletes_may_have_been_left_open(label, expected):
    after = {"docs/plans/prices.md": f"## Files\n\n- {label}: `{PRICES}`\n", PRICES: None}
    assert said(check_design(MemoryProposal(BASE, after), Settings())) == expected
