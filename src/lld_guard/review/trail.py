"""One name's lineage on a host: reading its newest state back, and adding records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from lld_guard.breaker.history import History
from lld_guard.hosts.protocol import BranchMovedError, Commit, Host, HostError, Pull
from lld_guard.lineage.index import IndexEntry, read_entry
from lld_guard.lineage.layout import LINEAGE_BRANCH, Origin
from lld_guard.lineage.records import read_snapshot
from lld_guard.review.job import OvertakenError
from lld_guard.state.codec import DamagedStateError
from lld_guard.state.model import State

_MAX_PAGES = 10
_MAX_TRIES = 8


@dataclass(frozen=True, slots=True)
class _Listing:
    newest: Sequence[Commit] = ()
    own: tuple[Commit, IndexEntry] | None = None


class Trail:
    def __init__(self, host: Host, pull: Pull, origin: Origin, *, is_thorough: bool) -> None:
        """Without `is_thorough`, only the newest hundred commits are searched."""
        self._host = host
        self._pull = pull
        self.origin = origin
        self._pages = _MAX_PAGES if is_thorough else 1
        self._listing = self._list(LINEAGE_BRANCH)

    def saved_state(self) -> State | None:
        """Raises NewerStateError if a later release wrote it."""
        return self._snapshot(self._listing)

    def state_in_pull(self) -> State | None:
        """From the pull request's own branch. Its author can forge that, so only the failures are taken."""
        state = self._snapshot(self._list(self._pull.head))
        if state is None or not state.history.attempts:
            return None
        # Marks could claim that a waiver covers every error.
        attempts = tuple(replace(attempt, has_every_place=False) for attempt in state.history.attempts)
        history = History(attempts, state.history.reason, attempts[-1].sha, attempts[-1].digest)
        return State(state.kind, state.revision, history=history, drafts=state.drafts)

    def mistakes_elsewhere(self) -> Counter[str]:
        """How many other pull requests had each fingerprint lately. Costs no request."""
        entries = filter(None, (read_entry(commit.message) for commit in self._listing.newest))
        pairs = {(e.pull, mistake) for e in entries if e.pull != self._pull.number for mistake in e.mistakes}
        return Counter(mistake for _, mistake in pairs)

    def append(self, files: dict[str, str], message: str) -> str:
        for _ in range(_MAX_TRIES):
            try:
                tip = next(iter(self._listing.newest), None)
                return self._host.add_commit(LINEAGE_BRANCH, tip, files, message)
            except BranchMovedError:
                known, self._listing = self._listing.own, self._list(LINEAGE_BRANCH)
                if self._listing.own not in (None, known):
                    raise OvertakenError from None
        raise HostError(f"the branch {LINEAGE_BRANCH} moved {_MAX_TRIES} times while we were adding to it")

    def append_to_pull(self, files: dict[str, str], message: str) -> str:
        try:
            return self._host.add_commit(
                self._pull.head_branch, self._host.commit(self._pull.head), files, message
            )
        except BranchMovedError:
            raise OvertakenError from None

    def _list(self, ref: str) -> _Listing:
        newest: Sequence[Commit] = ()
        for page in islice(self._host.log(ref), self._pages):
            newest = newest or page
            for commit in page:
                if (entry := read_entry(commit.message)) and entry.is_from(self.origin):
                    return _Listing(newest, (commit, entry))
            if page and page[-1].date < self._pull.created_at:
                break
        return _Listing(newest)

    def _snapshot(self, listing: _Listing) -> State | None:
        if listing.own is None:
            return None
        commit, entry = listing.own
        try:
            return read_snapshot(self._host.file(commit.sha, entry.snapshot) or b"")
        except DamagedStateError:
            return None
