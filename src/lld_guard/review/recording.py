"""The step that commits a run's records to the lineage."""

from dataclasses import replace

from lld_guard.hosts.protocol import HostError
from lld_guard.lineage.index import commit_message
from lld_guard.lineage.layout import LINEAGE_BRANCH, MAX_DRAFTS, Origin
from lld_guard.lineage.records import pending_records
from lld_guard.report.model import Report
from lld_guard.review.publication import Publication


def save_lineage(run: Publication) -> str | None:
    """Gives the pull request's new head, if this moved it."""
    if run.examiner.settings.lineage == "off":
        return None
    _note_committed(run)
    head = None
    if run.context.lineage_branch == LINEAGE_BRANCH:
        _commit(run, run.report, to_pull=False)
    else:
        # A pass must not move the head, and a decision is believed only where the author cannot forge it.
        _commit(run, replace(run.report, findings=()), to_pull=False)
        head = _commit(run, run.report, to_pull=True)
    attempts = run.state.history.attempts
    if attempts and attempts[-1].record:
        url = run.host.url("blob", run.context.lineage_branch, attempts[-1].record)
        verdict = run.report.verdict and replace(run.report.verdict, history=run.state.history)
        run.report = replace(run.report, lineage=url, verdict=verdict)
    return head


def _commit(run: Publication, report: Report, *, to_pull: bool) -> str | None:
    origin, trail = Origin(run.context.name, run.pull.number), run.memory.trail
    records = pending_records(run.state, report, origin, run.pages, run.context)
    if records.is_full:
        run.report = run.report.with_notes(
            f"The lineage keeps only the first {MAX_DRAFTS} drafts of each design."
        )
    if not records.files:
        return None
    if trail is None:
        raise run.memory.trail_error or HostError("the lineage could not be read")
    message = commit_message(origin, records, [finding.fingerprint for finding in report.blocking])
    sha = (trail.append_to_pull if to_pull else trail.append)(records.files, message)
    run.state = records.state
    return sha


def _note_committed(run: Publication) -> None:
    """A run that ended before its comment may have committed this very attempt to the pull request."""
    history, known = run.state.history, run.memory.committed
    if known is None or not history.attempts:
        return
    *older, newest = history.attempts
    if not newest.record and (known.number, known.sha) == (newest.number, newest.sha):
        attempts = (*older, replace(newest, record=known.record))
        run.state = replace(run.state, history=replace(history, attempts=attempts))
