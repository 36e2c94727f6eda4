"""The test plan names a test file that is neither there nor listed."""

import re
from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import rows_to_add
from lld_guard.lld.markdown import sections
from lld_guard.lld.read.mention import Strength
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.repo.file_kinds import is_source, is_test
from lld_guard.repo.tree import name_in
from lld_guard.wording import listing, show


def check(design: Design) -> Iterator[Problem]:
    if not design.listed:
        return
    # Those that are called existing are for `reference-missing`.
    known = {name_in(each.path) for each in design.references if each.mention.strength is Strength.CITED}
    known.update(name_in(path) for row in design.rows for path in (row.path, row.subject))
    for each in design.references:
        is_lacking = each.is_missing and not each.mention.is_ticked and name_in(each.path) not in known
        if is_lacking and _is_planned_test(each):
            known.add(name_in(each.path))
            yield _problem(design, each.path, each.line)


def _is_planned_test(mention: Target) -> bool:
    within, name = mention.mention.passage.section.within, name_in(mention.path)
    is_test_file = is_test(mention.path) and is_source(name) and re.search("(?i)(?<!conf)test|spec", name)
    is_plain = mention.mention.strength is not Strength.LINKED and mention.named and not mention.named.link
    return bool(is_test_file and is_plain) and within(sections.TESTING) and not within(sections.DONE)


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
    is_about_old_code=True,
)
