"""mypy, plain and with --pretty."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, after_file
from lld_guard.patterns import regex

_PLACE = rf"(?P<file>\S.*?\.pyi?)(?::(?P<line>{NUMBER})(?::(?P<column>{NUMBER})(?::\d+:\d+)?)?)?"
_HEAD = regex(rf"{_PLACE}: (?P<severity>error|warning):(?P<message>.*)")
_NOTE = regex(rf"{_PLACE}: note: ?(?P<message>.*)")
_CODE = regex(r"(?:^|\s)\[(?P<code>[a-z]+(?:-[a-z]+)*)\]$")
_CARET = regex(r"    \s*\^~*(?:\.\.\.)?$")
_BOILERPLATE = regex(r"\s*(?:See https://|\(or run \"mypy|In (?:function|member|class) |At top level)")
_LONGEST_WRAP = 12


def read(cursor: Cursor) -> Iterator[Failure]:
    if not (head := cursor.take_if(_HEAD)):
        return
    message = " ".join(map(str.strip, [head["message"], *_wrapped(cursor, head["message"])]))
    code = _CODE.search(message)
    notes = cursor.take_while(
        lambda line: (note := _NOTE.match(line)) and note.group("file", "line") == head.group("file", "line")
    )
    detail = [text for line in notes if not _BOILERPLATE.match(text := line.partition(": note: ")[2])]
    failure = Failure.of("mypy", head, _joined(detail))
    yield replace(failure, message=_CODE.sub("", message), code=code["code"] if code else "")


def _wrapped(cursor: Cursor, start: str) -> list[str]:
    """--pretty wraps the message, then shows the source and a caret."""
    following = cursor.peek()
    if not following or _HEAD.match(following) or (_CODE.search(start) and following[0] != " "):
        return []
    lines = cursor.ahead(_LONGEST_WRAP)
    for index, line in enumerate(lines):
        if _HEAD.match(line) or _NOTE.match(line):
            break
        if index and _CARET.match(line):
            return [cursor.take() for _ in range(index + 1)][:-2]
    return []


def _joined(notes: list[str]) -> list[str]:
    """Put each signature on the line of its "Expected:" or "Got:"."""
    return re.sub(r"(?m)^ *(\w+:)\n +", r"\1 ", "\n".join(notes)).splitlines()


PARSER = Parser(
    ("mypy",),
    read,
    after_colon="|".join(
        [
            r" (?<=\.py: )error:",
            *(after_file(ending) + "(?:error|warning):" for ending in (r"\.py", r"\.pyi")),
        ]
    ),
)
