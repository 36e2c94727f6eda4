"""One run's publishing: the outcome, which stays as it was decided, and what became of each write."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from lld_guard.findings import quote
from lld_guard.hosts.objects import Objects
from lld_guard.hosts.protocol import HostError, RefusedError
from lld_guard.lineage.records import Records
from lld_guard.repo.pull import Pull
from lld_guard.report.model import Report
from lld_guard.report.view import Context
from lld_guard.review.job import OvertakenError
from lld_guard.review.outcome import Outcome
from lld_guard.review.snapshot import Snapshot
from lld_guard.state.model import State


@dataclass(slots=True)
class Receipts:
    """What only a write can tell, and a later write shows or stores."""

    records: Records | None = None
    """The last ones committed."""
    notes: tuple[str, ...] = ()
    lineage_url: str | None = None
    lineage_commit: str | None = None
    """Our commit on the pull request, which is its head now."""
    check_url: str = ""
    has_set_label: bool = False
    has_handed_off: bool = False
    shows_verdict: bool = False
    has_changed_pull: bool = False
    """Whether a comment or the label was written."""
    was_contested: bool = False
    """Whether another run was seen to write the same comment."""


class Publishing:
    def __init__(self, objects: Objects, snapshot: Snapshot, outcome: Outcome) -> None:
        self._objects = objects
        self._outcome = outcome
        self.host = objects.host
        self.snapshot = snapshot
        self.pages = snapshot.policy.pages
        self.conversation = snapshot.memory.conversation
        self.receipts = Receipts()
        self._lacking: dict[str, str] = {}
        self._failures: dict[str, str] = {}
        self.outage: str | None = None

    @contextmanager
    def trying(
        self, loss: str, is_essential: bool = True, only: type[HostError] = HostError
    ) -> Iterator[None]:
        """Keeps one failed write from costing the others. `loss` is as in "lineage was not saved"."""
        try:
            yield
        except only as error:
            if isinstance(error, RefusedError) and error.permission:
                self._lacking[loss] = error.permission
                return
            self._failures[loss] = f"{loss[0].upper()}{loss[1:]}: {quote(str(error))}."
            if is_essential and not isinstance(error, RefusedError):
                self.outage = self._failures[loss]

    @property
    def warnings(self) -> tuple[str, ...]:
        """What could not be written, and why."""
        permissions = ", ".join(map(quote, sorted(set(self._lacking.values()))))
        remedy = "Grant it under `permissions:` in the workflow."
        if self.snapshot.head and self.pull.is_fork:
            remedy = "That is usual for a fork, which a `workflow_run` workflow can serve."
        refusal = f"The token lacks {permissions}, so {'; '.join(self._lacking)}. {remedy}"
        return (refusal, *self._failures.values()) if self._lacking else tuple(self._failures.values())

    @property
    def pull(self) -> Pull:
        assert self.snapshot.pull, "only a check is written without a pull request"
        return self.snapshot.pull

    @property
    def head(self) -> str:
        return self.receipts.lineage_commit or self.pull.head

    @property
    def context(self) -> Context:
        return replace(self._outcome.context, check_url=self.receipts.check_url)

    @property
    def state(self) -> State:
        """The state to store: the decided one, with what has been written so far."""
        receipts = self.receipts
        state = receipts.records.state if receipts.records else self._outcome.state
        labelled = state.history.is_open if receipts.has_set_label else state.labelled
        return replace(state, labelled=labelled, handed_off=state.handed_off or receipts.has_handed_off)

    @property
    def report(self) -> Report:
        """The report to show: the decided one, with links to its records and notes on what failed."""
        report, receipts = self._outcome.report, self.receipts
        verdict = report.verdict and replace(report.verdict, history=self.state.history)
        report = replace(report, verdict=verdict, lineage=receipts.lineage_url)
        return report.with_notes(*receipts.notes, *self.warnings)

    def ensure_current(self) -> None:
        """GitHub has no conditional write, so call this just before a write that could undo a newer one."""
        head = self.host.pull(self.pull.number).head
        if head != self.head and self._objects.without_lineage_commits(head) != self.snapshot.head:
            raise OvertakenError
