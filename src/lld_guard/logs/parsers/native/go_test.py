"""go test, plain and verbose, the reruns of gotestsum, and Go's panics."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from lld_guard.logs.input.cleaning import cut_line
from lld_guard.logs.parsers.shared import rerun, retries
from lld_guard.logs.scan.cursor import Cursor, line_start
from lld_guard.logs.scan.parser import NUMBER, Failure, MemoryBudget, Parser, Place, Standing, Target
from lld_guard.patterns import regex

_FAIL = regex(r"(?P<indent> *)--- FAIL: (?P<test>\S+)(?: \(.*\))?$")
PANIC = regex(r"(?:panic|fatal error): (?P<message>.*?)(?: \[recovered.*\])?$")
_NEXT = line_start(r" *--- FAIL: |panic: |fatal error: |FAIL\s|ok  \t|DONE \d")
_OUTPUT_END = regex(r" *(?:--- \w+: |=== [A-Z]+ )|FAIL\b|PASS$|ok  \t|panic: |exit status ")
_STACK_END = regex(r"FAIL\b|exit status |ok  \t|=== RUN")
_PACKAGE = regex(r"FAIL\s+(?P<package>\S+)\s+[\d.]+s")
SWITCH = regex(r"=== [A-Z]+ +(?P<test>\S*)| *--- \w+: ")
_LOGGED = regex(rf"\s+(?P<file>[^\s:][^:]*\.go):(?P<line>{NUMBER}):(?: (?P<message>.*))?$")
_FRAME = regex(rf"\t(?P<file>\S.*\.go):(?P<line>{NUMBER})(?: \+0x.*)?$")
_STANDARD = regex(
    r"panic\(|created by |(?:runtime|testing|time|sync|reflect"
    r"|internal|os|io|net|fmt|strings|sort|slices|encoding|syscall)[./]"
)
_RUNNING = regex(r"\t\t(?P<test>\S+) \(")
_COMPLAINT = regex(r"(?i):\d+:(?:$|.*\b(?:want|got|expect|fail|err|mismatch|should))")
_TESTIFY = regex(r"\s*(?:Error Trace|Test):")
_RERUNS = regex(r"DONE (?P<runs>\d{1,9}) runs, ")
_ATTEMPT = regex(r"\n=== FAIL: \S+ (\S+)(?: \(re-run (\d{1,9})\))? \(.*((?:\n(?!=== ).*)*)")
_LONGEST = 200


def read(cursor: Cursor) -> Iterator[Failure]:
    line = cursor.peek() or ""
    if _FAIL.match(line) or line.startswith("panic: test timed out"):
        yield from _package(cursor)
    elif done := _RERUNS.match(line):
        yield from _reruns(cursor, int(done["runs"]) - 1)
    elif PANIC.match(line) and any(each.startswith("goroutine ") for each in cursor.ahead(8)):
        failure = _failure(cursor.take_until(_STACK_END), None)
        failure.standing = Standing.LOGGED
        yield failure


def _reruns(cursor: Cursor, last_run: int) -> Iterator[Failure]:
    """gotestsum ends with every failed attempt. A test has passed unless it failed in the last run too."""
    _, heading, listed = cursor.history().rpartition("\n=== Failed")
    if not heading or "\nDONE " in listed or cursor.ahead(2)[1].startswith("ERROR rerun aborted"):
        return
    cursor.skip()
    attempts = _ATTEMPT.findall(listed)
    outputs = {test: list(map(cut_line, output.split("\n"))) for test, _, output in attempts}
    yield from (replace(failure, standing=Standing.STUB) for failure in failures(outputs, ""))
    yield from map(
        retries.passed, outputs.keys() - {test for test, run, _ in attempts if run == str(last_run)}
    )


def _package(cursor: Cursor) -> Iterator[Failure]:
    """A package is named only after its failures."""
    outputs: dict[str, list[str]] = {}
    latest, budget = "", MemoryBudget()
    while cursor.seek([_NEXT]):
        if head := cursor.take_if(_FAIL):
            latest = head["test"]
            lines = [*_printed_earlier(cursor.history(), latest), *cursor.take_until(_OUTPUT_END)]
            if budget.admits(latest, *lines):
                outputs[latest] = lines
            else:
                yield _failure(lines, latest)
        elif PANIC.match(cursor.peek() or ""):
            lines = cursor.take_until(_STACK_END)
            running = [match["test"] for match in map(_RUNNING.match, lines[:20]) if match]
            outputs[running[-1] if running else latest] = lines
        else:
            break
    package = next(filter(None, map(_PACKAGE.match, cursor.ahead(4))), None)
    yield from failures(outputs, package["package"] if package else "")


def failures(outputs: dict[str, list[str]], package: str) -> Iterator[Failure]:
    parents = {test[: match.start()] for test in outputs for match in re.finditer("/", test)}
    for test, lines in outputs.items():
        if test not in parents or any(map(_LOGGED.match, lines)):
            yield _failure(lines, test or None, package)


def _printed_earlier(history: str, test: str) -> list[str]:
    """With -v, a test's lines come before its verdict, mixed with those of parallel tests."""
    starts = [history.rfind(f"=== {word:5} {test}\n") for word in ("RUN", "CONT", "NAME")]
    if max(starts) < 0:
        return []
    lines, current = [], ""
    for line in history[next(start for start in starts if start >= 0) :].split("\n"):
        if switch := SWITCH.match(line):
            current = switch["test"]
        elif current == test:
            lines.append(cut_line(line))
    return lines[-_LONGEST:]


