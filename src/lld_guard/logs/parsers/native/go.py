"""go build and go vet, and linters that write the same lines."""

from collections.abc import Iterator
from dataclasses import replace

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Standing
from lld_guard.patterns import regex

# With cgo, the C compiler's warnings come in the same form.
_HEAD = regex(
    rf"(?:vet: )?(?P<file>(?:[A-Za-z]:)?[^\s:][^:]*\.go|go\.mod):(?P<line>{NUMBER}):(?P<column>{NUMBER}): "
    r"(?!too many errors)(?:(?P<severity>warning|note): )?(?P<message>.*)"
)
_PACKAGE = regex(r"# \S+(?: \[\S+\])?$")


def read(cursor: Cursor) -> Iterator[Failure]:
    standing = Standing.CERTAIN if _PACKAGE.match(cursor.behind(1)[0]) else Standing.FIRM
    while head := cursor.take_if(_HEAD):
        reasons = cursor.take_while(lambda line: line.startswith("\t"))
        yield replace(Failure.of("go", head, reasons), standing=standing)


PARSER = Parser(("go",), read, after_colon=r"\d(?<=\.go:\d)\d*+:\d++: |\d(?<=go\.mod:\d)")
