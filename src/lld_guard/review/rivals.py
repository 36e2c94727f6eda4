"""Several jobs and workflow runs can report tool output under one name on one commit. Which result counts?

Each check run is tagged with a Result, so this also works on a pull request that has no comment of ours.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from lld_guard.findings import fingerprint
from lld_guard.patterns import regex

_TAG = regex(r"(\w+)-([0-9]{1,20})-([0-9]{1,9})-(workflow|job)-(push|pull)-(pass|fail)")


class Reporter(NamedTuple):
    """One job, or one whole workflow, in one attempt of a workflow run."""

    source: str
    run_id: int
    attempt: int
    is_workflow: bool
    is_push: bool
    """A push is tested as it is, and a pull request merged with its base, so each has its own result."""

    @classmethod
    def of(cls, source: str, run_id: int, attempt: int, event: str, *, is_workflow: bool = False) -> Self:
        return cls(fingerprint(source), run_id, attempt, is_workflow, event == "push")

    def replaces(self, earlier: "Reporter") -> bool:
        """Whether its result counts over one that was published before it."""
        if (self.source, self.is_push) != (earlier.source, earlier.is_push):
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
        by = self.by
        kind, event = "workflow" if by.is_workflow else "job", "push" if by.is_push else "pull"
        return f"{by.source}-{by.run_id}-{by.attempt}-{kind}-{event}-{'pass' if self.passed else 'fail'}"

    @classmethod
    def from_tag(cls, tag: str) -> "Result | None":
        if not (match := _TAG.fullmatch(tag)):
            return None
        source, run_id, attempt, kind, event, verdict = match.groups()
        reporter = Reporter(source, int(run_id), int(attempt), kind == "workflow", event == "push")
        return cls(reporter, verdict == "pass")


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