def _failure(lines: Sequence[str], test: str | None, package: str = "") -> Failure:
    failure = Failure("go-test" if test else "go", "", test=test, suite=package)
    panic = next(filter(None, map(PANIC.match, lines)), None)
    logged = [(index, match) for index, line in enumerate(lines) if (match := _LOGGED.match(line))]
    if panic:
        failure.code, failure.message = "panic", panic["message"]
        frames = ((function, _FRAME.match(line)) for function, line in pairwise(lines))
        failure.places = [
            Place.of(frame) for function, frame in frames if frame and not _STANDARD.match(function)
        ]
    elif logged:
        # t.Log and t.Error look alike, so the error is taken to be the last line that sounds like one.
        index, last = next((each for each in logged[::-1] if _COMPLAINT.search(each[1][0])), logged[-1])
        following = takewhile(lambda line: not _LOGGED.match(line), lines[index + 1 :])
        rest = [line for line in following if line and not _TESTIFY.match(line)]
        failure.message = last["message"] or (re.sub(r"^\s*Error:", "", rest.pop(0)) if rest else "")
        failure.places = [Place.of(last, _directory(package))]
        failure.detail = [
            *rest,
            *(
                f"line {match['line']}: {match['message']}"
                for _, match in logged[-4:]
                if match["message"] and match is not last
            ),
        ]
    else:
        failure.message = " ".join(line.strip() for line in lines[:_LONGEST] if line)
    return failure


def _directory(package: str) -> str:
    """A guess at a package's folder, by the usual lengths of a module's name."""
    parts = package.split("/")
    length = (
        3
        if parts[0] in ("github.com", "gitlab.com", "bitbucket.org", "golang.org")
        else 1 + ("." in parts[0])
    )
    return re.sub(r"^v\d+(?:/|$)", "", "/".join(parts[length:]))


def command(targets: Sequence[Target]) -> str:
    tops = rerun.names([Target(suite, test and test.partition("/")[0]) for suite, test in targets])
    names = [f"^({pattern})$" for pattern in rerun.name_filter("", tops)[1:]]
    return rerun.command(
        "go test", *(rerun.suites(targets) or ["./..."]), *(["-run", *names] if names else [])
    )


PARSER = Parser(
    ("go-test", "go"),
    read,
    starts=r"--- FAIL: |panic: |fatal error: |DONE \d++ runs, ",
    running=r"=== RUN   ",
    group_ends=r"PASS\n|FAIL\n|FAIL\t",
    rerun=command,
)
