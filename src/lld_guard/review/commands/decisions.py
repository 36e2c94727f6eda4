"""The commands that take write access, and what each does to the state."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from lld_guard.errors import UsageError
from lld_guard.findings import Waiver, quote
from lld_guard.patterns import regex
from lld_guard.redact import redact
from lld_guard.report.budget import clip, size
from lld_guard.review.commands.parsing import first_word
from lld_guard.state.model import Event, State
from lld_guard.wording import did_you_mean

AUTOMATIC_PROFILE = "auto"
_MAX_REASON_BYTES = 300
# Waivers live in the comment, which has to leave room for the history and the findings.
_MAX_WAIVER_BYTES = 8_000
_LOOKS_LIKE_PATH = regex(r"/|\w\.\w+$")


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """What the words of a command may name."""

    codes: Collection[str]
    profiles: Collection[str]
    places: Callable[[State], Collection[str]]
    """The paths and files of the findings."""


@dataclass(frozen=True, slots=True)
class Request:
    """A command from someone with write access, and what is needed to understand it."""

    words: str
    by: str
    sha: str
    is_late: bool
    """Whether it was picked up by a later run, when the findings that its author saw may be gone."""
    known: Vocabulary


def reset(state: State, request: Request) -> State:
    return state.reset(request.by, _reason(request.words), request.sha)


def waive(state: State, request: Request) -> State:
    code, rest = first_word(request.words)
    _require(code, request.known.codes, "code", "waive CODE [PATH] REASON")
    path, reason = _path_and_reason(rest, request.known.places(state), request.is_late)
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
    _require(name, [*request.known.profiles, AUTOMATIC_PROFILE], "profile", "profile NAME")
    chosen, by = (name, request.by) if name in request.known.profiles else (None, "")
    state = replace(state, decisions=replace(state.decisions, profile=chosen, profile_by=by))
    return state.with_event(Event("profile", request.by, _reason(reason), profile=name), request.sha)


DECISIONS: dict[str, Callable[[State, Request], State]] = {
    "reset": reset,
    "waive": waive,
    "unwaive": unwaive,
    "profile": profile,
}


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
        raise UsageError(
            f"{quote(clip(word, 300))} is not among the paths that this applies to. {hint}".strip()
        )
    return None, words


def _reason(words: str) -> str:
    return clip(redact(words), _MAX_REASON_BYTES)
