"""Runs markdown-it, within limits that keep it quick on any input."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

MAX_NESTING = 60
# A real document of 1 MB takes about 50,000.
_MAX_STEPS = 250_000
_CONTAINER_MARKS = re.compile(r"(?:[ \t]*+(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]|$)))*+")
_TABLE_DASHES = re.compile(r"[\s>]*+[-:|][-:|\s]++")
# Rules and readers take inline text as it is written, so only the blocks are parsed.
_PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 3}).enable("table")
_PARSER.disable(["inline", "text_join", "reference"])


class UnreadableError(Exception):
    """The document is past a limit. The message completes "The document ..."."""


def block_tokens(lines: Sequence[str]) -> list[Token]:
    _refuse_if_slow(lines)
    tokens = _PARSER.parse("\n".join(lines))
    for token in tokens:
        # markdown-it drops what lies deeper than `maxNesting` without a word.
        if token.nesting > 0 and token.map and token.level > MAX_NESTING:
            raise _too_tangled(token.map[0] + 1)
    return tokens


def _refuse_if_slow(lines: Sequence[str]) -> None:
    """Each quote that opens, and each column of a table, costs a step on every line up to the next blank."""
    steps = steps_per_line = depth = 0
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t") or line.startswith(("# ", "## ", "### ")):
            steps_per_line = depth = 0
        marks = match[0] if (match := _CONTAINER_MARKS.match(line)) else ""
        steps_per_line += max(marks.count(">") - depth, 0)
        depth = marks.count(">")
        if _TABLE_DASHES.fullmatch(line):
            steps_per_line += line.count("|")
        steps += bool(line) + steps_per_line + len(marks.split())
        if steps > _MAX_STEPS:
            raise _too_tangled(number)


def _too_tangled(line: int) -> UnreadableError:
    return UnreadableError(f"has lists, tables or quotes too tangled to read, near line {line}")
