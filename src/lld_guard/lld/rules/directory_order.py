"""A directory is declared after what goes in it."""

from collections.abc import Iterator

from lld_guard.findings import Fix, Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import directory_row
from lld_guard.lld.resolve.directories import declares
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import Page, Problem, Rule, files
from lld_guard.repo.tree import ancestors
from lld_guard.wording import show

# A fix repeats every line that it passes over, so a longer move is left to the author.
_MAX_MOVE = 300


def check(design: Design) -> Iterator[Problem]:
    declared: set[str] = set()
    first_inside: dict[str, Target] = {}
    for row in design.listed:
        if declares(row):
            new = [
                d for d in (row.path, *ancestors(row.path)) if d not in declared and not design.tree.exists(d)
            ]
            early = first_inside.get(row.path) if row.path in new else None
            if early and early.line < row.line:
                yield _problem(design, row, early)
            declared.update(new)
        elif row.creates:
            for directory in ancestors(row.path):
                first_inside.setdefault(directory, row)


def _problem(design: Design, late: Target, early: Target) -> Problem:
    fix = _move(design, late, early)
    return Problem(
        f"{show(late.path + '/')} is declared after {show(early.path)}, which goes in it.",
        f"Move this row above line {early.line}.",
        late.line,
        subject=late.path,
        replacement="\n".join(fix.lines) if fix else "",
        fix=fix,
    )


def _move(design: Design, late: Target, early: Target) -> Fix | None:
    lines = design.document.lines
    moved, following = lines[late.line - 1], "".join(lines[late.line : late.line + 1])
    is_continued = not late.mention.layout.columns and _indent(following) > _indent(moved)
    has_more_lines = is_continued or late.mention.layout.heading_level
    if has_more_lines or late.line - early.line > _MAX_MOVE or design.rows_on_line[late.line][1:]:
        return None
    if late.mention.renamed_from or not early.mention.layout.takes_additions:
        return None
    if late.mention.layout is not early.mention.layout or not late.mention.layout.columns:
        moved = (
            moved
            if _is_same_bullet(moved, lines[early.line - 1])
            else directory_row(design, early, late.path)
        )
    return Fix(early.line, late.line, (moved, *lines[early.line - 1 : late.line - 1]))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0


def _is_same_bullet(line: str, other: str) -> bool:
    return "|" not in line and line.partition(":")[0] == other.partition(":")[0]


RULE = Rule(
    "directory-order",
    Severity.ERROR,
    Page(
        summary="A new directory is declared after its contents.",
        why="An agent works through the list from the top, so a directory must come before what goes in it.",
        failing=files(
            "| `shop/coupons/rules.py` | Add | Coupon rules |",
            "| `shop/coupons/` | Add (Directory) | New package |",
        ),
        passing=files(
            "| `shop/coupons/` | Add (Directory) | New package |",
            "| `shop/coupons/rules.py` | Add | Coupon rules |",
        ),
    ),
    check,
    per_row=True,
)
