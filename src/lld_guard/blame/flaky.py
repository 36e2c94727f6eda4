"""A test that failed and then passed with no change is flaky, and its next failure is not the author's."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from lld_guard.blame.places import Edits, jobs_of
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
    return tuple({(each.fingerprint, each.run): each for each in flakes if each.day >= first}.values())


def excuse(
    findings: Iterable[Finding], flakes: Sequence[Flake], state: State, trial: Trial, edits: Edits
) -> Iterator[Finding]:
    failed_before = {
        each.fingerprint
        for each in state.failed_tests
        if each.was_spared and each.trial.code == trial.code and each.trial != trial
    }
    for finding in findings:
        seen = [flake for flake in flakes if flake.fingerprint == finding.fingerprint]
        is_spared = seen and _is_failed_test(finding) and finding.fingerprint not in failed_before
        if is_spared and not finding.category and not edits.touch(finding):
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
    new = (Flake(each.fingerprint, each.test, today.isoformat(), pull, trial.run) for each in passed)
    failing = [
        FailedTest(
            finding.fingerprint,
            shorten(finding.test or "", _MAX_NAME),
            job,
            trial,
            finding.category is Category.FLAKY,
        )
        for finding in log.findings
        if _is_failed_test(finding) and finding.category in (None, Category.FLAKY)
        for job in jobs_of(finding)
    ]
    is_outage = len({each.fingerprint for each in failing}) > MAX_TESTS
    kept = dict.fromkeys([*(each for each in earlier if each not in passed), *([] if is_outage else failing)])
    return replace(
        state,
        failed_tests=tuple(kept)[: 4 * MAX_TESTS],
        flakes=recent((*state.flakes, *new), today)[-MAX_TESTS:],
    )


def _is_failed_test(finding: Finding) -> bool:
    return finding.severity is Severity.ERROR and bool(finding.test)


def _advice(seen: Collection[Flake]) -> str:
    pulls = [f"#{number}" for number in sorted({each.pull for each in seen if each.pull}, reverse=True)]
    where = (
        f"in {', '.join(pulls[:_PULLS_NAMED])}{' and others' * bool(pulls[_PULLS_NAMED:])}"
        if pulls
        else "here"
    )
    return (
        f"This test is flaky: it failed in this way and then passed {plural(len(seen), 'time')} "
        f"in {DAYS} days, "
        f"{where}. Do not change the code: run it again."
    )
