"""pytest, with any traceback style. Its reports lack the tests' files, which its closing list supplies."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from lld_guard.findings import plural
from lld_guard.logs.parsers.shared import python_errors, rerun, retries
from lld_guard.logs.scan.cursor import Cursor, line_start
from lld_guard.logs.scan.parser import (
    PLACE_AND_MESSAGE,
    Failure,
    MemoryBudget,
    Parser,
    Place,
    Standing,
    Target,
)
from lld_guard.patterns import regex

_TOTALS = r"(?:\d++ (?:passed|failed|errors?|skipped|deselected|x\w+|warnings?)\b[^\n]*|no tests ran) in \d"
_PART = (
    r"=+ (?P<part>FAILURES|ERRORS|short test summary info|warnings summary|PASSES|XFAILURES|XPASSES"
    r"|rerun test summary info|test session starts)"
)
_SECTION = r"_+ (?!_ )(?P<title>[^\n]+?) _+ *(?=\n|$)"
_BANNER = regex(_PART)
_HEADING = regex(_SECTION)
_BOUNDARY = rf"{_PART}|(?:=+ )?{_TOTALS}"
# A plugin's part, such as pytest-cov's, has headings in the form of a failure's.
_PLUGIN_PART = r"={5,} [a-z][a-z ]+ ={5,}\n_+ [a-z]+: "
_NEXT_PART = line_start(_BOUNDARY)
_NEXT_SECTION = line_start(rf"{_SECTION}|{_BOUNDARY}|{_PLUGIN_PART}")
_NEXT_CRASH_LINE = line_start(rf"(?:/|[A-Z]:\\)[^\n:]+:\d+: |{_BOUNDARY}")
_REPORT_END = regex(rf"{_SECTION}|{_BOUNDARY}|-+ (?:Captured|generated|coverage).* -+$|=+ .* =+$|!+ .* !+$")
_TITLE = regex(r"(?P<error>ERROR (?:at \w+ of|(?P<collecting>collecting)) )?(?:\[doctest\] )?(?P<name>.*)")
# A parameter may hold " - ", so the message starts after the bracket that closes the parameters.
_NODE = r"(?P<node>(?P<suite>[^\s:][^:]*?\.\w+)(?:::(?P<name>[^\s\[]+(?:\[.*?\](?= - |$| [A-Z]+\b))?))?)"
_LISTED = regex(rf"(?P<outcome>FAILED|ERROR) {_NODE}(?: - (?P<message>.*))?$")
_PROGRESS = (
    regex(rf"{_NODE} (?:FAILED|ERROR)\b"),
    regex(rf"\[gw\d+\] .{{0,20}}?(?:FAILED|ERROR) {_NODE}$"),
)
_RETRIED = regex(rf"(?:RERUN |(?=.* RERUN\b)){_NODE}")
_RETRIED_TOTALS = regex(r"(?!.*(?:failed|error)).*\b(?P<count>\d+) rerun in \d")
_DOCTEST_SOURCE = regex(r"\d{3,}(?: |$)")
_SUBTEST = regex(r"(::\w+) [(\[].*")
_CONFTEST = regex(r"\w+ while loading conftest '")

_Key = tuple[bool, str]
_UNTITLED = (False, "")


class _Reports:
    """Reports that wait for their line in the closing list, by whether they are errors and by title."""

    def __init__(self) -> None:
        self.by_title: dict[_Key, deque[Failure]] = defaultdict(deque)
        self.budget = MemoryBudget()


def read(cursor: Cursor) -> Iterator[Failure]:
    line = cursor.peek() or ""
    banner = _BANNER.match(line)
    if banner and banner["part"] != "test session starts":
        yield from _parts(cursor)
    elif (totals := _RETRIED_TOTALS.match(line)) and re.search(_TOTALS, line):
        # Unless it is verbose, pytest-rerunfailures does not say which tests.
        message = f"{plural(int(totals['count']), 'failed attempt')}, of tests that pytest does not name"
        yield retries.flaky(Failure("pytest", message, standing=Standing.ECHO))
    elif retried := cursor.take_if(_RETRIED):
        yield _identified(retries.flaky(Failure("pytest", "", standing=Standing.STUB)), retried)
    elif cursor.take_if(_CONFTEST):
        lines = cursor.take_while(re.compile(r"E? |\S.*:\d+: in ").match)
        yield python_errors.failure("pytest", lines)
    elif (listed := _LISTED.match(line)) and listed["name"]:
        cursor.skip()
        yield _identified(python_errors.from_words("pytest", [listed["message"] or ""]), listed)
    elif progress := cursor.take_if(*_PROGRESS):
        yield _identified(Failure("pytest", "", standing=Standing.STUB), progress)


def _parts(cursor: Cursor) -> Iterator[Failure]:
    reports = _Reports()
    while (banner := _BANNER.match(cursor.peek() or "")) and banner["part"] != "test session starts":
        cursor.skip()
        if banner["part"] in ("FAILURES", "ERRORS"):
            for key, failure in _reports(cursor):
                failure.detail = failure.detail[:40]
                if reports.budget.admits(
                    failure.message, *failure.detail, *(place.file for place in failure.places)
                ):
                    reports.by_title[key].append(failure)
                else:
                    yield _with_guessed_file(failure)
        elif banner["part"] == "short test summary info":
            yield from _listed(cursor, reports)
            break
        cursor.seek([_NEXT_PART])
    for waiting in reports.by_title.values():
        for failure in waiting:
            yield _with_guessed_file(failure)


def _reports(cursor: Cursor) -> Iterator[tuple[_Key, Failure]]:
    if not _HEADING.match(cursor.peek() or ""):  # --tb=line
        while cursor.seek([_NEXT_CRASH_LINE]) and (crash := cursor.take_if(PLACE_AND_MESSAGE)):
            failure = python_errors.from_words("pytest", [crash["message"]])
            failure.places = [Place.of(crash)]
            yield _UNTITLED, failure
        return
    while cursor.seek([_NEXT_SECTION]) and (heading := cursor.take_if(_HEADING)):
        title = _TITLE.match(heading["title"])
        assert title
        lines = [line for line in cursor.take_until(_REPORT_END) if line and not line.startswith("[gw")]
        if heading["title"].startswith("[doctest]"):
            said = [line for line in lines[:-1] if not _DOCTEST_SOURCE.match(line)]
            lines = [" ".join(["doctest:", *" ".join(said).split()]), *lines[-1:]]
        failure = python_errors.failure("pytest", lines)
        failure.test, failure.suite = (None, title["name"]) if title["collecting"] else (title["name"], "")
        yield (bool(title["error"]), title["name"]), failure


def _listed(cursor: Cursor, reports: _Reports) -> Iterator[Failure]:
    entry = line_start(rf"FAILED |ERROR |{_BOUNDARY}|!+ ")
    while cursor.seek([entry]) and (cursor.peek() or "").startswith(("FAILED ", "ERROR ")):
        if not (listed := _LISTED.match(cursor.take())):
            continue
        name, bracket, parameters = (listed["name"] or listed["suite"]).partition("[")
        waiting = reports.by_title.get(
            (listed["outcome"] == "ERROR", name.replace("::", ".") + bracket + parameters)
        )
        # xdist heads the report of a crashed worker with only the test's file.
        waiting = waiting or reports.by_title.get((False, listed["suite"]))
        said = python_errors.from_words("pytest", [listed["message"] or ""])
        untitled = reports.by_title.get(_UNTITLED)
        if not waiting and untitled and _is_same_failure(untitled[0], listed):
            waiting = untitled
        # Once there was no more room, a line without a waiting report has been counted already.
        if waiting or reports.budget.left > 0:
            yield _identified(waiting.popleft() if waiting else said, listed)


def _is_same_failure(crash: Failure, listed: re.Match[str]) -> bool:
    """The closing list cuts its message to the terminal's width, even inside the exception's name."""
    start = (listed["message"] or "").removesuffix("...")
    name = re.sub(r"^(?:[a-z_]\w*(?:\.|$))+", "", start)
    alike = crash.message.startswith(start) or f"{crash.code}: {crash.message}".startswith(name)
    return alike and listed["outcome"] == "FAILED"


def _identified(failure: Failure, node: re.Match[str]) -> Failure:
    failure.test, failure.suite = node["node"] if node["name"] else None, node["suite"]
    failure.places = [*failure.places, Place(node["suite"])]
    return failure


def _with_guessed_file(failure: Failure) -> Failure:
    """Without the closing list, the outermost frame is the best sign of a test's file."""
    outermost = failure.places[-1].file if failure.places else ""
    if failure.test and re.search(r"(?:^|[/\\])test\w*\.py$|_tests?\.py$", outermost):
        name, bracket, parameters = failure.test.partition("[")
        failure.test, failure.suite = (
            f"{outermost}::{name.replace('.', '::')}{bracket}{parameters}",
            outermost,
        )
    return failure


