"""A plan through its life: what each change owes it."""

import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from tests.support.designs import LLD, SHOP, MemoryProposal, faults, lld, row

PLAN = "docs/plans/41-coupons.md"
BASE = dict.fromkeys(SHOP, "")
NAMES = ("coupon", "sales", "rules")
LIST = "# Coupons\n\n## Files\n\n" + "".join(f"- Create: `shop/{name}.py`\n" for name in NAMES)


def tasks(ticked):
    boxes = (f"- [{'x' if n < ticked else ' '}] Create: `shop/{name}.py`\n" for n, name in enumerate(NAMES))
    return "# Coupons\n\n" + "".join(boxes)


def run(before, after, implements=(), **options):
    return check_design(MemoryProposal(BASE | before, after, **options), Settings(), implements=implements)


@pytest.mark.parametrize("plan", [LIST, tasks(0)])
def test_a_plans_own_landed_work_is_not_held_against_it(plan):
    assert run({PLAN: plan, "shop/coupon.py": ""}, {PLAN: plan + "\nA note.\n"}).findings == ()


@pytest.mark.parametrize(("ticked", "expected"), [(0, [("path-exists", "shop/coupon.py")]), (1, [])])
def test_a_new_plan_may_add_a_file_that_is_there_only_in_a_ticked_task(ticked, expected):
    assert faults(run({"shop/coupon.py": ""}, {PLAN: tasks(ticked)})) == expected


def test_a_plan_that_is_committed_after_its_work_gets_one_notice():
    (finding,) = run({f"shop/{name}.py": "" for name in NAMES}, {PLAN: LIST}).findings
    assert (finding.code, finding.severity) == ("path-exists", "notice")


@pytest.mark.parametrize("said", [{}, {"branch": "41-coupons"}, {"description": "Implements #41"}])
def test_an_open_task_is_work_to_come(said):
    result = run({PLAN: tasks(0)}, {PLAN: tasks(1), "shop/coupon.py": ""}, **said)
    (document,) = result.documents
    assert (result.findings, document.state, document.tasks.done, document.tasks.total) == (
        (),
        "in-progress",
        1,
        3,
    )


@pytest.mark.parametrize("said", [{"description": "Closes #41"}, {"implements": [PLAN]}])
def test_a_change_that_says_it_finishes_the_plan_owes_the_rest(said):
    result = run({PLAN: tasks(1), "shop/coupon.py": ""}, {PLAN: tasks(2), "shop/sales.py": ""}, **said)
    assert faults(result) == [("change-unmade", "shop/rules.py")]


def test_the_last_tick_finishes_a_list_that_stands_apart():
    plan = "# Coupons\n\n- [ ] Write the code\n" + LIST.removeprefix("# Coupons\n")
    code = {"shop/coupon.py": "", "shop/sales.py": ""}
    assert faults(run({PLAN: plan}, {PLAN: plan.replace("[ ]", "[x]")} | code)) == [
        ("change-unmade", "shop/rules.py")
    ]


def test_a_list_without_tasks_that_arrives_with_its_code_is_due():
    result = run({}, {PLAN: LIST, "shop/coupon.py": "", "shop/sales.py": ""})
    assert faults(result) == [("change-unmade", "shop/rules.py")]


@pytest.mark.parametrize("row", ["Delete: `shop/old.py`", "Rename: `shop/old.py` to `shop/cart.py`"])
def test_what_an_earlier_commit_has_carried_out_is_no_fault(row):
    assert faults(run({}, {PLAN: f"- {row}"}, moved_on_base={"shop/old.py": ""})) == []


def test_a_new_plan_cannot_modify_what_its_branch_has_deleted():
    result = run({}, {PLAN: "- Modify: `shop/cart.py`", "shop/cart.py": None})
    assert faults(result) == [("path-missing", "shop/cart.py")]


def test_a_formatting_run_implements_nothing():
    code = {f"shop/{name}.py": "" for name in (*NAMES, *range(372))}
    result = run({PLAN: LIST} | code, {PLAN: LIST + "\n"} | dict.fromkeys(code, "x\n" * 9))
    assert result.findings == ()


def test_a_plan_that_names_two_files_in_passing_is_no_list():
    plan = "# Coupons\n\nCreate `shop/coupon.py`, update `shop/cart.py`, and wire up the rest."
    assert run({}, {PLAN: plan, "shop/coupon.py": "", "shop/cart.py": "x", "shop/api.py": ""}).findings == ()


def test_unplanned_files_make_one_finding_and_a_whole_table():
    extra = [f"shop/extra{number}.py" for number in range(8)]
    by_tools = ["web/routes.gen.ts", ".kiro/state.json"]
    result = run({}, {PLAN: LIST} | dict.fromkeys([*(f"shop/{n}.py" for n in NAMES), *extra, *by_tools], ""))
    (finding,) = result.findings
    assert finding.message.startswith(
        "This change touches 8 files that the design does not list: `shop/extra0.py`"
    )
    assert finding.message.endswith("and 2 more.")
    assert [item.path for item in result.plan if item.outcome == "unplanned"] == extra


def test_a_tick_in_advance_is_no_evidence():
    design = lld(row("shop/cart.py"), row("README.md")) + "\n## Checklist\n\n- [x] `README.md` is updated\n"
    result = run({LLD: design}, {"shop/cart.py": "x"}, implements=[LLD])
    assert faults(result) == [("change-unmade", "README.md")]
    assert [item.outcome for item in result.plan] == ["done", "unmade"]
    edited = {"README.md": "Before an earlier pull request."}
    assert faults(run({LLD: design}, {"shop/cart.py": "x"}, implements=[LLD], when_written=edited)) == []


@pytest.mark.parametrize("is_merged", [True, False])
def test_creating_the_missing_file_of_a_modify_row_is_no_clean_pass(is_merged):
    made_up = "shop/partials/cart.py"
    plan = {PLAN: f"# Coupons\n\n- [ ] Modify: `{made_up}`\n"}
    before, after = (plan, {PLAN: plan[PLAN].replace("[ ]", "[x]")}) if is_merged else ({}, plan)
    assert faults(run(before, after | {made_up: "RATE = 5\n"})) == [("change-unmade", made_up)]


def test_a_new_document_or_folder_may_be_called_a_modification():
    plan = "# Coupons\n\n- Modify: `docs/coupons.md`\n- Modify: `specs/coupons`\n- Modify: `shop/cart.py`\n"
    after = {PLAN: plan, "docs/coupons.md": "x", "specs/coupons/spec.md": "x", "shop/cart.py": "x"}
    assert faults(run({}, after)) == []
