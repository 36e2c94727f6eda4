"""A row adds a file that is already there."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import retyped
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.target import Target, first_of_each_path
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.wording import listing, show


def check(design: Design) -> Iterator[Problem]:
    # A plan that the base has may well have been carried out, whatever its boxes say.
    added = first_of_each_path(_added(design)) if design.progress.is_new else []
    there = [row for row in added if row.is_on_base and not _is_done(design, row)]
    if design.profile.is_plan and len(there) > max(1, len(added) / 2):
        yield Problem(
            f"The base branch already has most of the files to add: {listing([row.path for row in there])}.",
            "If the plan has been carried out, tick its tasks. Otherwise make these rows a `Modify`.",
            there[0].line,
            is_notice=True,
        )
        return
    for row in there:
        yield Problem(
            f"{show(row.path)} is to be added, but the base branch already has it.",
            "Make the row a `Modify`, or give the new file another name.",
            row.line,
            subject=row.path,
            replacement="" if row.is_directory else retyped(design, row, "Modify"),
        )


def _added(design: Design) -> Iterator[Target]:
    """Without those that take the place of a file which an earlier row removes."""
    removed = set()
    for row in design.rows:
        if row.mention.renamed_from or row.change is ChangeType.DELETE:
            removed.add(row.subject)
        elif (
            row.mention.is_listed
            and row.change is ChangeType.ADD
            and not row.mention.hedge
            and row.path not in removed
        ):
            yield row


def _is_done(design: Design, row: Target) -> bool:
    """In a plan that is under way, a list apart from the tasks may be the record of its work."""
    return row.mention.is_ticked if row.mention.task else design.progress.count.done > 0


RULE = Rule(
    "path-exists",
    Severity.WARNING,
    Page(
        summary="A row adds a file that the base branch already has.",
        why="An agent that is told to add a file writes it from nothing, and what was there is lost. "
        "A file that this same pull request adds is fine, and so is one whose task is ticked. Only a new "
        "design is held to this, since an older one may have made the file itself. A new plan most of whose "
        "files are there gets one notice, since it was likely committed after its work.",
        failing=files("| `shop/cart.py` | Add | Apply coupons |"),
        passing=files(CART),
    ),
    check,
    per_row=True,
)
