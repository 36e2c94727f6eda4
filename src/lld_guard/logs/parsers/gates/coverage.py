"""Coverage gates: coverage.py, Jest, Vitest, nyc, c8, SimpleCov, Tarpaulin and JaCoCo."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, Standing
from lld_guard.patterns import regex

_FIGURE = r"\d{1,9}(?:\.\d{1,9})?"
_ACTUAL, _REQUIRED = rf"(?P<actual>{_FIGURE})", rf"(?P<required>{_FIGURE})"
_GATES = tuple(
    regex(pattern)
    for pattern in (
        rf"FAIL Required test coverage of {_REQUIRED}% not reached\. Total coverage: {_ACTUAL}%",
        rf"(?:ERROR: )?Coverage failure: total of {_ACTUAL} is less than fail-under={_REQUIRED}",
        rf'Jest: ".+" coverage threshold for \w+ \({_REQUIRED}%\) not met: {_ACTUAL}%',
        rf"(?:Jest|ERROR): Coverage for \w+ \({_ACTUAL}%\) does not meet .*threshold \({_REQUIRED}%\).*",
        rf"\w+ coverage \({_ACTUAL}%\) is below the expected minimum coverage \({_REQUIRED}%\)",
        rf'Error: "Coverage is below the failure threshold {_ACTUAL}% < {_REQUIRED}%"',
        # Here the figures count what is not covered, so they change places.
        rf"(?:Jest|ERROR): Uncovered [\w ]+ \({_REQUIRED}\) ?exceeds? .*threshold \({_ACTUAL}\).*",
    )
)
_JACOCO = regex(
    rf"Rule violated for .{{1,300}}? covered ratio is {_ACTUAL}(?P<percent>%)?, "
    rf"but expected minimum is {_REQUIRED}%?"
)
# A file's row in the table of coverage.py, or of Istanbul.
_ROW = regex(rf"(?m)^ *(?P<file>\S+\.\w+) +(?:(?:\d+ +){{2,4}}|\| +)(?P<share>{_FIGURE})(?:%| \|)")
_TABLE = regex(r"(?s:.*)\n(?:Name +Stmts|File +\| % Stmts)")
_MOST_FILES = 5
_ADVICE = "Add tests for the code that is not covered. Do not lower the threshold."


def read(cursor: Cursor) -> Iterator[Failure]:
    if gate := cursor.take_if(*_GATES):
        # pytest-cov says this before its table, and then again more exactly.
        is_early = gate[0].startswith("ERROR: Coverage failure")
        if not (is_early and "coverage: platform" in "".join(cursor.ahead(200))):
            yield replace(_failure(gate), detail=_least_covered(cursor.history()))


def jacoco(text: str) -> list[Failure]:
    """JaCoCo also only warns in these words, so they count once Maven or Gradle has failed on them."""
    return [_failure(rule, 1 if rule["percent"] else 100) for rule in _JACOCO.finditer(text)]


def _failure(gate: re.Match[str], scale: int = 1) -> Failure:
    shortfall = round((float(gate["required"]) - float(gate["actual"])) * scale, 4)
    message = gate[0].removeprefix("FAIL ").removeprefix("ERROR: ")
    return Failure(
        "coverage", message, "coverage-low", standing=Standing.CERTAIN, guidance=_ADVICE, shortfall=shortfall
    )


def _least_covered(history: str) -> list[str]:
    table = _TABLE.match(history)
    rows = _ROW.finditer(history, table.end()) if table else ()
    shares = sorted((float(row["share"]), row["file"]) for row in rows)
    lowest = [f"{file} {share:g}%" for share, file in shares[:_MOST_FILES] if share < 100]
    return [f"least covered: {', '.join(lowest)}"] if lowest else []


PARSER = Parser(
    ("coverage",),
    read,
    starts=r'FAIL Required test cov|Coverage failure: |ERROR: Coverage |ERROR: Uncovered |Jest: ["CU]'
    r"|Line coverage \("
    r'|Branch coverage \(|Error: "Coverage is ',
)
