"""What summarising takes and gives. Light to import: reports need these types but no parser."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from lld_guard.findings import Finding

UNEXPLAINED = "step-failed"
"""The code of a failure that no parser explains."""
TIMED_OUT = "job-timed-out"
INTERRUPTED = "job-interrupted"
"""The code of a job that was cancelled, lost its runner or never started."""
OTHER_STEP = "other-step-failed"
"""The code of a warning about a failed step that did not fail the job."""
FLAKY = "flaky"
"""The code of a warning about a test that failed and then passed in the same run."""
NO_TESTS = "no-tests"
TOO_MANY = "too-many-errors"
UNKNOWN_TOOL = "unknown"


class Ending(Enum):
    """What the host knows about a job, and its log may not say."""

    TIMED_OUT = auto()
    NEVER_STARTED = auto()
    CANCELLED = auto()


@dataclass(frozen=True, slots=True)
class Source:
    """One log or report, in pieces of any size. It is read once."""

    name: str
    chunks: Iterable[bytes]
    failed_steps: tuple[str, ...] = ()
    """For a job, the steps that the host lists as failed. A step that was allowed to fail is not one."""
    ending: Ending | None = None
    """For a job that did not run to its end. Its log may be empty."""
    reason: str = ""
    """The host's own words on how the job ended, such as the time limit that it passed."""
    is_job: bool = False
    """Whether `name` is that of a CI job."""
    print_command: str = ""
    """A shell command that prints it again."""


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
    command: str = ""
    """What the failed step ran, if the log of a job says so."""
    last_lines: str = ""
    """Errors near the end of the failed step that no parser reported."""
    print_commands: Mapping[str, str] = field(default_factory=dict)
    """The command that prints each source, by its name."""
    passed_jobs: tuple[str, ...] = ()
    """Of a workflow run in which others failed."""
