"""A file to add takes the number of an existing migration or decision record."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import repathed
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.target import first_of_each_path
from lld_guard.lld.rule import Page, Problem, Rule, files
from lld_guard.repo.numbering import holder_of_number, title_of, with_next_number
from lld_guard.repo.tree import parent_of
from lld_guard.wording import show


def check(design: Design) -> Iterator[Problem]:
    leaving = {row.subject for row in design.rows if row.change in (ChangeType.DELETE, ChangeType.RENAME)}
    offered: dict[object, str] = {}
    """By the title, so that `up` and `down` get one number."""
    for row in first_of_each_path(row for row in design.rows if row.change is ChangeType.ADD and row.named):
        if row.is_on_base or row.mention.is_ticked or not row.named or row.named.slot:
            continue
        beside = design.tree.directories.get(parent_of(row.path), ())
        others = (path for path in beside if design.tree.in_base(path) and path not in leaving)
        if holder := holder_of_number(row.path, others):
            key = parent_of(row.path), title_of(row.path)
            free = with_next_number(row.path, [*beside, *(p for k, p in offered.items() if k != key)])
            offered[key] = free
            yield Problem(
                f"{show(row.path)} takes the number of {show(holder)}.",
                f"The next free one is {show(free)}.",
                row.line,
                subject=row.path,
                candidates=(free,),
                replacement=repathed(design, row, {row.named.written: free}),
            )


RULE = Rule(
    "number-taken",
    Severity.WARNING,
    Page(
        summary="A file to add takes the number of an existing migration or decision record.",
        why="Two migrations with one number fail or run in an order that nobody chose, and two records "
        "with one number cannot be cited. Dated names, fixtures and folders in which numbers often repeat "
        "are left out.",
        failing=files("| `db/V2__users.sql` | Add | The table |"),
        passing=files("| `db/V3__users.sql` | Add | The table |"),
        existing={"db/V1__init.sql": "", "db/V2__seed.sql": ""},
    ),
    check,
    is_capped=True,
    is_about_other_work=True,
)
