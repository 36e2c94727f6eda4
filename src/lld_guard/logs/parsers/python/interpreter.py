"""Tracebacks that the Python interpreter prints."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lld_guard.logs.parsers.shared import python_errors
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, Standing
from lld_guard.patterns import regex

_HEAD = regex(r"(?P<indent>\s*)(?P<group>\+ Exception Group )?Traceback \(most recent call last\):$")
_SYNTAX = regex(r"(?:Syntax|Indentation|Tab)Error: ")
_FATAL = regex(r"(?:(?P<test>\S+\.py::\S+) )?.*?Fatal Python error: (?P<message>.*)")
_DUMP = regex(r"$|  |Python runtime state|(?:Current thread|Thread|Stack) .*most recent call first")
_DUMPED_FRAME = regex(rf'  File "(?P<file>.+)", line (?P<line>{NUMBER}) in (?P<function>.*)')
_LONGEST_CHAIN = 1000


def read(cursor: Cursor) -> Iterator[Failure]:
    if fatal := cursor.take_if(_FATAL):
        yield _crash(fatal["message"], fatal["test"], cursor.take_while(_DUMP.match))
        return
    lines: list[str] = []
    while head := cursor.take_if(_HEAD):
        depth = len(head["indent"])
        if head["group"]:
            lines += [head[0], *cursor.take_while(lambda line: line.lstrip()[:1] in ("|", "+"))]
        else:
            lines += [line[depth:] for line in (*cursor.take_indented(depth), cursor.take())]
        following = cursor.ahead(3)
        if not python_errors.CHAIN.match(following[1]):
            break
        lines = lines[-_LONGEST_CHAIN:] + [cursor.take() for _ in following]
    if not lines and python_errors.FRAME.match(cursor.peek() or ""):
        # A syntax error in the main script comes without a heading.
        count = next((index for index, line in enumerate(cursor.ahead(5), 1) if _SYNTAX.match(line)), 0)
        lines = [cursor.take() for _ in range(count)]
    if lines:
        failure = python_errors.failure("python", lines)
        failure.standing = Standing.LOGGED
        yield failure


def _crash(message: str, test: str | None, dump: list[str]) -> Failure:
    """The interpreter itself died, and listed the stack of each thread."""
    start = next((index for index, line in enumerate(dump) if line.startswith("Current thread")), 0)
    frames = [match for match in map(_DUMPED_FRAME.match, dump[start:]) if match]
    called_by_pytest = (
        inner for inner, outer in pairwise(frames) if re.search(r"_pytest[/\\]python", outer["file"])
    )
    frame = next(called_by_pytest, None)
    test = test or (frame and f"{frame['file']}::{frame['function']}")
    places, standing = list(map(Place.of, frames)), Standing.STUB if test else Standing.LOGGED
    return Failure("python", message, "fatal-error", places=places, test=test, standing=standing)


PARSER = Parser(
    ("python",),
    read,
    starts=r'Traceback \(most|\+ Exception Group Traceback|File "[^"\n]+", line \d+\n',
    after_colon=" (?<=Fatal Python error: )",
)
