"""The design lists a change that the code does not make."""

from collections.abc import Iterator

from lld_guard.findings import Severity, quote
from lld_guard.lld.fixes.rows import type_name
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.repo.file_kinds import is_documentation, is_lock_file
from lld_guard.wording import show
from lld_guard.work.evidence import Work


def check(work: Work) -> Iterator[Problem]:
    for row, done, verdict, _ in work.outcomes:
        # A plan that writes a new document, or adds to a folder, often calls that a modification.
        is_code = work.design.tree.is_file(row.path) and not (
            is_documentation(row.path) or is_lock_file(row.path)
        )
        is_made_up = row.change is ChangeType.MODIFY and row.is_sure and done == "add" and is_code
        if (verdict != "unmade" and not is_made_up) or row.path in work.undone:
            continue
        planned = f" as {quote(type_name(row.change))}" if row.change else ""
        why, guidance = _why(row, work)
        yield Problem(
            f"{show(row.subject)} is listed{planned}, but {why}.",
            guidance,
            row.line,
            subject=row.path,
        )


def _why(row: Target, work: Work) -> tuple[str, str]:
    if row.is_there and not row.is_on_base:
        advice = work.advice("Make the change in the file that was meant", "list it as `Add`")
        return "there was no such file, and this change creates it", advice
    if row.is_missing and (moved := row.removal and row.removal.new_path):
        advice = work.advice("Make the change there", "take the row out")
        return f"the base branch has moved it to {show(moved)}", advice
    if row.is_missing:
        return "there is no such file to change", work.advice("Restore the file", "correct the row")
    advice = work.advice("Make the change", "take the row out")
    if row.change is ChangeType.ADD and row.is_there:
        return "it was already there, and is not changed here", advice
    return "it is not changed here", advice


RULE = Rule(
    "change-unmade",
    Severity.WARNING,
    Page(
        summary="The change says that it finishes this design, and leaves a listed file untouched.",
        why="Agents report work as finished with parts of it left out. A change finishes a design "
        "by `Closes`, by `--implements`, by ticking its last box or archiving it, or by bringing "
        "a file list without tasks "
        "along with its code. What an earlier pull request did counts as done, but a tick alone does not. "
        "Creating the missing file of a Modify row is reported at once. Nothing is said "
        "of a directory, a test that is only run, or a row that is conditional or left to other work. A file "
        "that is changed in another way, or made under a near name, is only shown in the table.",
        failing=files(CART, "| `shop/coupons.py` | Add | Coupon rules |"),
        passing=files(CART),
        changes={"shop/cart.py": ""},
    ),
    check,
)
