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
        each.name: under_waivers(snapshot, each.name, each.state.with_decisions(state.decisions), head)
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
        old, new = each.state, states.get(each.name)
        if old and new and (old.history, old.excused) != (new.history, new.excused):
            writes.append(_store(snapshot, each, new))
    return state, writes


def under_waivers(snapshot: Snapshot, name: str, state: State, head: str) -> State:
    """Tool output cannot be judged again without its logs, but it passes while every error is waived."""
    if state.excused and state.excused.sha == head and not state.excused.still_holds(state.decisions.waivers):
        return replace(state, excused=None)
    has_others = head in state.also_failed.values() or snapshot.failed_jobs.get(name, 0) > 1
    excused = state.excuse_at(head) if state.kind == "logs" and not has_others else None
    return replace(state.with_history(History(), head), excused=excused) if excused else state


def store_own(snapshot: Snapshot, state: State) -> Write:
    memory = snapshot.memory
    sticky = Sticky(snapshot.job.name, memory.sticky.text if memory.sticky else "", memory.state)
    return replace(_store(snapshot, sticky, state), state=None)


def _store(snapshot: Snapshot, sticky: Sticky, state: State) -> StoreState:
    name, before, pages = sticky.name, sticky.state or state, snapshot.policy.pages
    if before.excused and not state.excused:
        return StoreState(name, pages.notice(Notice("unwaived", name=name)), False, state)
    if before.history.head and not state.history.head:
        return StoreState(name, pages.notice(Notice("waived", name=name)), True, state)
    is_reset = before.history.attempts and not state.history.attempts
    return StoreState(
        name, pages.notice(Notice("reset", name=name)) if is_reset else sticky.text, None, state
    )
