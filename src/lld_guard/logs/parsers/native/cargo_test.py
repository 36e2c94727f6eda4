"""Rust's test harness, the retries of nextest, and panics outside a test."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from lld_guard.logs.input.cleaning import cut_line
from lld_guard.logs.parsers.shared import rerun, retries
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import LOCATION, NUMBER, Failure, Parser, Place, Standing, Target
from lld_guard.patterns import regex

_SECTION = regex(r"---- (?P<test>.+) stdout ----$")
_SECTION_END = regex(r"---- .+ stdout ----$|failures:$|successes:$|test result: ")
_PROGRESS = regex(r"test (?P<test>.+?)(?: - should panic)? \.\.\. FAILED$")
_FAILED_OR_DONE = regex(r"failures:$|test result: ")
_PANIC = regex(rf"thread '.*?'(?: \(\d+\))? panicked at (?:'(?P<message>.*)', )?{LOCATION}:?$")
_MESSAGE_END = regex(r"$|note: (?:run with|Some details)|stack backtrace:|FAILED$|test .* \.\.\. ")
_AT = regex(rf"(?:\s+at|note: test did not panic as expected at| *-->) {LOCATION}$")
_DOCTEST = regex(rf"(?P<file>.+?\.rs) - .*\(line (?P<line>{NUMBER})\)")
_STATUS = regex(
    r" *(?P<retry>TRY \d+ )?(?P<word>(?!SLOW|START|TR?M|TERM)[A-Z][A-Z+-]+) \[ *[\d.]+s\] (?:\(.*?\) )?"
    r"(?P<binary>\S+) +(?P<test>\S+)$"
)
_ATTEMPT_END = regex(r" *(?:[A-Z][A-Z\d/ +-]+|Summary) \[[ >]*[\d.]*s?\] |[─-]{12}$|error: test run failed")
_LONGEST = 80


class _Harness:
    lists_failures = False

    def __init__(self) -> None:
        self.failing_in: dict[str, set[str]] = {}
        """For each test that nextest has tried again, the binaries in which its last attempt failed."""


def read(cursor: Cursor) -> Iterator[Failure]:
    # Other tools wrap output in such lines too, but only Rust's harness announces them.
    harness = cursor.state(_Harness)
    is_rust = (
        harness.lists_failures or "::" in (cursor.peek() or "") or any(map(_PANIC.match, cursor.ahead(3)))
    )
    if (status := _STATUS.match(cursor.peek() or "")) and (status["retry"] or harness.failing_in):
        yield from _nextest_attempt(status, cursor, harness.failing_in.setdefault(status["test"], set()))
    elif is_rust and (section := cursor.take_if(_SECTION)):
        failure = _failure(cursor.take_until(_SECTION_END), section["test"])
        failure.places = failure.places or _uncaptured(cursor, section["test"]).places
        yield failure
    elif progress := cursor.take_if(_PROGRESS):
        yield _uncaptured(cursor, progress["test"])
    elif cursor.take_line("failures:"):
        harness.lists_failures = True
        while listed := cursor.take_if(re.compile(r"    (\S.*)")):
            if "test result: " in "".join(cursor.ahead(200)):
                yield _uncaptured(cursor, listed[1])
    elif cursor.take_line("successes:"):  # With --show-output, passing tests have sections too.
        cursor.take_while(lambda line: not line or _SECTION.match(line))
        if _SECTION.match(cursor.behind(1)[0]):
            cursor.take_until(_FAILED_OR_DONE)
    elif _PANIC.match(cursor.peek() or ""):
        failure = _failure(cursor.ahead(_LONGEST), None)
        failure.standing = Standing.LOGGED
        cursor.skip()
        yield failure


def _nextest_attempt(status: re.Match[str], cursor: Cursor, failing_in: set[str]) -> Iterator[Failure]:
    cursor.skip()
    lines = [line.removeprefix("    ") for line in cursor.take_until(_ATTEMPT_END)]
    if status["word"] in ("PASS", "LEAK"):
        failing_in.discard(status["binary"])
        yield from () if failing_in else [retries.passed(status["test"])]
    else:
        failing_in.add(status["binary"])
        failure = _failure(lines, status["test"])
        failure.identity = f"{status['binary']} {status['test']}"
        yield failure if failure.places else replace(failure, standing=Standing.STUB)


def _uncaptured(cursor: Cursor, test: str) -> Failure:
    """With --nocapture there are no sections, and the panic was printed as it happened."""
    history = cursor.history()
    start = history.rfind(f"thread '{test}' ")
    lines = [] if start < 0 else [cut_line(line) for line in history[start:].split("\n", _LONGEST)[:-1]]
    if not lines and (returned := history.rfind(f"test {test} ... Error: ")) >= 0:
        lines = [cut_line(history[returned:].partition("\n")[0].partition(" ... ")[2])]
    end = next((index for index, line in enumerate(lines) if index and _PANIC.search(line)), None)
    failure = _failure(lines[:end], test)
    failure.standing, failure.identity = Standing.STUB, f"{test}\n{failure.places[:1]}"
    return failure


def _failure(lines: Sequence[str], test: str | None) -> Failure:
    panics = [(index, match) for index, line in enumerate(lines) if (match := _PANIC.match(line))]
    places = [Place.of(match) for match in map(_AT.match, lines) if match]
    if panics:
        # A test's own thread panics last.
        index, panic = panics[-1 if test else 0]
        words = _said(panic, lines[index + 1 :])
        if test and len(panics) > 1:
            index, first = panics[0]
            cause = " ".join(_said(first, lines[index + 1 :]))
            words.append(f"after {first['file']}:{first['line']}: {cause}")
        words += (line.strip() for line in lines if line.startswith(" expected substring: "))
        places.insert(0, Place.of(panic))
    else:
        said = [line for line in lines if line]
        start = next(
            (index for index, line in enumerate(said) if line.startswith(("Error: ", "error", "note: "))), 0
        )
        words = [re.sub(r"^note: (.*?)(?: at \S+:\d+)?$", r"\1", line) for line in said[start:]]
    if doctest := _DOCTEST.match(test or ""):
        # A doctest's panic counts lines in the program that was made of it.
        places = [Place.of(doctest)]
    message, *detail = words or [""]
    return Failure("cargo-test", message, "" if test else "panic", places=places, detail=detail, test=test)


def _said(panic: re.Match[str], rest: Sequence[str]) -> list[str]:
    return [*filter(None, [panic["message"]]), *takewhile(lambda line: not _MESSAGE_END.match(line), rest)]


def command(targets: Sequence[Target]) -> str:
    names = rerun.names(targets)
    if not names or any(map(_DOCTEST.match, names)):
        return "cargo test"
    return rerun.command("cargo test -- --exact", *rerun.operands(names))


PARSER = Parser(
    ("cargo-test", "cargo"),
    read,
    starts=r"---- [^\n]+ stdout|test [^\n]*+(?<=FAILED)|failures:\n|successes:\n|thread '"
    r"|TRY \d++ [A-Z]|FAIL \[ *+\d",
    opens=r"running \d+ tests?\n",
    closes=r"test result: ",
    rerun=command,
)
