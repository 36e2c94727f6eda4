"""A path is not relative to the repository's root."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.advice import repathed, show
from lld_guard.lld.context import Design, Page, Problem, Rule
from lld_guard.lld.rules.examples import CART, files
from lld_guard.lld.tree import parent_of


def check(design: Design) -> Iterator[Problem]:
    for row in design.rows:
        for named in filter(None, (row.renamed_from, row.named)):
            if not named.is_outside:
                continue
            relative = _relative_form(
                design, named.path, must_exist=row.must_exist and named is (row.renamed_from or named)
            )
            yield Problem(
                f"{show(named.path)} is outside the repository, so it was not checked.",
                f"Write it from the repository's root: {show(relative)}."
                if relative
                else "Write it from the repository's root. If it lies elsewhere, take it off the list.",
                row.line,
                subject=named.path,
                candidates=(relative,) if relative else (),
                replacement=relative and repathed(design, row, {named.written: relative}),
            )


def _relative_form(design: Design, path: str, *, must_exist: bool) -> str:
    """The longest end of the path that exists here or, for a new file, whose directory does."""
    names = [name for name in path.split("/") if name not in ("", ".", "..")]
    for start in range(len(names)):
        end = "/".join(names[start:])
        if design.tree.exists(end) or (not must_exist and design.tree.is_directory(parent_of(end))):
            return end
    return ""


RULE = Rule(
    "path-outside",
    Severity.WARNING,
    Page(
        summary="A path is absolute, starts with `~` or a drive letter, or climbs out with `..`.",
        why="Such a path means something else on every machine. It is never looked up, on disk or anywhere.",
        failing=files("| `/home/me/store/shop/cart.py` | Modify | Apply coupons |"),
        passing=files(CART),
    ),
    check,
    per_row=True,
)
