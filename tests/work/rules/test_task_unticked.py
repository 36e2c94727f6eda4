import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from tests.support.designs import PLAN, MemoryProposal

TASKS = "# Coupons\n\n- [ ] Ask the team\n- [ ] Create `shop/coupons.py` with `apply_coupon()` function\n"
WORK = {"shop/coupons.py": "def apply_coupon(total):\n    return total - 5\n"}


def unticked(after, **options):
    result = check_design(MemoryProposal({PLAN: TASKS, "shop/cart.py": ""}, after), Settings(), **options)
    return [(each.severity, each.file, each.line) for each in result.findings if each.code == "task-unticked"]


def test_in_a_plan_that_is_changed_or_named():
    assert unticked(WORK | {PLAN: TASKS.replace("[ ] Ask", "[x] Ask")}) == [("notice", PLAN, 4)]
    assert unticked(WORK, implements=[PLAN]) == [("notice", PLAN, 4)]


def test_other_plans_are_read_only_on_request():
    assert unticked(WORK) == []
    assert unticked(WORK, reads_every_plan=True) == [("notice", PLAN, 4)]


@pytest.mark.parametrize(
    "code", ["def apply_coupon(total):\n    raise NotImplementedError\n", "RATE = 5\n", "# apply_coupon\n"]
)
def test_work_that_is_only_begun(code):
    assert unticked({"shop/coupons.py": code}, reads_every_plan=True) == []
