"""The code changes a file that the design does not list."""

from collections.abc import Iterator
from dataclasses import replace

from lld_guard.findings import Severity
from lld_guard.lld.fixes.rows import rows_to_add
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.repo.proposal import Change
from lld_guard.wording import MAX_LISTED, listing, show
from lld_guard.work.evidence import Work

_DID = {"add": "adds", "modify": "modifies", "delete": "deletes", "rename": "renames a file to"}


def check(work: Work) -> Iterator[Problem]:
    each = [_problem(work, change) for change in work.unplanned]
    if not each[1:]:
        yield from each
        return
    paths = [change.path for change in work.unplanned]
    yield replace(
        each[0],
        message=f"This change touches {len(paths):,} files that the design does not list: {listing(paths)}.",
        guidance=work.advice("Undo those changes", "add their rows to the file list"),
        replacement="\n".join(
            dict.fromkeys(line for p in each[:MAX_LISTED] for line in p.replacement.split("\n"))
        ),
        key="several",
        per_path=tuple(each),
    )


def _problem(work: Work, change: Change) -> Problem:
    design = work.design
    written = f"{change.old_path} → {change.path}" if change.old_path else change.path
    return Problem(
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
        summary="The pull request implements this design and changes a file that it does not list.",
        why="The reviewed design no longer says what was built. One finding tells of all such files. A "
        "design that only names a few files in passing gets none, and nor does a sweep such as a "
        "formatting run. "
        "Tests, documentation, lock files, generated files, the folders of agents' tools, "
        "`.gitignore` and lineage need no row, and `always-planned` in the settings adds to those. An edit "
        "of up to four lines is only shown in the table.",
        failing=files(CART),
        passing=files(CART, "| `shop/sales.py` | Add | Sale prices |"),
        changes={"shop/cart.py": "", "shop/sales.py": ""},
    ),
    check,
)
