"""`next build`, with webpack or Turbopack: compiling, checking types, linting and prerendering."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.logs.parsers.javascript import bundlers
from lld_guard.logs.parsers.shared import js_errors
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place
from lld_guard.patterns import regex

_FILE = regex(rf"(?P<file>\.\.?/\S.*?\.\w+)(?::(?P<line>{NUMBER}):(?P<column>{NUMBER}))?$")
_LINT = regex(
    rf"(?P<line>{NUMBER}):(?P<column>{NUMBER})  (?P<severity>Error|Warning): "
    r"(?P<message>.*?)(?:  (?P<code>\S+))?$"
)
_PAGE = regex(r'Error occurred prerendering page "(?P<page>.*?)"')
_OPENINGS = (
    "Type error: |Module not found|Error: |Syntax error|Module parse"
    "|Ecmascript|Parsing |Export |Attempted import"
)
_LAST_HEADING = regex(
    r"(?s:.*)(?:Failed to compile|build failed with|(?P<warns>(?:with|encountered \d+) warning))"
)


def read(cursor: Cursor) -> Iterator[Failure]:
    if page := cursor.take_if(_PAGE):
        cursor.skip_blank_lines()
        failure = js_errors.failure("next", [cursor.take(), *cursor.take_indented()])
        failure.detail = [f"while prerendering {page['page']}"]
        yield failure
    elif file := cursor.take_if(_FILE):
        if _LINT.match(cursor.peek() or ""):
            while row := cursor.take_if(_LINT):
                yield Failure.of("eslint", row, file=file["file"])
            return
        heading = _LAST_HEADING.match(cursor.history())
        failure = bundlers.failure(
            "next", cursor.take_while(lambda line: line and not _FILE.match(line)), [Place.of(file)]
        )
        if heading and heading["warns"]:
            failure.severity = Severity.WARNING
        yield failure


PARSER = Parser(
    ("next", "eslint"),
    read,
    starts=rf"\.\.?/[^\n]{{1,300}}+\n(?:{_OPENINGS}|\d++:\d++  [EW])|Error occurred prerendering page ",
)
