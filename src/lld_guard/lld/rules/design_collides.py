"""Another open pull request does something that cannot be merged together with this design."""

from collections.abc import Iterator
from typing import NamedTuple

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.resolve.neighbours import OtherWork, change_of
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.repo.numbering import number_of, take_same_number
from lld_guard.repo.proposal import Change
from lld_guard.repo.tree import name_in, parent_of
from lld_guard.wording import show


class Collision(NamedTuple):
    kind: str
    path: str
    verb: str
    """What the other pull request does."""
    detail: str
    guidance: str


def check(design: Design) -> Iterator[Problem]:
    lines = {row.path: row.line for row in reversed(design.rows)}
    found: dict[str, dict[int, tuple[Change, OtherWork, Collision]]] = {}
    for ours, work in _rivals(design):
        if hit := _between(ours, work.change):
            found.setdefault(f"{hit.kind} {hit.path}", {}).setdefault(work.pull.number, (ours, work, hit))
    for key, by_pull in found.items():
        (ours, work, hit), *others = sorted(by_pull.values(), key=lambda each: each[1].pull.is_fork)
        does = f"plans to {hit.verb}" if work.is_planned else f"{hit.verb}s"
        more = f" So {'do' if others[1:] else 'does'} {len(others):,} more." if others else ""
        yield Problem(
            f"The open pull request #{work.pull.number} {does} {hit.detail}.{more}",
            hit.guidance,
            lines.get(ours.path, 1),
            key=key,
            subject=hit.path,
            # Anybody can open a pull request from a fork, so none may block another under `strict`.
            is_notice=work.pull.is_fork,
        )


def _rivals(design: Design) -> Iterator[tuple[Change, OtherWork]]:
    """Each change of the rows and of the code, with the other work on its path or number."""
    repository = design.repository
    if not repository.neighbours.neighbourhood.pulls:
        return
    to_come = (row for row in design.rows if not (row.creates and row.is_on_base) and not row.is_missing)
    ours = [change for row in to_come if (change := change_of(row.mention))]
    if design.path == repository.first_design:  # Those of the code are reported once.
        ours += (Change(each.path, each.kind, each.old_path) for each in repository.changes)
    words = [name_in(path) for change in ours for path in change.paths]
    words += [f"{parent_of(change.path)}/" for change in ours if number_of(change.path)]
    # A pull request that this one builds on may well share its files.
    depends_on = repository.depends_on(design.document)
    theirs: dict[object, list[OtherWork]] = {}
    for work in repository.neighbours.work_near(words):
        for key in _keys(work.change) if work.pull.number not in depends_on else ():
            theirs.setdefault(key, []).append(work)
    for change in dict.fromkeys(ours):
        yield from ((change, work) for key in _keys(change) for work in theirs.get(key, ()))


def _keys(change: Change) -> list[object]:
    return list(filter(None, [*change.paths, number_of(change.path)]))


def _between(ours: Change, theirs: Change) -> Collision | None:
    if ours == theirs and ours.kind != "add":
        return None
    both_create = all(each.kind == "add" or each.old_path for each in (ours, theirs))
    if both_create and ours.path == theirs.path:
        guidance = "Agree which of the two makes it, or choose another name."
        return Collision("both-create", ours.path, "create", f"{show(ours.path)} too", guidance)
    if both_create and take_same_number(ours.path, theirs.path):
        detail = f"{show(theirs.path)}, with the number of {show(ours.path)}"
        return Collision("same-number", ours.path, "add", detail, "Take a later number.")
    if path := _taken_from(ours, by=theirs):
        verb, to = ("rename", f" to {show(theirs.path)}") if theirs.old_path else ("delete", "")
        guidance = "Agree which goes first. The second must be planned again."
        return Collision("they-remove", path, verb, show(path) + to, guidance)
    if path := _taken_from(theirs, by=ours):
        detail = f"{show(path)}, which this one deletes or renames"
        return Collision("we-remove", path, "change", detail, "Agree which goes first.")
    return None


def _taken_from(change: Change, by: Change) -> str | None:
    """The file that one change modifies or renames, if the other deletes or renames it."""
    needed = change.path if change.kind == "modify" else change.old_path
    return needed if needed == (by.path if by.kind == "delete" else by.old_path) else None


RULE = Rule(
    "design-collides",
    Severity.WARNING,
    Page(
        summary="Another open pull request creates the same file, takes the same number, or removes what "
        "this changes.",
        why="Each is green alone, and the second to merge breaks. Both the designs and the code of the "
        "open pull requests to the same branch are compared. Two that only modify one file do not "
        'collide, and nor does one that this one names after "Depends on". A collision with a fork is '
        "only a notice. It needs GitHub, so `lld-guard check` cannot find it.",
    ),
    check,
    is_capped=True,
    is_about_other_work=True,
)
