"""Reading what tells whose a tool's errors are: the base's run, the known failures, and earlier commits."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime

from lld_guard.blame import base, flaky, ledger
from lld_guard.blame.evasions import Edit, Evasion, evasion_of
from lld_guard.decoding import decode
from lld_guard.findings import Finding, PastError, Severity, plural
from lld_guard.hosts.protocol import Host, HostError
from lld_guard.repo.file_kinds import is_documentation, is_lock_file, is_test
from lld_guard.repo.proposal import Unread
from lld_guard.repo.tree import name_in
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.load.results import Summarizer
from lld_guard.review.snapshot import Snapshot

MAX_FILES_COMPARED = 50
_MAX_BYTES = 500_000
_MAX_COMMITS = 2


def today() -> date:
    return datetime.now(UTC).date()


def with_blame(snapshot: Snapshot, proposal: HostedProposal, summarizer: Summarizer) -> Snapshot:
    """The log's findings get their categories here. What cannot be read excuses nothing."""
    log, state = snapshot.log, snapshot.memory.state
    if not log:
        return snapshot
    snapshot = replace(snapshot, today=today(), evasions=_evasions(snapshot, proposal, log.findings))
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


def _evasions(
    snapshot: Snapshot, proposal: HostedProposal, findings: Sequence[Finding]
) -> dict[str, Evasion | None]:
    failing = {name for each in findings for name in (each.fingerprint, each.test) if name}
    gone: dict[str, list[PastError]] = {}
    for error in reversed(snapshot.memory.state.past.errors):
        if error.sha and failing.isdisjoint((error.fingerprint, error.test)):
            gone.setdefault(error.sha, []).append(error)
    own = {path for change in snapshot.changes for path in change.paths}
    found: dict[str, Evasion | None] = {}
    for sha, errors in list(gone.items())[:_MAX_COMMITS]:
        # After a force push, the commit may be gone.
        with suppress(HostError):
            edits, is_whole = _edits(proposal, sha, errors)
            for error in errors:
                # What the base did, and a merge brought in, is not the author's doing.
                theirs = {path: edit for path, edit in edits.items() if error.is_in_change or path in own}
                if (evasion := evasion_of(error, theirs)) or is_whole:
                    found[error.fingerprint] = evasion
    if count := sum(error.fingerprint not in found for errors in gone.values() for error in errors):
        proposal.notes.append(
            f"For {plural(count, 'error')} that went away, not every change was searched for a removed, "
            "skipped or silenced check."
        )
    return found


def _edits(proposal: HostedProposal, sha: str, errors: list[PastError]) -> tuple[dict[str, Edit], bool]:
    """What has changed since a commit, and whether that is all of it."""
    differing = proposal.trees.changed_paths(sha, proposal.sha)
    changed = {path for path in differing if not (is_documentation(path) or is_lock_file(path))}
    named = " ".join(f"{error.file} {error.test}" for error in errors)
    ranked = sorted(changed, key=lambda path: (name_in(path) not in named, not is_test(path), path))
    paths = ranked[:MAX_FILES_COMPARED]
    old, new = proposal.objects.read(sha, paths, _MAX_BYTES), proposal.read(paths, _MAX_BYTES)
    readable = [path for path in paths if Unread("too-large") not in (old[path], new[path])]
    return {path: Edit(_lines(old[path]), _lines(new[path])) for path in readable}, readable == ranked


def _lines(content: bytes | Unread) -> list[str]:
    return decode(content).text.splitlines() if isinstance(content, bytes) else []
