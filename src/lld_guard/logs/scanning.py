"""Wakes parsers at the lines that concern them, and weighs what they report."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from functools import cached_property

from lld_guard.findings import Severity
from lld_guard.logs import triggers
from lld_guard.logs.collection import Collection
from lld_guard.logs.cursor import Cursor
from lld_guard.logs.parser import Failure, Parser, Standing, UnreadableError
from lld_guard.logs.paths import Paths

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


class Tally:
    """The failures of one step. Those that may be mere output wait until the context is known."""

    def __init__(self, paths: Paths, runners: set[str]) -> None:
        self.found = Collection(paths)
        self.unreadable = ""
        self._paths = paths
        self._runners = runners
        self._held = Collection(paths)
        self._echoes = Collection(paths)
        self._stubs = Collection(paths)
        self._in_run = False

    def take(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Failure):
                self._collection_for(event).add(event)
            elif isinstance(event, UnreadableError):
                self.unreadable = self.unreadable or str(event)
            else:
                self._in_run = event is Run.OPENS
                if self._in_run:
                    self.found.absorb(self._held)
                self._held = Collection(self._paths)

    def finish(self, passed: bool) -> Collection:
        if not self.found.dropped[Severity.ERROR]:
            self._stubs.forget({entry.finding.test for entry in self.found})
            self.found.absorb(self._stubs)
        if not any(entry.target for entry in self.found):
            self.found.absorb(self._echoes)
        if not passed:
            self.found.absorb(self._held)
        return self.found

    def _collection_for(self, failure: Failure) -> Collection:
        if failure.standing is Standing.ECHO:
            return self._echoes
        if failure.standing is Standing.STUB:
            return self._stubs
        if failure.standing is Standing.LOGGED:
            return self._held
        printed_by_a_test = self._in_run and not failure.test and failure.tool not in self._runners
        return self._held if printed_by_a_test else self.found
