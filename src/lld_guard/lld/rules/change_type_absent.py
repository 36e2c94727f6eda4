"""A file list does not say what happens to its files."""

from collections.abc import Iterator

from lld_guard.findings import Severity, plural
from lld_guard.lld.advice import (
    TABLE,
    TABLE_HEAD,
    likely_type,
)
from lld_guard.lld.context import Design, Page, Problem, Rule
from lld_guard.lld.rules.examples import CART, files


def check(design: Design) -> Iterator[Problem]:
    untyped = (row for row in design.rows if row.path and row.change is None and row.unknown_type is None)
    rows = list(untyped)
    if not rows:
        return
    lines = [TABLE_HEAD]
    declared = set()
    for row in rows:
        change = likely_type(design, row.path)
        directory = design.directories.lacking(row.path) if change == "Add" and not row.is_directory else ""
        if directory and directory not in declared:
            declared.add(directory)
            lines.append(TABLE.write("", f"{directory}/", "Add (Directory)"))
        lines.append(TABLE.write("", row.path + "/" * row.is_directory, change))
    yield Problem(
        f"The file list gives no change type for {plural(len(rows), 'path')}, so a typo would go unseen.",
        "Add a `Change Type` column. Going by what exists, the types are these.",
        rows[0].line,
        replacement="\n".join(lines),
    )


RULE = Rule(
    "change-type-absent",
    Severity.WARNING,
    Page(
        summary="The file list has no column of change types.",
        why="Without a type, a misspelt path looks just like a new file. "
        "A heading such as Files to Create gives the type as well as a column does.",
        failing="## Files Changed\n\n| File | Purpose |\n|---|---|\n| `shop/cart.py` | Coupons |\n",
        passing=files(CART),
    ),
    check,
)
