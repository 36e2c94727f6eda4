"""Deciding for jobs and workflows that share a name. They have one check, one comment and one history."""

from dataclasses import replace

from lld_guard.findings import quote
from lld_guard.report.model import Report
from lld_guard.review.escalation import store_own_state
from lld_guard.review.outcome import KeepFailure, ShowCheck, Write
from lld_guard.review.rivals import Result, standing_failures
from lld_guard.review.snapshot import Snapshot
from lld_guard.state.model import State


def check_writes(snapshot: Snapshot, report: Report, state: State) -> list[Write]:
    """A pass never hides the failure of another job."""
    reporter, earlier = snapshot.job.reporter, snapshot.earlier_results
    if report.blocking or reporter is None:
        return [ShowCheck()]
    own = Result(reporter, passed=True)
    if not standing_failures([*earlier, own]) and snapshot.job.sha not in state.also_failed.values():
        return [ShowCheck(), KeepFailure()]
    return [KeepFailure(own)] if _ends_own_failure(snapshot) else []


def is_history_of_another_job(snapshot: Snapshot, state: State, head: str) -> bool:
    """Jobs that share a name use the first failing job's history, until that job passes."""
    job, history = snapshot.job, state.history
    if not job.is_for_logs or not (history.failures or history.head == head):
        return False
    # A failure from the same source that this run does not replace is that of a job that only looks the same.
    own, failed = job.reporter, (each.by for each in standing_failures(snapshot.earlier_results))
    has_twin = own is not None and any(by.source == own.source and not own.replaces(by) for by in failed)
    is_others = state.workflow not in ("", job.source)
    return is_others or (has_twin and not snapshot.report(state.decisions).blocking)


def report_without_history(snapshot: Snapshot, head: str, state: State) -> tuple[Report, State, list[Write]]:
    owner = quote(state.workflow) if state.workflow else "another job"
    note = (
        f"The comment and the history under this name follow {owner}, until it passes or the breaker is "
        "reset. Give each job a `name` of its own to keep them apart."
    )
    report = snapshot.report(state.decisions).with_notes(*snapshot.memory.notes, note)
    if report.blocking:
        state = replace(state, also_failed=state.also_failed | {snapshot.job.source: head})
    # The job that has the history may be yet to fail on this commit, so a mere pass is not shown.
    writes = check_writes(snapshot, report, state) if report.blocking or _ends_own_failure(snapshot) else []
    if state != snapshot.memory.state:
        writes.append(store_own_state(snapshot, state))
    return report, state, writes


def _ends_own_failure(snapshot: Snapshot) -> bool:
    reporter, failures = snapshot.job.reporter, standing_failures(snapshot.earlier_results)
    return reporter is not None and any(reporter.replaces(each.by) for each in failures)
