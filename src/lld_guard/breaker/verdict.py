"""The breaker itself: a pure function from the history and a push's errors to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from lld_guard.breaker.history import Attempt, History, Mark, Reason, digest_of, marks_of
from lld_guard.config.settings import MAX_ATTEMPTS_KEPT, BreakerSettings
from lld_guard.findings import Finding, plural

Trend = Literal["new", "persisting", "back"]

_EXPLANATIONS = {
    Reason.REPETITION: "the same errors stay, and nothing gets fixed",
    Reason.OSCILLATION: "errors that were gone came back, so the attempts go in a circle",
    Reason.CONFLICT: "two rules undo each other's fix",
    Reason.STALL: "the errors keep changing, but never get fewer",
    Reason.BUDGET: "the budget of failures is spent",
}


@dataclass(frozen=True, slots=True)
class Verdict:
    history: History
    """To be stored, and given to the next call of `judge`."""
    counted: bool = False
    """Whether this was a new failed attempt."""
    strikes_left: int | None = None
    """Set as a warning once an attempt has fixed nothing: how many more of those open the breaker."""

    @property
    def state(self) -> Literal["open", "closed"]:
        return "open" if self.history.is_open else "closed"

    @property
    def reason(self) -> Reason | None:
        return self.history.reason

    @property
    def attempt(self) -> int:
        return self.history.attempts[-1].number if self.history.attempts else 0

    @property
    def fixed(self) -> int:
        return self.history.attempts[-1].fixed if self.history.attempts else 0

    @property
    def explanation(self) -> str:
        return _EXPLANATIONS[self.reason] if self.reason else ""

    @property
    def advice(self) -> str:
        """What an agent must know beyond the findings; empty if nothing."""
        if self.reason:
            failures = self.history.failures
            when = f"at attempt {failures}" if failures == self.attempt else f"after {failures} failures"
            return (
                f"Stop and ask a person what to do; do not try again. The breaker is open {when} "
                f"({self.reason}): {self.explanation}."
            )
        if self.strikes_left:
            return (
                f"Attempt {self.attempt} fixed nothing. After {plural(self.strikes_left, 'more attempt')} "
                "like it, a person is asked to step in. Read each fix, and check whether it is right."
            )
        return ""

    def trend(self, finding: Finding) -> Trend | None:
        """None on a first attempt, and where the history had no room to remember."""
        if len(self.history.attempts) < 2 or finding.category:
            return None
        *older, previous, current = self.history.attempts
        if previous.digest == current.digest or _remembers(previous, finding):
            return "persisting"
        if len(previous.marks) < previous.count:
            return None
        return "back" if any(_remembers(attempt, finding) for attempt in older) else "new"


def judge(
    history: History, errors: Sequence[Finding], sha: str, settings: BreakerSettings, *, counts: bool = True
) -> Verdict:
    """Take in the blocking findings of commit `sha`. With `counts` false, even a new commit is no attempt."""
    if not errors:
        return Verdict(History())
    is_all_own = not any(error.category for error in errors)
    if not (errors := [error for error in errors if not error.category]):
        # It is no attempt, so a later run of the same commit can still be one. But it spends the budget.
        if counts and sha not in (history.head, history.last_excused):
            history = replace(history, excused_heads=history.excused_heads + 1, last_excused=sha)
        return Verdict(_open_if_budget_is_spent(history, settings))
    counted = counts and sha != history.head
    attempts, reason = history.attempts, history.reason
    count, digest = len({error.fingerprint for error in errors}), digest_of(errors)
    marks, has_every_place = marks_of(errors)
    found = Attempt(1, sha, count, digest, marks, has_every_place=has_every_place and is_all_own)
    if counted:
        if attempts:
            found = replace(found, number=attempts[-1].number + 1, fixed=_fixed(attempts[-1], errors))
            found = replace(found, is_closer=any(_is_closer(attempts, error) for error in errors))
        attempts = (*attempts, found)[-MAX_ATTEMPTS_KEPT:]
        reason = reason or find_reason(attempts, settings)
    elif attempts and (last := attempts[-1]).digest != digest:
        # A waiver or a moved base changed the result: the next push is measured against this one.
        found = replace(found, number=last.number, sha=last.sha, fixed=last.fixed, record=last.record)
        attempts = (*attempts[:-1], found)
    # A commit that was excused, and is now an attempt, must not count twice.
    excused = max(0, history.excused_heads - (counted and sha == history.last_excused))
    history = _open_if_budget_is_spent(History(attempts, reason, sha, digest, excused), settings)
    run = fruitless_run(attempts)
    strikes_left = max(1, settings.repetition - run) if run > 1 and not history.is_open else None
    return Verdict(history, counted, strikes_left)


def _open_if_budget_is_spent(history: History, settings: BreakerSettings) -> History:
    is_spent = not history.is_open and history.failures >= settings.budget
    return replace(history, reason=Reason.BUDGET) if is_spent else history


def _fixed(previous: Attempt, errors: Sequence[Finding]) -> int:
    """Exact where `previous` kept all its marks, else a lower bound."""
    present = {error.fingerprint for error in errors}
    gone = {mark.fingerprint for mark in previous.marks} - present
    swapped = previous.count == len(present) and previous.digest != digest_of(errors)
    return max(len(gone), previous.count - len(present), int(swapped))


def _is_closer(attempts: Sequence[Attempt], error: Finding) -> bool:
    if error.shortfall is None:
        return False
    marks = (mark for attempt in attempts for mark in attempt.marks if mark.fingerprint == error.fingerprint)
    return error.shortfall < min((mark.shortfall for mark in marks if mark.shortfall is not None), default=0)


def _remembers(attempt: Attempt, finding: Finding) -> bool:
    return any(mark.fingerprint == finding.fingerprint for mark in attempt.marks)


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
    stalled = _run(attempts, lambda before, after: after.count >= before.count and not after.is_closer)
    return Reason.STALL if stalled >= settings.stall else None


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
