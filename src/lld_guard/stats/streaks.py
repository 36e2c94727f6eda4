"""Follows a history from each first failure to its pass, and says what became of every error."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from lld_guard.breaker.history import Reason
from lld_guard.lineage.layout import MAX_DRAFTS
from lld_guard.stats.records import Diagnostic, EventRecord, FailedPush, Lineage, Part, Place, Step

# The verdict that follows one of these may take a revision without leaving a record.
_DECISIONS = ("waive", "unwaive", "profile")


class Fate(StrEnum):
    """Of an error, at the push after the one that had it."""

    FIXED = "fixed"
    STAYED = "stayed"
    EXCUSED = "excused"
    """It stopped blocking, but not through a push: a waiver, another profile, a re-run."""
    UNKNOWN = "unknown"


@dataclass(slots=True)
class Streak:
    """Failed pushes in a row. A reset does not end it."""

    place: Place
    attempts: list[FailedPush] = field(default_factory=list)
    errors: list[tuple[Diagnostic, Fate]] = field(default_factory=list)
    """Each error when it appears or comes back, so that a long loop weighs no more than a short one."""
    failures: int = 0
    """More than `attempts`, where the numbers show that records are absent."""
    openings: list[tuple[Reason, FailedPush]] = field(default_factory=list)
    failures_while_open: int = 0
    ending: Fate = Fate.STAYED
    """UNKNOWN is a pass that may have come after pushes which have no record."""
    is_rerun: bool = False
    """It passed on the commit that had failed, with no decision in between."""


def streaks(lineage: Lineage) -> Iterator[Streak]:
    for place, histories in lineage.histories.items():
        waivers = {name: standing_waivers(steps) for name, steps in histories.items()}
        for name, steps in histories.items():
            # A waiver holds for the whole pull request, and only the name that obeyed it records it.
            shared = [waiver for other, theirs in waivers.items() if other != name for waiver in theirs]
            streak = Streak(place)
            for attempt, events, following in _transitions(steps):
                aftermath = _Aftermath(attempt, events, following, standing_waivers(events) + shared, lineage)
                fates = {key: aftermath.fate(*error) for key, error in attempt.errors.items()}
                _extend(streak, attempt, fates)
                if isinstance(following, EventRecord):
                    kinds = set(fates.values())
                    streak.ending = next((f for f in (Fate.UNKNOWN, Fate.FIXED) if f in kinds), Fate.EXCUSED)
                    is_decided = shared or any(event.kind in _DECISIONS for event in events) or waivers[name]
                    streak.is_rerun = streak.ending is Fate.EXCUSED and not is_decided
                if not aftermath.continues:
                    yield streak
                    streak = Streak(place)


def standing_waivers(steps: Iterable[Step]) -> list[EventRecord]:
    """Those that were not withdrawn."""
    waivers: dict[str, dict[str | None, EventRecord]] = {}
    for step in steps:
        if isinstance(step, FailedPush) or not step.code:
            continue
        by_path = waivers.setdefault(step.code, {})
        if step.kind == "waive":
            by_path[step.path] = step
        elif step.path is None:
            by_path.clear()
        else:
            by_path.pop(step.path, None)
    return [waiver for by_path in waivers.values() for waiver in by_path.values()]


def _transitions(steps: Sequence[Step]) -> Iterator[tuple[FailedPush, list[EventRecord], Step | None]]:
    """Each attempt, the next attempt or pass, and the events between the two."""
    attempt: FailedPush | None = None
    events: list[EventRecord] = []
    for step in steps:
        if isinstance(step, EventRecord) and step.kind != "pass":
            events.append(step)
            continue
        if attempt:
            yield attempt, events, step
        attempt, events = step if isinstance(step, FailedPush) else None, []
    if attempt:
        yield attempt, events, None


def _extend(streak: Streak, attempt: FailedPush, fates: dict[str, Fate]) -> None:
    before = streak.attempts[-1] if streak.attempts else None
    known = before.errors if before else {}
    streak.errors += [(error, fates[key]) for key, (error, _) in attempt.errors.items() if key not in known]
    if before and before.number >= attempt.number:
        before = None  # The count began again, as it does after a reset.
    pushes = attempt.number - (before.number if before else 0)
    streak.failures += pushes
    if before and before.record.breaker.reason:
        streak.failures_while_open += pushes
    elif attempt.record.breaker.reason:
        streak.openings.append((attempt.record.breaker.reason, attempt))
    streak.attempts.append(attempt)


class _Aftermath:
    """What came after an attempt."""

    def __init__(
        self,
        attempt: FailedPush,
        events: Sequence[EventRecord],
        following: Step | None,
        waivers: Iterable[EventRecord],
        lineage: Lineage,
    ) -> None:
        self._following, self._lost = following, lineage.lost_drafts
        self._waived = {(waiver.code, waiver.path) for waiver in waivers}
        self._is_next = following is not None and _is_next(attempt, events, following)
        # Where the count begins again for no known reason, the pass between the two has been lost.
        self.continues = isinstance(following, FailedPush) and (
            self._is_next or following.number > attempt.number or any(e.kind == "reset" for e in events)
        )
        errors = following.errors if isinstance(following, FailedPush) and self._is_next else {}
        self._staying = errors.keys()
        self._newly_intended = {
            _intended_path(*error) for key, error in errors.items() if key not in attempt.errors
        }
        # On one machine, a fix needs no commit.
        is_rerun = attempt.record.pull is not None and following is not None and following.sha == attempt.sha
        self._is_excused = is_rerun or any(event.kind == "profile" for event in events)

    def fate(self, error: Diagnostic, part: Part) -> Fate:
        following = self._following
        if error.fingerprint in self._staying:
            return Fate.STAYED
        if any((error.code, path) in self._waived for path in (None, error.path, error.file)):
            return Fate.EXCUSED
        if not self._is_next:
            return Fate.EXCUSED if self._is_excused and not self.continues else Fate.UNKNOWN
        if error.candidates and _intended_path(error, part) in self._newly_intended:
            return Fate.STAYED
        if isinstance(following, FailedPush):
            if error.fingerprint in following.tolerated:
                return Fate.EXCUSED
            may_be_absent = part.draft >= MAX_DRAFTS or (part.folder, following.sha[:7]) in self._lost
            if may_be_absent and part.folder not in following.folders:
                return Fate.UNKNOWN
        return Fate.EXCUSED if self._is_excused else Fate.FIXED


def _intended_path(error: Diagnostic, part: Part) -> tuple[str, ...]:
    """One wrong guess at a real path in place of another is no fix."""
    return part.folder, error.code, *error.candidates[:1]


def _is_next(attempt: FailedPush, events: Sequence[EventRecord], following: Step) -> bool:
    """Whether no attempt can be absent between the two."""
    if isinstance(following, FailedPush) and following.number > 1:
        return following.number == attempt.number + 1 and following.revision > attempt.revision
    explained = len(events) + sum(event.kind in _DECISIONS for event in events)
    return 0 < following.revision - attempt.revision <= 1 + explained
