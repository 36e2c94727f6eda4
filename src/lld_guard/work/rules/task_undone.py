"""This change ticks a task, and the code contradicts it."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import repathed
from lld_guard.lld.read.progress import first_words
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.wording import listing
from lld_guard.work.change import changes_in
from lld_guard.work.evidence import Evidence, Ticks
from lld_guard.work.promises import Promise

_MAX_SINGLE = 12
_FEWEST_IN_A_COPY = 5


def check(ticks: Ticks) -> Iterator[Problem]:
    design = ticks.design
    reasons = {promise.task: evidence.reason for promise, evidence in ticks.ticked}
    problems = [
        _problem(design, promise, evidence)
        for promise, evidence in ticks.ticked
        if evidence.verdict != "unverified" and evidence.reason
        if not promise.task.parent or evidence.reason != reasons.get(promise.task.parent)
    ]
    yield from (each for each in problems if each.is_notice)
    false = [each for each in problems if not each.is_notice]
    # A plan that was copied from elsewhere would get a warning for each of its tasks.
    is_foreign = design.progress.is_new and not changes_in(design.repository).work_on(design)
    is_copy = is_foreign and len(false) >= _FEWEST_IN_A_COPY
    single = 0 if is_copy else _MAX_SINGLE if false[_MAX_SINGLE + 1 :] else len(false)
    yield from false[:single]
    if rest := false[single:]:
        paths = listing(list(dict.fromkeys(each.subject or "" for each in rest)), limit=1)
        message = f"{len(rest):,} {'more ' * bool(single)}tasks are ticked without their work in {paths}."
        guidance, keys = "Do those tasks, or untick them.", tuple(each.key for each in rest)
        yield Problem(
            message, guidance, rest[0].line, parts=keys, subject=rest[0].subject, per_path=tuple(rest)
        )


def _problem(design: Design, promise: Promise, evidence: Evidence) -> Problem:
    file, path = evidence.file, evidence.file.path if evidence.file else evidence.path
    instead = evidence.lines[0].path if evidence.verdict == "shown" else ""
    own = file if file and file.line in promise.lines else None
    return Problem(
        f"The task is ticked, but {evidence.reason}.",
        "Correct the plan." if instead else "Do it, or untick the task.",
        own.line if own else promise.task.line,
        key=f"{path} {evidence.name} {first_words(promise.task.text)}",
        subject=path,
        candidates=(instead,) if instead else (),
        replacement=repathed(design, own, {own.named.written: instead})
        if own and own.named and instead
        else "",
        is_notice=bool(instead),
    )


RULE = Rule(
    "task-undone",
    Severity.WARNING,
    Page(
        summary="This change ticks a task, and the code contradicts it.",
        why="Agents tick tasks that they have not done, and the next one builds on the tick. The task's file "
        "or name is absent or only in a comment, the function is a stub, the test file has no test, what was "
        "to be removed is still there, or the file to change has not changed since the plan was written. "
        "Work under a near name or path gets a notice that says where it is. Ticking late is fine.",
        failing="# Coupons\n\n- [x] Create `shop/coupons.py`\n",
        passing="# Coupons\n\n- [ ] Create `shop/coupons.py`\n",
    ),
    check,
)
