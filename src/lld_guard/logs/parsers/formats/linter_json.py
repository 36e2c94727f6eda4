"""JSON from ESLint, Ruff, Spectral, Pyright, mypy, Cargo and Mocha: a list, a report, or an object a line."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any

from lld_guard.findings import Severity
from lld_guard.logs.input.cleaning import lines_of
from lld_guard.logs.parsers.native import cargo
from lld_guard.logs.parsers.shared import js_errors
from lld_guard.logs.parsers.shared.json_stream import JsonStream, dig, each, range_start, text
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import (
    BrokenReportError,
    Failure,
    Parser,
    Place,
    number,
    severity,
    unlisted_failures,
)

_TOTALS = {"stats": ("mocha", "failures"), "summary": ("pyright", "errorCount")}


def read(cursor: Cursor) -> Iterator[Failure]:
    line = (cursor.peek() or "").lstrip()
    if line.startswith("["):
        return _list(cursor)
    return _line(cursor) if line.startswith(('{"reason"', '{"cell"', '{"file"')) else _report(cursor)


def _list(cursor: Cursor) -> Iterator[Failure]:
    with closing(JsonStream(cursor)) as stream:
        for entry in stream.values():
            yield from _entry(entry)


def _line(cursor: Cursor) -> Iterator[Failure]:
    try:
        yield from _entry(json.loads(cursor.take_uncut()))
    except (ValueError, RecursionError):
        raise BrokenReportError("a line of its JSON is cut off or malformed") from None


def _entry(entry: Any) -> Iterable[Failure]:
    """Each tool has its own key for the file."""
    if text(entry, "filePath"):
        return _eslint(entry)
    for key, convert in (("filename", _ruff), ("source", _spectral), ("file", _mypy)):
        if text(entry, key):
            return [convert(entry)]
    return cargo.rendered(lines_of(text(entry, "message", "rendered")))


def _report(cursor: Cursor) -> Iterator[Failure]:
    lists: dict[str, Callable[[Any], Iterable[Failure]]] = {
        "generalDiagnostics": lambda entry: [_pyright(entry)],
        "failures": lambda entry: [_mocha(entry)],
        "results": _eslint,
    }
    tool, count, has_errors = "", None, False
    with closing(JsonStream(cursor)) as stream:
        for key in stream.members():
            if key in lists:
                for failure in (found for entry in stream.values() for found in lists[key](entry)):
                    has_errors |= failure.severity is Severity.ERROR
                    yield failure
            elif key in _TOTALS:
                tool, name = _TOTALS[key]
                count = dig(stream.value(), name)
            else:
                stream.skip()
    # Other reporters, such as Mochawesome, share only Mocha's totals.
    yield from () if has_errors else unlisted_failures(tool, [count])


def _eslint(file: Any) -> Iterator[Failure]:
    if not each(file, "messages"):
        yield from unlisted_failures("eslint", [dig(file, "errorCount")])
    for entry in each(file, "messages"):
        place = Place(text(file, "filePath"), number(dig(entry, "line")), number(dig(entry, "column")))
        level = Severity.WARNING if number(dig(entry, "severity")) == 1 else Severity.ERROR
        yield Failure("eslint", text(entry, "message"), text(entry, "ruleId"), level, [place])


def _ruff(entry: Any) -> Failure:
    line, column = (number(dig(entry, "location", key)) for key in ("row", "column"))
    place = Place(text(entry, "filename"), line, column)
    return Failure("ruff", text(entry, "message"), text(entry, "code"), places=[place])


def _spectral(entry: Any) -> Failure:
    level = {"0": Severity.ERROR, "1": Severity.WARNING}.get(str(dig(entry, "severity")), Severity.NOTICE)
    place = Place(text(entry, "source"), *range_start(entry))
    return Failure("spectral", text(entry, "message"), text(entry, "code"), level, [place])


def _mypy(entry: Any) -> Failure:
    offset = number(dig(entry, "column"))
    place = Place(text(entry, "file"), number(dig(entry, "line")), offset and offset + 1)
    level, hints = severity(text(entry, "severity")), lines_of(text(entry, "hint"))
    return Failure("mypy", text(entry, "message"), text(entry, "code"), level, [place], hints)


def _pyright(entry: Any) -> Failure:
    message, *reasons = lines_of(text(entry, "message"))
    level, place = severity(text(entry, "severity")), Place(text(entry, "file"), *range_start(entry))
    return Failure("pyright", message, text(entry, "rule"), level, [place], reasons)


def _mocha(entry: Any) -> Failure:
    said = text(entry, "err", "stack") or text(entry, "err", "message")
    return js_errors.failure("mocha", lines_of(said), text(entry, "fullTitle"), text(entry, "file"))


PARSER = Parser(
    ("eslint", "ruff", "spectral", "pyright", "mypy", "cargo", "mocha"),
    read,
    starts=r'\[\s*+\{\s*+"(?:(?:filePath|errorCount)"'
    r'|cell"\s*:\s*\w+,\s*"code"|code"\s*:\s*"[^"]*",\s*"(?:path|end_location)")'
    r'|\{"reason":"compiler-message"|\{"cell":\w+,"code"'
    r'|\{"file": "[^"\n]*+", "line": -?\d++, "column": [^\n]*"hint": '
    r'|\{\s*+"version": "[\d.]++",\s*+"time"|\{\s*+"stats": ?\{\s*+"suites"|\{"results":\[\{"filePath"',
)
