"""Recalling the state before a push: from our comment, from the lineage, and from the other names."""

from dataclasses import dataclass, field, replace

from lld_guard.breaker.history import Attempt
from lld_guard.hosts.protocol import Host, HostError, Pull
from lld_guard.lineage.layout import Origin, is_lineage
from lld_guard.lld.selection import is_lld
from lld_guard.review.conversation import Conversation, Sticky
from lld_guard.review.examiner import Examiner
from lld_guard.review.trail import Trail
from lld_guard.state.codec import NewerStateError
from lld_guard.state.model import State


@dataclass
class Memory:
    conversation: Conversation
    sticky: Sticky | None
    siblings: list[Sticky]
    """The comments of the other names."""
    state: State = field(default_factory=State)
    trail: Trail | None = None
    """None if lineage is off or could not be read."""
    trail_error: HostError | None = None
    committed: Attempt | None = None
    """The newest attempt that the pull request's own branch has a record of."""
    is_newer: bool = False
    """Whether a later release keeps this history, so that we must leave it alone."""

    def states(self, own: State) -> list[State]:
        """Of every name, with `own` for ours, once each has taken on its decisions."""
        return [own, *(each.state.following(own.decisions) for each in self.siblings if each.state)]

    @property
    def notes(self) -> list[str]:
        if self.is_newer:
            return [
                "A newer lld-guard keeps this pull request's history, so it is left alone. Please upgrade."
            ]
        if self.sticky and not self.sticky.state:
            remedy = "was rebuilt from the lineage" if self.state.revision else "starts afresh"
            return [f"The history in our comment was damaged, and {remedy}."]
        return []


def recall(host: Host, pull: Pull, examiner: Examiner) -> Memory:
    conversation = Conversation(host, pull.number)
    stickies = conversation.stickies()
    sticky = stickies.pop(examiner.job.name, None)
    memory = Memory(conversation, sticky, list(stickies.values()))
    if sticky:
        memory.state, memory.is_newer = sticky.state or State(), sticky.is_newer
    if examiner.settings.lineage != "off" and not memory.is_newer:
        try:
            _catch_up(memory, host, pull, examiner)
        except NewerStateError:
            memory.is_newer = True
        except HostError as error:
            memory.trail_error = error
    for sibling in memory.siblings:
        if sibling.state:
            memory.state = memory.state.following(sibling.state.decisions)
    return memory


def _catch_up(memory: Memory, host: Host, pull: Pull, examiner: Examiner) -> None:
    job, settings, changes = examiner.job, examiner.settings, examiner.proposal.changes
    is_lost = memory.sticky is None or memory.sticky.state is None
    may_have_failed = job.summarize is not None or any(is_lld(change.path, settings) for change in changes)
    trail = Trail(host, pull, Origin(job.name, pull.number), is_thorough=is_lost and may_have_failed)
    if saved := trail.saved_state():
        memory.state = memory.state.merged_with(saved)
    if settings.lineage == "pr" and not pull.is_fork and any(is_lineage(change.path) for change in changes):
        _fill_gaps(memory, trail.state_in_pull(), is_lost)
    memory.trail = trail


def _fill_gaps(memory: Memory, unproven: State | None, is_lost: bool) -> None:
    """What a pull request's branch says never replaces what we wrote ourselves."""
    if unproven is None:
        return
    state = memory.state
    memory.committed = unproven.history.attempts[-1]
    if is_lost and unproven.revision >= state.revision:
        state = replace(state, kind=unproven.kind, revision=unproven.revision, history=unproven.history)
    # Beside our comment, the branch can be ahead only by the one run that ended before it wrote there.
    ahead = {name: n for name, n in unproven.drafts.items() if is_lost or n == state.drafts.get(name, 0) + 1}
    memory.state = replace(state, drafts=state.merged_with(State(drafts=ahead)).drafts)
