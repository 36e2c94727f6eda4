"""What summarising takes and gives. Light to import: reports need these types but no parser."""

from collections.abc import Iterable
from dataclasses import dataclass

from lld_guard.findings import Finding

UNEXPLAINED = "step-failed"
"""The code of a failure that no parser explains."""
UNKNOWN_TOOL = "unknown"


@dataclass(frozen=True, slots=True)
class Source:
    """One log or report, in pieces of any size. It is read once."""

    name: str
    chunks: Iterable[bytes]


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
