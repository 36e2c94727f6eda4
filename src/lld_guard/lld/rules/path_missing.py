"""A row changes something that is not there."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.missing_rows import files_to_search, problems_of
from lld_guard.lld.rule import Page, Problem, Rule, files


def check(design: Design) -> Iterator[Problem]:
    return problems_of(design, [row for row in design.rows if row.severity is Severity.ERROR])


RULE = Rule(
    "path-missing",
    Severity.ERROR,
    Page(
        summary="A path to modify, delete or rename does not exist, or its glob matches nothing.",
        why="The design was written against a repository that is not this one, and its implementation would "
        "fail or duplicate the file. A path exists if the tip of the base branch has it, the pull "
        "request adds it, or an earlier row creates it. Letter case counts. The finding names the "
        "likeliest real files: where the base branch has moved the path, what is spelt nearly the same, and "
        "what the words of the name, the design's other files and the symbols in the row point to.",
        failing=files("| `shop/price-list.py` | Modify | Add sale prices |"),
        passing=files("| `shop/price_list.py` | Modify | Add sale prices |"),
    ),
    check,
    needs=files_to_search,
    per_row=True,
)
