"""The change plainly does tasks that it leaves open."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.markdown.inline import plain
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.wording import listing, shorten
from lld_guard.work.evidence import Ticks


def check(ticks: Ticks) -> Iterator[Problem]:
    if texts := [shorten(plain(task.text).strip(), 60) for task in ticks.unticked]:
        message = f"This change has the work of open tasks: {listing(texts, limit=3)}."
        yield Problem(message, "Tick those that are finished.", ticks.unticked[0].line, parts=tuple(texts))


_PLAN = "# Coupons\n\n- [ ] Create `shop/coupons.py` with the function `apply_coupon()`\n"
RULE = Rule(
    "task-unticked",
    Severity.NOTICE,
    Page(
        summary="The change makes the file or function of a task, and leaves the task open.",
        why="The next agent does an open task again. A pull request is held against the plans that it "
        "changes or names. Locally, any plan that names one of the change's new files counts as well.",
        failing=_PLAN,
        passing=_PLAN.replace("[ ]", "[x]"),
        changes={"shop/coupons.py": "def apply_coupon(total):\n    return total - 5\n"},
    ),
    check,
)
