"""A test that failed and then passed with no change is flaky, and its next failure is not the author's."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from lld_guard.blame.places import Edits, jobs_of, without_shard
from lld_guard.findings import Category, Finding, Severity, plural
from lld_guard.logs.results import LogResult
from lld_guard.state.model import FailedTest, Flake, State, Trial
from lld_guard.wording import shorten

DAYS = 30
MAX_TESTS = 30
"""When more fail at once and then pass, the machine was at fault and not they."""
_MAX_NAME = 200
_PULLS_NAMED = 3


def recent(flakes: Iterable[Flake], today: date) -> tuple[Flake, ...]:
    first = (today - timedelta(DAYS)).isoformat()
    return tuple({(f.fingerprint, f.run, f.job): f for f in flakes if f.day >= first}.values())


def excuse(
    findings: Sequence[Finding], flakes: Sequence[Flake], state: State, trial: Trial, edits: Edits
) -> Iterator[Finding]:
    """Once only: a test that failed on the head before, or in an earlier run of this one, is the author's."""
    repeats = {each.fingerprint for each in state.failed_tests if each.trial != trial or not each.was_spared}
    new = {each.fingerprint for each in _failed_tests(findings)} - repeats
    sightings = [flake for flake in flakes if flake.fingerprint in new]
    for finding in findings:
        seen = [flake for flake in sightings if flake.fingerprint == finding.fingerprint]
        known, jobs = {flake.job for flake in seen}, set(jobs_of(finding, trial.job))
        # A sighting that names no job stands for any one.
        if len(jobs - known) <= ("" in known) and not finding.category and not edits.touch(finding):
            yield replace(finding, category=Category.FLAKY, guidance=_advice(seen))
        else:
            yield finding


def learn(state: State, log: LogResult, trial: Trial, today: date, pull: int | None) -> State:
    """The state with the tests that fail now, and with those that this later attempt shows to be flaky."""
    has_passed = not any(finding.severity is Severity.ERROR for finding in log.findings)
    earlier = [each for each in state.failed_tests if each.trial.code == trial.code]
    passed = [
        each
        for each in earlier
        if each.trial.run == trial.run and each.trial.attempt < trial.attempt
        if has_passed or each.job in log.passed_jobs
    ]
    day = today.isoformat()
    new = (Flake(t.fingerprint, t.test, day, pull, trial.run, without_shard(t.job)) for t in passed)
    failing = [
        FailedTest(each.fingerprint, shorten(each.test or "", _MAX_NAME), job, trial, bool(each.category))
        for each in _failed_tests(log.findings)
        for job in each.jobs or (trial.job,)
    ]
    kept = dict.fromkeys([*(each for each in earlier if each not in passed), *failing])
    flakes = recent((*state.flakes, *new), today)[-MAX_TESTS:]
    return replace(state, failed_tests=tuple(kept)[: 4 * MAX_TESTS], flakes=flakes)


def _failed_tests(findings: Iterable[Finding]) -> list[Finding]:
    """Those that may be flaky. None if they are too many to remember, as their excuse would have no end."""
    errors = (each for each in findings if each.severity is Severity.ERROR)
    tests = [each for each in errors if each.test and each.category in (None, Category.FLAKY)]
    return tests if len({each.fingerprint for each in tests}) <= MAX_TESTS else []


def _advice(seen: Collection[Flake]) -> str:
    pulls = [f"#{number}" for number in sorted({each.pull for each in seen if each.pull}, reverse=True)]
    named = ", ".join(pulls[:_PULLS_NAMED]) + " and others" * bool(pulls[_PULLS_NAMED:])
    times, where = plural(len({each.run for each in seen}), "time"), f"in {named}" if pulls else "here"
    return (
        f"This test is flaky: it failed in this way and then passed {times} in {DAYS} days, {where}. "
        "Do not change the code: run it again."
    )
