"""Reading what tells whose a tool's errors are: the base's run, the known failures, and earlier commits."""

from dataclasses import replace
from datetime import UTC, date, datetime
from functools import partial

from lld_guard.blame import base, flaky, ledger
from lld_guard.blame.endings import Earlier, find_endings
from lld_guard.findings import Severity
from lld_guard.hosts.protocol import Host, HostError
from lld_guard.lineage.layout import is_lineage
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.load.results import Summarizer
from lld_guard.review.snapshot import Snapshot


def today() -> date:
    return datetime.now(UTC).date()


def with_blame(snapshot: Snapshot, proposal: HostedProposal, summarizer: Summarizer) -> Snapshot:
    """The log's findings get their categories here. What cannot be read excuses nothing."""
    log, state = snapshot.log, snapshot.memory.state
    if not log:
        return snapshot
    endings, unread = find_endings(state.past, log.findings, proposal, partial(_earlier, proposal))
    proposal.notes += unread
    snapshot = replace(snapshot, today=today(), endings=endings)
    errors = [each for each in log.findings if each.severity is Severity.ERROR and not each.category]
    has_tests = any(error.test for error in errors) or state.failed_tests or state.flakes
    findings, notes, run = log.findings, proposal.notes, None
    try:
        if summarizer.find_red_base and snapshot.pull and any(map(base.is_comparable, errors)):
            run = summarizer.find_red_base(snapshot.policy.settings.logs, proposal, snapshot.pull)
        if run or has_tests:
            snapshot = replace(snapshot, ledger=_read_ledger(proposal.objects.host, snapshot))
        if run:
            cached = (each for each in (snapshot.ledger or ledger.Ledger()).red_bases if each.key == run.key)
            red = next(cached, None) or run.read()
            findings = tuple(base.excuse(findings, red, snapshot.edits, log.passed_jobs))
            snapshot = replace(snapshot, red_base=red)
            if len(red.errors) == base.MAX_ERRORS:
                notes.append(f"Only the first {base.MAX_ERRORS:,} errors of the base branch were compared.")
    except HostError as error:
        notes.append(f"The failures were not compared with those of the base branch: {error}")
    if trial := snapshot.trial:
        flakes = flaky.recent((*(snapshot.ledger or ledger.Ledger()).flakes, *state.flakes), snapshot.today)
        findings = tuple(flaky.excuse(findings, flakes, state, trial, snapshot.edits))
    return replace(snapshot, log=replace(log, findings=findings))


def _read_ledger(host: Host, snapshot: Snapshot) -> ledger.Ledger | None:
    if not (listing := snapshot.memory.lineage):
        return None
    return ledger.read_ledger(host.file(listing.newest[0].sha, ledger.PATH) if listing.newest else None)


def _earlier(proposal: HostedProposal, sha: str) -> Earlier:
    differing = [path for path in proposal.trees.changed_paths(sha, proposal.sha) if not is_lineage(path)]
    own = {path for change in proposal.changes for path in change.paths}
    return Earlier(differing, own, partial(proposal.objects.read, sha))
