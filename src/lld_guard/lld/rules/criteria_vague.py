"""A scenario has no result that a test could check."""

import re
from collections.abc import Iterator

from lld_guard.findings import quote
from lld_guard.lld import sections
from lld_guard.lld.context import Design, Page, Problem, Rule
from lld_guard.lld.reading.document import table_rows
from lld_guard.lld.reading.text import plain, shorten

_RESULT_COLUMN = re.compile(r"expected|criteria|result|outcome|output|then|assert")
_EMPTY_WORDS = frozenset(
    "it is are as the all and a no should be must everything test tests work works working correct correctly "  # noqa: SIM905
    "properly fine ok okay good well pass passes passed success successful successfully succeeds expected "
    "behaves behavior behaviour handled handles gracefully appropriate appropriately tbd todo issues problems "
    "verify verified check looks right result output intended normally".split()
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
    return "`" not in cell and _EMPTY_WORDS.issuperset(re.findall(r"\w+", cell.lower()))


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
