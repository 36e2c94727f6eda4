"""Committing a run's records to the lineage."""

import random
from contextlib import suppress
from dataclasses import replace

from lld_guard.blame import ledger
from lld_guard.blame.ledger import Ledger
from lld_guard.hosts.protocol import BranchMovedError, HostError
from lld_guard.lineage.index import Listing, commit_message
from lld_guard.lineage.layout import LINEAGE_BRANCH, Origin
from lld_guard.lineage.records import pending_records
from lld_guard.report.model import Report
from lld_guard.review.job import OvertakenError
from lld_guard.review.lookups import list_lineage
from lld_guard.review.outcome import SaveLineage
from lld_guard.review.publish.publishing import Publishing

# After each lost race, a run waits for a random part of the next of these. One rival costs it a second,
# and forty spread over the long waits, so that few tries, at two requests each, are wasted.
_WAIT_SECONDS = (2, 30, 50, 50, 50, 50, 50, 50, 50, 50)


def save_lineage(run: Publishing, write: SaveLineage) -> None:
    if run.snapshot.policy.settings.lineage == "off":
        return
    branch = run.context.lineage_branch
    if branch != LINEAGE_BRANCH:
        # A pass must not move the head, and a decision is believed only where the author cannot forge it.
        _commit(run, replace(run.report, findings=()), LINEAGE_BRANCH, write.known_failures)
    _commit(run, run.report, branch, write.known_failures if branch == LINEAGE_BRANCH else None)
    history = run.state.history
    if history.attempts and history.attempts[-1].record:
        run.receipts.lineage_url = run.host.url("blob", branch, history.attempts[-1].record)


def _commit(run: Publishing, report: Report, branch: str, known_failures: Ledger | None) -> None:
    origin, memory = Origin(run.context.name, run.pull.number), run.snapshot.memory
    records = pending_records(run.state, report, origin, run.pages, run.context)
    run.receipts.notes += records.notes
    if not records.files and not known_failures:
        return
    if memory.lineage is None:
        raise memory.lineage_error or HostError("the lineage could not be read")
    mistakes = [finding.fingerprint for finding in report.blocking]
    message = commit_message(origin, records, mistakes, skips_ci=branch == LINEAGE_BRANCH)
    if branch == LINEAGE_BRANCH:
        _append(run, memory.lineage, records.files, message, known_failures)
    else:
        _append_to_pull(run, records.files, message)
    run.receipts.records = records


def _append(
    run: Publishing, listing: Listing, files: dict[str, str], message: str, news: Ledger | None
) -> None:
    known = run.snapshot.ledger
    for longest in (*_WAIT_SECONDS, None):
        joined = known.joined(news, run.snapshot.today) if known and news else known
        update = {ledger.PATH: joined.to_json()} if joined and joined != known else {}
        with suppress(BranchMovedError):
            if files or update:
                run.host.add_commit(LINEAGE_BRANCH, next(iter(listing.newest), None), files | update, message)
            return
        if longest is None:
            break
        run.host.pause(random.uniform(0, longest))
        own = listing.own
        listing = list_lineage(run.host, LINEAGE_BRANCH, run.pull, run.context.name)
        if listing.own not in (None, own):
            raise OvertakenError
        if update and listing.newest:
            known = ledger.read_ledger(run.host.file(listing.newest[0].sha, ledger.PATH))
    raise HostError(f"the branch {LINEAGE_BRANCH} kept moving while we were adding to it")


def _append_to_pull(run: Publishing, files: dict[str, str], message: str) -> None:
    parent = run.host.commit(run.pull.head)
    try:
        run.receipts.lineage_commit = run.host.add_commit(run.pull.head_branch, parent, files, message)
    except BranchMovedError:
        raise OvertakenError from None
