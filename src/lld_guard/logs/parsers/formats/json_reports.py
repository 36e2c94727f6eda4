"""The JSON reports of Pyright, Mocha and ESLint: one object, with the failures in one of its lists."""

from collections.abc import Iterator
from contextlib import closing

from lld_guard.logs.parsers.shared import json_entries
from lld_guard.logs.parsers.shared.json_stream import JsonStream
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser


def read(cursor: Cursor) -> Iterator[Failure]:
    with closing(JsonStream(cursor)) as stream:
        for key in stream.members():
            if key == "generalDiagnostics":
                yield from map(json_entries.pyright, stream.values())
            elif key == "failures":
                yield from map(json_entries.mocha, stream.values())
            elif key == "results":
                for file in stream.values():
                    yield from json_entries.eslint(file)
            else:
                stream.skip()


PARSER = Parser(
    ("pyright", "mocha", "eslint"),
    read,
    starts=r'\{\s*+"version": "[\d.]++",\s*+"time"|\{\s*+"stats": \{\s*+"suites"|\{"results":\[\{"filePath"',
)
