"""Walks a JSON document of any size, decoding only the parts that are asked for."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import BrokenReportError, number
from lld_guard.patterns import regex

_VISIBLE = regex(r"\S")
_DECODER = json.JSONDecoder(strict=False)
_LARGEST_VALUE = 6_000_000


class JsonStream:
    """Whoever is given a key by `members`, or a turn by `items`, must take or skip the value."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._blocks = cursor.stream()
        self._text = ""
        self._position = 0

    def members(self) -> Iterator[str]:
        for _ in self._entries("{", "}"):
            key = self.value()
            self._expect(":")
            yield str(key)

    def items(self) -> Iterator[None]:
        return self._entries("[", "]")

    def values(self) -> Iterator[Any]:
        return (self.value() for _ in self.items())

    def value(self) -> Any:
        self._next()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._position)
            except RecursionError:
                raise BrokenReportError("its JSON is nested too deeply") from None
            except ValueError:
                if len(self._text) - self._position > _LARGEST_VALUE or not self._fill():
                    raise BrokenReportError(
                        "its JSON is cut off or malformed, or has a value over 6 MB"
                    ) from None
                continue
            # A number may go on in the next block.
            if end < len(self._text) or not self._fill():
                self._position = end
                return value

    def skip(self) -> None:
        """Pass over a value that may be too large to decode at once."""
        first = self._next()
        if first == "[":
            for _ in self.values():
                pass
        elif first == "{":
            for _ in self.members():
                self.value()
        else:
            self.value()

    def close(self) -> None:
        self._cursor.put_back(self._text[self._position :].partition("\n")[2])

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        if self._next() == "n":
            self.value()
            return
        self._expect(opening)
        while self._next() != closing:
            yield
            if self._next() != closing:
                self._expect(",")
        self._position += 1

    def _expect(self, character: str) -> None:
        if self._next() != character:
            raise BrokenReportError(f"its JSON is malformed: {character!r} is missing")
        self._position += 1

    def _next(self) -> str:
        while not (visible := _VISIBLE.search(self._text, self._position)):
            self._position = len(self._text)
            if not self._fill():
                raise BrokenReportError("its JSON is cut off")
        self._position = visible.start()
        return visible[0]

    def _fill(self) -> bool:
        block = next(self._blocks, None)
        if block is not None:
            self._text, self._position = self._text[self._position :] + block, 0
        return block is not None


def events(cursor: Cursor, start: str | tuple[str, ...] = "") -> Iterator[Any]:
    """A value for each line, as long as the lines start so. Plain lines among them are passed over."""
    while (line := cursor.peek()) is not None and line.startswith(start):
        with suppress(ValueError, RecursionError):
            yield json.loads(cursor.take_uncut())


def dig(value: Any, *path: Any) -> Any:
    """What lies at `path`, or None if the document has another shape."""
    for step in path:
        try:
            value = value[step] if isinstance(value, (dict, list)) else None
        except (LookupError, TypeError):
            return None
    return value


def text(value: Any, *path: str | int) -> str:
    found = dig(value, *path)
    return found if isinstance(found, str) else ""


def each(value: Any, *path: str | int) -> list[Any]:
    found = dig(value, *path)
    return found if isinstance(found, list) else []


def range_start(entry: Any) -> tuple[int, int]:
    """The line and column of a range in a language server's manner, which counts from 0."""
    line, column = (number(dig(entry, "range", "start", key)) or 0 for key in ("line", "character"))
    return line + 1, column + 1
