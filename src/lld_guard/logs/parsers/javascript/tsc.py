"""The TypeScript compiler, plain and with --pretty."""

from collections.abc import Iterator

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser
from lld_guard.patterns import regex

_HEAD = regex(
    rf"(?:(?P<file>\S.*?)[(:](?P<line>{NUMBER})[,:](?P<column>{NUMBER})(?:\):| -) )?"
    r"(?P<severity>error|warning) (?P<code>TS\d+): (?P<message>.*)"
)
# A test may print such a line, and its runner indents too.
_REASON = regex(r"\s{2,}+(?![✔✓✘✖×─])")


def read(cursor: Cursor) -> Iterator[Failure]:
    if head := cursor.take_if(_HEAD):
        yield Failure.of("tsc", head, cursor.take_while(_REASON.match))


PARSER = Parser(
    ("tsc",),
    read,
    starts=r"error TS\d",
    after_colon=r" error TS\d| warning TS\d|\d++:\d++ - (?:error|warning) TS\d",
)
