"""ESLint's stylish, unix and compact formats, and the one-line form with the rule before the message."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lld_guard.logs.parsers.shared import tables
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import LOCATION, NUMBER, PLACE_AND_MESSAGE, Failure, Parser, severity
from lld_guard.patterns import regex

_RULE = r"[@\w][\w@/-]*"
_TAG = rf" \[(?P<severity>Error|Warning)(?:/(?P<code>{_RULE}))?\]$"
_UNIX_END = regex(_TAG)
_LONG_UNIX = regex(r"(?m).*+\n(?:(?!\S.*?:\d+: ).*+\n){0,19}?(?!\S.*?:\d+: ).* \[(?:Error|Warning)[/\]]")
_LINES = tuple(
    regex(pattern)
    for pattern in (
        rf"{LOCATION}: (?P<message>.*){_TAG}",
        rf"(?P<file>\S.*?): line (?P<line>{NUMBER}), col (?P<column>{NUMBER}), "
        rf"(?P<severity>Error|Warning) - (?P<message>.*?)(?: \((?P<code>{_RULE})\))?$",
        rf"{LOCATION}: (?P<severity>error|warning) +(?P<code>[@\w]+[/-][\w@/-]+|[a-z]+(?= [A-Z'])) +"
        r"(?P<message>.*?)(?: (?:[@\w/-]+/)?(?P=code))?$",
        rf"{LOCATION}: (?P<severity>error|warning) +(?P<message>(?!TS\d).*?)"
        r"(?: \[?(?P<code>[@\w]+[/-][\w@/-]+)\]?)?$",
    )
)


def read(cursor: Cursor) -> Iterator[Failure]:
    if file := tables.heading(cursor):
        for place, level, columns in tables.rows(cursor, file):
            rule = columns.pop() if len(columns) > 1 and re.fullmatch(_RULE, columns[-1]) else ""
            yield Failure("eslint", " ".join(columns), rule, severity(level), [place])
    elif line := cursor.take_if(*_LINES):
        yield Failure.of("eslint", line)
    elif cursor.sees(_LONG_UNIX) and (start := cursor.take_if(PLACE_AND_MESSAGE)):
        more = tables.continuation(cursor, _UNIX_END, PLACE_AND_MESSAGE)
        if tag := more and _UNIX_END.search(more[-1]):
            failure = Failure.of("eslint", start, [*more[:-1], more[-1][: tag.start()]])
            yield replace(failure, code=tag["code"] or "", severity=severity(tag["severity"]))


PARSER = Parser(
    ("eslint",),
    read,
    starts=tables.ROW_TRIGGER,
    after_colon=r"\d(?<=[a-z]:\d)\d*+:\d++: (?:error |warning |[^\n]{0,1000}\[(?:Error|Warning)[/\]])"
    r"|\d(?<=[jt]s:\d|sx:\d|ue:\d)\d*+:\d++: | line \d+, col \d",
)
