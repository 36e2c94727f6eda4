"""Spectral's stylish, text and pretty formats."""

from collections.abc import Iterator

from lld_guard.logs.parsers.shared import tables
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import LOCATION, NUMBER, Failure, Parser, Place, severity
from lld_guard.patterns import regex

_TEXT = regex(rf'{LOCATION} (?P<severity>error|warning|information|hint) (?P<code>\S+) "(?P<message>.*)"$')
# ESLint can lint the same files, but it puts the rule last.
_RULE_FIRST = regex(r"\s*\S+ +\w+ +[\w$:/.-]+  +\S+ \S")
_PRETTY_FILE = regex(r"File:   (?P<file>\S.*)")
_PRETTY_ROW = regex(
    rf"(?P<line>{NUMBER}):(?P<column>{NUMBER}) +(?P<severity>ERROR|WARNING|INFO\w*|HINT) +(?P<rule>\S+ +)"
)


def read(cursor: Cursor) -> Iterator[Failure]:
    if _PRETTY_FILE.match(cursor.peek() or ""):
        if _PRETTY_ROW.match(cursor.ahead(2)[1]):
            yield from _pretty(cursor, cursor.take().removeprefix("File:").strip())
        return
    file = tables.heading(cursor)
    if file.endswith((".yaml", ".yml", ".json")) and _RULE_FIRST.match(cursor.peek() or ""):
        for place, level, (rule, *words) in tables.rows(cursor, file):
            yield Failure("spectral", words[0] if words else rule, rule, severity(level), [place])
    elif line := cursor.take_if(_TEXT):
        yield Failure.of("spectral", line)


def _pretty(cursor: Cursor, file: str) -> Iterator[Failure]:
    """The rule and the message are wrapped in two columns of equal width."""
    while row := cursor.take_if(_PRETTY_ROW):
        lines = [row.string, *cursor.take_indented(row.start("rule") - 1)]
        start, width = row.start("rule"), len(row["rule"])
        rule = "".join(line[start : start + width].strip() for line in lines)
        pieces = [line[start + width : start + 2 * width].strip() for line in lines]
        # Only a word that is wider than its column is split.
        message = "".join(
            each if len(each) >= width - 2 and " " not in each else f"{each} " for each in pieces
        )
        yield Failure("spectral", message, rule, severity(row["severity"]), [Place.of(row, file=file)])
        cursor.skip_blank_lines()


PARSER = Parser(
    ("spectral",),
    read,
    starts=f"{tables.ROW_TRIGGER}|File:   ",
    after_colon=r'\d++:\d++ (?:error|warning|information|hint) \S+ "',
)
