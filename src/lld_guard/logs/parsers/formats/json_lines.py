"""One JSON object for each problem, a line each, from Cargo, mypy and Ruff."""

import json
from collections.abc import Iterator

from lld_guard.logs.parsers.native import cargo
from lld_guard.logs.parsers.shared import json_entries
from lld_guard.logs.parsers.shared.json_stream import lines, text
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import BrokenReportError, Failure, Parser


def read(cursor: Cursor) -> Iterator[Failure]:
    try:
        entry = json.loads(cursor.take_uncut())
    except (ValueError, RecursionError):
        raise BrokenReportError("a line of its JSON is cut off or malformed") from None
    if text(entry, "filename"):
        yield json_entries.ruff(entry)
    elif text(entry, "file"):
        yield json_entries.mypy(entry)
    else:
        yield from cargo.rendered(lines(text(entry, "message", "rendered")))


PARSER = Parser(
    ("cargo", "mypy", "ruff"),
    read,
    starts=r'\{"reason":"compiler-message"|\{"cell":\w+,"code"'
    r'|\{"file": "[^"\n]*+", "line": -?\d++, "column": [^\n]*"hint": ',
)
