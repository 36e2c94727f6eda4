"""A file list does not say what happens to its files."""

from collections.abc import Iterator

from lld_guard.findings import Severity, plural
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import TABLE, likely_type
from lld_guard.lld.rule import CART, TABLE_HEAD, Page, Problem, Rule, files


def check(design: Design) -> Iterator[Problem]:
    rows = [row for row in design.listed if row.path and not row.change and row.mention.unknown_type is None]
    if not rows:
        return
    # Keyed by path, so that a directory is listed once, above what goes in it.
    types: dict[str, str] = {}
    for row in sorted(rows, key=lambda row: not row.is_directory):
        change = likely_type(design, row.path)
        if change == "Add" and not row.is_directory and (new := design.directories.to_declare(row.path, 0)):
            types.setdefault(f"{new}/", "Add (Directory)")
        types.setdefault(row.path + "/" * row.is_directory, change)
    lines = [TABLE_HEAD, *(TABLE.write("", path, change) for path, change in types.items())]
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
