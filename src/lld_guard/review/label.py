"""What the label of an open breaker means: when it belongs on a pull request, and when it was taken off."""

from collections.abc import Mapping

from lld_guard.repo.pull import Pull
from lld_guard.review.outcome import SetLabel
from lld_guard.review.snapshot import Snapshot
from lld_guard.state.model import State


def was_removed(snapshot: Snapshot, pull: Pull, state: State) -> bool:
    memory = snapshot.memory
    # With our comment gone, the hand-off shows that the label had been added.
    is_lost = memory.sticky is None and bool(memory.conversation.ours("handoff"))
    return not has_label(snapshot, pull) and any(
        each.history.is_open and (each.labelled or is_lost or snapshot.job.unlabeled)
        for each in memory.states(state)
    )


def label_change(snapshot: Snapshot, pull: Pull, states: Mapping[str, State]) -> SetLabel | None:
    """It is there while any name's breaker is open. One that we never added is not ours to remove."""
    memory, job = snapshot.memory, snapshot.job
    is_wanted = any(state.history.is_open for state in states.values())
    if is_wanted == has_label(snapshot, pull):
        return None
    handed_off = {marker.key for marker, _ in memory.conversation.ours("handoff")}
    earlier = filter(None, [memory.state, job.overwritten_with, *(each.state for each in memory.siblings)])
    is_ours = handed_off or any(state.labelled or state.history.is_open for state in earlier)
    # A name whose comment is gone or unreadable may be open, unless every name was reset just now.
    is_reset = states[job.name].decisions.resets > memory.state.decisions.resets
    is_all_known = is_reset or states.keys() >= handed_off | {sibling.name for sibling in memory.siblings}
    label = snapshot.policy.settings.breaker.label
    return SetLabel(label, is_wanted) if is_wanted or (is_ours and is_all_known) else None


def has_label(snapshot: Snapshot, pull: Pull) -> bool:
    return snapshot.policy.settings.breaker.label.casefold() in map(str.casefold, pull.labels)
