"""What follows for the label, the hand-offs and the other names when a breaker opens or closes."""

from collections.abc import Mapping
from dataclasses import replace

from lld_guard.breaker.history import History
from lld_guard.repo.pull import Pull
from lld_guard.report.pages import Notice
from lld_guard.review.conversation import Sticky
from lld_guard.review.outcome import CloseHandOff, SetLabel, StoreState, Write
from lld_guard.review.snapshot import Snapshot
from lld_guard.state.model import State


def follow_breakers(snapshot: Snapshot, pull: Pull, head: str, state: State) -> tuple[State, list[Write]]:
    """Bring the label, the hand-offs and the other names' comments in line with the new state."""
    memory = snapshot.memory
    states = {
        each.name: apply_waivers(snapshot, each.name, each.state.with_decisions(state.decisions), head)
        for each in memory.siblings
        if each.state
    } | {snapshot.job.name: state}
    writes: list[Write] = []
    if change := label_change(snapshot, pull, states):
        writes.append(change)
    else:
        state = replace(state, labelled=state.history.is_open)
    for marker, comment in memory.conversation.ours("handoff"):
        if marker.key in states and not states[marker.key].history.is_open:
            writes.append(CloseHandOff(marker.key, comment.id))
    for each in memory.siblings:
        old, new = each.state, states.get(each.name)
        if old and new and (old.history, old.excused) != (new.history, new.excused):
            writes.append(_store(snapshot, each, new))
    return state, writes


def apply_waivers(snapshot: Snapshot, name: str, state: State, head: str) -> State:
    """Tool output cannot be judged again without its logs, but it passes while every error is waived."""
    if state.excused and state.excused.sha == head and not state.excused.still_holds(state.decisions.waivers):
        return replace(state, excused=None)
    has_others = head in state.also_failed.values() or snapshot.failed_jobs.get(name, 0) > 1
    excused = state.excuse_at(head) if state.kind == "logs" and not has_others else None
    return replace(state.with_history(History(), head), excused=excused) if excused else state


def store_own_state(snapshot: Snapshot, state: State) -> Write:
    memory = snapshot.memory
    sticky = Sticky(snapshot.job.name, memory.sticky.text if memory.sticky else "", memory.state)
    return replace(_store(snapshot, sticky, state), state=None)


def _store(snapshot: Snapshot, sticky: Sticky, state: State) -> StoreState:
    name, before, pages = sticky.name, sticky.state or state, snapshot.policy.pages
    if before.excused and not state.excused:
        return StoreState(name, pages.notice(Notice("unwaived", name=name)), False, state)
    if before.history.head and not state.history.head:
        return StoreState(name, pages.notice(Notice("waived", name=name)), True, state)
    is_reset = before.history.failures and not state.history.failures
    text = pages.notice(Notice("reset", name=name)) if is_reset else sticky.text
    return StoreState(name, text, None, state)


def was_label_removed(snapshot: Snapshot, pull: Pull, state: State) -> bool:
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
