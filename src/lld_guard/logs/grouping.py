"""Puts repeats of one problem together, for whatever is shown to a reader."""

from collections.abc import Iterable
from dataclasses import dataclass

from lld_guard.findings import Finding

SHOWN = 10


@dataclass(frozen=True, slots=True)
class Group:
    findings: tuple[Finding, ...]

    @property
    def first(self) -> Finding:
        return self.findings[0]


def group(findings: Iterable[Finding]) -> list[Group]:
    """Findings that say the same thing, in the order in which each was first said."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        # The line that leads from a test to a shared cause differs, but the cause is one.
        detail = [line for line in finding.detail.split("\n") if not line.startswith("from ")]
        key = (finding.severity, finding.tool, finding.code, finding.message, *detail)
        groups.setdefault(key, []).append(finding)
    return [Group(tuple(members)) for members in groups.values()]
