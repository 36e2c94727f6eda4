"""Our comments on a pull request. One is ours only if both its first line and its author say so."""

from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from lld_guard.patterns import regex
from lld_guard.repo.pull import Comment
from lld_guard.state import codec as state_codec
from lld_guard.state.model import State

MarkerKind = Literal["comment", "handoff", "resolved", "reply", "suggestion"]

# Quoted text can stand anywhere between them, but never on the first or the last line.
_MARKER = regex(r"<!-- lld-guard:([a-z]+) (\S+)(?: (\S+))? -->\s*?(?:\n|$)")
_STATE = regex(r"<!-- lld-guard:state (\S*) -->")


class Marker(NamedTuple):
    kind: str
    key: str
    tag: str = ""

    def __str__(self) -> str:
        return f"<!-- lld-guard:{self.kind} {quote(self.key, safe='')}{self.tag and ' '}{self.tag} -->"


@dataclass(frozen=True, slots=True)
class Sticky:
    """The one comment that a name keeps up to date, and the state hidden in it."""

    name: str
    text: str
    state: State | None
    """None if it is damaged, or from a newer release."""
    is_newer: bool = False


def read_marker(body: str) -> Marker | None:
    match = _MARKER.match(body)
    return match and Marker(match[1], unquote(match[2]), match[3] or "")


def visible_text(body: str) -> str:
    """One of our comments without its marker and its state."""
    text = body.partition("\n")[2].rstrip()
    rest, _, last_line = text.rpartition("\n")
    return rest.strip() if _STATE.fullmatch(last_line) else text


def state_line(state: State) -> str:
    return f"<!-- lld-guard:state {state_codec.encode(state)} -->"


@dataclass(frozen=True, slots=True)
class Conversation:
    comments: tuple[Comment, ...] = ()
    """All of them, oldest first."""
    own_logins: frozenset[str] = frozenset()
    """The authors among them that are this bot."""

    def ours(self, kind: MarkerKind, key: str | None = None) -> list[tuple[Marker, Comment]]:
        return [
            (marker, comment)
            for comment in self.comments
            if (marker := read_marker(comment.body))
            and marker.kind == kind
            and key in (None, marker.key)
            and comment.author in self.own_logins
        ]

    def stickies(self) -> dict[str, Sticky]:
        # Of two with one name, the older stays.
        newest_first = reversed(self.ours("comment"))
        return {marker.key: _sticky(marker.key, comment.body) for marker, comment in newest_first}


def _sticky(name: str, body: str) -> Sticky:
    text, match = visible_text(body), _STATE.fullmatch(body.rstrip().rpartition("\n")[2])
    try:
        return Sticky(name, text, state_codec.decode(match[1] if match else ""))
    except state_codec.NewerStateError:
        return Sticky(name, text, None, is_newer=True)
    except state_codec.DamagedStateError:
        return Sticky(name, text, None)
