"""Linters whose JSON is a list: ESLint's of files, and Ruff's and Spectral's of problems."""

from collections.abc import Iterator
from contextlib import closing

from lld_guard.logs.parsers.shared import json_entries
from lld_guard.logs.parsers.shared.json_stream import JsonStream, text
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser


def read(cursor: Cursor) -> Iterator[Failure]:
    with closing(JsonStream(cursor)) as stream:
        for entry in stream.values():
            if text(entry, "filePath"):
                yield from json_entries.eslint(entry)
            elif text(entry, "filename"):
                yield json_entries.ruff(entry)
            elif text(entry, "source"):
                yield json_entries.spectral(entry)


PARSER = Parser(
    ("eslint", "ruff", "spectral"),
    read,
    starts=r'\[\s*+\{\s*+"(?:(?:filePath|errorCount)"'
    r'|cell"\s*:\s*\w+,\s*"code"|code"\s*:\s*"[^"]*",\s*"(?:path|end_location)")',
)
