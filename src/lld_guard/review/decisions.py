"""What each `/lld-guard` command does to the state, and the reply that it gets. No I/O."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from lld_guard.checker.catalogue import RULES, explain
from lld_guard.errors import UsageError
from lld_guard.findings import Waiver, quote
from lld_guard.patterns import regex
from lld_guard.redact import redact
from lld_guard.report.budget import clip, size
from lld_guard.report.model import Report
from lld_guard.report.pages import Notice
from lld_guard.review.commands import SETTLED, Command, first_word, pending_commands
from lld_guard.review.outcome import Acknowledge, Reply, Write
from lld_guard.review.snapshot import Snapshot
from lld_guard.state.model import Event, State
from lld_guard.wording import did_you_mean

OPEN_TO_ALL = ("recheck", "explain", "help")
_MAX_COMMANDS_PER_COMMENT = 25
_MAX_ANSWERS = 3
MAX_REPLIES = 20
AUTOMATIC_PROFILE = "auto"
_MAX_REASON_BYTES = 300
# Waivers live in the comment, which has to leave room for the history and the findings.
_MAX_WAIVER_BYTES = 8_000
_LOOKS_LIKE_PATH = regex(r"/|\w\.\w+$")


@dataclass(frozen=True, slots=True)
class Request:
    """A command from someone with write access, and what is needed to understand it."""

    words: str
    by: str
    sha: str
    is_late: bool
    """Whether it was picked up by a later run, when the findings that its author saw may be gone."""
    snapshot: Snapshot


def apply_commands(snapshot: Snapshot) -> tuple[State, list[Write], list[str]]:
    """The state after all of them, the replies and reactions of the newest, and a note on the rest."""
    state, job = snapshot.memory.state, snapshot.job
    replies: list[Write] = []
    reactions: list[Write] = []
    pending = pending_commands(snapshot)
    unanswered = {comment.id for comment, _ in pending[:-MAX_REPLIES]}
    for comment, commands in pending:
        before, notices, is_late = state, [], comment != job.comment
        for command in commands[:_MAX_COMMANDS_PER_COMMENT]:
            try:
                if command.verb in DECISIONS:
                    _require_access(snapshot, comment.author, command.verb)
                    request = Request(command.words, comment.author, job.sha, is_late, snapshot)
                    state = DECISIONS[command.verb](state, request)
                elif command.verb != "recheck":
                    notices.append(_answer(command))
            except UsageError as error:
                notices.append(Notice("refused", str(error)))
        if len(commands) > _MAX_COMMANDS_PER_COMMENT:
            refusal = f"Only the first {_MAX_COMMANDS_PER_COMMENT} commands were read."
            notices.insert(0, Notice("refused", refusal))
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


def _waivable(snapshot: Snapshot, profile: str | None) -> tuple[set[str], set[str]]:
    """The codes that a waiver may name, and the paths and files."""
    states = snapshot.memory.states(snapshot.memory.state)
    marks = [mark for state in states for attempt in state.history.attempts for mark in attempt.marks]
    # An error that is not the author's is in no attempt, yet a hand-off offers to waive it.
    past = [error for state in states if state.history.excused_heads for error in state.past.errors]
    logged = snapshot.log.findings if snapshot.log else ()
    findings = [*Report.of(snapshot.design(profile)).findings, *logged]
    parts = (part for each in findings for part in (each, *each.parts))
    places = {place for part in parts for place in (part.subject, part.file)}
    places |= {mark.place for mark in marks} | {error.file for error in past}
    codes = {*RULES, *(each.code for group in (logged, marks, past) for each in group)}
    return codes, set(filter(None, places))


def _require_access(snapshot: Snapshot, login: str, verb: str) -> None:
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


def reset(state: State, request: Request) -> State:
    return state.reset(request.by, _reason(request.words), request.sha)


def waive(state: State, request: Request) -> State:
    code, rest = first_word(request.words)
    codes, places = _waivable(request.snapshot, state.decisions.profile)
    _require(code, codes, "code", "waive CODE [PATH] REASON")
    path, reason = _path_and_reason(rest, places, request.is_late)
    if not reason:
        raise UsageError("A waiver needs a reason: `/lld-guard waive CODE [PATH] REASON`.")
    waiver = Waiver(code, path, _reason(reason), request.by)
    waivers = (*(each for each in state.decisions.waivers if (each.code, each.path) != (code, path)), waiver)
    if size(repr(waivers)) > _MAX_WAIVER_BYTES:
        raise UsageError("There is no room for more waivers. Withdraw some, and waive the code with no path.")
    state = replace(state, decisions=replace(state.decisions, waivers=waivers))
    return state.with_event(Event("waive", request.by, waiver.reason, code, path), request.sha)


def unwaive(state: State, request: Request) -> State:
    waivers = state.decisions.waivers
    code, rest = first_word(request.words)
    _require(code, {waiver.code for waiver in waivers}, "waiver of", "unwaive CODE [PATH]")
    paths = [waiver.path for waiver in waivers if waiver.code == code and waiver.path]
    path, reason = _path_and_reason(rest, paths, is_strict=True)
    kept = tuple(each for each in waivers if each.code != code or path not in (None, each.path))
    state = replace(state, decisions=replace(state.decisions, waivers=kept))
    return state.with_event(Event("unwaive", request.by, _reason(reason), code, path), request.sha)


def profile(state: State, request: Request) -> State:
    name, reason = first_word(request.words)
    known = request.snapshot.policy.profiles
    _require(name, [*known, AUTOMATIC_PROFILE], "profile", "profile NAME")
    chosen, by = (name, request.by) if name in known else (None, "")
    state = replace(state, decisions=replace(state.decisions, profile=chosen, profile_by=by))
    return state.with_event(Event("profile", request.by, _reason(reason), profile=name), request.sha)


DECISIONS = {"reset": reset, "waive": waive, "unwaive": unwaive, "profile": profile}


def _require(word: str, known: Collection[str], noun: str, usage: str) -> None:
    if not word:
        raise UsageError(f"Write it as `/lld-guard {usage}`.")
    if word not in known:
        raise UsageError(f"There is no {noun} {quote(clip(word, 100))}. {did_you_mean(word, known)}".strip())


def _path_and_reason(words: str, places: Collection[str], is_strict: bool) -> tuple[str | None, str]:
    word, rest = first_word(words)
    bare = word.removeprefix("./").rstrip("/:,")
    if path := next((place for place in places if place == word or place.rstrip("/") == bare), None):
        return path, rest
    # Read as the start of the reason, a mistyped path would widen the command to every path.
    hint = did_you_mean(word, places, cutoff=0.8)
    if _LOOKS_LIKE_PATH.search(word) and (hint or is_strict):
        typed = quote(clip(word, 300))
        raise UsageError(f"{typed} is not among the paths that this applies to. {hint}".strip())
    return None, words


def _reason(words: str) -> str:
    return clip(redact(words), _MAX_REASON_BYTES)
