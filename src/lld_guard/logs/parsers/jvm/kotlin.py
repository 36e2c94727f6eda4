"""The Kotlin compiler's errors, under Gradle or Maven."""

from collections.abc import Iterator

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser
from lld_guard.patterns import regex

_HEAD = regex(
    rf"(?:e:|\[ERROR\]) (?P<file>\S.*?\.kts?):(?: \(|\[)?(?P<line>{NUMBER})"
    rf"(?::|, ?)(?P<column>{NUMBER})[)\]]?:? "
    r"(?P<message>.*)"
)


def read(cursor: Cursor) -> Iterator[Failure]:
    if head := cursor.take_if(_HEAD):
        yield Failure.of("kotlin", head)


PARSER = Parser(("kotlin",), read, starts=r"e: |\[ERROR\] [^\s]{1,400}\.kt:")
