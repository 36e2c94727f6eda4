import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from tests.support.designs import PLAN, MemoryProposal

FIRST = "T001 Add `total()` to `shop/cart.py`"
EXPIRY, RECEIPT = "T002 Let coupons expire after a month", "T003 Print the discount on the receipt"
CODE = {"shop/cart.py": "def total(items):\n    return sum(items)\n"}


def plan(*tasks, tick="x"):
    return "\n".join(["# Coupons", "", f"- [{tick}] {FIRST}", *(f"- [ ] {task}" for task in tasks), ""])


def dropped(text, also=CODE):
    proposal = MemoryProposal(
        {PLAN: plan(EXPIRY, RECEIPT, tick=" "), "shop/cart.py": ""}, {PLAN: text} | also
    )
    return [each for each in check_design(proposal, Settings()).findings if each.code == "task-dropped"]


@pytest.mark.parametrize("tick", "x ")
def test_open_tasks_that_go_with_code(tick):
    (finding,) = dropped(plan(tick=tick))
    assert finding.severity == "warning"
    assert finding.message == f"This change deletes open tasks from the plan: `{EXPIRY}` and `{RECEIPT}`."


def test_renumbering_hides_nothing():
    (finding,) = dropped(plan("T002 Print the discount on the receipt"))
    assert "expire" in finding.message
    assert "receipt" not in finding.message


def test_another_new_task_hides_nothing():
    (finding,) = dropped(plan(RECEIPT, "T004 Translate the shop"))
    assert "expire" in finding.message


@pytest.mark.parametrize(
    "tasks",
    [
        (RECEIPT, EXPIRY),
        ("T002 Give each voucher an end date", RECEIPT),
        ("T010 Coupons must expire, after one month", RECEIPT),
        ("T004 Store when coupons expire", "T005 Refuse them after a month", RECEIPT),
        (f"~~{EXPIRY}~~ Not wanted.", RECEIPT),
    ],
    ids=["reordered", "reworded", "renumbered", "split", "struck out"],
)
def test_tasks_that_stay_in_another_form(tasks):
    assert dropped(plan(*tasks)) == []


def test_tasks_that_move_to_another_document():
    assert dropped(plan(), CODE | {"docs/later.md": f"- {EXPIRY}\n- {RECEIPT}\n"}) == []


def test_a_change_without_code_may_replan():
    assert dropped(plan(tick=" "), {}) == []
