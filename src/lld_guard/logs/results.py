"""What summarising tool output gives. Light to import: reports need this type but no parser."""

from dataclasses import dataclass

from lld_guard.findings import Finding


@dataclass(frozen=True, slots=True)
class LogResult:
    """The step failed if, and only if, a finding is an error."""

    findings: tuple[Finding, ...] = ()
    tools: tuple[str, ...] = ()
    step: str | None = None
    rerun: tuple[str, ...] = ()
    """Shell commands that run just the failing tests again."""
    log_bytes: int = 0
    notes: tuple[str, ...] = ()
    """Sentences on what was cut or passed over, with values marked by `quote`."""
