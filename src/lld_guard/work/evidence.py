"""What the change shows of a design's work. The rules in `work/rules/` are given this."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from lld_guard.lld.design import Design
from lld_guard.lld.resolve.target import Target
from lld_guard.repo.proposal import Change, ChangeKind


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
    is_agreed: bool = False
    """The design is merged and binding, so editing it here would be an amendment."""

    def advice(self, on_code: str, on_design: str) -> str:
        """The two ways to make code and design agree."""
        return f"{on_code}, or {on_design}{' in a pull request of its own' if self.is_agreed else ''}."
