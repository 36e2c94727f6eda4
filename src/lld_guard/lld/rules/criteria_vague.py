"""A scenario has no result that a test could check."""

import re
from collections.abc import Iterator

from lld_guard.findings import quote
from lld_guard.lld.design import Design
from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.document import table_rows
from lld_guard.lld.markdown.inline import plain
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.patterns import regex
from lld_guard.wording import shorten

_RESULT_COLUMN = regex(r"expected|criteria|result|outcome|output|then|assert")
_EMPTY_WORD = regex(
    r"it|is|are|as|the|all|and|a|no|should|be|must|everything|tests?|work(?:s|ing)?|correct(?:ly)?|properly"
    r"|fine|ok(?:ay)?|good|well|pass(?:e[sd])?|success(?:ful(?:ly)?)?|succeeds|expected|behav\w+|handle[sd]"
    r"|gracefully|appropriate(?:ly)?|tbd|todo|issues|problems|verif(?:y|ied)|check|looks|right|result"
    r"|output|intended|normally"
)


def check(design: Design) -> Iterator[Problem]:
    for block in design.document.blocks_in(sections.SCENARIOS):
        for line, cells in table_rows(block) if block.kind == "table" else ():
            results = [cell for name, cell in cells.items() if _RESULT_COLUMN.search(name)]
            if results and all(map(_is_vague, results)):
                name = shorten(plain(next(iter(cells.values()))))
                yield Problem(
                    f"Scenario {quote(name)} has no result that a test could check.",
                    "Name the value, error, file or output that is expected.",
                    line,
                    key=name,
                )


def _is_vague(cell: str) -> bool:
    return "`" not in cell and all(map(_EMPTY_WORD.fullmatch, re.findall(r"\w+", cell.lower())))


_START = "## Test Scenarios\n\n| ID | Scenario | Expected |\n|---|---|---|\n"
RULE = Rule(
    "criteria-vague",
    None,
    Page(
        summary="A scenario has nothing checkable.",
        why='A test of "works correctly" asserts whatever the code happens to do.',
        failing=_START + "| 010 | Ten percent off 200 | Works correctly |\n",
        passing=_START + "| 010 | Ten percent off 200 | The total is 180 |\n",
    ),
    check,
)
