"""The JSON reports of Pyright, Mocha and ESLint: one object, with the failures in one of its lists."""

from collections.abc import Iterator
from contextlib import closing

from lld_guard.findings import plural
from lld_guard.logs.parsers.shared import json_entries
from lld_guard.logs.parsers.shared.json_stream import JsonStream, dig
from lld_guard.logs.results import UNEXPLAINED
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, number


def read(cursor: Cursor) -> Iterator[Failure]:
    unlisted = None
    with closing(JsonStream(cursor)) as stream:
        for key in stream.members():
            if key == "generalDiagnostics":
                yield from map(json_entries.pyright, stream.values())
            elif key == "stats":
                unlisted = number(dig(stream.value(), "failures"))
            elif key == "failures":
                for test in stream.values():
                    unlisted = None
                    yield json_entries.mocha(test)
            elif key == "results":
                for file in stream.values():
                    yield from json_entries.eslint(file)
            else:
                stream.skip()
    if unlisted:  # Other reporters, such as Mochawesome, share only Mocha's totals.
        yield Failure("mocha", f"the report counts {plural(unlisted, 'failure')}", UNEXPLAINED)


PARSER = Parser(
    ("pyright", "mocha", "eslint"),
    read,
    starts=r'\{\s*+"version": "[\d.]++",\s*+"time"|\{\s*+"stats": ?\{\s*+"suites"|\{"results":\[\{"filePath"',
)
