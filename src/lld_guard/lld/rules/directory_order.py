"""A directory is declared after what goes in it."""

from collections.abc import Iterator

from lld_guard.findings import Fix, Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import directory_row
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import Page, Problem, Rule, files
from lld_guard.wording import show

# A fix repeats every line that it passes over, so a longer move is left to the author.
_MAX_MOVE = 300


def check(design: Design) -> Iterator[Problem]:
    for late in design.listed:
        if (early := design.directories.needed_above(late)) and early.mention.is_listed:
            fix = _move(design, late, early)
            yield Problem(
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
    if late.mention.layout is not early.mention.layout or late.mention.scope != early.mention.scope:
        moved = directory_row(design, early, late.path)
    return Fix(early.line, late.line, (moved, *lines[early.line - 1 : late.line - 1]))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0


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
