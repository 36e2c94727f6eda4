"""Pyright's text output."""

from collections.abc import Iterator
from dataclasses import replace

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import LOCATION, Failure, Parser
from lld_guard.patterns import regex

_HEAD = regex(rf"\s*{LOCATION} - (?P<severity>error|warning|information): (?P<message>.*)")
_RULE = regex(r" \((report\w+)\)$")


def read(cursor: Cursor) -> Iterator[Failure]:
    if not (head := cursor.take_if(_HEAD)):
        return
    reasons = cursor.take_while(lambda line: line[:3].isspace() and not _HEAD.match(line))
    lines = [head["message"], *reasons]
    rule = _RULE.search(lines[-1])
    lines[-1] = _RULE.sub("", lines[-1])
    yield replace(Failure.of("pyright", head, lines[1:]), message=lines[0], code=rule[1] if rule else "")


PARSER = Parser(("pyright",), read, after_colon=r"\d++:\d++ - (?:error|warning|information): ")
