"""What is remembered of the failures since the last pass or reset."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from lld_guard.findings import Finding, fingerprint
from lld_guard.wording import shorten

MAX_MARKS = 100
_MAX_TEXT = 200


class Reason(StrEnum):
    REPETITION = "repetition"
    OSCILLATION = "oscillation"
    CONFLICT = "conflict"
    STALL = "stall"
    BUDGET = "budget"


@dataclass(frozen=True, slots=True)
class Mark:
    """A blocking finding, as much of it as a later run needs."""

    fingerprint: str
    code: str
    place: str = ""
    """The row's path or, for tool output, the file."""
    message: str = ""
    shortfall: float | None = None

    @classmethod
    def of(cls, finding: Finding) -> "Mark":
        place = (finding.file if finding.tool else finding.subject) or ""
        code, place, message = (shorten(text, _MAX_TEXT) for text in (finding.code, place, finding.message))
        return cls(finding.fingerprint, code, place, message, finding.shortfall)


@dataclass(frozen=True, slots=True)
class Attempt:
    number: int
    sha: str
    count: int
    digest: str
    """Names the whole set of fingerprints, even where `marks` holds only the first of them."""
    marks: tuple[Mark, ...] = ()
    fixed: int = 0
    """How many errors of the attempt before are gone."""
    record: str = ""
    """The path of its lineage record, once that is saved."""
    has_every_place: bool = False
    """Whether `marks` has each code on each place, so that waivers can be tried on them alone."""
    is_closer: bool = False
    """Whether a figure is nearer to its threshold than in any attempt before."""


@dataclass(frozen=True, slots=True)
class History:
    attempts: tuple[Attempt, ...] = ()
    reason: Reason | None = None
    """Why the breaker is open; None while it is closed."""
    head: str | None = None
    """The failing commit last seen, so that a re-run of it is no attempt."""
    digest: str = ""
    """Of that commit's errors."""
    excused_heads: int = 0
    """How many more commits have failed, only with errors that were not their author's."""
    last_excused: str = ""

    @property
    def failures(self) -> int:
        """How many commits in a row have failed, whoever was at fault."""
        return self.excused_heads + (self.attempts[-1].number if self.attempts else 0)

    @property
    def is_open(self) -> bool:
        return self.reason is not None

    def reset(self) -> "History":
        """Keeps the head: the next push is attempt 1, and a re-run is not."""
        return History(head=self.head, digest=self.digest, last_excused=self.last_excused)


def marks_of(findings: Sequence[Finding]) -> tuple[tuple[Mark, ...], bool]:
    """The marks to store, and whether every pair of code and place is among them.

    Past the limit, a mark is dropped first if an earlier one has the same code and place.
    """
    marks = list(map(Mark.of, findings))
    firsts = {(mark.code, mark.place): index for index, mark in reversed(list(enumerate(marks)))}
    kept = list(dict.fromkeys([*sorted(firsts.values()), *range(len(marks))]))[:MAX_MARKS]
    return tuple(marks[index] for index in sorted(kept)), len(firsts) <= MAX_MARKS


def digest_of(findings: Sequence[Finding]) -> str:
    """Of those that are the author's."""
    return fingerprint(*sorted({finding.fingerprint for finding in findings if not finding.category}))
