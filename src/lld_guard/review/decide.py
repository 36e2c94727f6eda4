"""Where a push is decided: a pure function from what was read to what is written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lld_guard.blame import endings, flaky
from lld_guard.blame.ledger import Ledger
from lld_guard.breaker.history import Attempt, digest_of
from lld_guard.breaker.verdict import judge
from lld_guard.findings import Finding, Severity
from lld_guard.lld.rules import design_removed
from lld_guard.patterns import regex
from lld_guard.repo.pull import Pull
from lld_guard.report.model import Report
from lld_guard.review import outcome, rivals, sharing
from lld_guard.review.decisions import apply_commands
from lld_guard.review.escalation import apply_waivers, follow_breakers, store_own_state, was_label_removed
from lld_guard.review.outcome import Outcome, Write
from lld_guard.review.snapshot import Snapshot
from lld_guard.state.model import Excused, State

_HUNK = regex(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_STAYS_RED = "Another workflow or job failed under this name, so the check stays red."
_NOT_JUDGED = (
    "A comment's run has no logs, so this name was not judged again. If it checks designs, give it `paths`."
)
_CLOSED = "The pull request is closed, so it keeps its verdict."
_OLD_HEAD = "This commit is no longer the head, so it counts as no attempt."
_TOO_MANY = "This pull request has had too many errors or rows to follow how each error ended."


def decide(snapshot: Snapshot) -> Outcome:
    job, pull, head = snapshot.job, snapshot.pull, snapshot.head
    if job.reporter and rivals.is_outdated(job.reporter, snapshot.earlier_results):
        note = "A newer run has reported on this commit already, so nothing is written."
        return Outcome(snapshot.report(snapshot.memory.state.decisions).with_notes(note), snapshot.context)
    if pull is None or head is None or snapshot.memory.is_newer:
        return _check_only(snapshot)
    state, replies, notes = apply_commands(snapshot)
    remover = snapshot.label_remover
    if remover and snapshot.may_excuse(remover) and was_label_removed(snapshot, pull, state):
        reason = f"removed the label {snapshot.policy.settings.breaker.label}"
        state = state.reset(remover, reason, job.sha)
    # What other workflows failed on holds for one commit, and this run speaks for its own workflow.
    also_failed = {name: sha for name, sha in state.also_failed.items() if sha == head and name != job.source}
    state = replace(state, also_failed=also_failed)

    if snapshot.lacks_logs:
        report, state, writes = _decisions_only(snapshot, pull, head, state)
    elif sharing.is_history_of_another_job(snapshot, state, head):
        report, state, writes = sharing.report_without_history(snapshot, head, state)
    else:
        report, state, writes = _verdict_writes(snapshot, pull, head, state)
    state = _with_committed_record(state, snapshot.memory.committed)
    context = replace(snapshot.context, profile_by=state.decisions.profile_by)
    return Outcome(report.with_notes(*notes), context, state, (*replies, *writes))


_Decided = tuple[Report, State, list[Write]]


def _check_only(snapshot: Snapshot) -> Outcome:
    """For a run that has no say in the pull request's history."""
    job, pull, memory = snapshot.job, snapshot.pull, snapshot.memory
    if pull and job.leaves_alone(pull):
        report = snapshot.report(memory.state.decisions) if snapshot.log else Report()
        return Outcome(report.with_notes(_CLOSED), snapshot.context)
    notes = memory.notes if snapshot.head else []
    if snapshot.lacks_logs:
        return Outcome(Report().with_notes(*notes), snapshot.context)
    if pull and not snapshot.head and job.base is None:
        notes = [_OLD_HEAD]
    report = snapshot.report(memory.state.decisions).with_notes(*notes)
    writes = sharing.check_writes(snapshot, report, memory.state)
    return Outcome(report, snapshot.context, memory.state, tuple(writes))


def _verdict_writes(snapshot: Snapshot, pull: Pull, head: str, state: State) -> _Decided:
    """The lineage is written first and our comment last, so the next run completes one that dies between."""
    job, memory = snapshot.job, snapshot.memory
    report, state = _judge_push(snapshot, pull, head, state)
    errors, check = report.blocking, sharing.check_writes(snapshot, report, state)
    if outcome.ShowCheck() not in check:
        report = report.with_notes(_STAYS_RED)
    writes: list[Write] = [outcome.SaveLineage(_ledger_additions(snapshot, state)), *check]
    state, escalation = follow_breakers(snapshot, pull, head, state)
    writes += escalation
    # A hand-off is posted once for each opening, so one that somebody deleted stays away.
    if state.history.is_open and (memory.conversation.ours("handoff", job.name) or not state.handed_off):
        writes.append(outcome.HandOff(_errors_by_profile(snapshot, report, state)))
    fixable = tuple(_fixable_in_diff(snapshot, report))
    if fixable and not _were_offered(fixable, report, pull):
        writes.append(outcome.Suggest(fixable))
    # A pull request that never failed gets no comment, but for a doubt or a command to record.
    has_news = errors or report.count(Severity.ERROR) or report.doubts
    if has_news or memory.sticky or state.revision or state.excused:
        writes.append(outcome.WriteComment())
    if not errors and not snapshot.log and (report.waived or state.decisions.profile):
        writes.append(outcome.ConfirmDecisions())
    if memory.siblings and state.history.is_open != memory.state.history.is_open:
        writes.append(outcome.SettleLabel())
    # A job that failed stays red, even though a command has turned the check run green.
    before = memory.state
    has_command = job.comment is not None or state.decisions != before.decisions
    has_turned_green = before.history.head == head and not errors
    if has_command and has_turned_green and before.failed_run and before.failed_run != job.run_id:
        writes.append(outcome.Rerun(before.failed_run))
    return report, state, writes


