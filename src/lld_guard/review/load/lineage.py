"""Reading one name's newest state back from a branch that holds lineage."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from lld_guard.breaker.history import History
from lld_guard.hosts.protocol import Host
from lld_guard.lineage.index import Listing, read_entry
from lld_guard.lineage.layout import Origin
from lld_guard.lineage.records import read_snapshot
from lld_guard.repo.pull import Commit, Pull
from lld_guard.state.codec import DamagedStateError
from lld_guard.state.model import State

_MAX_PAGES = 10


def list_lineage(host: Host, ref: str, pull: Pull, name: str, *, is_thorough: bool = False) -> Listing:
    """Without `is_thorough`, only the newest hundred commits are searched."""
    newest: Sequence[Commit] = ()
    for page in islice(host.log(ref), _MAX_PAGES if is_thorough else 1):
        newest = newest or page
        for commit in page:
            if (entry := read_entry(commit.message)) and entry.is_from(Origin(name, pull.number)):
                return Listing(newest, (commit, entry))
        if page and page[-1].date < pull.created_at:
            break
    return Listing(newest)


def is_linked(listing: Listing, state: State) -> bool:
    """Whether the state links the newest record, which then has nothing to add to it."""
    if listing.own is None or not state.history.attempts:
        return False
    _, entry = listing.own
    record = state.history.attempts[-1].record
    return entry.revision <= state.revision and entry.snapshot == f"{record.removesuffix('.md')}.json"


def saved_state(host: Host, listing: Listing) -> State | None:
    """Raises NewerStateError if a later release wrote it."""
    if listing.own is None:
        return None
    commit, entry = listing.own
    try:
        return read_snapshot(host.file(commit.sha, entry.snapshot) or b"")
    except DamagedStateError:
        return None


def only_failures(state: State | None) -> State | None:
    """The author of a pull request can forge the records on its branch, so no decision is taken from them."""
    if state is None or not state.history.attempts:
        return None
    # Marks could claim that a waiver covers every error.
    attempts = tuple(replace(attempt, has_every_place=False) for attempt in state.history.attempts)
    history = History(attempts, state.history.reason, attempts[-1].sha, attempts[-1].digest)
    return State(state.kind, state.revision, history=history, drafts=state.drafts)
