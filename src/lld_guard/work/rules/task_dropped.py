"""A change with code deletes tasks that were still open."""

import re
from collections import Counter
from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.markdown.inline import plain
from lld_guard.lld.read.passages import Task
from lld_guard.lld.read.progress import first_words
from lld_guard.lld.rule import LLD, Page, Problem, Rule
from lld_guard.names import words_in
from lld_guard.repo.file_kinds import is_documentation
from lld_guard.repo.proposal import lines_of
from lld_guard.wording import listing, shorten
from lld_guard.work.evidence import Ticks


def check(ticks: Ticks) -> Iterator[Problem]:
    if ticks.has_code and (tasks := _dropped(ticks.design)):
        texts = [shorten(plain(task.text).strip(), 60) for task in tasks]
        yield Problem(
            f"This change deletes open tasks from the plan: {listing(texts, limit=3)}.",
            "Do them, or put them back. If they are no longer wanted, strike them out and say why.",
            min(tasks[0].line, len(ticks.design.document.lines)),
            parts=tuple(first_words(task.text) for task in tasks),
        )


def _dropped(design: Design) -> list[Task]:
    """Those that were not moved, to any document, and that no new task rewords or splits."""
    gone, fresh = design.progress.gone, design.progress.fresh
    patches = design.repository.proposal.patches() if gone else {}
    lines = (line for p, patch in patches.items() if is_documentation(p) for line in lines_of(patch or ""))
    moved = {_gist(line.text) for line in lines if line.sign == "+"}
    new_words = {word for box in fresh for word in words_in(box.text)}
    old_words = {word for box in design.progress.boxes if box not in fresh for word in words_in(box.text)}
    gists = {_gist(task.text) for task in gone}
    labels = Counter(_label(box) for box in fresh if _gist(box.text) not in gists)
    dropped = []
    for task in gone:
        # "Add" and the like are in every task, so only the words that set it apart count.
        own = {word for word in words_in(task.text) if word.isalpha()} - old_words
        is_kept = _gist(task.text) in moved or 2 * len(own & new_words) >= len(own) > 0
        labels[_label(task)] -= not is_kept
        if not is_kept and labels[_label(task)] < 0:
            dropped.append(task)
    return dropped


def _label(task: Task) -> str:
    """As `T002` or `1.3`; empty if it has none. A new task under the same label replaces the old one."""
    return "".join(re.findall(r"^\W*([A-Z]{0,4}-?\d[\d.]*)", task.text))


def _gist(line: str) -> tuple[str, ...]:
    return tuple(word for word in first_words(line).split() if word.isalpha() and len(word) > 1)[:5]


_PLAN = "# Coupons\n\n- [x] Add `total()` to `shop/cart.py`\n"
_OPEN = "- [ ] Let coupons expire\n"
RULE = Rule(
    "task-dropped",
    Severity.WARNING,
    Page(
        summary="A change with code deletes open tasks of a merged plan.",
        why="An agent that cannot finish a task can make the plan look finished by deleting it. Rewording, "
        "moving, splitting or striking out a task is fine, and so is a change without code.",
        failing=_PLAN,
        passing=_PLAN + _OPEN,
        changes={"shop/cart.py": "def total(items):\n    return sum(items)\n"},
        existing={LLD: _PLAN.replace("[x]", "[ ]") + _OPEN},
    ),
    check,
)
