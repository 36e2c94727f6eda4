"""A path is not relative to the repository's root."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import repathed, under_directory
from lld_guard.lld.read.paths import NamedPath, likely_relative
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.wording import show


def check(design: Design) -> Iterator[Problem]:
    for row in design.rows:
        for named in row.mention.all_named:
            if not named.is_outside:
                continue
            relative = _relative_form(design, row, named)
            yield Problem(
                f"{show(named.path)} is outside the repository, so it was not checked.",
                f"Write it from the repository's root: {show(relative)}."
                if relative
                else "Write it from the repository's root. If it lies elsewhere, take it off the list.",
                row.line,
                subject=named.path,
                candidates=(relative,) if relative else (),
                replacement=relative and _rewritten(design, row, named, relative),
                is_minor=design.profile.is_plan,
            )


def _relative_form(design: Design, row: Target, named: NamedPath) -> str:
    relative = likely_relative(named.path, design.tree.exists)
    must_exist = row.mention.must_exist and named is (row.mention.renamed_from or named)
    is_possible = design.tree.exists(relative) if must_exist else not design.tree.obstacle(relative)
    return relative if is_possible else ""


def _rewritten(design: Design, row: Target, named: NamedPath, relative: str) -> str:
    if design.directories.needed_above(Target(row.mention._replace(named=NamedPath(relative, relative)))):
        return ""  # The row has to move as well.
    line = repathed(design, row, {named.written: relative})
    is_new_file = row.creates and named is row.named and not row.is_directory
    return under_directory(design, row, relative, "Add", line, row.line) if line and is_new_file else line


RULE = Rule(
    "path-outside",
    Severity.WARNING,
    Page(
        summary="A path is absolute, starts with `~` or a drive letter, or climbs out with `..`.",
        why="Such a path means something else on every machine. It is never looked up, on disk or anywhere. "
        "In a plan it is a notice.",
        failing=files("| `/home/me/store/shop/cart.py` | Modify | Apply coupons |"),
        passing=files(CART),
    ),
    check,
    per_row=True,
)
