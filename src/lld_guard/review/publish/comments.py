"""Writing our comments and the label, so that there is one of each even if another run does the same."""

from dataclasses import replace

from lld_guard.hosts.protocol import CheckRun, HostError
from lld_guard.report.budget import size
from lld_guard.report.pages import COMMENT_BYTES, Notice
from lld_guard.review import outcome
from lld_guard.review.commands import commands_in
from lld_guard.review.conversation import Marker, MarkerKind, state_line
from lld_guard.review.decisions import DECISIONS
from lld_guard.review.escalation import label_change
from lld_guard.review.job import OvertakenError, check_name
from lld_guard.review.lookups import read_conversation
from lld_guard.review.publish.checks import add_verdict
from lld_guard.review.publish.publishing import Publishing

_MARKER_BYTES = 1_000
_MAX_CORRECTIONS = 3


def reply(run: Publishing, write: outcome.Reply) -> None:
    _put(run, "reply", str(write.comment_id), write.text, write.tag)


def write_comment(run: Publishing, _: outcome.WriteComment) -> None:
    line = state_line(run.state)
    room = COMMENT_BYTES - size(line) - _MARKER_BYTES
    text = run.pages.comment(run.report, run.context, room)
    _put(run, "comment", run.context.name, f"{text}\n\n{line}")
    run.receipts.shows_verdict = True


def store_state(run: Publishing, write: outcome.StoreState) -> None:
    text, state = write.text, run.state
    if write.state:
        # After an outage the label may still be there, and a later run must know that it is ours.
        state = replace(write.state, labelled=write.state.labelled and bool(run.outage))
    if write.passes is not None:
        title = "Waived" if write.passes else "A waiver was withdrawn"
        add_verdict(run, CheckRun(check_name(write.name), run.head, write.passes, title, text))
    line = state_line(state)
    if not text or size(text + line) > COMMENT_BYTES:
        text = run.pages.notice(Notice("recorded", name=write.name))
    _put(run, "comment", write.name, f"{text}\n\n{line}")


def confirm_decisions(run: Publishing, _: outcome.ConfirmDecisions) -> None:
    known = {comment.id for comment in run.snapshot.memory.conversation.comments}
    new = (each for each in run.host.comments(run.pull.number) if each.id not in known)
    if any(command.verb in DECISIONS for comment in new for command in commands_in(comment)):
        raise OvertakenError


def hand_off(run: Publishing, write: outcome.HandOff) -> None:
    """Later pushes edit it, which notifies nobody again."""
    name, notify = run.context.name, run.snapshot.policy.settings.breaker.notify
    if not run.conversation.ours("handoff", name):
        # A duplicate could be deleted afterwards, but its notifications could not.
        run.conversation = read_conversation(run.host, run.pull.number)
        # If the label has just been added, that was checked a moment ago.
        if not run.receipts.has_changed_pull:
            run.ensure_current()
    # Whoever is called should learn what else failed to call them, such as the label.
    report = replace(run.report, notes=(*run.snapshot.notices, *run.warnings))
    _put(run, "handoff", name, run.pages.handoff(report, run.context, notify, write.profiles))
    run.receipts.has_handed_off = True


def close_hand_off(run: Publishing, write: outcome.CloseHandOff) -> None:
    run.ensure_current()
    text = run.pages.notice(Notice("resolved", name=write.name))
    run.host.edit_comment(write.comment_id, f"{Marker('resolved', write.name)}\n{text}")


def _put(run: Publishing, kind: MarkerKind, key: str, text: str, tag: str = "") -> None:
    host, body = run.host, f"{Marker(kind, key, tag)}\n{text}"
    found = [comment for _, comment in run.conversation.ours(kind, key)]
    if not found:
        added = host.add_comment(run.pull.number, body)
        run.conversation = read_conversation(host, run.pull.number)
        found = [each for _, each in run.conversation.ours(kind, key) if each.id < added.id] + [added]
    for duplicate in found[1:]:
        run.receipts.was_contested = True
        host.delete_comment(duplicate.id)
    if found[0].body != body:
        run.ensure_current()
        host.edit_comment(found[0].id, body)
    run.receipts.has_changed_pull = True


def set_label(run: Publishing, write: outcome.SetLabel) -> None:
    run.ensure_current()
    _change_label(run, write)
    run.receipts.has_set_label = True


def settle_label(run: Publishing, _: outcome.SettleLabel) -> None:
    """Each run stores its state before it looks, and looks again after a change. So the last one sees all."""
    host, snapshot = run.host, run.snapshot
    for _try in range(_MAX_CORRECTIONS):
        conversation = read_conversation(host, run.pull.number)
        stickies = conversation.stickies()
        states = {name: each.state for name, each in stickies.items() if each.state}
        memory = replace(snapshot.memory, conversation=conversation, siblings=tuple(stickies.values()))
        if snapshot.job.name not in states:
            return
        change = label_change(replace(snapshot, memory=memory), host.pull(run.pull.number), states)
        if change is None:
            return
        _change_label(run, change)
    raise HostError("other runs kept changing it")


def _change_label(run: Publishing, write: outcome.SetLabel) -> None:
    change = run.host.add_label if write.is_wanted else run.host.remove_label
    change(run.pull.number, write.label)
    run.receipts.has_changed_pull = True
