"""Playwright's list, line, dot and github reporters."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from lld_guard.findings import Severity
from lld_guard.logs.parsers.javascript import node_crash
from lld_guard.logs.parsers.shared import js_errors, rerun
from lld_guard.logs.results import FLAKY
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import LOCATION, Failure, MemoryBudget, Parser, Place, Standing
from lld_guard.patterns import regex

_TITLE = rf"(?P<key>(?P<project>\[[^\]]+\] › )?{LOCATION}) › (?P<test>.*?)(?: ─+)?$"
_HEAD = regex(rf"  \d+\) {_TITLE}")
_TOTAL = regex(r" *\d+ (?P<outcome>failed|flaky|interrupted)$")
_LISTED = regex(rf"    {_TITLE}")
# Heads the code frame of an error in loading a file or in the global set-up.
_OUTSIDE_TESTS = regex(rf"   at {LOCATION}$")
_AFTERWORD = regex(r"\s*(?:Retry #\d|attachment #\d)")


class _Waiting(defaultdict[str, list[Failure]]):
    """Only the closing lists tell whether a test passed when it was tried again."""

    def __init__(self) -> None:
        super().__init__(list)
        self.budget = MemoryBudget()


def read(cursor: Cursor) -> Iterator[Failure]:
    waiting = cursor.state(_Waiting)
    if head := cursor.take_if(_HEAD):
        body = cursor.take_indented(2, blanks=True)
        end = next((index for index, line in enumerate(body) if _AFTERWORD.match(line)), None)
        failure = _failure(head, body[:end])
        if waiting.budget.admits(head[0], failure.message, *failure.detail):
            waiting[head["key"]].append(failure)
            failure = replace(failure, standing=Standing.STUB)
        yield failure
    elif outside := _OUTSIDE_TESTS.match(cursor.peek() or ""):
        if crash := node_crash.crash("playwright", cursor.behind(40)[::-1]):
            cursor.skip()
            crash.places, crash.standing = [Place.of(outside)], Standing.FIRM
            yield crash
    elif waiting and (total := cursor.take_if(_TOTAL)):
        while listed := cursor.take_if(_LISTED):
            name = (listed["project"] or "") + listed["test"]
            for failure in waiting.get(listed["key"], []):
                # A report's title goes on to name the step that failed.
                if f"{failure.test} › ".startswith(f"{name} › "):
                    flaky = total["outcome"] == "flaky"
                    yield replace(failure, severity=Severity.WARNING, code=FLAKY) if flaky else failure


def _failure(head: re.Match[str], body: list[str]) -> Failure:
    failure = js_errors.failure("playwright", body, (head["project"] or "") + head["test"])
    failure.places = failure.places or [Place.of(head)]
    failure.suite = f"{head['file']}:{head['line']}"
    failure.identity = f"{head['key']}\n{head['test']}"
    return failure


PARSER = Parser(
    ("playwright",),
    read,
    starts=r"\d++\) [^\n]*:\d+ › |\d++ (?:failed|flaky|interrupted)\n"
    r"|at (?<=\n   at )[^\n]++\n\n[ >]++\d++ \|",
    opens=r"Running \d+ tests? using",
    closes=r"\d++ passed \(|\d++ (?:failed|flaky)\n",
    rerun=rerun.with_suites("npx playwright test"),
)
