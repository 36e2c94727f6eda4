"""Deciding what follows for every name when a breaker opens or closes, or a command changes the state."""

from dataclasses import replace

from lld_guard.breaker.history import History
from lld_guard.repo.pull import Pull
from lld_guard.report.pages import Notice
from lld_guard.review import label
from lld_guard.review.conversation import Sticky
from lld_guard.review.outcome import CloseHandOff, StoreState, Write
from lld_guard.review.snapshot import Snapshot
from lld_guard.state.model import State


def follow_breakers(snapshot: Snapshot, pull: Pull, head: str, state: State) -> tuple[State, list[Write]]:
    """Bring the label, the hand-offs and the other names' comments in line with the new state."""
    memory = snapshot.memory
    states = {
        each.name: passed_if_waived(each.state.following(state.decisions), head)
        for each in memory.siblings
        if each.state
    } | {snapshot.job.name: state}
    writes: list[Write] = []
    if change := label.label_change(snapshot, pull, states):
        writes.append(change)
    else:
        state = replace(state, labelled=state.history.is_open)
    for marker, comment in memory.conversation.ours("handoff"):
        if marker.key in states and not states[marker.key].history.is_open:
            writes.append(CloseHandOff(marker.key, comment.id))
    for each in memory.siblings:
        if each.state and states[each.name].history != each.state.history:
            writes.append(_store(snapshot, each, states[each.name]))
    return state, writes


def passed_if_waived(state: State, head: str) -> State:
    """Tool output cannot be judged again without its logs, but it passes once every error is waived."""
    is_waived = state.kind == "logs" and state.is_waived_at(head) and head not in state.also_failed.values()
    return state.judged(History(), head) if is_waived else state


def store_own(snapshot: Snapshot, state: State) -> Write:
    memory = snapshot.memory
    sticky = Sticky(snapshot.job.name, memory.sticky.text if memory.sticky else "", memory.state)
    return replace(_store(snapshot, sticky, state), state=None)


def _store(snapshot: Snapshot, sticky: Sticky, state: State) -> StoreState:
    text, before, pages = sticky.text, (sticky.state or state).history, snapshot.policy.pages
    is_waived = bool(before.head) and not state.history.head
    if is_waived:
        text = pages.notice(Notice("waived", name=sticky.name))
    elif before.attempts and not state.history.attempts:
        text = pages.notice(Notice("reset", name=sticky.name))
    return StoreState(sticky.name, text, is_waived, state)
