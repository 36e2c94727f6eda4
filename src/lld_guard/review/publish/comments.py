"""Writing our comments, so that there is exactly one of each even if another run does the same."""

from dataclasses import replace

from lld_guard.hosts.protocol import CheckRun
from lld_guard.report.budget import size
from lld_guard.report.pages import COMMENT_BYTES, Notice
from lld_guard.review.commands.decisions import DECISIONS
from lld_guard.review.commands.pending import commands_in
from lld_guard.review.conversation import Marker, MarkerKind, state_line
from lld_guard.review.job import OvertakenError, check_name
from lld_guard.review.load.memory import load_conversation
from lld_guard.review.outcome import CloseHandOff, ConfirmDecisions, HandOff, Reply, StoreState, WriteComment
from lld_guard.review.publish.checks import add_verdict
from lld_guard.review.publish.progress import Progress

_MARKER_BYTES = 1_000


def reply(progress: Progress, write: Reply) -> None:
    _put(progress, "reply", str(write.comment_id), write.text, write.tag)


def write_comment(progress: Progress, _: WriteComment) -> None:
    line = state_line(progress.state)
    room = COMMENT_BYTES - size(line) - _MARKER_BYTES
    text = progress.pages.comment(progress.noted_report, progress.context, room)
    _put(progress, "comment", progress.context.name, f"{text}\n\n{line}")
    progress.shows_verdict = True


def store_state(progress: Progress, write: StoreState) -> None:
    text, state = write.text, progress.state
    if write.state:
        # After an outage the label may still be there, and a later run must know that it is ours.
        state = replace(write.state, labelled=write.state.labelled and bool(progress.failures.outage))
    if write.passes is not None:
        title = "Waived" if write.passes else "A waiver was withdrawn"
        add_verdict(progress, CheckRun(check_name(write.name), progress.head, write.passes, title, text))
    line = state_line(state)
    if not text or size(text + line) > COMMENT_BYTES:
        text = progress.pages.notice(Notice("recorded", name=write.name))
    _put(progress, "comment", write.name, f"{text}\n\n{line}")


def confirm_decisions(progress: Progress, _: ConfirmDecisions) -> None:
    known = {comment.id for comment in progress.snapshot.memory.conversation.comments}
    new = (each for each in progress.host.comments(progress.pull.number) if each.id not in known)
    if any(command.verb in DECISIONS for comment in new for command in commands_in(comment)):
        raise OvertakenError


def hand_off(progress: Progress, write: HandOff) -> None:
    """Later pushes edit it, which notifies nobody again."""
    name, notify = progress.context.name, progress.snapshot.policy.settings.breaker.notify
    if not progress.conversation.ours("handoff", name):
        # A duplicate could be deleted afterwards, but its notifications could not.
        progress.conversation = load_conversation(progress.host, progress.pull.number)
        # If the label has just been added, that was checked a moment ago.
        if not progress.has_changed_pull:
            progress.ensure_current()
    # Whoever is called should learn what else failed to call them, such as the label.
    report = replace(progress.report, notes=(*write.notes, *progress.failures.warnings))
    _put(progress, "handoff", name, progress.pages.handoff(report, progress.context, notify, write.profiles))
    progress.state = replace(progress.state, handed_off=True)


def close_hand_off(progress: Progress, write: CloseHandOff) -> None:
    progress.ensure_current()
    text = progress.pages.notice(Notice("resolved", name=write.name))
    progress.host.edit_comment(write.comment_id, f"{Marker('resolved', write.name)}\n{text}")


def _put(progress: Progress, kind: MarkerKind, key: str, text: str, tag: str = "") -> None:
    host, body = progress.host, f"{Marker(kind, key, tag)}\n{text}"
    found = [comment for _, comment in progress.conversation.ours(kind, key)]
    if not found:
        added = host.add_comment(progress.pull.number, body)
        progress.conversation = load_conversation(host, progress.pull.number)
        found = [each for _, each in progress.conversation.ours(kind, key) if each.id < added.id] + [added]
    for duplicate in found[1:]:
        progress.was_contested = True
        host.delete_comment(duplicate.id)
    if found[0].body != body:
        progress.ensure_current()
        host.edit_comment(found[0].id, body)
    progress.has_changed_pull = True