def _judge_push(snapshot: Snapshot, pull: Pull, head: str, state: State) -> tuple[Report, State]:
    """The report with the breaker's verdict and the endings of earlier errors, and the state after it."""
    job, history = snapshot.job, state.history
    documents = () if snapshot.log else snapshot.design(state.decisions.profile).documents
    past = endings.follow_documents(state, documents)
    removed = endings.removed_documents(past, documents) if history.is_open and not snapshot.log else []
    report = snapshot.report(state.decisions, *map(design_removed.finding, removed))
    errors = report.blocking
    is_carried_along = snapshot.only_follows_base and history.digest == digest_of(errors)
    verdict = judge(history, errors, head, snapshot.policy.settings.breaker, counts=not is_carried_along)
    push = endings.Push(head, snapshot.edits, snapshot.endings, snapshot.designs)
    past, report = endings.trace(replace(state, past=past), replace(report, verdict=verdict), push, removed)
    waivers = [waiver for finding, waiver in report.waived if finding.severity is Severity.ERROR]
    notes = [*snapshot.memory.notes, *[_TOO_MANY] * past.is_cut]
    state = state.with_history((report.verdict or verdict).history, head)
    if report.other_causes:
        state = state.with_failure_of_others(report.other_causes, head)
    if snapshot.log and snapshot.trial:
        state = flaky.learn(state, snapshot.log, snapshot.trial, snapshot.today, pull.number)
    return report.with_notes(*notes), replace(
        state,
        kind="logs" if job.is_for_logs else "design",
        failed_run=(job.run_id or (state.failed_run if history.head == head else None)) if errors else None,
        workflow=job.source if errors or state.history.is_open else "",
        past=past,
        excused=Excused.by(waivers, head) if snapshot.log and waivers and not errors else None,
    )


def _ledger_additions(snapshot: Snapshot, state: State) -> Ledger | None:
    """What other pull requests should learn from this one."""
    if not (known := snapshot.ledger):
        return None
    runs = tuple(run for run in [snapshot.red_base] if run and run not in known.red_bases)
    flakes = tuple(flake for flake in flaky.recent(state.flakes, snapshot.today) if flake not in known.flakes)
    return Ledger(flakes=flakes, red_bases=runs) if flakes or runs else None


def _decisions_only(snapshot: Snapshot, pull: Pull, head: str, state: State) -> _Decided:
    """For a command to a name that summarises tool output, when there are no logs to judge again."""
    state = apply_waivers(snapshot, snapshot.job.name, state, head)
    state, escalation = follow_breakers(snapshot, pull, head, state)
    own = [store_own_state(snapshot, state)] if snapshot.memory.sticky or state.revision else []
    return Report().with_notes(_NOT_JUDGED), state, [outcome.SaveLineage(), *escalation, *own]


def _with_committed_record(state: State, committed: Attempt | None) -> State:
    """A run that ended before its comment may have committed this very attempt to the pull request."""
    if committed is None or not state.history.attempts:
        return state
    *older, newest = state.history.attempts
    if newest.record or (committed.number, committed.sha) != (newest.number, newest.sha):
        return state
    attempts = (*older, replace(newest, record=committed.record))
    return replace(state, history=replace(state.history, attempts=attempts))


def _errors_by_profile(snapshot: Snapshot, report: Report, state: State) -> dict[str, int]:
    """How many errors each profile would leave, of those that are not in use."""
    is_removed = any(error.code == design_removed.RULE.code for error in report.blocking)
    if is_removed or not report.design or not report.design.documents:
        return {}
    in_use = {document.profile for document in report.design.documents}
    names = [name for name in snapshot.policy.profiles if in_use != {name} and name in snapshot.designs]
    return {name: len(snapshot.report(replace(state.decisions, profile=name)).blocking) for name in names}


def _were_offered(fixable: Sequence[Finding], report: Report, pull: Pull) -> bool:
    """A loop repeats its errors, so this spares its pushes a look at the review comments."""
    verdict, errors = report.verdict, set(report.blocking)
    return pull.review_comments >= len(fixable) and all(
        verdict and finding in errors and verdict.trend(finding) == "persisting" for finding in fixable
    )


def _fixable_in_diff(snapshot: Snapshot, report: Report) -> Iterator[Finding]:
    """One comment outside the diff would make GitHub refuse the whole review."""
    hunks = {
        change.path: [(int(start), int(length or 1)) for start, length in _HUNK.findall(change.patch or "")]
        for change in snapshot.changes
    }
    for finding in report.findings:
        fix = finding.fix if finding.severity is not Severity.NOTICE else None
        if fix and any(at <= fix.start and fix.end < at + n for at, n in hunks.get(finding.file or "", ())):
            yield finding
