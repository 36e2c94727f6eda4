"""Applying the pending commands in order, and wording the replies."""

from dataclasses import replace

from lld_guard.errors import UsageError
from lld_guard.findings import quote
from lld_guard.lld.rules.pages import explain
from lld_guard.lld.rules.registry import RULES
from lld_guard.report.budget import clip
from lld_guard.report.model import Report
from lld_guard.report.pages import Notice
from lld_guard.review.commands.decisions import DECISIONS, Request, Vocabulary
from lld_guard.review.commands.parsing import Command, first_word
from lld_guard.review.commands.pending import SETTLED, pending_commands
from lld_guard.review.outcome import Acknowledge, Reply, Write
from lld_guard.review.snapshot import Snapshot
from lld_guard.state.model import State
from lld_guard.wording import did_you_mean

OPEN_TO_ALL = ("recheck", "explain", "help")
_MAX_COMMANDS_PER_COMMENT = 25
_MAX_ANSWERS = 3
MAX_REPLIES = 20


def apply_commands(snapshot: Snapshot) -> tuple[State, list[Write], list[str]]:
    """The state after all of them, the replies and reactions of the newest, and a note on the rest."""
    state, job = snapshot.memory.state, snapshot.job
    replies: list[Write] = []
    reactions: list[Write] = []
    pending = pending_commands(snapshot)
    unanswered = {comment.id for comment, _ in pending[:-MAX_REPLIES]}
    for comment, commands in pending:
        before, notices = state, []
        request = Request("", comment.author, job.sha, comment != job.comment, _vocabulary(snapshot))
        for command in commands[:_MAX_COMMANDS_PER_COMMENT]:
            try:
                if command.verb in DECISIONS:
                    _require_the_right(snapshot, comment.author, command.verb)
                    state = DECISIONS[command.verb](state, replace(request, words=command.words))
                elif command.verb != "recheck":
                    notices.append(_answer(command))
            except UsageError as error:
                notices.append(Notice("refused", str(error)))
        if len(commands) > _MAX_COMMANDS_PER_COMMENT:
            notices.insert(
                0, Notice("refused", f"Only the first {_MAX_COMMANDS_PER_COMMENT} commands were read.")
            )
        if (notices := [*dict.fromkeys(notices)])[_MAX_ANSWERS:]:
            notices[_MAX_ANSWERS:] = [Notice("refused", f"Only the first {_MAX_ANSWERS} answers are shown.")]
        if notices and comment.id not in unanswered:
            answers = map(snapshot.policy.pages.notice, notices)
            replies.append(Reply(comment.id, "\n\n".join(answers), SETTLED if state == before else ""))
        if (state != before or not notices) and comment.id not in unanswered:
            reactions.append(Acknowledge(comment.id))
        state = replace(state, decisions=replace(state.decisions, last_comment=comment.id))
    note = f"Every command was taken in, but only the newest {MAX_REPLIES} comments were answered."
    return state, replies + reactions, [note] if unanswered else []


def _vocabulary(snapshot: Snapshot) -> Vocabulary:
    histories = [state.history for state in snapshot.memory.states(snapshot.memory.state)]
    marks = [mark for history in histories for attempt in history.attempts for mark in attempt.marks]
    logged = snapshot.log.findings if snapshot.log else ()

    def places(state: State) -> set[str]:
        findings = [*Report.of(snapshot.design(state.decisions.profile)).findings, *logged]
        found = (
            place for each in findings for part in (each, *each.parts) for place in (part.subject, part.file)
        )
        return {place for place in (*found, *(mark.place for mark in marks)) if place}

    codes = {*RULES, *(finding.code for finding in logged), *(mark.code for mark in marks)}
    return Vocabulary(codes, snapshot.policy.profiles, places)


def _require_the_right(snapshot: Snapshot, login: str, verb: str) -> None:
    if login not in snapshot.can_write:
        raise UsageError(f"The access of {quote(login)} could not be checked. Please post it again.")
    if not snapshot.can_write[login]:
        raise UsageError(f"That command takes write access to this repository, which {quote(login)} lacks.")
    if verb != "unwaive" and not snapshot.may_excuse(login):
        raise UsageError(
            f"{quote(login)} is the author of this pull request, and `allow.self-waive` is off. "
            "Ask somebody else with write access to post it. If you work alone, "
            "set `allow: {self-waive: true}` in the settings file on the base branch."
        )


def _answer(command: Command) -> Notice:
    if command.verb == "help":
        return Notice("help")
    if command.verb != "explain":
        hint = did_you_mean(command.verb, [*DECISIONS, *OPEN_TO_ALL]) or "See `/lld-guard help`."
        raise UsageError(f"There is no command {quote(clip(command.verb, 100))}. {hint}")
    if not command.words:
        raise UsageError("Write it as `/lld-guard explain CODE`.")
    return Notice("explain", explain(clip(first_word(command.words)[0], 100)))
