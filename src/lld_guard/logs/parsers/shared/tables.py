"""The "stylish" layout that several linters share: a file's name, then a row for each problem."""

import re
from collections.abc import Iterator

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Place
from lld_guard.patterns import regex

ROW_TRIGGER = r"\d++:\d++ ++(?:error|warn|info|hint)"
_ROW = regex(
    rf"\s*(?P<line>{NUMBER}):(?P<column>{NUMBER})"
    r" +(?P<severity>error|warning|information|info|hint) +(?P<rest>.*)"
)
_RULE_LAST = regex(r"[^\s:]  +[@a-z][\w@]*[/-][\w@/-]+$")
_LONGEST_MESSAGE = 20


def heading(cursor: Cursor) -> str:
    """The file that the current row is about; empty if this is no row."""
    if not _ROW.match(cursor.peek() or ""):
        return ""
    # A message may run over several lines, so the row before need not be the line before.
    lines = cursor.behind(40)
    lines = lines[: lines.index("")] if "" in lines else lines
    if any(_ROW.match(line) for line in lines):
        lines = lines[max(index for index, line in enumerate(lines) if _ROW.match(line)) + 1 :]
    return next((line.strip() for line in lines if re.search(r"\.\w+:?$", line)), "")


def rows(cursor: Cursor, file: str) -> Iterator[tuple[Place, str, list[str]]]:
    """Each row's place, severity and remaining columns."""
    while row := cursor.take_if(_ROW):
        columns = re.split(r" {2,}", row["rest"])
        if len(columns) == 1 and (more := continuation(cursor, _RULE_LAST, _ROW)):
            columns += [*filter(None, more[:-1]), *re.split(r" {2,}", more[-1].strip())]
        yield Place.of(row, file=file), row["severity"], columns


def continuation(cursor: Cursor, last: re.Pattern[str], another: re.Pattern[str]) -> list[str]:
    """The rest of a message of several lines, if its `last` line comes before `another` problem."""
    for index, line in enumerate(cursor.ahead(_LONGEST_MESSAGE)):
        if another.match(line):
            break
        if last.search(line):
            return [cursor.take() for _ in range(index + 1)]
    return []
