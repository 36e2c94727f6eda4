"""Making an Outcome's writes in order. One that fails does not cost the others."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lld_guard.hosts.objects import Objects
from lld_guard.hosts.protocol import HostError, RefusedError
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from lld_guard.review import outcome as writes
from lld_guard.review.job import OvertakenError
from lld_guard.review.outcome import Outcome, Write
from lld_guard.review.publish import comments
from lld_guard.review.publish.checks import keep_failure, show_check
from lld_guard.review.publish.lineage import save_lineage
from lld_guard.review.publish.publishing import Publishing
from lld_guard.review.publish.suggestions import suggest, withdraw_repeats
from lld_guard.review.snapshot import Snapshot
from lld_guard.state.model import State


@dataclass(frozen=True, slots=True)
class Published:
    report: Report
    context: Context = field(default_factory=Context)
    pages: Pages = field(default_factory=Pages)
    warnings: tuple[str, ...] = ()
    """What could not be written, and why. They are among the report's notes too."""
    shows_verdict: bool = False
    """Whether the pull request shows all of the verdict that it should."""
    outage: str | None = None
    """Set if a write failed in a way that running again may mend."""
    notices: tuple[str, ...] = ()
    """For the job's log alone."""
    overwritten_with: State | None = None
    """What we published, if a push came meanwhile, so that we may have written over its result."""


def publish(objects: Objects, snapshot: Snapshot, outcome: Outcome) -> Published:
    """Raises OvertakenError only while nothing shows the verdict yet."""
    run, overwritten_with = Publishing(objects, snapshot, outcome), None
    has_verdict = outcome.report.verdict is not None
    write = None
    try:
        for write in outcome.writes:
            step = _STEPS[type(write)]
            with run.trying(step.loss, step.is_essential, step.survives):
                step.make(run, write)
        write = None
        with contextlib.suppress(HostError):
            if has_verdict and run.receipts.was_contested:
                withdraw_repeats(run)
            if has_verdict and run.receipts.has_changed_pull:
                run.ensure_current()
    except OvertakenError:
        if isinstance(write, writes.Reply | writes.SaveLineage):
            raise
        overwritten_with = outcome.state if has_verdict and run.receipts.has_changed_pull else None
    has_nothing_to_show = snapshot.head is not None and not has_verdict and not snapshot.memory.is_newer
    is_shown = run.receipts.shows_verdict or has_nothing_to_show
    return Published(
        run.report,
        run.context,
        run.pages,
        run.warnings,
        is_shown,
        run.outage,
        snapshot.notices,
        overwritten_with,
    )


def _acknowledge(run: Publishing, write: writes.Acknowledge) -> None:
    # The comment shows what was decided, and some tokens may not react.
    with contextlib.suppress(HostError):
        run.host.acknowledge(write.comment_id)


def _rerun(run: Publishing, write: writes.Rerun) -> None:
    run.host.rerun_failed_jobs(write.run_id)


class _Step(NamedTuple):
    make: Callable[[Publishing, Any], None]
    loss: str
    """What a reader lacks if it fails."""
    is_essential: bool = True
    """Whether an outage here fails the job."""
    survives: type[HostError] = HostError


_STEPS: dict[type[Write], _Step] = {
    # An outage ends the run at a reply: once the state is saved, no later run would send it.
    writes.Reply: _Step(comments.reply, "a command was not answered", survives=RefusedError),
    writes.Acknowledge: _Step(_acknowledge, "a command was not acknowledged"),
    writes.SaveLineage: _Step(save_lineage, "lineage was not saved", is_essential=False),
    writes.ShowCheck: _Step(show_check, "the check run was not created"),
    writes.KeepFailure: _Step(keep_failure, "the results of other jobs were not read"),
    writes.SetLabel: _Step(comments.set_label, "the label was not changed"),
    writes.SettleLabel: _Step(comments.settle_label, "the label was not changed"),
    writes.HandOff: _Step(comments.hand_off, "the hand-off was not posted"),
    writes.CloseHandOff: _Step(comments.close_hand_off, "an earlier hand-off was not closed"),
    writes.Suggest: _Step(suggest, "the fixes were not suggested", is_essential=False),
    writes.WriteComment: _Step(comments.write_comment, "the comment was not written"),
    writes.StoreState: _Step(comments.store_state, "a comment was not brought up to date"),
    writes.ConfirmDecisions: _Step(comments.confirm_decisions, "later commands were not read"),
    writes.Rerun: _Step(_rerun, "the failed job was not run again", is_essential=False),
}
