"""The JSON reports of Pyright and Mocha: one object, with the failures in one of its lists."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from lld_guard.logs.cursor import Cursor
from lld_guard.logs.parser import Failure, Parser, Place, severity
from lld_guard.logs.parsers import js_errors
from lld_guard.logs.parsers.json_stream import JsonStream, lines, range_start, text


def read(cursor: Cursor) -> Iterator[Failure]:
    with closing(JsonStream(cursor)) as stream:
        for key in stream.members():
            if key == "generalDiagnostics":
                yield from map(_pyright, stream.values())
            elif key == "failures":
                yield from map(_mocha, stream.values())
            else:
                stream.skip()


def _pyright(entry: Any) -> Failure:
    message, *reasons = lines(text(entry, "message"))
    place = Place(text(entry, "file"), *range_start(entry))
    return Failure(
        "pyright", message, text(entry, "rule"), severity(text(entry, "severity")), [place], reasons
    )


def _mocha(entry: Any) -> Failure:
    said = text(entry, "err", "stack") or text(entry, "err", "message")
    return js_errors.failure("mocha", lines(said), text(entry, "fullTitle"), text(entry, "file"))


PARSER = Parser(
    ("pyright", "mocha"),
    read,
    starts=r'\{\s*+"version": "[\d.]++",\s*+"time"|\{\s*+"stats": \{\s*+"suites"',
)
