"""The test plan names a test file that is neither there nor listed."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.advice.wording import listing, rows_to_add, show
from lld_guard.lld.context import Design, Page, Problem, Rule
from lld_guard.lld.rules.examples import CART, files
from lld_guard.repo.tree import name_in


def check(design: Design) -> Iterator[Problem]:
    if not design.listed:
        return
    # Those that are called existing are for `reference-missing`.
    known = {name_in(place.path) for reference, place in design.references if reference.is_called_existing}
    known.update(name_in(path) for row in design.rows for path in (row.path, row.subject))
    for reference, place in design.references:
        is_unlisted = place.is_missing and name_in(place.path) not in known
        if reference.is_planned_test and is_unlisted and not reference.named.link:
            known.add(name_in(place.path))
            yield _problem(design, place.path, reference.line)


def _problem(design: Design, path: str, line: int) -> Problem:
    near = design.suggester.near(path, is_directory=False).paths
    return Problem(
        f"The test plan names {show(path)}, which neither exists nor is in the file list.",
        f"Did you mean {listing(near, 'or')}? If it is new, add it to the file list."
        if near
        else "Add it to the file list, or name the test file that is meant.",
        line,
        subject=path,
        candidates=near,
        replacement="" if near or "/" not in path else rows_to_add(design, path, "Add"),
    )


_PLAN = "\n## Test Plan\n\nThe cases go in `tests/test_coupons.py`.\n"

RULE = Rule(
    "test-unlisted",
    Severity.WARNING,
    Page(
        summary="The test plan names a test file that is neither there nor listed.",
        why="The test plan and the file list disagree, so the tests may never be written, or will come as an "
        "unplanned change. Sentences and test commands under a heading about testing are read, and a table's "
        "column of files. Paths among a scenario's inputs and results are taken as made up.",
        failing=files(CART) + _PLAN,
        passing=files(CART, "| `tests/test_coupons.py` | Add | Coupon cases |") + _PLAN,
    ),
    check,
)
