import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from tests.support.designs import PLAN, SHOP, MemoryProposal

BASE = dict.fromkeys(SHOP, "") | {
    "shop/cart.py": "def total(items):\n    return 0\n",
    "web/cart.ts": "export function cartTotal() { return 1 }\n",
    ".gitignore": "site/\n",
}


def ticking(tasks, code=None, **options):
    """The findings of a change that ticks these tasks of a merged plan."""
    plan = f"# Coupons\n\n- [ ] Update `README.md`\n{tasks}\n"
    proposal = MemoryProposal(
        BASE | {PLAN: plan.replace("[x]", "[ ]")}, {PLAN: plan} | (code or {}), **options
    )
    return check_design(proposal, Settings()).findings


@pytest.mark.parametrize(
    ("tasks", "said"),
    [
        ("- [x] Create `shop/coupon.py`", "`shop/coupon.py` does not exist"),
        ("- [x] T004 [P] Implement the rules in shop/rules.go", "`shop/rules.go` does not exist"),
        ("- [x] `shop/coupon.py` exports the rules", "`shop/coupon.py` does not exist"),
        ("- [x] Coupons\n  - Create: `shop/coupon.py`", "`shop/coupon.py` does not exist"),
        (
            "## Task 2\n\n- Create: `shop/coupon.py`\n\n- [x] Step 1: Write it",
            "`shop/coupon.py` does not exist",
        ),
        ("- [x] Delete `shop/price_list.py`", "`shop/price_list.py` is still there"),
        ("- [x] Add `apply_coupon()` to `shop/cart.py`", "`shop/cart.py` has no `apply_coupon`"),
        (
            "- [x] Update `web/cart.ts`\n  - [x] Add `MAX_COUPONS` constant",
            "`web/cart.ts` has no `MAX_COUPONS`",
        ),
    ],
)
def test_a_tick_that_the_head_does_not_bear_out(tasks, said):
    *_, finding = ticking(tasks)
    assert (finding.code, finding.severity) == ("task-undone", "warning")
    assert finding.message == f"The task is ticked, but {said}."
    assert finding.guidance == "Do it, or untick the task."


def test_a_file_that_is_plainly_elsewhere_is_named_with_the_line_to_write():
    (finding,) = ticking("- [x] Create `shop/coupon.py`", {"shop/billing/coupon.py": "RATE = 5"})
    assert (finding.severity, finding.candidates) == ("notice", ("shop/billing/coupon.py",))
    assert (finding.replacement, finding.fix) == ("- [x] Create `shop/billing/coupon.py`", None)


@pytest.mark.parametrize(
    ("task", "code", "where"),
    [
        ("Add `cart_total()` to `web/cart.ts`", {}, "is called `cartTotal`"),
        (
            "Add `discount()` to `shop/cart.py`",
            {"shop/sales.py": "def discount(): return 5"},
            "is in `shop/sales.py`",
        ),
    ],
)
def test_a_name_that_is_plainly_elsewhere(task, code, where):
    (finding,) = ticking(f"- [x] {task}", code)
    assert (finding.severity, where in finding.message) == ("notice", True)


@pytest.mark.parametrize(
    "task",
    [
        "Create `shop/cart.py`",
        "Add `total()` to `shop/cart.py`",
        "Create `invoice.py`",
        "Write `index.json` with the manifests",
        "If any blob fails: create `ERRORS.json`",
        "Create `shop/coupon.py` (deferred to a later plan)",
        "`tests/test_coupon.py` — stubs, seeded by 26-02 Task 3",
        "Add `Decimal` import to `shop/cart.py`",
        "Call `round_half_up()` in `shop/cart.py`",
        "Create `shop/.../coupon.py`",
        "Create `site/index.html`",
        "Create `db/YYYYMMDDHHMMSS_coupons.sql`",
        "Create `shop/coupon.py` (optional)",
        "Extend `tests/test_cart.py` or add `tests/test_coupon.py`",
        "~~Create `shop/coupon.py`~~",
        "Create `shop/coupon.py` — put into the cart instead",
        "Remove `docs/guide.md` from `Makefile`",
    ],
)
def test_late_ticks_and_look_alikes_stay_quiet(task):
    assert [finding.message for finding in ticking(f"- [x] {task}") if finding.code == "task-undone"] == []


def test_a_file_that_history_has_since_moved_was_once_made():
    assert ticking("- [x] Create `shop/basket.py`", moved_on_base={"shop/basket.py": "shop/cart.py"}) == ()


def test_only_the_ticks_of_this_change_are_judged():
    plan = "- [x] Create `shop/coupon.py`\n- [ ] Create `shop/sales.py`\n"
    proposal = MemoryProposal(BASE | {PLAN: plan}, {PLAN: f"# Coupons\n\n{plan}"})
    assert check_design(proposal, Settings()).findings == ()


def test_it_blocks_under_strict():
    proposal = MemoryProposal(BASE, {PLAN: "- [x] Create `shop/coupon.py`"})
    findings = check_design(proposal, Settings(profile="strict")).findings
    assert ("task-undone", "error") in [(finding.code, finding.severity) for finding in findings]


def test_many_false_ticks_in_a_new_plan_are_one_warning():
    plan = "# Coupons\n\n" + "".join(f"- [x] Create `shop/new{number}.py`\n" for number in range(5))
    (finding,) = check_design(MemoryProposal(BASE, {PLAN: plan}), Settings()).findings
    assert (finding.code, finding.severity, len(finding.parts)) == ("task-undone", "warning", 5)


def test_removing_something_from_a_file_is_no_deletion_in_chinese_either():
    assert ticking("- [x] 移除 shop/cart.py 中关于折扣的说明") == ()


def test_past_twelve_false_ticks_the_rest_are_one_warning():
    findings = ticking("".join(f"- [x] Create `shop/new{number}.py`\n" for number in range(15)))
    assert (len(findings), findings[-1].message[:24]) == (13, "3 more tasks are ticked ")


def test_subtasks_do_not_repeat_their_parent():
    (finding,) = ticking("- [x] Create `shop/coupon.py`\n  - [x] Parse the code\n  - [x] Round the total")
    assert finding.line == 4
