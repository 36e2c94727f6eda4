"""Jest's default and verbose reporters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lld_guard.logs.parsers.shared import js_errors, rerun
from lld_guard.logs.parsers.shared.namesakes import Namesakes
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser
from lld_guard.patterns import regex

_FILE = regex(r" ?FAIL +(?:\S.*?  )?(?P<suite>\S.*?\.\w+)(?: \([\d.]+ ?m?s[^)]*\))?$")
_GROUP = regex(r"::group::Errors thrown in (?P<suite>.+)")
_HEAD = regex(r"  ● +(?P<test>\S.*)")
_TOTAL = regex(r"Tests: +(?P<failed>\d{1,9}) failed")
_NOT_TESTS = ("Console", "Deprecation Warning", "Validation Warning")
_SUITE_FAILED = "Test suite failed to run"


@dataclass
class _Current:
    suite: str = ""
    previous: Failure | None = None
    namesakes: Namesakes = field(default_factory=Namesakes)


def read(cursor: Cursor) -> Iterator[Failure]:
    current = cursor.state(_Current)
    if file := cursor.take_if(_FILE, _GROUP):
        current.suite, current.previous = file["suite"], None
        current.namesakes.start_file()
    elif total := cursor.take_if(_TOTAL):
        yield from current.namesakes.settle(int(total["failed"]))
        current.namesakes = Namesakes()
    elif head := cursor.take_if(_HEAD):
        body = cursor.take_indented(2, blanks=True)
        if head["test"].rstrip(":") in _NOT_TESTS or not any(body):
            return
        body = without_advice(body)
        if head["test"].startswith("process.exit called"):
            yield js_errors.failure("jest", [head["test"], *body])
            return
        test = None if head["test"] == _SUITE_FAILED else head["test"]
        failure = js_errors.failure("jest", body, test, _without_project(current.suite, body))
        failure.detail = [*failure.detail, *_causes(body, failure.message)]
        # A test may fail in its body and again in a hook. Twice in one place, it is two cases of `each`.
        previous, current.previous = current.previous, failure
        if test:
            outermost = failure.places[-1].file if failure.places else ""
            apart = not previous or previous.test != test or previous.places == failure.places
            current.namesakes.identify(failure, f"{outermost}\n{test}", body, apart=apart)
        yield failure


def without_advice(body: list[str]) -> list[str]:
    """A syntax error comes after a page of general advice."""
    return body[body.index("    Details:") + 1 :] if "    Details:" in body else body


def _causes(body: Sequence[str], message: str) -> list[str]:
    said = (line.strip() for before, line in pairwise(body) if before.strip() == "Cause:")
    return [f"Caused by: {cause}" for cause in said if not cause.endswith(message)]


def _without_project(suite: str, body: Sequence[str]) -> str:
    """Only the stack tells a project's name before the path from a path with a space in it."""
    endings = (suite[space.end() :] for space in re.finditer(" ", suite))
    stack = "\n".join(body)
    return next((rest for rest in endings if f"({rest}:" in stack or f"at {rest}:" in stack), suite)


PARSER = Parser(
    ("jest",),
    read,
    starts=r"FAIL |● |::group::Errors thrown|Tests: ++\d++ failed",
    closes=r"Test Suites: ",
    running=r"> jest\s|\$ jest\s|PASS [^\n]*\.[cm]?[jt]sx?\b|FAIL [^\n]*\.[cm]?[jt]sx?\b"
    r"|console\.(?:log|info|warn|error|debug)\n",
    rerun=rerun.with_suites("npx jest", "-t", " › "),
)
