"""Several jobs and workflow runs can report tool output under one name on one commit. Which result counts?

Each check run is tagged with a Result, so this also works on a pull request that has no comment of ours.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lld_guard.findings import fingerprint

_TAG = re.compile(r"(\w+)-([0-9]{1,20})-([0-9]{1,9})-(workflow|job)-(pass|fail)")


class Reporter(NamedTuple):
    """One job, or one whole workflow, in one attempt of a workflow run."""

    source: str
    run_id: int
    attempt: int
    is_workflow: bool

    @classmethod
    def of(cls, source: str, run_id: int, attempt: int, *, is_workflow: bool = False) -> "Reporter":
        return cls(fingerprint(source), run_id, attempt, is_workflow)

    def replaces(self, earlier: "Reporter") -> bool:
        """Whether its result counts over one that was published before it."""
        if self.source != earlier.source:
            return False
        if self.run_id != earlier.run_id:
            # Run ids grow. An old run that somebody starts again is the later word, though.
            return self.run_id > earlier.run_id or self.attempt > 1
        # A job runs once in an attempt, so a second report is from another job that looks the same.
        return self.attempt > earlier.attempt or (self.attempt == earlier.attempt and self.is_workflow)


class Result(NamedTuple):
    by: Reporter
    passed: bool

    @property
    def tag(self) -> str:
        kind = "workflow" if self.by.is_workflow else "job"
        return (
            f"{self.by.source}-{self.by.run_id}-{self.by.attempt}-{kind}-{'pass' if self.passed else 'fail'}"
        )

    @classmethod
    def from_tag(cls, tag: str) -> "Result | None":
        if not (match := _TAG.fullmatch(tag)):
            return None
        return cls(
            Reporter(match[1], int(match[2]), int(match[3]), match[4] == "workflow"), match[5] == "pass"
        )


def is_outdated(reporter: Reporter, results: Sequence[Result]) -> bool:
    """Whether a newer run of the same job has reported already."""
    return any(each.by.replaces(reporter) and not reporter.replaces(each.by) for each in results)


def standing_failures(results: Sequence[Result]) -> list[Result]:
    """The failures that no later result has replaced, oldest first."""
    return [
        result
        for index, result in enumerate(results)
        if not result.passed and not any(later.by.replaces(result.by) for later in results[index + 1 :])
    ]
