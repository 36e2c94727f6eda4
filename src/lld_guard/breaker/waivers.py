"""A maintainer's decision that a finding does not block."""

from dataclasses import dataclass

from lld_guard.findings import Finding


@dataclass(frozen=True, slots=True)
class Waiver:
    code: str
    path: str | None
    """A row's path or a finding's file; None covers every finding with the code."""
    reason: str
    by: str

    def covers(self, finding: Finding) -> bool:
        return self.applies_to(finding.code, finding.subject, finding.file)

    def applies_to(self, code: str, *places: str | None) -> bool:
        return self.code == code and self.path in (None, *places)
