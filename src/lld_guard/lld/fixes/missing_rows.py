"""Words the problem of a line whose paths are missing, with the line to put in its place."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from lld_guard.findings import Fix, Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import layout_near, repathed, retyped
from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.read.vocabulary import ChangeType, speaks_of_changing, suggests_new
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import Problem
from lld_guard.wording import listing, show

if TYPE_CHECKING:
    from lld_guard.lld.advice.adviser import Advice

_VERBS = {ChangeType.DELETE: "deleted", ChangeType.RENAME: "renamed"}


def files_to_search(design: Design) -> list[str]:
    return design.adviser.files_to_search if any(row.severity for row in design.rows) else []


def problems_of(design: Design, rows: Sequence[Target]) -> Iterator[Problem]:
    """One for each line of these missing rows."""
    listed = {named.path for row in design.rows for named in row.mention.all_named}
    added = {row.path for row in design.rows if row.creates}
    new_tops = {top for path in added if not design.tree.exists(top := path.partition("/")[0])}
    for _, group in groupby(rows, key=lambda row: row.line):
        missing = list(group)
        problem = _problem(design, missing, listed)
        if missing[1:]:
            per_path = (replace(_problem(design, [row], set()), fix=None) for row in missing)
            problem = replace(problem, per_path=tuple(per_path))
        # If a later row adds the path, it may be the order that is wrong. A generator may fill a new folder.
        may_be_new = any(path in added or path.partition("/")[0] in new_tops for path in problem.parts)
        yield replace(problem, fix=None) if may_be_new or missing[0].severity is Severity.NOTICE else problem


def where_to_look(design: Design, target: Target) -> str:
    """A sentence that leads to the real file."""
    advice = design.adviser.advice(target)
    if target.is_deleted_here:
        return "This branch has deleted it."
    if work := target.added_by:
        adds = "plans to add" if work.is_planned else "adds"
        return f"The open pull request #{work.pull.number} {adds} it."
    if removal := target.removal:
        when = f"in {removal.commit[:7]} on {removal.day}"
        if advice.is_certain:
            return f"It was moved to {show(advice.candidates[0])} {when}."
        if not advice.candidates:
            return f"It was {'deleted' if removal.new_path == '' else 'deleted or moved'} {when}."
    if not advice.candidates:
        return "" if target.change is ChangeType.DELETE else layout_near(design, target.subject)
    if advice.defines:
        return f"Did you mean {show(advice.candidates[0])}, which defines {listing(advice.defines, limit=2)}?"
    if advice.is_loose:
        return f"The nearest by name {'are' if advice.candidates[1:] else 'is'} {listing(advice.candidates)}."
    return f"Did you mean {listing(advice.candidates, 'or')}?"


def _problem(design: Design, missing: list[Target], listed: set[str]) -> Problem:
    row = missing[0]
    paths = [each.subject for each in missing]
    advice = [design.adviser.advice(each) for each in missing]
    line = _corrected(design, missing, advice)
    is_certain = bool(line) and all(_is_certain(*pair, listed) for pair in zip(missing, advice, strict=True))
    if is_certain:
        listed.update(each.candidates[0] for each in advice)

    candidates, found = advice[0].candidates, where_to_look(design, row)
    if advice[1:]:
        candidates = tuple(path for each in advice for path in each.candidates[:1])
        found = f"Did you mean {listing(candidates)}?" if candidates else found
    other_way, as_new = _other_way(design, row, advice)
    return Problem(
        _message(row, paths),
        f"{found} {other_way}".strip(),
        row.line,
        parts=tuple(paths),
        subject=paths[0],
        candidates=candidates,
        replacement=line or as_new,
        fix=Fix(row.line, row.line, (line,)) if is_certain else None,
        is_minor=row.mention.is_in_passing and not (candidates or row.removal),
    )


def _corrected(design: Design, missing: list[Target], advice: list["Advice"]) -> str:
    """The line with the first candidate for each missing path; empty if one has no good candidate."""
    if not all(each.candidates and not each.is_loose for each in advice):
        return ""
    corrections = {
        named.written: each.candidates[0]
        for row, each in zip(missing, advice, strict=True)
        if (named := row.mention.named_subject)
    }
    return repathed(design, missing[0], corrections)


def _is_certain(row: Target, advice: "Advice", listed: set[str]) -> bool:
    # A second row for one file would be a duplicate, except among the bullets of a plan.
    if not advice.is_certain or (row.mention.layout.columns and advice.candidates[0] in listed):
        return False
    # A rename is never made to name its own result, and only a person may choose what is deleted.
    return advice.candidates[0] != row.path and row.change is not ChangeType.DELETE


def _message(row: Target, paths: list[str]) -> str:
    if len(paths) == 1 and is_glob(paths[0]):
        return f"{show(paths[0])} matches no file."
    fact = f"{listing(paths)} {'do' if paths[1:] else 'does'} not exist"
    if row.change in (ChangeType.KEEP, None):
        who = "row" if row.mention.layout.columns else "design"
        return f"{fact}, but the {who} takes {'them' if paths[1:] else 'it'} to be there."
    verb = _VERBS.get(row.change or ChangeType.MODIFY, "modified")
    return f"{fact}, so {'they' if paths[1:] else 'it'} cannot be {verb}."


def _other_way(design: Design, row: Target, advice: list["Advice"]) -> tuple[str, str]:
    """What to do if no real file was meant, and the row as an Add where nothing suggests that one was."""
    path, has_candidates = row.subject, any(each.candidates for each in advice)
    if work := row.added_by:
        if row.is_awaited:
            return "This one depends on it, so merge that one first.", ""
        can_wait = not (work.is_planned or work.pull.is_fork)
        say_so = f", or write `Depends on #{work.pull.number}` in the design" if can_wait else ""
        return f"Wait until it is merged{say_so}.", ""
    if row.removal and all(each.is_certain for each in advice):
        return "", ""
    if row.change is ChangeType.DELETE and not has_candidates:
        return "If it is gone already, tick its task or take it out. Otherwise correct the path.", ""
    if row.change in _VERBS or is_glob(path) or design.tree.obstacle(path):
        remove = "take the row out" if row.mention.is_listed else "take it out"
        return f"If not, {remove}." if has_candidates else f"Correct the path, or {remove}.", ""
    is_absolute = row.named and row.named.written.rstrip("/").endswith(f"/{path}")
    as_new = "" if is_absolute else retyped(design, row, "Add")
    if row.mention.layout.columns or as_new:
        directory = "" if row.is_directory else design.directories.to_declare(path, row.line)
        declare = f" and declare {show(directory + '/')} above it as `Add (Directory)`" if directory else ""
        mark_as_new = f"make the row an `Add`{declare}"
    else:
        mark_as_new = "write `(new)` after the path"
    words = row.mention.words
    is_of_old_code = speaks_of_changing(words) or " to " in words
    may_be_new = len(words.split()) <= 1 or suggests_new(words)
    if may_be_new and not (is_of_old_code or has_candidates or row.removal):
        return f"If it is new, {mark_as_new}.", as_new
    search = "" if has_candidates else "Search for the file that holds this today, and name that. "
    return f"{search}Only if there is no such file yet, {mark_as_new}.", ""
