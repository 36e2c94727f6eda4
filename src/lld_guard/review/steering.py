"""Obeying people: every command that no run has applied yet, and the removal of our label."""

from dataclasses import dataclass, field, replace

from lld_guard.errors import UsageError
from lld_guard.findings import quote
from lld_guard.hosts.protocol import Comment, Host, HostError, Pull
from lld_guard.lld.pages import explain
from lld_guard.lld.rules.registry import RULES
from lld_guard.report.budget import clip
from lld_guard.report.pages import Notice
from lld_guard.review.commands import Command, find_commands, first_word
from lld_guard.review.conversation import Conversation, read_marker
from lld_guard.review.escalation import has_label
from lld_guard.review.examiner import Examiner
from lld_guard.review.job import Job
from lld_guard.review.memory import Memory
from lld_guard.review.orders import ORDERS, Order, Vocabulary, did_you_mean
from lld_guard.state.model import State

# Marks a reply to a comment that left nothing to record: the reply alone shows that it was dealt with.
SETTLED = "settled"
_MAX_COMMENTS_PER_RUN = 20
_MAX_COMMANDS_PER_COMMENT = 25
_MAX_ANSWERS = 3
OPEN_TO_ALL = ("recheck", "explain", "help")


@dataclass(frozen=True, slots=True)
class Reply:
    comment_id: int
    notices: tuple[Notice, ...]
    tag: str


@dataclass
class Steering:
    state: State
    replies: list[Reply] = field(default_factory=list)
    accepted: list[int] = field(default_factory=list)
    """The comments to acknowledge."""


def obey_commands(host: Host, memory: Memory, examiner: Examiner) -> Steering:
    if memory.is_newer:
        return Steering(memory.state)
    pending = _pending_commands(memory.conversation, examiner.job, memory.state.decisions.last_comment)
    if not pending:
        return Steering(memory.state)
    histories = [state.history for state in memory.states(memory.state)]
    marks = [mark for history in histories for attempt in history.attempts for mark in attempt.marks]
    vocabulary = Vocabulary(
        codes={*RULES, *examiner.tool_codes(), *(mark.code for mark in marks)},
        profiles=examiner.profiles,
        places=lambda state: {
            *examiner.places(state.decisions),
            *(mark.place for mark in marks if mark.place),
        },
    )
    return _steer(host, memory.state, pending, examiner.job, vocabulary)


def obey_label(host: Host, pull: Pull, memory: Memory, state: State, examiner: Examiner) -> State:
    job, label = examiner.job, examiner.settings.breaker.label
    # With our comment gone, the hand-off shows that the label had been added.
    is_lost = memory.sticky is None and bool(memory.conversation.ours("handoff"))
    was_removed = not has_label(pull, label) and any(
        each.history.is_open and (each.labelled or is_lost or job.unlabeled) for each in memory.states(state)
    )
    if was_removed and (login := _who_reset_by_label(host, pull, job, label)):
        return state.reset(login, f"removed the label {label}", job.sha)
    return state


def _pending_commands(
    conversation: Conversation, job: Job, after: int
) -> list[tuple[Comment, list[Command]]]:
    comments = {comment.id: comment for comment in conversation.comments}
    if job.comment:
        comments[job.comment.id] = job.comment
    settled = {marker.key for marker, _ in conversation.ours("reply") if marker.tag == SETTLED}
    pending = []
    for _, comment in sorted(comments.items()):
        commands = commands_in(comment) if comment.id > after and str(comment.id) not in settled else []
        # Any run is a recheck, so one that was missed needs no turn of its own.
        if commands and (comment == job.comment or any(command.verb != "recheck" for command in commands)):
            pending.append((comment, commands))
    return pending[:_MAX_COMMENTS_PER_RUN]


def commands_in(comment: Comment) -> list[Command]:
    # An edit may be anyone's who has write access, and may come at any time.
    if comment.is_bot or comment.is_edited or not comment.author or read_marker(comment.body):
        return []
    return find_commands(comment.body)


def _steer(
    host: Host, state: State, pending: list[tuple[Comment, list[Command]]], job: Job, vocabulary: Vocabulary
) -> Steering:
    steering = Steering(state)
    for comment, commands in pending:
        before, notices = steering.state, []
        order = Order("", comment.author, job.sha, comment != job.comment, vocabulary)
        for command in commands[:_MAX_COMMANDS_PER_COMMENT]:
            try:
                if command.verb in ORDERS:
                    _require_write_access(host, comment.author)
                    steering.state = ORDERS[command.verb](steering.state, replace(order, words=command.words))
                elif command.verb != "recheck":
                    notices.append(_answer(command))
            except UsageError as error:
                notices.append(Notice("refused", str(error)))
        if len(commands) > _MAX_COMMANDS_PER_COMMENT:
            notices.insert(
                0, Notice("refused", f"Only the first {_MAX_COMMANDS_PER_COMMENT} commands were read.")
            )
        is_applied = steering.state != before
        if notices:
            answers = tuple(dict.fromkeys(notices))[:_MAX_ANSWERS]
            steering.replies.append(Reply(comment.id, answers, "" if is_applied else SETTLED))
        if is_applied or not notices:
            steering.accepted.append(comment.id)
        decisions = replace(steering.state.decisions, last_comment=comment.id)
        steering.state = replace(steering.state, decisions=decisions)
    return steering


def _who_reset_by_label(host: Host, pull: Pull, job: Job, label: str) -> str | None:
    """Who took our label off, if they have write access. In doubt, nobody did, and it is put back."""
    try:
        if job.unlabeled and job.unlabeled[0].casefold() == label.casefold():
            remover: str | None = job.unlabeled[1]
        else:
            remover = host.label_remover(pull.number, label)
        return remover if remover and host.can_write(remover) else None
    except HostError:
        return None


def _require_write_access(host: Host, login: str) -> None:
    try:
        is_allowed = host.can_write(login)
    except HostError as error:
        raise UsageError(
            f"The access of {quote(login)} could not be checked. Please post it again."
        ) from error
    if not is_allowed:
        raise UsageError(f"That command takes write access to this repository, which {quote(login)} lacks.")


def _answer(command: Command) -> Notice:
    if command.verb == "help":
        return Notice("help")
    if command.verb != "explain":
        hint = did_you_mean(command.verb, [*ORDERS, *OPEN_TO_ALL]) or " See `/lld-guard help`."
        raise UsageError(f"There is no command {quote(clip(command.verb, 100))}.{hint}")
    if not command.words:
        raise UsageError("Write it as `/lld-guard explain CODE`.")
    return Notice("explain", explain(clip(first_word(command.words)[0], 100)))
