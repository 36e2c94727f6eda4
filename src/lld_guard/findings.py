"""The one finding type that design rules and log parsers both produce, and the waiver of one."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal

CHECK_WEAKENED = "check-weakened"
UNEARNED = (CHECK_WEAKENED, "task-undone", "task-dropped")
"""Their warnings cast doubt on a pass, so it gets a comment, and an agent is sent back once."""
_OfADesign = Literal["made-add", "dropped", "widened", "document-removed"]
How = Literal["fixed", "waived", "silenced", "test-removed", "test-skipped", "weakened", "rerun"] | _OfADesign
"""How an error has ended."""


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTICE = "notice"


class Category(StrEnum):
    INFRASTRUCTURE = "infrastructure"
    """The runner, the network or the CI's set-up failed, so no change to the code will help."""
    BASE = "base"
    """It fails in the same way on the base branch."""
    FLAKY = "flaky"
    """The test has lately failed in this way, and then passed with no change."""


@dataclass(frozen=True, slots=True)
class LogLines:
    """Where an error stands in its log: lines `start` to `end`, from 1 and inclusive."""

    source: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Fix:
    """A certain repair: lines `start` to `end` (from 1, inclusive) become `lines`, which have no line ends.

    An insertion repeats the line it sits beside, so that every fix can be a GitHub suggestion.
    """

    start: int
    end: int
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Finding:
    """One problem. Every text is plain and untrusted: whoever shows it escapes it."""

    code: str
    severity: Severity
    message: str
    """What is wrong, on one line. In our own wording, values are marked with `quote`."""
    fingerprint: str
    guidance: str = ""
    """How to fix it, on one line, with values marked as in `message`."""
    file: str | None = None
    line: int | None = None
    column: int | None = None
    test: str | None = None
    tool: str | None = None
    """The tool whose words `message` repeats; None for our own rules."""
    subject: str | None = None
    """The path that a design's row names. Waivers, conflicts and statistics go by it."""
    candidates: tuple[str, ...] = ()
    """Real paths that `subject` may have meant, best first."""
    replacement: str = ""
    """Exact text to paste, as `guidance` directs. Unlike `fix`, it may be a best guess."""
    fix: Fix | None = None
    detail: str = ""
    """A few more lines from the tool, such as what was expected and received."""
    excerpt: tuple[tuple[int, str], ...] = ()
    """Numbered source lines at and around `line`."""
    category: Category | None = None
    """Set if the failure is not the author's."""
    shortfall: float | None = None
    """How far a figure is from its threshold: 20.0 for 70% coverage where 90% is required.

    The figure is no part of the fingerprint, so the breaker compares this to see progress.
    """
    logged_line: int | None = None
    """The line as the tool gave it, if it tested a merge and `line` is that of the pull request's head."""
    log: LogLines | None = field(default=None, compare=False)
    jobs: tuple[str, ...] = ()
    """The jobs of a matrix that have this error."""
    link: str = ""
    """The address of the run that shows why it is not the author's."""
    trace: tuple[str, ...] = field(default=(), compare=False)
    """The project's files that a failing test and its stack lie in."""
    parts: tuple["Finding", ...] = ()
    """If it tells of several paths on one line: a finding for each, since a waiver is for one path."""

    @property
    def per_path(self) -> tuple["Finding", ...]:
        """Its parts, or else itself."""
        return self.parts or (self,)


@dataclass(frozen=True, slots=True)
class Waiver:
    """A maintainer's decision that a finding does not block."""

    code: str
    path: str | None
    """A row's path or a finding's file; None covers every finding with the code."""
    reason: str
    by: str

    def covers(self, finding: Finding) -> bool:
        return self.applies_to(finding.code, finding.subject, finding.file)

    def applies_to(self, code: str, *places: str | None) -> bool:
        return self.code == code and self.path in (None, *places)


@dataclass(frozen=True, slots=True)
class PastError:
    """An error of an earlier push, as much of it as tells how it ended."""

    fingerprint: str
    code: str
    file: str | None = None
    path: str | None = None
    """What its row named."""
    line: int | None = None
    candidates: tuple[str, ...] = ()
    profile: str | None = None
    """The one that its document was judged by."""
    became: str | None = None
    """Once its row is gone: the path of the row that took its place, or empty if none did."""
    test: str | None = None
    sha: str = ""
    """For a tool's error: the last commit that had it, until it is known to be really fixed."""
    is_in_change: bool = False
    """Whether the pull request had edited its file, or its test's."""
    tool: str = ""
    how: How | None = None
    """How a tool's error has ended, once that is known."""
    holds_breaker: bool = False
    """Whether it was dodged while the breaker was open."""


def fingerprint(*parts: str) -> str:
    """Name a problem by what it is. Callers leave out lines, timings and the design's own name."""
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:16]


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Give each repeat of a fingerprint its own, so that fixing one of three alike counts as progress."""
    seen: Counter[str] = Counter()
    result = []
    for finding in findings:
        seen[finding.fingerprint] += 1
        ordinal = seen[finding.fingerprint]
        if ordinal > 1:
            finding = replace(finding, fingerprint=fingerprint(finding.fingerprint, str(ordinal)))
        result.append(finding)
    return result


def quote(value: str) -> str:
    """Mark a value inside a message: a Markdown code span on one line, which the value cannot end."""
    value = " ".join(value.splitlines()) or " "
    ticks = "`" * (1 + max(map(len, re.findall("`+", value)), default=0))
    pad = " " if value[0] == "`" or value[-1] == "`" else ""
    return f"{ticks}{pad}{value}{pad}{ticks}"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"
