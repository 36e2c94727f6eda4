"""Wakes parsers at the lines that concern them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cached_property

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import BrokenReportError, Failure, Parser
from lld_guard.patterns import regex

_COLON = ":(?<![0-9]:)"
_INDENT = r"\n[ \t]*+"
# Mocha and AVA start with a blank line, so what comes straight before a test's tick is that test's.
_BEFORE_TICK = regex(r"(?:.++\n){1,12}?  +[✔✘] ")

_TOKEN = regex(r"\\.|\[(?:\\.|[^\]])+\]|[()|]")
_OPENING = regex(r"(?:\\d\+\+|\\.|[^\\\[(.])(?![*+?{])")


class Run(Enum):
    """The signs of a test run, each named for its field in `Parser`."""

    OPENS = "opens"
    CLOSES = "closes"
    RUNNING = "running"
    GROUP_ENDS = "group_ends"


Event = Failure | Run | BrokenReportError


class Scanner:
    def __init__(self, parsers: Sequence[Parser]) -> None:
        self._parsers = {f"p{index}": parser for index, parser in enumerate(parsers)}
        self.runners = {tool for parser in parsers if parser.closes for tool in parser.tools}
        self._after_colon = _searches(
            _COLON, {name: each.after_colon for name, each in self._parsers.items()}
        )
        self._outside_run = self._triggers(Run.RUNNING)

    def events(self, cursor: Cursor) -> Iterator[Event]:
        run = Run.CLOSES
        while hit := cursor.seek(self._inside_run if run in (Run.OPENS, Run.RUNNING) else self._outside_run):
            name = _owner(hit)
            start, line = cursor.offset, cursor.peek() or ""
            if name not in self._parsers:
                if Run(name) is not Run.GROUP_ENDS or run is Run.RUNNING:
                    yield (run := Run(name))
            elif run not in (Run.OPENS, Run.RUNNING) and cursor.sees(_BEFORE_TICK):
                yield (run := Run.RUNNING)
            for parser in self._candidates(name, cursor):
                try:
                    for failure in parser.read(cursor):
                        failure.trigger_line = line
                        yield failure
                except BrokenReportError as error:
                    yield error
                if cursor.offset != start:
                    cursor.recognised = True
                    break
            else:
                cursor.skip()

    @cached_property
    def _inside_run(self) -> list[re.Pattern[str]]:
        """Signs of a run are on most of its lines, so only the first is looked for."""
        return self._triggers(Run.GROUP_ENDS)

    def _triggers(self, awaited: Run) -> list[re.Pattern[str]]:
        parsers = self._parsers.values()
        starts = {
            run.value: "|".join(filter(None, (getattr(parser, run.value) for parser in parsers)))
            for run in (Run.OPENS, Run.CLOSES, awaited)
        }
        starts |= {name: parser.starts for name, parser in self._parsers.items()}
        return [*_searches(_INDENT, starts), *self._after_colon]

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
        starts = [(each, re.compile(each.starts).match) for each in parsers if each.starts]
        colons = ((each, f"{_COLON}(?:{each.after_colon})") for each in parsers if each.after_colon)
        return [*starts, *((each, re.compile(trigger).search) for each, trigger in colons)]


def _searches(lead: str, triggers: Mapping[str, str]) -> list[re.Pattern[str]]:
    """One search for `lead` and then any trigger, or none without triggers. `_owner` names the match.

    The regex engine tries a choice branch by branch, so those that open alike go behind one test.
    """
    by_opening = defaultdict(list)
    for name, trigger in triggers.items():
        for index, branch in enumerate(_branches(trigger) if trigger else ()):
            opening = match[0] if (match := _OPENING.match(branch)) else ""
            by_opening[opening].append(f"{branch[len(opening) :]}(?P<{name}_{index}>)")
    choice = "|".join(f"{opening}(?:{'|'.join(rests)})" for opening, rests in by_opening.items())
    return [re.compile(f"{lead}(?:{choice})", re.ASCII)] if choice else []


def _owner(match: re.Match[str]) -> str:
    return str(match.lastgroup).rpartition("_")[0]


def _branches(pattern: str) -> Iterator[str]:
    depth = start = 0
    for token in _TOKEN.finditer(pattern):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if token[0] == "|" and not depth:
            yield pattern[start : token.start()]
            start = token.end()
    yield pattern[start:]
