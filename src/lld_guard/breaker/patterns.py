"""The shapes that a loop takes in a run of failed attempts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lld_guard.breaker.history import Attempt, Mark, Reason
from lld_guard.config.settings import BreakerSettings


@dataclass(frozen=True, slots=True)
class Conflict:
    """Two rules that take turns on one place: mending either brings the other."""

    current: Mark
    other: Mark


def find_reason(attempts: Sequence[Attempt], settings: BreakerSettings) -> Reason | None:
    """Why the newest attempt opens the breaker, if it does. The most telling reason comes first."""
    if _since_last_seen(attempts) and not attempts[-1].is_closer:
        return Reason.CONFLICT if find_conflict(attempts) else Reason.OSCILLATION
    if fruitless_run(attempts) >= settings.repetition:
        return Reason.REPETITION
    if (
        _run(attempts, lambda before, after: after.count >= before.count and not after.is_closer)
        >= settings.stall
    ):
        return Reason.STALL
    return Reason.BUDGET if attempts[-1].number >= settings.budget else None


def fruitless_run(attempts: Sequence[Attempt]) -> int:
    """How many of the newest attempts follow each other with nothing fixed between them."""
    return _run(attempts, lambda _, after: after.fixed == 0 and not after.is_closer)


def find_conflict(attempts: Sequence[Attempt]) -> Conflict | None:
    for between in reversed(_since_last_seen(attempts)):
        displaced = {mark.place: mark for mark in _only_in(between, attempts[-1])}
        for mark in _only_in(attempts[-1], between):
            if mark.place in displaced:
                return Conflict(mark, displaced[mark.place])
    return None


def _only_in(attempt: Attempt, other: Attempt) -> list[Mark]:
    shared = {(mark.code, mark.place) for mark in other.marks}
    return [mark for mark in attempt.marks if mark.place and (mark.code, mark.place) not in shared]


def _since_last_seen(attempts: Sequence[Attempt]) -> Sequence[Attempt]:
    """The attempts between the newest and the last one with the same errors."""
    for index in range(len(attempts) - 2, -1, -1):
        if attempts[index].digest == attempts[-1].digest:
            return attempts[index + 1 : -1]
    return ()


def _run(attempts: Sequence[Attempt], continues: Callable[[Attempt, Attempt], bool]) -> int:
    length = min(1, len(attempts))
    for before, after in pairwise(attempts):
        length = length + 1 if continues(before, after) else 1
    return length
