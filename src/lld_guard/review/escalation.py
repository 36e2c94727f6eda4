"""The steps that call for a person and stand them down: the label and the hand-off."""

from dataclasses import replace

from lld_guard.hosts.protocol import Pull
from lld_guard.report.pages import Notice
from lld_guard.review.conversation import Marker
from lld_guard.review.publication import Publication
from lld_guard.state.model import State


def has_label(pull: Pull, label: str) -> bool:
    return label.casefold() in map(str.casefold, pull.labels)


def update_label(run: Publication) -> None:
    """It is there while any name's breaker is open. One that we never added is not ours to remove."""
    memory, label, states = run.memory, run.examiner.settings.breaker.label, run.states
    is_wanted = any(state.history.is_open for state in states.values())
    handed_off = {marker.key for marker, _ in memory.conversation.ours("handoff")}
    earlier = [
        memory.state,
        run.examiner.job.mending or State(),
        *(s.state or State() for s in memory.siblings),
    ]
    is_ours = handed_off or any(state.labelled or state.history.is_open for state in earlier)
    # A name whose comment is gone or unreadable may be open, unless every name was reset just now.
    is_reset = run.state.decisions.resets > memory.state.decisions.resets
    is_understood = is_reset or states.keys() >= handed_off | {sibling.name for sibling in memory.siblings}
    if is_wanted and not has_label(run.pull, label):
        run.ensure_current()
        run.host.add_label(run.pull.number, label)
        run.has_shown = True
    elif not is_wanted and is_ours and is_understood and has_label(run.pull, label):
        run.ensure_current()
        run.host.remove_label(run.pull.number, label)
        run.has_shown = True
    run.state = replace(run.state, labelled=run.state.history.is_open)


def hand_off(run: Publication) -> None:
    """Posted once for each opening. Later pushes edit it, which notifies nobody again."""
    conversation, name = run.memory.conversation, run.context.name
    if not run.state.history.is_open:
        return
    if not conversation.ours("handoff", name):
        if run.state.handed_off:
            # Someone deleted it.
            return
        # A duplicate could be deleted afterwards, but its notifications could not.
        conversation.refresh()
        run.ensure_current()
    profiles = run.examiner.other_profiles(run.report, run.state.decisions)
    notify = run.examiner.settings.breaker.notify
    run.put("handoff", name, run.pages.handoff(run.report, run.context, notify, profiles))
    run.state = replace(run.state, handed_off=True)


def stand_down(run: Publication) -> None:
    """Shrinks the hand-off of every name whose breaker has closed."""
    states = run.states
    for marker, comment in run.memory.conversation.ours("handoff"):
        if marker.key in states and not states[marker.key].history.is_open:
            run.ensure_current()
            text = run.pages.notice(Notice("resolved", name=marker.key))
            run.host.edit_comment(comment.id, f"{Marker('resolved', marker.key)}\n{text}")
