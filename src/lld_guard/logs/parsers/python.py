"""Tracebacks that the Python interpreter prints."""

import re
from collections.abc import Iterator

from lld_guard.logs.cursor import Cursor
from lld_guard.logs.parser import Failure, Parser, Standing
from lld_guard.logs.parsers import python_errors

_HEAD = re.compile(r"(?P<indent>\s*)(?P<group>\+ Exception Group )?Traceback \(most recent call last\):$")
_SYNTAX = re.compile(r"(?:Syntax|Indentation|Tab)Error: ")
_MEMBER = re.compile(r" {2}\| (\w[\w.]*(?:: .*)?)$")
_LONGEST_CHAIN = 1000


def read(cursor: Cursor) -> Iterator[Failure]:
    lines: list[str] = []
    members: list[str] = []
    while head := cursor.take_if(_HEAD):
        depth = len(head["indent"])
        if head["group"]:
            block = [line[depth:] for line in cursor.take_while(lambda line: line.lstrip()[:1] in ("|", "+"))]
            lines += [line[2:] for line in block if line.startswith("| ")]
            members = [match[1] for match in map(_MEMBER.match, block) if match]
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
        failure.detail = [*failure.detail, *members]
        failure.standing = Standing.LOGGED
        yield failure


PARSER = Parser(
    ("python",), read, starts=r'Traceback \(most|\+ Exception Group Traceback|File "[^"\n]+", line \d+\n'
)
