"""Wakes parsers at the lines that concern them."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cached_property

from lld_guard.logs import triggers
from lld_guard.logs.cursor import Cursor
from lld_guard.logs.parser import Failure, Parser, UnreadableError

_COLON = ":(?<![0-9]:)"
_INDENT = r"\n[ \t]*+"


class Run(Enum):
    """The bounds of a test run."""

    OPENS = "opens"
    CLOSES = "closes"


Event = Failure | Run | UnreadableError


class Scanner:
    def __init__(self, parsers: Sequence[Parser]) -> None:
        self._parsers = {f"p{index}": parser for index, parser in enumerate(parsers)}
        self.runners = {tool for parser in parsers if parser.closes for tool in parser.tools}
        starts = {
            "opens": "|".join(parser.opens for parser in parsers if parser.opens),
            "closes": "|".join(parser.closes for parser in parsers if parser.closes),
            **{name: parser.starts for name, parser in self._parsers.items()},
        }
        after_colon = {name: parser.after_colon for name, parser in self._parsers.items()}
        self._triggers = [
            triggers.join(lead, patterns)
            for lead, patterns in ((_INDENT, starts), (_COLON, after_colon))
            if any(patterns.values())
        ]

    def events(self, cursor: Cursor) -> Iterator[Event]:
        while hit := cursor.seek(self._triggers):
            name = triggers.owner(hit)
            start = cursor.offset
            if name not in self._parsers:
                yield Run(name)
            for parser in self._candidates(name, cursor):
                try:
                    yield from parser.read(cursor)
                except UnreadableError as error:
                    yield error
                if cursor.offset != start:
                    cursor.recognised = True
                    break
            else:
                cursor.skip()

    def _candidates(self, name: str, cursor: Cursor) -> Iterator[Parser]:
        """The parser whose trigger was found, then any other whose trigger matches the same line."""
        first = self._parsers.get(name)
        if first:
            yield first
        line = (cursor.peek() or "").lstrip() + "\n"
        for parser, wakes in self._each_trigger:
            if parser is not first and wakes(line):
                yield parser

    @cached_property
    def _each_trigger(self) -> list[tuple[Parser, Callable[[str], object]]]:
        parsers = self._parsers.values()
        return [
            *((parser, re.compile(parser.starts).match) for parser in parsers if parser.starts),
            *(
                (parser, re.compile(f"{_COLON}(?:{parser.after_colon})").search)
                for parser in parsers
                if parser.after_colon
            ),
        ]
