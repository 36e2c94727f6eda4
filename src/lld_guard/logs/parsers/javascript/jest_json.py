"""The JSON report of Jest, which Vitest writes too."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from lld_guard.logs.input.cleaning import lines_of
from lld_guard.logs.parsers.javascript import jest
from lld_guard.logs.parsers.shared import js_errors
from lld_guard.logs.parsers.shared.json_stream import JsonStream, each, text
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, unlisted_failures


def read(cursor: Cursor) -> Iterator[Failure]:
    # The two differ in the order of their keys.
    opening = [cursor.peek() or "", *cursor.ahead(2)]
    tool = "jest" if any("numFailedTestSuites" in line[:30] for line in opening) else "vitest"
    totals: dict[str, object] = {}
    has_failures = False
    with closing(JsonStream(cursor)) as stream:
        for key in stream.members():
            if key == "testResults":
                for failure in (found for suite in stream.values() for found in _suite(tool, suite)):
                    has_failures = True
                    yield failure
            elif key in ("numFailedTests", "numFailedTestSuites", "success"):
                totals[key] = stream.value()
            else:
                stream.skip()
    if not has_failures:
        count = totals.get("numFailedTests") or totals.get("numFailedTestSuites")
        yield from unlisted_failures(tool, [count or int(totals.get("success") is False)])


def _suite(tool: str, suite: Any) -> Iterator[Failure]:
    file, separator = text(suite, "name"), " › " if tool == "jest" else " > "
    failed = [test for test in each(suite, "assertionResults") if text(test, "status") == "failed"]
    for test in failed:
        name = separator.join([*map(str, each(test, "ancestorTitles")), text(test, "title")])
        yield js_errors.failure(tool, lines_of(text(test, "failureMessages", 0)), name, file)
    if not failed and text(suite, "status") == "failed":
        said = [line for line in lines_of(text(suite, "message")) if "● Test suite failed" not in line]
        yield js_errors.failure(tool, jest.without_advice(said), None, file)


PARSER = Parser(("jest", "vitest"), read, starts=r'\{\s*+"num(?:Failed|Total)TestSuites"')
