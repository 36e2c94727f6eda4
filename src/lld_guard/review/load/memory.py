"""Reading the state before a push: from our comment, from the lineage, and from the other names."""

from dataclasses import replace

from lld_guard.breaker.history import History
from lld_guard.hosts.protocol import Host, HostError
from lld_guard.lineage.index import Listing
from lld_guard.lineage.layout import LINEAGE_BRANCH, is_lineage
from lld_guard.lineage.records import read_snapshot
from lld_guard.lld.select.selection import is_lld
from lld_guard.repo.pull import Pull
from lld_guard.review.commands import commands_in
from lld_guard.review.escalation import has_label
from lld_guard.review.job import Job
from lld_guard.review.lookups import list_lineage, read_conversation
from lld_guard.review.snapshot import Memory, Snapshot
from lld_guard.state.codec import DamagedStateError, NewerStateError
from lld_guard.state.model import State


def load_memory(host: Host, pull: Pull, job: Job) -> Memory:
    """What the comments say."""
    conversation = read_conversation(host, pull.number)
    stickies = conversation.stickies()
    sticky = stickies.pop(job.name, None)
    state = (sticky and sticky.state) or State()
    is_newer = sticky is not None and sticky.is_newer
    return Memory(state, conversation, sticky, tuple(stickies.values()), is_newer=is_newer)


def may_have_lineage(snapshot: Snapshot, pull: Pull) -> bool:
    """Most pull requests have no design and no trace of ours, and need not pay for a look at the lineage."""
    job, settings, conversation = snapshot.job, snapshot.policy.settings, snapshot.memory.conversation
    has_traces = conversation.own_logins or any(map(commands_in, conversation.comments))
    has_files = any(is_lld(each.path, settings) or is_lineage(each.path) for each in snapshot.changes)
    return bool(job.is_for_logs or job.comment or has_traces or has_files or has_label(snapshot, pull))


def merge_lineage_state(host: Host, snapshot: Snapshot, pull: Pull) -> Memory:
    """With what the lineage knows, and with the decisions that the other names have seen."""
    memory, job, settings, changes = snapshot.memory, snapshot.job, snapshot.policy.settings, snapshot.changes
    if settings.lineage != "off" and not memory.is_newer:
        is_lost = memory.sticky is None or memory.sticky.state is None
        is_thorough = is_lost and (job.is_for_logs or any(is_lld(each.path, settings) for each in changes))
        try:
            listing = list_lineage(host, LINEAGE_BRANCH, pull, job.name, is_thorough=is_thorough)
            if not _is_linked(listing, memory.state) and (saved := _saved_state(host, listing)):
                memory = replace(memory, state=memory.state.merged_with(saved))
            if settings.lineage == "pr" and not pull.is_fork and any(is_lineage(c.path) for c in changes):
                in_pull = list_lineage(host, pull.head, pull, job.name, is_thorough=is_thorough)
                memory = _with_unproven_records(memory, _only_failures(_saved_state(host, in_pull)), is_lost)
            memory = replace(memory, lineage=listing)
        except NewerStateError:
            memory = replace(memory, is_newer=True)
        except HostError as error:
            memory = replace(memory, lineage_error=error)
    for sibling in memory.siblings:
        if sibling.state:
            memory = replace(memory, state=memory.state.with_decisions(sibling.state.decisions))
    return memory


def _with_unproven_records(memory: Memory, unproven: State | None, is_lost: bool) -> Memory:
    """What a pull request's branch says never replaces what we wrote ourselves."""
    if unproven is None:
        return memory
    state = memory.state
    if is_lost and unproven.revision >= state.revision:
        state = replace(state, kind=unproven.kind, revision=unproven.revision, history=unproven.history)
    # While our comment stands, believe only one more draft: that of a run that died before it commented.
    ahead = {name: n for name, n in unproven.drafts.items() if is_lost or n == state.drafts.get(name, 0) + 1}
    state = replace(state, drafts=state.merged_with(State(drafts=ahead)).drafts)
    return replace(memory, state=state, committed=unproven.history.attempts[-1])


def _is_linked(listing: Listing, state: State) -> bool:
    """Whether the state links the newest record, which then has nothing to add to it."""
    if listing.own is None or not state.history.attempts:
        return False
    _, entry = listing.own
    record = state.history.attempts[-1].record
    return entry.revision <= state.revision and entry.snapshot == f"{record.removesuffix('.md')}.json"


def _saved_state(host: Host, listing: Listing) -> State | None:
    """Raises NewerStateError if a later release wrote it."""
    if listing.own is None:
        return None
    commit, entry = listing.own
    try:
        return read_snapshot(host.file(commit.sha, entry.snapshot) or b"")
    except DamagedStateError:
        return None


def _only_failures(state: State | None) -> State | None:
    """The author of a pull request can forge the records on its branch, so no decision is taken from them."""
    if state is None or not state.history.attempts:
        return None
    # Marks could claim that a waiver covers every error.
    attempts = tuple(replace(attempt, has_every_place=False) for attempt in state.history.attempts)
    history = History(attempts, state.history.reason, attempts[-1].sha, attempts[-1].digest)
    return State(state.kind, state.revision, history=history, drafts=state.drafts)
