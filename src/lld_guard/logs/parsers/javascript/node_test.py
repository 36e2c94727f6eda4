"""The spec and dot reporters of node:test."""

import re
from collections.abc import Iterator, Sequence

from lld_guard.logs.parsers.javascript import node_crash
from lld_guard.logs.parsers.shared import js_errors, rerun
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import LOCATION, Failure, Parser, Place, Standing
from lld_guard.patterns import regex

_HEAD = regex(r"(?P<indent> *)✖ (?P<test>.+?)(?P<time> \([\d.]+ms\))?(?P<todo>(?<=ms\)) # .*| # TODO)?$")
_DECLARED = regex(rf"test at {LOCATION}$")
_SUBTESTS = regex(r"\d+ subtests? failed")
_FILE_FAILED = "test failed"


def read(cursor: Cursor) -> Iterator[Failure]:
    head = _HEAD.match(cursor.peek() or "")
    declared = _DECLARED.match(cursor.behind(1)[0])
    if not head or not (head["time"] or declared):
        return
    before = cursor.behind(60)
    cursor.skip()
    body = cursor.take_while(lambda line: not line or _is_body(line, len(head["indent"])))
    failure = js_errors.failure("node-test", body, head["test"])
    failure.message = re.sub(r"^'(.*)'$", r"\1", failure.message)
    if head["todo"] or not failure.message or _SUBTESTS.match(failure.message):
        return
    if declared:
        failure.places = failure.places or [Place.of(declared)]
        failure.suite = declared["file"]
    # Each failure is printed as it happens, and again at the end with the place of its test.
    if not declared or failure.message == _FILE_FAILED:
        failure.standing = Standing.STUB
    yield explained(failure, before)


def _is_body(line: str, depth: int) -> bool:
    return line[: depth + 2].isspace() and not line.lstrip().startswith(("✖", "✔", "▶", "﹣"))


def explained(failure: Failure, before: Sequence[str]) -> Failure:
    """Of a file that crashed, the runner says only "test failed". The cause is in the lines before."""
    if failure.message != _FILE_FAILED:
        return failure
    failure.places = failure.places or [Place(str(failure.test))]
    crashed = any(line.startswith("Node.js v") for line in before[:3])
    crash = node_crash.crash(failure.tool, before[::-1]) if crashed else None
    if not crash:
        return failure
    crash.test, crash.suite, crash.standing = failure.test, str(failure.test), Standing.FIRM
    crash.places = [*crash.places, *failure.places]
    return crash


PARSER = Parser(
    ("node-test",),
    read,
    starts="✖ ",
    closes=r"ℹ tests \d",
    running=r"> node --test\s|\$ node --test\s|✔ [^\n]*\.\d+ms\)\n",
    rerun=rerun.with_suites("node --test"),
)
