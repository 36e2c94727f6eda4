"""A new file has no directory to go in."""

from collections.abc import Iterator
from itertools import groupby

from lld_guard.findings import Fix, Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import directory_row, layout_near
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import Page, Problem, Rule, files
from lld_guard.wording import listing, show


def check(design: Design) -> Iterator[Problem]:
    has_placeholder_rule = design.profile.is_on("placeholder-prefix")
    needs = (
        (row, directory)
        for row, directory in design.directories.undeclared()
        if not (has_placeholder_rule and design.directories.placeholder(row.path))
    )
    for _, group in groupby(needs, key=lambda need: need[0].line):
        # A path under a file or symlink is reported first, since no directory row can mend it.
        ranked = sorted(group, key=lambda need: not design.tree.obstacle(need[0].path))
        rows, directories = zip(*ranked, strict=True)
        yield _problem(design, rows[0], directories)


def _problem(design: Design, row: Target, directories: tuple[str, ...]) -> Problem:
    """`directories` has several where the line names several paths."""
    directory = directories[0]
    # Such a line is known by its cell, so that declaring one of its directories makes no new problem.
    key = row.mention.cell if design.rows_on_line[row.line][1:] else directory
    message = f"{show(row.path)} goes in {show(directory + '/')}, which does not exist and is not declared."
    if design.tree.obstacle(row.path):
        guidance = f"{layout_near(design, row.path)} Put the file in a real directory."
        return Problem(message, guidance, row.line, key=key, subject=row.path)

    declarations = [directory_row(design, row, needed) for needed in directories]
    near = design.suggester.near(directory, is_directory=True).paths
    guidance = f"Declare {show(directory + '/')}: insert this `Add (Directory)` row above it."
    if near:
        others = listing([f"{path}/" for path in near], "or")
        guidance = f"Did you mean {others}? If the directory is new, insert this row above."
    is_certain = not near and row.mention.layout.takes_additions
    return Problem(
        message,
        guidance,
        row.line,
        key=key,
        subject=row.path,
        candidates=tuple(f"{path}/" for path in near),
        replacement="\n".join(declarations),
        fix=Fix(row.line, row.line, (*declarations, design.document.line(row.line))) if is_certain else None,
    )


RULE = Rule(
    "parent-missing",
    Severity.ERROR,
    Page(
        summary="An added file's directory neither exists nor is declared.",
        why="A directory that nobody declared is often a wrong guess at the layout. "
        "One row says that it is meant. Declaring `a/b/` also declares `a/`.",
        failing=files("| `shop/coupons/rules.py` | Add | Coupon rules |"),
        passing=files(
            "| `shop/coupons/` | Add (Directory) | New package |",
            "| `shop/coupons/rules.py` | Add | Coupon rules |",
        ),
    ),
    check,
    per_row=True,
    inserts_rows=True,
)
