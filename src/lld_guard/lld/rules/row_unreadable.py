"""A row has no path that could be checked."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import rows_to_add, sample_path
from lld_guard.lld.markdown.inline import plain
from lld_guard.lld.rule import CART, Page, Problem, Rule, files


def check(design: Design) -> Iterator[Problem]:
    for row in design.rows:
        if not row.mention.fault:
            continue
        is_prose = row.mention.fault.startswith("has no path") and "TBD" not in row.mention.cell
        yield Problem(
            f"The row {row.mention.fault}.",
            "Name each real file in backticks, in a row like this one, or take the row out.",
            row.line,
            key=plain(row.mention.cell).lower(),
            replacement=rows_to_add(design, sample_path(design), "Add", row),
            is_minor=design.profile.is_plan and is_prose,
        )


RULE = Rule(
    "row-unreadable",
    Severity.ERROR,
    Page(
        summary="A row has no usable path, or has an unfilled slot such as `{path}` or `XXXX`.",
        why="A row that names no file cannot be checked, and whoever implements the design has to guess. "
        "For a set of files, use a glob or name their directory. In a plan, a row of prose is a notice.",
        failing=files("| Everything that totals a cart | Modify | Apply coupons |"),
        passing=files(CART),
    ),
    check,
    per_row=True,
)
