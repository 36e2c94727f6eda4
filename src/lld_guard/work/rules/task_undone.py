"""This change ticks a task, and the code does not bear it out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import repathed
from lld_guard.lld.read.entries import without_lead
from lld_guard.lld.read.hedges import casts_doubt
from lld_guard.lld.read.passages import Task
from lld_guard.lld.read.symbols import added_by_task
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.target import Target, first_of_each_path
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.names import meant_name
from lld_guard.repo.file_kinds import is_source
from lld_guard.source.lookup import defines, has_name, names_defined
from lld_guard.wording import listing, show
from lld_guard.work.near_paths import pair_up
from lld_guard.work.ticks import undone_files

_DO_IT = "Do it, or untick the task."
_MANY = 5
_MAX_SEARCHED = 20


class _Promise(NamedTuple):
    task: Task
    name: str
    paths: list[str]
    """The files that the task names. One of them should have the name."""


def check(design: Design) -> Iterator[Problem]:
    yield from of_files(design, undone_files(design))
    for promise in _promises(design):
        texts = [design.contents.text(path) for path in promise.paths]
        if not any(text is None or has_name(promise.paths[0], text, promise.name) for text in texts):
            yield _of_name(design, promise)


def of_files(design: Design, targets: Iterable[Target]) -> list[Problem]:
    undone = first_of_each_path(targets)
    problems = [_of_file(design, target) for target in undone]
    absent = [target.path for target in undone if not target.is_there]
    # A plan that was copied from elsewhere would get a warning for each of its files.
    if design.progress.is_new and len(absent) == len(undone) >= _MANY:
        message = f"Ticked tasks name {len(absent):,} files that do not exist: {listing(absent, limit=3)}."
        guidance = "Do those tasks, or untick them."
        whole = Problem(message, guidance, problems[0].line, subject=absent[0], parts=tuple(absent))
        problems = [replace(whole, per_path=tuple(problems))]
    return problems


def _of_file(design: Design, target: Target) -> Problem:
    path = target.path
    if target.change is ChangeType.DELETE:
        return Problem(
            f"The task is ticked, but {show(path)} is still there.", _DO_IT, target.line, subject=path
        )
    listed = {row.path for row in design.rows}
    written = [other for other in design.contents.written if other not in listed]
    near = (*pair_up([path], written).values(), *design.suggester.near(path, is_directory=False).paths)
    real = next((other for other in near if other not in listed), "")
    return Problem(
        f"The task is ticked, but {show(path)} does not exist.",
        _correct_the_plan(f"is in {show(real)}") if real else _DO_IT,
        target.line,
        subject=path,
        candidates=(real,) if real else (),
        replacement=repathed(design, target, {target.named.written: real}) if real and target.named else "",
    )


def _of_name(design: Design, promise: _Promise) -> Problem:
    task, name, paths = promise
    text = design.contents.text
    own = [each for path in paths for each in names_defined(text(path) or "", path)]
    homes = [path for path in _changed_code(design) if defines(path, text(path), name)]
    near = meant_name(name, own, 0.75)
    where = f"is in {show(homes[0])}" if homes else f"is called {show(near)}" if near else ""
    return Problem(
        f"The task is ticked, but {listing(paths, 'or', limit=2)} has no {show(name)}.",
        _correct_the_plan(where) if where else _DO_IT,
        task.line,
        key=f"{paths[0]} {name}",
        subject=paths[0],
        candidates=tuple(homes[:1]),
    )


def _correct_the_plan(where: str) -> str:
    return f"If the work {where}, correct the plan. Otherwise do it, or untick the task."


def _promises(design: Design) -> Iterator[_Promise]:
    files: dict[Task | None, list[Target]] = {}
    for target in design.targets if design.progress.ticked_now else ():
        if is_source(target.path) and (target.is_row or not target.mention.cited_line):
            files.setdefault(target.mention.task, []).append(target)
    for task in design.progress.ticked_now:
        words = without_lead(task.text[:1000]).replace("**", "")
        named = files.get(task) or files.get(task.parent) or []
        if (
            named
            and all(target.is_there for target in named)
            and not casts_doubt(words.partition(" — ")[0])
            and "~~" not in words
        ):
            paths = list(dict.fromkeys(target.path for target in named))
            yield from (_Promise(task, name, paths) for name in added_by_task(words))


def _changed_code(design: Design) -> list[str]:
    return list(filter(is_source, design.contents.written))[:_MAX_SEARCHED]


RULE = Rule(
    "task-undone",
    Severity.WARNING,
    Page(
        summary="This change ticks a task whose file or function is not there.",
        why="Agents tick tasks that they have not done, or have done elsewhere, and the next one builds "
        "on the tick. The file to create must exist, the file to delete must be gone, and a name "
        "that the task "
        "starts by adding must occur in the file that the task names. Ticking late is fine. "
        "Nothing is said of "
        "an ignored or optional file, a file that the program writes, or a task that is struck out.",
        failing="# Coupons\n\n- [x] Create `shop/coupons.py`\n",
        passing="# Coupons\n\n- [ ] Create `shop/coupons.py`\n",
    ),
    check,
    needs=lambda design: (path for promise in _promises(design) for path in promise.paths),
    searches=lambda design: _changed_code(design) if any(_promises(design)) else (),
)


# The code may have outgrown anything that it says, except a tick for a file that was never made.
OF_A_FINISHED_PLAN = RULE._replace(
    check=lambda design: of_files(design, (t for t in undone_files(design) if t.change is ChangeType.ADD))
)
