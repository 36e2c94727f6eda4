"""Another open pull request does something that cannot be merged together with this design."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.resolve.neighbours import OtherWork, change_of
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.repo.numbering import number_of, take_same_number
from lld_guard.repo.proposal import Change
from lld_guard.repo.tree import name_in, parent_of
from lld_guard.wording import show

Kind = Literal["both-create", "same-number", "they-remove", "we-remove"]


class Collision(NamedTuple):
    kind: Kind
    path: str
    line: int
    other: OtherWork


def check(design: Design) -> Iterator[Problem]:
    by_place: dict[tuple[str, str], list[Collision]] = {}
    for collision in _collisions(design):
        by_place.setdefault((collision.kind, collision.path), []).append(collision)
    for found in by_place.values():
        first, *others = sorted(found, key=lambda each: each.other.pull.is_fork)
        message, guidance = _message_and_guidance(first)
        more = f" So {'do' if others[1:] else 'does'} {len(others):,} more." if others else ""
        # Anybody can open a pull request from a fork, so none may block another under `strict`.
        is_notice = first.other.pull.is_fork
        yield Problem(
            message + more,
            guidance,
            first.line,
            key=f"{first.kind} {first.path}",
            subject=first.path,
            is_notice=is_notice,
        )


def _message_and_guidance(collision: Collision) -> tuple[str, str]:
    work, path = collision.other, show(collision.path)
    name = f"The open pull request #{work.pull.number}"

    def does(verb: str) -> str:
        return f"{name} {f'plans to {verb}' if work.is_planned else f'{verb}s'}"

    match collision.kind:
        case "both-create":
            return f"{does('create')} {path} too.", "Agree which of the two makes it, or choose another name."
        case "same-number":
            return (
                f"{does('add')} {show(work.change.path)}, with the number of {path}.",
                "Take a later number.",
            )
        case "they-remove":
            verb, to = ("rename", f" to {show(work.change.path)}") if work.change.old_path else ("delete", "")
            return f"{does(verb)} {path}{to}.", "Agree which goes first. The second must be planned again."
        case "we-remove":
            return f"{does('change')} {path}, which this one deletes or renames.", "Agree which goes first."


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
)


def _collisions(design: Design) -> Iterator[Collision]:
    """Of the rows and of the code. A pull request that this one builds on may well share its files."""
    repository, rows = design.repository, design.rows
    if not (neighbours := repository.neighbours).neighbourhood.pulls:
        return
    # Those of the code are reported once, on the first design.
    changes = repository.changes if design.path == repository.first_design else ()
    depends_on = repository.depends_on(design.document)
    lines = {row.path: row.line for row in reversed(rows)}
    to_come = (row.mention for row in rows if not (row.creates and row.is_on_base) and not row.is_missing)
    ours = list(
        dict.fromkeys(
            [*filter(None, map(change_of, to_come)), *(Change(c.path, c.kind, c.old_path) for c in changes)]
        )
    )
    words = [name_in(change.old_path or change.path) for change in ours] + [
        name_in(change.path) for change in ours
    ]
    words += [f"{parent_of(change.path)}/" for change in ours if number_of(change.path)]
    theirs: dict[object, list[OtherWork]] = {}
    for work in neighbours.work_near(words):
        for key in _keys(work.change) if work.pull.number not in depends_on else ():
            theirs.setdefault(key, []).append(work)
    seen = set()
    for change in ours:
        for work in (work for key in _keys(change) for work in theirs.get(key, ())):
            if (found := _between(change, work.change)) and (key := (*found, work.pull.number)) not in seen:
                seen.add(key)
                yield Collision(*found, lines.get(change.path, 1), work)


def _keys(change: Change) -> list[object]:
    return list(filter(None, [change.path, change.old_path, number_of(change.path)]))


def _between(ours: Change, theirs: Change) -> tuple[Kind, str] | None:
    if ours == theirs and ours.kind != "add":
        return None
    if _created(ours) and _created(theirs):
        if ours.path == theirs.path:
            return "both-create", ours.path
        if take_same_number(ours.path, theirs.path):
            return "same-number", ours.path
    if (path := _removed(theirs)) and path in (ours.old_path, ours.path if ours.kind == "modify" else None):
        return "they-remove", path
    if (path := _removed(ours)) and path in (
        theirs.old_path,
        theirs.path if theirs.kind == "modify" else None,
    ):
        return "we-remove", path
    return None


def _created(change: Change) -> bool:
    return change.kind == "add" or change.old_path is not None


def _removed(change: Change) -> str | None:
    return change.path if change.kind == "delete" else change.old_path
