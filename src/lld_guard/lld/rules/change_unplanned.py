"""The code changes a file that the design does not list."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.advice.wording import rows_to_add, show
from lld_guard.lld.conformance.work import Work
from lld_guard.lld.context import Design, Page, Problem, Rule
from lld_guard.lld.rules.examples import CART, files

_DID = {"add": "adds", "modify": "modifies", "delete": "deletes", "rename": "renames a file to"}


def check(design: Design, work: Work) -> Iterator[Problem]:
    for change in work.unplanned:
        written = f"{change.old_path} → {change.path}" if change.old_path else change.path
        yield Problem(
            f"This change {_DID[change.kind]} {show(change.path)}, which the design does not list.",
            work.advice("Undo the change", "add this row to the file list"),
            design.last_row.line if design.last_row else 1,
            subject=change.path,
            replacement=rows_to_add(design, written, change.kind.title()),
        )


RULE = Rule(
    "change-unplanned",
    Severity.WARNING,
    Page(
        summary="The pull request implements this LLD and changes a file that it does not list.",
        why="The reviewed design no longer says what was built. Tests, documentation, lock files, "
        "`.gitignore` and lineage need no row, and `always-planned` in the settings adds to those. An edit "
        "of up to four lines is only shown in the table.",
        failing=files(CART),
        passing=files(CART, "| `shop/sales.py` | Add | Sale prices |"),
        changes={"shop/cart.py": "", "shop/sales.py": ""},
    ),
    check_work=check,
)