def command(targets: Sequence[Target]) -> str:
    if not all(target.suite for target in targets):
        return "pytest --last-failed"
    nodes = rerun.operands(
        _SUBTEST.sub(r"\1", test) if test and not test.endswith("…") else suite for suite, test in targets
    )
    return rerun.command("pytest", *(nodes or rerun.suites(targets) or ["--last-failed"]))


PARSER = Parser(
    ("pytest",),
    read,
    starts=r"==*+ (?:FAILURES|ERRORS|short test|PASSES)|FAILED [^\n:]++::|ERROR [^\n:]++::"
    r"|\[gw\d++\] [^\n]{0,20}?(?:FAILED|ERROR)|RERUN [^\n:]++::|ImportError while loading conftest"
    r"|(?:==*+ )?\d++ passed, [^\n]*?\d rerun in \d",
    after_colon=r":(?<=\.py::)[^ \n]{0,300}+ (?:FAILED|ERROR|RERUN"
    r"|(?!PASSED)[^\]\n]{0,300}+\] (?:FAILED|ERROR))",
    opens=r"==*+ test session starts",
    closes=rf"==*+ {_TOTALS}|\d++ (?:passed|failed|errors?)\b[^\n]* in \d",
    running=r"\.(?<=\n\.)(?!\.\.\n)[.sxFE]*+\n",
    rerun=command,
)
