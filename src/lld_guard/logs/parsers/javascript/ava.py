"""AVA's default reporter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lld_guard.logs.parsers.shared import js_errors, rerun
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import LOCATION, Failure, Parser, Place, Target
from lld_guard.patterns import regex

_FAILED = regex(r"  [✘✖×] \[fail\]: ")
_UNCAUGHT = regex(r"  (?:Uncaught exception|Unhandled rejection) in (?P<suite>.+)")
_END = regex(r"  (?:[─✘✖×✔]|Uncaught exception in|Unhandled rejection in)| ?\S")
_SOURCE = regex(rf"  {LOCATION}$")
_EXCERPT = regex(r" {3,}\d+:(?: |$)")
_THROWN = regex(r"  (?:[A-Z]\w*)?Error(?: \[\w+\])?: ")


@dataclass
class _AvaRun:
    failed: bool = False


def read(cursor: Cursor) -> Iterator[Failure]:
    run = cursor.state(_AvaRun)
    if cursor.take_if(_FAILED):
        run.failed = True
    elif uncaught := cursor.take_if(_UNCAUGHT):
        yield _failure(_report(cursor), None, uncaught["suite"])
    elif run.failed and cursor.take_line("  ─"):
        run.failed = False
        while lines := _report(cursor):
            yield _failure(lines[1:], lines[0].strip(), "")


def _report(cursor: Cursor) -> list[str]:
    """Three blank lines part one test's report from the next."""
    blanks = 0

    def belongs(line: str) -> bool:
        nonlocal blanks
        blanks = 0 if line else blanks + 1
        return blanks < 3 and not _END.match(line)

    cursor.skip_blank_lines()
    return [line for line in cursor.take_while(belongs) if line]


def _failure(lines: list[str], test: str | None, suite: str) -> Failure:
    source = _SOURCE.match(lines[0]) if lines and not _THROWN.match(lines[0]) else None
    lines = [line for line in lines[bool(source) :] if not _EXCERPT.match(line)]
    # What was thrown is first dumped as an object, then printed the usual way.
    start = next((index for index, line in enumerate(lines) if _THROWN.match(line)), 0)
    failure = js_errors.failure("ava", lines[start:], test, suite)
    if source:
        failure.places = [*(place for place in failure.places if place.line), Place.of(source)]
    return failure


def command(targets: Sequence[Target]) -> str:
    names = rerun.names(targets, " › ")
    if any(name.endswith(" hook") or " hook for " in name for name in names):
        names = []
    return rerun.command("npx ava", *rerun.suites(targets), *(f"--match={name}" for name in names))


PARSER = Parser(
    ("ava",),
    read,
    starts=r"✘ \[fail|✖ \[fail|× \[fail|─\n|Uncaught exception in |Unhandled rejection in ",
    closes=r"\d++ tests? (?:passed|failed)\n",
    running=r"> ava\s|\$ ava\s|✔(?<=  ✔) ",
    rerun=command,
)
