"""Linters whose JSON is a list: ESLint's of files, and Ruff's and Spectral's of problems."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from lld_guard.findings import Severity
from lld_guard.logs.cursor import Cursor
from lld_guard.logs.parser import Failure, Parser, Place, number
from lld_guard.logs.parsers.json_stream import JsonStream, dig, each, range_start, text


def read(cursor: Cursor) -> Iterator[Failure]:
    with closing(JsonStream(cursor)) as stream:
        for entry in stream.values():
            if text(entry, "filePath"):
                yield from (_eslint(entry["filePath"], message) for message in each(entry, "messages"))
            elif text(entry, "filename"):
                yield _ruff(entry)
            elif text(entry, "source"):
                yield _spectral(entry)


def _eslint(file: str, message: Any) -> Failure:
    place = Place(file, number(dig(message, "line")), number(dig(message, "column")))
    level = Severity.WARNING if number(dig(message, "severity")) == 1 else Severity.ERROR
    return Failure("eslint", text(message, "message"), text(message, "ruleId"), level, [place])


def _ruff(entry: Any) -> Failure:
    place = Place(
        entry["filename"], number(dig(entry, "location", "row")), number(dig(entry, "location", "column"))
    )
    return Failure("ruff", text(entry, "message"), text(entry, "code"), places=[place])


def _spectral(entry: Any) -> Failure:
    level = {"0": Severity.ERROR, "1": Severity.WARNING}.get(str(dig(entry, "severity")), Severity.NOTICE)
    return Failure(
        "spectral",
        text(entry, "message"),
        text(entry, "code"),
        level,
        [Place(entry["source"], *range_start(entry))],
    )


PARSER = Parser(
    ("eslint", "ruff", "spectral"),
    read,
    starts=r'\[\s*+\{\s*+"(?:(?:filePath|errorCount)"'
    r'|cell"\s*:\s*\w+,\s*"code"|code"\s*:\s*"[^"]*",\s*"(?:path|end_location)")',
)
