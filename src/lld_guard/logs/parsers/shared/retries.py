"""A test that failed and then passed is a warning: it does not block, and it is not hidden."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from lld_guard.findings import Finding, Severity
from lld_guard.logs.results import FLAKY
from lld_guard.logs.scan.parser import BrokenReportError, Failure, MemoryBudget, Standing

_ADVICE = "It failed, then passed on retry. Find what makes it unsteady, such as timing or shared state."
_UNPROVEN = (
    "A later case of the same name passed, but nothing marks it as a retry, so this failure stands. "
    "If it was a retry, give the run's exit code of 0 with `--exit-code` or the input `outcome`."
)
_MOST_HELD = 1000
_Failed = TypeVar("_Failed", Failure, Finding)


class Attempt(NamedTuple):
    test: Hashable
    """The same for every attempt of one test; None where the report does not tell tests apart."""
    failure: Failure | None
    """None if it passed."""


def passed(test: str) -> Failure:
    """For a runner that prints each failed attempt at once, and says later which tests passed after all."""
    return Failure("", "", severity=Severity.WARNING, test=test, standing=Standing.RETRIED)


def flaky(failure: _Failed) -> _Failed:
    message = f"passed on retry, after: {failure.message}" if failure.message.strip() else "passed on retry"
    return replace(failure, message=message, code=FLAKY, severity=Severity.WARNING, guidance=_ADVICE)


def final_failures(attempts: Iterable[Attempt], has_passed: bool) -> Iterator[Failure]:
    """The failures of a report that may list every attempt. One that recurs in the same place counts once.

    Cases of one name may as well be rows of a table test. So a later pass excuses a failure only if it is
    marked as a retry, or if the run is known to have passed.
    """
    held: list[Failure] = []
    unsettled: dict[Hashable, dict[Hashable, int]] = {}
    budget = MemoryBudget()
    try:
        for test, failure in attempts:
            if failure is None:
                for index in (unsettled.pop if has_passed else unsettled.get)(test, {}).values():
                    held[index] = (
                        flaky(held[index]) if has_passed else replace(held[index], guidance=_UNPROVEN)
                    )
            elif len(held) >= _MOST_HELD or not budget.admits(failure.message, *failure.detail):
                yield from held
                held, unsettled = [], {}
                yield failure
            elif test is None:
                held.append(failure)
            elif failure.code == FLAKY:
                for index in unsettled.pop(test, {}).values():
                    held[index] = flaky(held[index])
                held.append(failure)
            else:
                by_place = unsettled.setdefault(test, {})
                _hold(failure, held, by_place.setdefault(tuple(failure.places), len(held)))
    except BrokenReportError:
        yield from held
        raise
    yield from held


def _hold(failure: Failure, held: list[Failure], index: int) -> None:
    if index == len(held):
        held.append(failure)
    elif failure.message != held[index].message:
        held[index].detail = [*held[index].detail, f"also: {failure.message}"]
