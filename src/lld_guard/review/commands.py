"""Finding `/lld-guard` commands in comments, and telling which of them no run has applied yet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from markdown_it import MarkdownIt

from lld_guard.findings import quote
from lld_guard.patterns import regex
from lld_guard.repo.pull import Comment
from lld_guard.review.conversation import read_marker
from lld_guard.review.snapshot import Snapshot

PREFIX = "/lld-guard"
_COMMAND = regex(rf"{PREFIX}(?:\s+(\S+)(.*))?", re.IGNORECASE | re.DOTALL)
_FIRST_WORD = regex(
    r"""(`{1,9})(?!`) ?(?P<code>.{1,999}?) ?\1(?!`)|["“](?P<quoted>[^"”]+)["”]|(?P<bare>\S+)"""
)
_HTML_QUOTE = regex(r"<!--.*?(?:-->|$)|<(/?)(blockquote|code|pre)\b", re.IGNORECASE | re.DOTALL)
# Marks a reply to a comment that left nothing to record: the reply alone shows that it was dealt with.
SETTLED = "settled"


@dataclass(frozen=True, slots=True)
class Command:
    verb: str
    words: str = ""


def find_commands(body: str) -> list[Command]:
    """A command starts a line, outside quotes, lists, code and HTML comments."""
    if PREFIX not in body.lower():
        return []
    matches = (_COMMAND.fullmatch(line.strip()) for line in _unquoted_lines(body))
    return [Command((m[1] or "help").lower().rstrip(".!,"), (m[2] or "").strip()) for m in matches if m]


def _unquoted_lines(body: str) -> Iterator[str]:
    depth = 0
    for block in _markdown().parse(body):
        if block.type == "html_block":
            depth = _depth_after(block.content, depth)
        elif block.type == "inline" and block.level == 1:
            for is_break, line in groupby(block.children or (), lambda token: token.type.endswith("break")):
                tokens = list(line)
                if not is_break and not depth:
                    yield "".join(quote(t.content) if t.markup.startswith("`") else t.content for t in tokens)
                for token in tokens:
                    depth = _depth_after(token.content, depth) if token.type == "html_inline" else depth


def _depth_after(html: str, depth: int) -> int:
    """How many HTML elements that quote are open."""
    return max(0, depth + sum(-1 if end else 1 for end, tag in _HTML_QUOTE.findall(html) if tag))


def first_word(words: str) -> tuple[str, str]:
    """The first word and the rest. Backticks or double quotes hold a word with spaces together."""
    match = _FIRST_WORD.match(words)
    if not match:
        return "", ""
    return match["code"] or match["quoted"] or match["bare"], words[match.end() :].strip()


@cache
def _markdown() -> MarkdownIt:
    # These would eat parts of a path such as `__init__.py` or `app/[id]/page.tsx`.
    return MarkdownIt().disable(["emphasis", "link", "image", "autolink", "entity", "escape"])


def pending_commands(snapshot: Snapshot) -> list[tuple[Comment, list[Command]]]:
    """Only a review of the head obeys commands."""
    memory, trigger = snapshot.memory, snapshot.job.comment
    if snapshot.head is None or memory.is_newer:
        return []
    comments = {comment.id: comment for comment in memory.conversation.comments}
    if trigger:
        comments[trigger.id] = trigger
    settled = {marker.key for marker, _ in memory.conversation.ours("reply") if marker.tag == SETTLED}
    pending = []
    for _, comment in sorted(comments.items()):
        is_new = comment.id > memory.state.decisions.last_comment and str(comment.id) not in settled
        commands = commands_in(comment) if is_new else []
        # Any run is a recheck, so one that was missed needs no turn of its own.
        if commands and (comment == trigger or any(command.verb != "recheck" for command in commands)):
            pending.append((comment, commands))
    return pending


def commands_in(comment: Comment) -> list[Command]:
    # An edit may be anyone's who has write access, and may come at any time.
    if comment.is_bot or comment.is_edited or not comment.author or read_marker(comment.body):
        return []
    return find_commands(comment.body)
