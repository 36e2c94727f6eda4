"""Spectral's stylish and text formats."""

import re
from collections.abc import Iterator

from lld_guard.logs.cursor import Cursor
from lld_guard.logs.parser import LOCATION, Failure, Parser, Place, severity
from lld_guard.logs.parsers import tables

_TEXT = re.compile(
    rf'{LOCATION} (?P<severity>error|warning|information|hint) (?P<code>\S+) "(?P<message>.*)"$'
)
# ESLint can lint the same files, but it puts the rule last.
_RULE_FIRST = re.compile(r"\s*\S+ +\w+ +[\w$:/.-]+  +\S+ \S")


def read(cursor: Cursor) -> Iterator[Failure]:
    file = tables.heading(cursor)
    if file.endswith((".yaml", ".yml", ".json")) and _RULE_FIRST.match(cursor.peek() or ""):
        for place, level, (rule, *words) in tables.rows(cursor, file):
            yield Failure("spectral", words[0] if words else rule, rule, severity(level), [place])
    elif line := cursor.take_if(_TEXT):
        yield Failure("spectral", line["message"], line["code"], severity(line["severity"]), [Place.of(line)])


PARSER = Parser(
    ("spectral",),
    read,
    starts=tables.ROW_TRIGGER,
    after_colon=r'\d++:\d++ (?:error|warning|information|hint) \S+ "',
)
