"""The design lists a change that the code does not make."""

from collections.abc import Iterator

from lld_guard.findings import Severity, quote
from lld_guard.lld.advice.wording import retyped, show, type_name
from lld_guard.lld.conformance.work import Work
from lld_guard.lld.context import Design, Page, Problem, Rule
from lld_guard.lld.rules.examples import CART, files

_DONE = {"add": "added", "modify": "modified", "delete": "deleted", "rename": "renamed"}


def check(design: Design, work: Work) -> Iterator[Problem]:
    for row, done, verdict in work.outcomes:
        if verdict == "done":
            continue
        planned = f" as {quote(type_name(row.change))}" if row.change else ""
        yield Problem(
            f"{show(row.path)} is listed{planned}, but it is {_DONE[done] if done else 'not changed'} here.",
            "Make the change as planned, or correct the row."
            if done
            else "Make the change, or take the row out.",
            row.line,
            subject=row.path,
            replacement=retyped(design, row, done.title()) if done and not row.renamed_from else "",
        )


RULE = Rule(
    "change-unmade",
    Severity.WARNING,
    Page(
        summary="The pull request implements this LLD, and a listed change is absent or of another kind.",
        why="Agents report work as finished with parts of it left out. "
        "A file that an earlier pull request added, deleted or renamed as planned counts as done.",
        failing=files(CART, "| `shop/coupons.py` | Add | Coupon rules |"),
        passing=files(CART),
        changes={"shop/cart.py": ""},
    ),
    check_work=check,
)
