"""A path has two rows."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.wording import show


def check(design: Design) -> Iterator[Problem]:
    first_lines: dict[str, int] = {}
    for row in design.listed:
        # The tasks of a plan each list their own files, and may well share some.
        # Declaring a directory again does no harm, and two pieces of our advice may each declare it.
        is_counted = row.path and row.mention.layout.columns and not (row.is_directory and row.creates)
        if is_counted and first_lines.setdefault(row.path, row.line) != row.line:
            yield Problem(
                f"{show(row.path)} is already listed on line {first_lines[row.path]}.",
                "Merge the two rows.",
                row.line,
                subject=row.path,
            )


RULE = Rule(
    "path-duplicate",
    Severity.WARNING,
    Page(
        summary="A path is listed twice.",
        why="Two rows for one file can disagree, and an agent may act on only one of them. "
        "Bullets are exempt, since the tasks of a plan often share a file, and so are new directories.",
        failing=files(CART, "| `shop/cart.py` | Modify | Round the total |"),
        passing=files("| `shop/cart.py` | Modify | Apply coupons, and round the total |"),
    ),
    check,
    per_row=True,
)
