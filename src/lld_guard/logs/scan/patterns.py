"""Applies the user's own patterns."""

import re
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lld_guard.config.settings import LogPattern
from lld_guard.errors import UsageError
from lld_guard.logs.input.cleaning import MAX_LINE, cut_line
from lld_guard.logs.scan.parser import Failure, Place, Standing, number, severity

SECONDS_PER_BLOCK = 3.0


def matches(patterns: Sequence[LogPattern], block: str) -> Iterator[Failure]:
    """A line belongs to the first pattern that matches it."""
    lines = [line if len(line) <= MAX_LINE else cut_line(line) for line in block.split("\n")]
    found: dict[int, Failure] = {}
    for pattern in patterns:
        search = re.compile(pattern.regex).search
        with _time_limit(pattern):
            hits = [(index, hit) for index, hit in enumerate(map(search, lines)) if hit]
        for index, hit in hits:
            found.setdefault(index, _failure(pattern, hit))
    return (found[index] for index in sorted(found))


def _failure(pattern: LogPattern, match: re.Match[str]) -> Failure:
    groups = {name: value.strip() for name, value in match.groupdict().items() if value}
    place = Place(groups.get("file", ""), number(groups.get("line")), number(groups.get("column")))
    message, code = groups.get("message") or match.string, groups.get("code", "")
    level, test = severity(groups.get("severity"), severity(pattern.severity)), groups.get("test")
    return Failure(pattern.name, message, code, level, [place], test=test, standing=Standing.CERTAIN)


@contextmanager
def _time_limit(pattern: LogPattern) -> Iterator[None]:
    """Only a signal can stop a search that backtracks without end, and Windows has no timer signal."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def give_up(*_: object) -> None:
        raise UsageError(
            f"logs.patterns: {pattern.regex!r} takes too long on this log. "
            "Avoid a repeat inside a repeat, such as (a+)+, and start the pattern with ^."
        )

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_PER_BLOCK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
