"""The counts. `Figures` is also the JSON that `stats` prints."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from lld_guard.repo.tree import parent_of
from lld_guard.state.model import Flake
from lld_guard.stats.records import Diagnostic, EventRecord, FailedPush, Lineage, Place, Skip, Step
from lld_guard.stats.streaks import Fate, Streak, standing_waivers, streaks

_FEWEST_TO_DOUBT = 2


@dataclass(frozen=True, slots=True)
class WrongPath:
    guesses: tuple[str, ...]
    """The commonest first."""
    real: str | None
    pull_requests: int
    pushes: int


def wrong_paths(streaks: Iterable[Streak]) -> list[WrongPath]:
    """Only those that more than one push had."""
    pushes: defaultdict[str, set[tuple[Place, int]]] = defaultdict(set)
    nearest: defaultdict[str, Counter[str]] = defaultdict(Counter)
    attempts = ((streak.place, attempt) for streak in streaks for attempt in streak.attempts)
    for index, (place, attempt) in enumerate(attempts):
        for error, _ in attempt.errors.values():
            if guess := _guess(error):
                wrong, real = guess
                pushes[wrong].add((place, index))
                nearest[wrong].update([real] if real else [])

    groups: defaultdict[tuple[str | None, str], list[str]] = defaultdict(list)
    for wrong in sorted(pushes, key=lambda wrong: (-len(pushes[wrong]), wrong)):
        real = min(nearest[wrong], key=lambda path: (-nearest[wrong][path], path), default=None)
        groups[real, "" if real else wrong].append(wrong)
    found = []
    for (real, _), guesses in groups.items():
        seen = set().union(*(pushes[guess] for guess in guesses))
        if len(seen) > 1:
            found.append(WrongPath(tuple(guesses), real, len({place for place, _ in seen}), len(seen)))
    return sorted(found, key=lambda path: (-path.pull_requests, -path.pushes, path.guesses))


def _guess(error: Diagnostic) -> tuple[str, str | None] | None:
    if error.tool or not error.path:
        return None
    real = next(iter(error.candidates), None)
    if error.code == "path-missing":
        return error.path, real
    if error.code == "placeholder-prefix":
        # The file is new, and differs from design to design. It is the directory that is wrong.
        return f"{parent_of(error.path)}/", real and f"{parent_of(real)}/"
    # With nothing like it in the repository, the directory is new and merely undeclared.
    return (f"{parent_of(error.path)}/", real) if error.code == "parent-missing" and real else None


@dataclass(frozen=True, slots=True)
class Mistake:
    """A rule, or one code of one tool."""

    code: str
    tool: str | None
    pull_requests: int
    pushes: int
    errors: int
    """The sum of the four fates below."""
    fixed: int
    stayed: int
    excused: int
    unknown: int


@dataclass(frozen=True, slots=True)
class Green:
    """How streaks of failed pushes ended."""

    pushes: dict[int, int]
    """How many streaks took each number of pushes, the passing one included."""
    median: float | None
    lower_bounds: int
    """How many of those may have taken more, since records are absent."""
    excused: int
    rerun: int
    """How many of the excused passed when the same commit was run again."""
    unfinished: int


@dataclass(frozen=True, slots=True)
class Openings:
    reasons: dict[str, int]
    codes: dict[str, list[str]]
    """By reason, what blocked when it opened, the commonest first."""
    streaks: int
    """How many streaks opened it, once or more."""
    pushes_while_open: int


@dataclass(frozen=True, slots=True)
class Waived:
    code: str
    pull_requests: int
    out_of: int
    """The pull requests in which it blocked or was waived."""
    is_doubtful: bool
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Logs:
    summaries: int
    log_bytes: int
    summary_bytes: int


@dataclass(frozen=True, slots=True)
class FlakyTest:
    test: str
    times: int
    pull_requests: int
    last_day: str


@dataclass(frozen=True, slots=True)
class Figures:
    sources: Sequence[str]
    notes: Sequence[str]
    records: int
    skipped: Mapping[str, Skip]
    pull_requests: int
    """Here and in every other count of pull requests, a local branch counts as one."""
    local_branches: int
    failed_pushes: int
    streaks: int
    rules: Sequence[Mistake]
    tool_errors: Sequence[Mistake]
    green: Green
    breaker: Openings
    waived: Sequence[Waived]
    wrong_paths: Sequence[WrongPath]
    logs: Logs
    flaky_tests: Sequence[FlakyTest]
    open_breakers: Sequence[Place]
    """Those whose last record has the breaker open. No record tells that a pull request was closed."""
    not_own: Mapping[str, int]
    """The failed pushes that were no attempt, by their cause."""


@dataclass(slots=True)
class _Tally:
    places: set[Place] = field(default_factory=set)
    pushes: int = 0
    fates: Counter[Fate] = field(default_factory=Counter)


def count(lineage: Lineage, sources: Sequence[str] = (), notes: Sequence[str] = ()) -> Figures:
    found = list(streaks(lineage))
    tallies = _tallies(found)
    mistakes = [
        Mistake(code, tool, len(t.places), t.pushes, t.fates.total(), *(t.fates[fate] for fate in Fate))
        for (code, tool), t in tallies.items()
    ]
    mistakes.sort(
        key=lambda each: (-each.pull_requests, -each.pushes, -each.errors, each.code, each.tool or "")
    )
    places, histories = {streak.place for streak in found}, lineage.histories
    steps = (step for names in histories.values() for history in names.values() for step in history)
    causes = (step.reason for step in steps if isinstance(step, EventRecord) and step.kind == "not-own")
    return Figures(
        sources=sources,
        notes=notes,
        records=lineage.records,
        skipped=lineage.skipped,
        pull_requests=len(places),
        local_branches=sum(isinstance(place, str) for place in places),
        failed_pushes=sum(streak.failures for streak in found),
        streaks=len(found),
        rules=[mistake for mistake in mistakes if mistake.tool is None],
        tool_errors=[mistake for mistake in mistakes if mistake.tool is not None],
        green=_green(found),
        breaker=_openings(found),
        waived=_waived(lineage, tallies),
        wrong_paths=wrong_paths(found),
        logs=_logs(found),
        flaky_tests=_flaky_tests(lineage.flakes),
        open_breakers=[place for place, names in histories.items() if any(map(_is_open, names.values()))],
        not_own=_commonest_first(causes),
    )


def _flaky_tests(flakes: Iterable[Flake]) -> list[FlakyTest]:
    by_test: defaultdict[str, set[Flake]] = defaultdict(set)
    for flake in flakes:
        by_test[flake.test].add(flake)
    tests = (
        FlakyTest(test, len(seen), len({each.pull for each in seen}), max(each.day for each in seen))
        for test, seen in by_test.items()
    )
    return sorted(tests, key=lambda each: (-each.times, each.test))


def _is_open(steps: Sequence[Step]) -> bool:
    telling = [step for step in steps if isinstance(step, FailedPush) or step.kind in ("pass", "reset")]
    return any(isinstance(step, FailedPush) and step.record.breaker.reason for step in telling[-1:])


def _tallies(found: Sequence[Streak]) -> dict[tuple[str, str | None], _Tally]:
    tallies: defaultdict[tuple[str, str | None], _Tally] = defaultdict(_Tally)
    for streak in found:
        for error, fate in streak.errors:
            tallies[error.code, error.tool].fates[fate] += 1
        for attempt in streak.attempts:
            for key in {(error.code, error.tool) for error, _ in attempt.errors.values()}:
                tallies[key].places.add(streak.place)
                tallies[key].pushes += 1
    return tallies


def _green(found: Sequence[Streak]) -> Green:
    endings = Counter(streak.ending for streak in found)
    pushes = sorted(streak.failures + 1 for streak in found if streak.ending in (Fate.FIXED, Fate.UNKNOWN))
    return Green(
        pushes=dict(Counter(pushes)),
        median=statistics.median(pushes) if pushes else None,
        lower_bounds=endings[Fate.UNKNOWN],
        excused=endings[Fate.EXCUSED],
        rerun=sum(streak.is_rerun for streak in found),
        unfinished=endings[Fate.STAYED],
    )


def _openings(found: Sequence[Streak]) -> Openings:
    openings = [opening for streak in found for opening in streak.openings]
    codes: defaultdict[str, list[str]] = defaultdict(list)
    for reason, attempt in openings:
        codes[reason] += {error.code for error, _ in attempt.errors.values()}
    return Openings(
        _commonest_first(reason for reason, _ in openings),
        {reason: list(_commonest_first(codes[reason])) for reason in sorted(codes)},
        sum(bool(streak.openings) for streak in found),
        sum(streak.failures_while_open for streak in found),
    )


def _waived(lineage: Lineage, tallies: Mapping[tuple[str, str | None], _Tally]) -> list[Waived]:
    met: defaultdict[str, set[Place]] = defaultdict(set)
    for (code, _), tally in tallies.items():
        met[code] |= tally.places
    given: defaultdict[str, set[tuple[Place, str]]] = defaultdict(set)
    for place, histories in lineage.histories.items():
        for steps in histories.values():
            for waiver in standing_waivers(steps):
                given[waiver.code or ""].add((place, waiver.reason))
    waived = []
    for code, pairs in given.items():
        places = {place for place, _ in pairs}
        out_of = len(places | met[code])
        is_doubtful = len(places) >= _FEWEST_TO_DOUBT and 2 * len(places) >= out_of
        reasons = tuple(_commonest_first(reason for _, reason in pairs if reason))
        waived.append(Waived(code, len(places), out_of, is_doubtful, reasons))
    return sorted(waived, key=lambda each: (not each.is_doubtful, -each.pull_requests, each.code))


def _logs(found: Sequence[Streak]) -> Logs:
    records = (attempt.record for streak in found for attempt in streak.attempts)
    sizes = [(each.log.bytes, each.summary_bytes) for each in records if each.log and each.summary_bytes]
    return Logs(len(sizes), sum(log for log, _ in sizes), sum(summary for _, summary in sizes))


def _commonest_first(values: Iterable[str]) -> dict[str, int]:
    return dict(Counter(sorted(values)).most_common())
