"""`dart analyze` and `flutter analyze`, alone and under Melos."""

from collections.abc import Iterator

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import LOCATION, Failure, Parser, Place, severity
from lld_guard.patterns import regex

_LEVEL = r"\s*(?:\[(?P<package>[\w-]+)\]:? +)?(?P<level>error|warning|info)"
_FORMS = (
    regex(rf"{_LEVEL} - (?=\S+\.dart:){LOCATION} - (?P<message>.*) - (?P<code>\w+)$"),
    regex(rf"{_LEVEL} [•-] (?P<message>.*) [•-] (?=\S+\.dart:){LOCATION} [•-] (?P<code>\w+)$"),
)


def read(cursor: Cursor) -> Iterator[Failure]:
    while line := cursor.take_if(*_FORMS):
        place = Place.of(line, within=line["package"] or "")
        yield Failure("dart-analyze", line["message"], line["code"], severity(line["level"]), [place])


PARSER = Parser(("dart-analyze",), read, after_colon=r"\d(?<=\.dart:\d)\d*+:\d++ [•-] ")
