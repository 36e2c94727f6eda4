"""A path that the design speaks of as existing leads nowhere."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.advice.missing_rows import problems_of
from lld_guard.lld.advice.row_words import calls_it_existing, description
from lld_guard.lld.advice.wording import listing, show
from lld_guard.lld.claims.change_types import ChangeType
from lld_guard.lld.claims.rows import Strength
from lld_guard.lld.context import Design, Page, Problem, Rule
from lld_guard.lld.rules.examples import CART, files


def check(design: Design) -> Iterator[Problem]:
    yield from _stated(design)
    yield from _ambiguous(design)
    yield from _added_but_called_existing(design)


def _stated(design: Design) -> Iterator[Problem]:
    """Each path is reported once, except where a repeat has a fix of its own."""
    declared = {row.subject for row in design.rows if row.is_missing and row.strength is Strength.DECLARED}
    reported = set(declared)
    for problem in problems_of(design, [row for row in design.rows if row.strength is Strength.STATED]):
        if problem.fix or not reported.issuperset(problem.parts):
            reported.update(problem.parts)
            yield problem


def _ambiguous(design: Design) -> Iterator[Problem]:
    firsts = {row.path: row for row in reversed(design.rows) if row.must_exist and row.fits}
    for row in reversed(firsts.values()):
        yield Problem(
            f"{show(row.path)} could be {listing(row.fits, 'or')}.",
            "Write the path from the repository's root.",
            row.line,
            subject=row.path,
            candidates=row.fits,
            is_notice=True,
        )


def _added_but_called_existing(design: Design) -> Iterator[Problem]:
    """Turning a wrong Modify into an Add is the cheapest way to pass, and its description gives it away."""
    for row in design.listed:
        if (
            row.change is not ChangeType.ADD
            or not row.path
            or row.is_directory
            or design.tree.in_base(row.path)
        ):
            continue
        if words := calls_it_existing(row.path, description(row, design.document.line(row.line))):
            candidates = design.suggester.near(row.path, is_directory=False).paths
            candidates = tuple(path for path in candidates if path != row.path)
            real = f"Did you mean to modify {listing(candidates, 'or')}?" if candidates else ""
            yield Problem(
                f"{show(row.path)} is to be added, but the row calls it existing: {show(words)}.",
                f"{real or 'Name the file that holds this today, as a `Modify`.'} "
                "If the file is really new, describe it as new.",
                row.line,
                subject=row.path,
                candidates=candidates,
            )


RULE = Rule(
    "reference-missing",
    Severity.WARNING,
    Page(
        summary="A path that is spoken of as existing, or a relative link, leads nowhere.",
        why="Whoever implements the design will look for the file, and an agent that finds none makes one "
        'up. This covers a task or sentence that changes a file, words such as "see" or "the existing" '
        "before a path, and an Add whose own description calls the file existing. It is a warning because "
        "prose is read less surely than a file list.",
        failing=files(CART) + "\n## Steps\n\nExtend `shop/basket.py` with a coupon field.\n",
        passing=files(CART) + "\n## Steps\n\nExtend `shop/cart.py` with a coupon field.\n",
    ),
    check,
    needs=lambda design: design.adviser.files_to_search,
)
