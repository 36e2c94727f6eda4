"""What the change shows of a design's work. The rules in `work/rules/` are given this."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from lld_guard.lld.design import Design
from lld_guard.lld.read.passages import Task
from lld_guard.lld.resolve.target import Target
from lld_guard.repo.proposal import Change, ChangeKind
from lld_guard.results import SourceLine, TickVerdict
from lld_guard.work.promises import Promise


class Evidence(NamedTuple):
    """For one task."""

    verdict: TickVerdict
    reason: str = ""
    """It completes "The task is ticked, but ...". A task that is shown has one if its work is elsewhere."""
    lines: Sequence[SourceLine] = ()
    """The lines that bear it out, the best first."""
    file: Target | None = None
    """The one that the reason is about."""
    name: str = ""
    path: str = ""
    """Or the name that it is about, and the file where that belongs."""


class Ticks(NamedTuple):
    design: Design
    ticked: Sequence[tuple[Promise, Evidence]]
    """The tasks that this change ticks."""
    unticked: Sequence[Task]
    """The open ones that it plainly does."""
    has_code: bool


class RowOutcome(NamedTuple):
    row: Target
    done: ChangeKind | None
    verdict: Literal["done", "unmade", "different"]
    instead: str = ""
    """The file that was changed in its place."""


class Drift(NamedTuple):
    """A function that the code does not define as the design declares it."""

    line: int
    name: str
    declared: str
    defined: str = ""
    """Empty if the code has no such function."""
    path: str = ""
    """The file that has it, or else the one that should; empty if that is not known."""


class Work(NamedTuple):
    design: Design
    outcomes: Sequence[RowOutcome] = ()
    unplanned: Sequence[Change] = ()
    excused: Sequence[Change] = ()
    """Unplanned as well, but only shown in the table: a small edit, or a part of some other work."""
    drift: Sequence[Drift] = ()
    amendments: Sequence[str] = ()
    """What the change does to the merged design's claims, as in "drops `a.py`"."""
    undone: Collection[str] = ()
    """The files that a false tick is already reported for."""
    is_agreed: bool = False
    """The design is merged and binding, so editing it here would be an amendment."""

    def advice(self, on_code: str, on_design: str) -> str:
        """The two ways to make code and design agree."""
        return f"{on_code}, or {on_design}{' in a pull request of its own' if self.is_agreed else ''}."
