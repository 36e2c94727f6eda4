"""What a review has decided: its report, the new state, and the writes that publish them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lld_guard.blame.ledger import Ledger
from lld_guard.findings import Finding
from lld_guard.report.model import Report
from lld_guard.report.view import Context
from lld_guard.review.rivals import Result
from lld_guard.state.model import State


@dataclass(frozen=True, slots=True)
class Write:
    """Something to write to the host. `publish` knows how."""


@dataclass(frozen=True, slots=True)
class Reply(Write):
    """Answer a comment that holds a command."""

    comment_id: int
    text: str
    tag: str = ""


@dataclass(frozen=True, slots=True)
class Acknowledge(Write):
    """React to a comment whose commands were obeyed."""

    comment_id: int


@dataclass(frozen=True, slots=True)
class SaveLineage(Write):
    """Commit all that the state has and the lineage lacks."""

    known_failures: Ledger | None = None
    """To be added to the known failures."""


class ShowCheck(Write):
    """Publish the report as a check run and as a commit status."""


@dataclass(frozen=True, slots=True)
class KeepFailure(Write):
    """Make sure that another job's failure under this name is what the check shows."""

    own_pass: Result | None = None
    """Given if our pass is not shown, but has to be on record because it ends a failure of ours."""


@dataclass(frozen=True, slots=True)
class SetLabel(Write):
    label: str
    is_wanted: bool


class SettleLabel(Write):
    """Look at the label again, since another name's breaker may have opened or closed meanwhile."""


@dataclass(frozen=True, slots=True)
class HandOff(Write):
    """Post or update the comment that calls for a person."""

    profiles: Mapping[str, int]
    """How many errors each other profile would leave."""


@dataclass(frozen=True, slots=True)
class CloseHandOff(Write):
    name: str
    comment_id: int


@dataclass(frozen=True, slots=True)
class Suggest(Write):
    """Offer the fixes of these findings as review suggestions, unless they were offered before."""

    findings: tuple[Finding, ...]


class WriteComment(Write):
    """Put the report and the state into our comment."""


@dataclass(frozen=True, slots=True)
class StoreState(Write):
    """Put a new state into a comment whose findings are not at hand."""

    name: str
    text: str
    passes: bool | None = None
    """That name's new verdict, if giving or withdrawing a waiver has just changed it."""
    state: State | None = None
    """Another name's state. None for our own, which earlier writes may still add to."""


class ConfirmDecisions(Write):
    """Look for a decision that came while a pass was being published, and may have ended it."""


@dataclass(frozen=True, slots=True)
class Rerun(Write):
    """Run a workflow's failed jobs again."""

    run_id: int


@dataclass(frozen=True, slots=True)
class Outcome:
    report: Report
    context: Context
    state: State = field(default_factory=State)
    writes: tuple[Write, ...] = ()
    """In the order in which to make them."""
