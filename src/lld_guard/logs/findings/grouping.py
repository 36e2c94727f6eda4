"""Puts repeats of one problem together, for whatever is shown to a reader."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lld_guard.findings import Finding, Severity
from lld_guard.logs.results import UNEXPLAINED

SHOWN = 10


@dataclass(frozen=True, slots=True)
class Group:
    findings: tuple[Finding, ...]

    @property
    def first(self) -> Finding:
        return self.findings[0]


def shown_findings(findings: Sequence[Finding]) -> Sequence[Finding]:
    """The errors. Warnings are only counted, unless no parser found an error: then they may be the cause."""
    errors = [finding for finding in findings if finding.severity is Severity.ERROR]
    if any(finding.code != UNEXPLAINED for finding in errors):
        return errors
    return [*errors, *(finding for finding in findings if finding.severity is not Severity.ERROR)]


def group(findings: Iterable[Finding]) -> list[Group]:
    """Findings that say the same thing, in the order in which each was first said."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        # The line that leads from a test to a shared cause differs, but the cause is one.
        detail = [line for line in finding.detail.split("\n") if not line.startswith("from ")]
        key = (finding.severity, finding.tool, finding.code, finding.message, *detail)
        groups.setdefault(key, []).append(finding)
    return [Group(tuple(members)) for members in groups.values()]
