"""javac, alone and under Ant, Maven or Gradle."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, after_file
from lld_guard.patterns import regex

_LINT = r"(?:\[(?P<code>[a-z-]+)\] )?(?P<message>.*)"
_JAVAC = regex(
    rf"(?P<margin>\s*(?:\[javac\] )?)(?P<file>\S.*?\.java):(?P<line>{NUMBER}): "
    rf"(?P<severity>error|warning): {_LINT}"
)
_MAVEN = regex(
    rf"\[(?P<severity>ERROR|WARN)(?:ING)?\] (?P<file>\S.*?\.java)"
    rf":\[(?P<line>{NUMBER})(?:,(?P<column>{NUMBER}))?\] "
    rf"(?:error: )?{_LINT}"
)
_MORE = regex(r"(?:\[(?:ERROR|WARNING)\] | *\[javac\] )?  +(?!\[javac\])\S")
_CARET = regex(r"\s*(?:\[javac\] +)?\^$")


def read(cursor: Cursor) -> Iterator[Failure]:
    head = cursor.take_if(_JAVAC, _MAVEN)
    if not head:
        return
    place, reasons = Place.of(head), []
    # The source line and its caret may come after a few lines of the message.
    following = cursor.ahead(6) if head.re.pattern == _JAVAC.pattern else []
    caret = next((index for index, line in enumerate(following) if _CARET.match(line)), 0)
    if caret and not any(map(_JAVAC.match, following[:caret])):
        reasons = [cursor.take() for _ in range(caret + 1)][:-2]
        place = place._replace(column=len(following[caret]) - len(head["margin"]))
    reasons += cursor.take_while(lambda line: _MORE.match(line) and not _JAVAC.match(line))
    reasons = [" ".join(re.sub(r"^ *\[\w+\]", "", line).split()) for line in reasons]
    message = head["message"]
    if reasons and reasons[0].startswith("symbol: "):
        message, reasons = f"{message}: {reasons[0].removeprefix('symbol: ')}", []
    failure = Failure.of("javac" if head.re.pattern == _JAVAC.pattern else "maven", head, reasons)
    # Maven and Gradle print each error twice.
    yield replace(failure, message=message, places=[place], identity=f"{place}\n{message}")


PARSER = Parser(
    ("javac", "maven"), read, after_colon=after_file(r"\.java") + r"(?:error|warning): |\[(?<=\.java:\[)"
)
