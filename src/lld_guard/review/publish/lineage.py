"""Committing a run's records to the lineage."""

import random
from contextlib import suppress
from dataclasses import replace

from lld_guard.hosts.protocol import BranchMovedError, HostError
from lld_guard.lineage.index import commit_message
from lld_guard.lineage.layout import LINEAGE_BRANCH, MAX_DRAFTS, Origin
from lld_guard.lineage.records import pending_records
from lld_guard.report.model import Report
from lld_guard.review.job import OvertakenError
from lld_guard.review.load.lineage import list_lineage
from lld_guard.review.outcome import SaveLineage
from lld_guard.review.publish.progress import Progress

# After each lost race, a run waits for a random part of the next of these. One rival costs it a second,
# and forty spread over the long waits, so that few tries, at two requests each, are wasted.
_WAIT_SECONDS = (2, 30, 50, 50, 50, 50, 50, 50, 50, 50)


def save_lineage(progress: Progress, _: SaveLineage) -> None:
    if progress.snapshot.policy.settings.lineage == "off":
        return
    _note_committed(progress)
    branch = progress.context.lineage_branch
    if branch != LINEAGE_BRANCH:
        # A pass must not move the head, and a decision is believed only where the author cannot forge it.
        _commit(progress, replace(progress.report, findings=()), LINEAGE_BRANCH)
    _commit(progress, progress.report, branch)
    history = progress.state.history
    if history.attempts and history.attempts[-1].record:
        url = progress.host.url("blob", branch, history.attempts[-1].record)
        verdict = progress.report.verdict and replace(progress.report.verdict, history=history)
        progress.report = replace(progress.report, lineage=url, verdict=verdict)


def _commit(progress: Progress, report: Report, branch: str) -> None:
    origin, memory = Origin(progress.context.name, progress.pull.number), progress.snapshot.memory
    records = pending_records(progress.state, report, origin, progress.pages, progress.context)
    if records.is_full:
        note = f"The lineage keeps only the first {MAX_DRAFTS} drafts of each design."
        progress.report = progress.report.with_notes(note)
    if not records.files:
        return
    if memory.lineage is None:
        raise memory.lineage_error or HostError("the lineage could not be read")
    mistakes = [finding.fingerprint for finding in report.blocking]
    message = commit_message(origin, records, mistakes, skips_ci=branch == LINEAGE_BRANCH)
    (_append if branch == LINEAGE_BRANCH else _append_to_pull)(progress, records.files, message)
    progress.state = records.state


def _append(progress: Progress, files: dict[str, str], message: str) -> None:
    listing = progress.snapshot.memory.lineage
    assert listing
    for longest in (*_WAIT_SECONDS, None):
        with suppress(BranchMovedError):
            progress.host.add_commit(LINEAGE_BRANCH, next(iter(listing.newest), None), files, message)
            return
        if longest is None:
            break
        progress.host.pause(random.uniform(0, longest))
        known = listing.own
        listing = list_lineage(progress.host, LINEAGE_BRANCH, progress.pull, progress.context.name)
        if listing.own not in (None, known):
            raise OvertakenError
    raise HostError(f"the branch {LINEAGE_BRANCH} kept moving while we were adding to it")


def _append_to_pull(progress: Progress, files: dict[str, str], message: str) -> None:
    host, pull = progress.host, progress.pull
    try:
        progress.head = host.add_commit(pull.head_branch, host.commit(pull.head), files, message)
    except BranchMovedError:
        raise OvertakenError from None


def _note_committed(progress: Progress) -> None:
    """A run that ended before its comment may have committed this very attempt to the pull request."""
    history, known = progress.state.history, progress.snapshot.memory.committed
    if known is None or not history.attempts:
        return
    *older, newest = history.attempts
    if not newest.record and (known.number, known.sha) == (newest.number, newest.sha):
        attempts = (*older, replace(newest, record=known.record))
        progress.state = replace(progress.state, history=replace(history, attempts=attempts))
