"""Our comments on a pull request. One is ours only if both its first line and its author say so."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from lld_guard.hosts.protocol import Comment, Host
from lld_guard.state import codec as state_codec
from lld_guard.state.model import State

MarkerKind = Literal["comment", "handoff", "resolved", "reply", "suggestion"]

# Quoted text can stand anywhere between them, but never on the first or the last line.
_MARKER = re.compile(r"<!-- lld-guard:([a-z]+) (\S+)(?: (\S+))? -->\s*?(?:\n|$)")
_STATE = re.compile(r"<!-- lld-guard:state (\S*) -->")


class Marker(NamedTuple):
    kind: str
    key: str
    tag: str = ""

    def __str__(self) -> str:
        return f"<!-- lld-guard:{self.kind} {quote(self.key, safe='')}{self.tag and ' '}{self.tag} -->"


@dataclass(frozen=True, slots=True)
class Sticky:
    """The one comment of a name, and the state that it hides."""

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


class Conversation:
    def __init__(self, host: Host, number: int) -> None:
        self._host = host
        self._number = number
        self.was_contested = False
        """Whether another run was seen to write the same comment."""
        self.refresh()

    def refresh(self) -> None:
        self.comments = self._host.comments(self._number)

    def ours(self, kind: MarkerKind, key: str | None = None) -> list[tuple[Marker, Comment]]:
        return [
            (marker, comment)
            for comment in self.comments
            if (marker := read_marker(comment.body))
            and marker.kind == kind
            and key in (None, marker.key)
            and self._host.is_self(comment.author)
        ]

    def stickies(self) -> dict[str, Sticky]:
        # Of two with one name, the older stays.
        return {
            marker.key: _sticky(marker.key, comment.body) for marker, comment in self.ours("comment")[::-1]
        }

    def put(
        self, kind: MarkerKind, key: str, text: str, before_edit: Callable[[], None], tag: str = ""
    ) -> None:
        """Leave exactly one comment with this marker and text, even if another run is doing the same."""
        body = f"{Marker(kind, key, tag)}\n{text}"
        found = [comment for _, comment in self.ours(kind, key)]
        if not found:
            added = self._host.add_comment(self._number, body)
            self.refresh()
            found = [comment for _, comment in self.ours(kind, key) if comment.id < added.id] + [added]
        for duplicate in found[1:]:
            self.was_contested = True
            self._host.delete_comment(duplicate.id)
        if found[0].body != body:
            before_edit()
            self._host.edit_comment(found[0].id, body)


def _sticky(name: str, body: str) -> Sticky:
    text, match = visible_text(body), _STATE.fullmatch(body.rstrip().rpartition("\n")[2])
    try:
        return Sticky(name, text, state_codec.decode(match[1] if match else ""))
    except state_codec.NewerStateError:
        return Sticky(name, text, None, is_newer=True)
    except state_codec.DamagedStateError:
        return Sticky(name, text, None)
