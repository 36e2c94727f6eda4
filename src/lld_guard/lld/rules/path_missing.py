"""A row changes something that is not there."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from lld_guard.findings import Fix, Severity
from lld_guard.lld.advice.suggestions import Suggestion, fold
from lld_guard.lld.advice.wording import layout_near, listing, retyped, show
from lld_guard.lld.claims.change_types import ChangeType
from lld_guard.lld.claims.paths import NamedPath, is_glob
from lld_guard.lld.claims.rows import Row, Strength
from lld_guard.lld.context import Design, Page, Problem, Rule
from lld_guard.lld.repathing import repathed
from lld_guard.lld.rules.examples import files


def check(design: Design) -> Iterator[Problem]:
    return problems(design, [row for row in design.rows if row.strength is Strength.DECLARED])


def problems(design: Design, rows: list[Row]) -> Iterator[Problem]:
    """One for each line on which some of these rows are missing."""
    absent = [(row, named) for row in rows if row.is_missing and (named := row.renamed_from or row.named)]
    listed = {named.path for row in design.rows for named in (row.named, row.renamed_from) if named}
    added = {row.path for row in design.rows if row.creates}
    for _, group in groupby(absent, key=lambda pair: pair[0].line):
        missing = list(group)
        problem = _problem(design, missing, listed)
        # If a later row adds the path, it may be the order that is wrong.
        yield replace(problem, fix=None) if any(named.path in added for _, named in missing) else problem


def _problem(design: Design, missing: list[tuple[Row, NamedPath]], listed: set[str]) -> Problem:
    row, first = missing[0]
    paths = [named.path for _, named in missing]
    near = [_near(design, row, path) for path in paths]
    line = _corrected(design, missing, near)
    is_certain = bool(line) and all(_is_certain(row, *pair, listed) for pair in zip(paths, near, strict=True))
    if is_certain:
        listed.update(suggestion.paths[0] for suggestion in near)

    candidates = near[0].paths if len(near) == 1 else tuple(path for s in near for path in s.paths[:1])
    may_be_new = row.change not in (ChangeType.DELETE, ChangeType.RENAME) and not is_glob(first.path)
    may_be_new = may_be_new and not design.tree.obstacle(first.path)
    found = layout_near(design, first.path)
    if candidates:
        found = f"Did you mean {listing(candidates, 'or' if len(near) == 1 else 'and')}?"
    return Problem(
        _message(row, paths),
        f"{found} {_other_way(design, row, may_be_new=may_be_new, has_candidates=bool(candidates))}",
        row.line,
        parts=tuple(paths),
        subject=first.path,
        candidates=candidates,
        replacement=line or (retyped(design, row, "Add") if may_be_new and not candidates else ""),
        fix=Fix(row.line, row.line, (line,)) if is_certain else None,
    )


def _near(design: Design, row: Row, path: str) -> Suggestion:
    if design.tree.obstacle(path):
        return Suggestion()
    if is_glob(path):
        return design.suggester.near_glob(path)
    return design.suggester.near(path, is_directory=row.is_directory)


def _corrected(design: Design, missing: list[tuple[Row, NamedPath]], near: list[Suggestion]) -> str:
    """The line with the best guess for each missing path; empty if one has none."""
    if not all(suggestion.paths for suggestion in near):
        return ""
    corrections = {named.written: found.paths[0] for (_, named), found in zip(missing, near, strict=True)}
    return repathed(design, missing[0][0], corrections)


def _is_certain(row: Row, path: str, suggestion: Suggestion, listed: set[str]) -> bool:
    # A second row for one file would be a duplicate, except among the bullets of a plan.
    if not suggestion.is_certain or (row.layout.columns and suggestion.paths[0] in listed):
        return False
    # Deleting the wrong file costs too much to go by anything but its spelling.
    return row.change is not ChangeType.DELETE or fold(path) == fold(suggestion.paths[0])


def _message(row: Row, paths: list[str]) -> str:
    if len(paths) == 1 and is_glob(paths[0]):
        return f"{show(paths[0])} matches no file."
    verb = {ChangeType.DELETE: "deleted", ChangeType.RENAME: "renamed"}.get(row.change or ChangeType.MODIFY)
    fact = f"{listing(paths)} {'does' if len(paths) == 1 else 'do'} not exist"
    if row.change is ChangeType.KEEP:
        return f"{fact}, although the row says so."
    return f"{fact}, so {'it' if len(paths) == 1 else 'they'} cannot be {verb or 'modified'}."


def _other_way(design: Design, row: Row, *, may_be_new: bool, has_candidates: bool) -> str:
    if not may_be_new:
        return "If not, take the row out." if has_candidates else "Correct the path, or take the row out."
    directory = "" if row.is_directory else design.directories.to_declare(row.path, row.line)
    declare = f" and declare {show(directory + '/')} above it as `Add (Directory)`" if directory else ""
    return f"If it is new, make the row an `Add`{declare}."


RULE = Rule(
    "path-missing",
    Severity.ERROR,
    Page(
        summary="A path to modify, delete or rename does not exist, or its glob matches nothing.",
        why="The design was written against a repository that is not this one, and its implementation would "
        "fail or duplicate the file. A path exists if the tip of the base branch has it, the pull "
        "request adds it, or an earlier row creates it. Letter case counts.",
        failing=files("| `shop/price-list.py` | Modify | Add sale prices |"),
        passing=files("| `shop/price_list.py` | Modify | Add sale prices |"),
    ),
    check,
    per_row=True,
)
