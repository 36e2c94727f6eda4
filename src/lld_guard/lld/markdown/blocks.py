"""Markdown as a flat run of blocks with their source lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from lld_guard.patterns import regex

MAX_NESTING = 60
# A real document of 1 MB takes about 50,000.
_MAX_STEPS = 250_000
_CONTAINER_MARKS = regex(r"(?:[ \t]*+(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]|$)))*+")
_TABLE_DASHES = regex(r"[\s>]*+[-:|][-:|\s]++")
# `inline` reads the rest, and keeps the offsets that markdown-it would lose.
_UNUSED_RULES = ("inline", "text_join", "reference")
_MAX_COLUMNS = 100
_CELL_BORDER = regex(r"(?<!\\)\|")

BlockKind = Literal["heading", "text", "item", "table", "fence", "indented", "html"]
_KINDS: dict[str, BlockKind] = {"fence": "fence", "code_block": "indented", "html_block": "html"}
# An HTML block runs to the next blank line, and would hide a table right below `<summary>`.
# So such a line goes to the parser disguised as a heading, which takes one line.
_DISCLOSURE = regex(r"^([\s>]*+(?:[-*+] )?)(?=</?(?:details|summary)\b(?!.*<!--))", re.IGNORECASE)
# Prompts for agents wrap their tasks in tags of their own, and indent the Markdown inside them.
_OWN_CLOSING_TAG = regex(r"</(?:tasks?|objective|action|steps?|context|instructions|plan)>")
_OWN_TAG = regex(r"^(\s*+)(?=</?(?!table|pre|script|style)[a-z][\w-]*[ >])")
_DISGUISE = "# \u2060"
_MARGIN = regex(r"^[\s>]*+(?:(?:[-*+]|\d{1,9}[.)])\s[\s>]*+)*+")


class UnreadableError(Exception):
    """The document is past a limit. The message completes "The document ..."."""


@dataclass(slots=True)
class Block:
    kind: BlockKind
    line: int
    lines: list[str]
    """Its text, without the marks of the lists and quotes around it."""
    level: int = 0
    """A heading's level, or how many lists it is in."""
    info: str = ""
    """A fence's language, or the number of an item in an ordered list."""
    is_open: bool = False
    """A fence that nothing closes."""

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.lines, self.line + (self.kind == "fence"))


def split_cells(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.strip(), maxsplit=_MAX_COLUMNS)
    if not cells[0]:
        del cells[0]
    if cells and not cells[-1]:
        del cells[-1]
    return [cell.strip() for cell in cells]


def parse_blocks(lines: Sequence[str]) -> list[Block]:
    """Raises UnreadableError."""
    _refuse_if_slow(lines)
    is_in_tags = any(_OWN_CLOSING_TAG.match(line) for line in lines if line[:2] == "</")
    tag = _OWN_TAG if is_in_tags else _DISCLOSURE
    disguised = (tag.sub(rf"\1{_DISGUISE}", line) if "<" in line else line for line in lines)
    tokens = _parser(has_indented_code=not is_in_tags).parse("\n".join(disguised))
    blocks = []
    depth = 0
    for index, token in enumerate(tokens):
        # markdown-it drops what lies deeper than `maxNesting` without a word.
        if token.nesting > 0 and token.map and token.level > MAX_NESTING:
            raise _too_tangled(token.map[0] + 1)
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        if not token.map:
            continue
        line, end = token.map[0] + 1, token.map[1]
        if token.type == "table_open":
            rows = [_MARGIN.sub("", row) for row in lines[line - 1 : end]]
            blocks.append(Block("table", line, rows, depth))
        elif token.type in ("heading_open", "paragraph_open"):
            blocks.append(_prose(line, tokens[index - 1], token, tokens[index + 1].content, depth))
        elif token.type in _KINDS:
            content = token.content.replace(_DISGUISE, "").removesuffix("\n").split("\n")
            is_open = token.type == "fence" and end - line < len(content) + bool(token.content)
            blocks.append(Block(_KINDS[token.type], line, content, depth, token.info.strip(), is_open))
    return blocks


@cache
def _parser(*, has_indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 3}).enable("table")
    return parser.disable([*_UNUSED_RULES, *([] if has_indented_code else ["code"])])


def _prose(line: int, before: Token, opener: Token, text: str, depth: int) -> Block:
    if text.startswith(_DISGUISE[-1]):
        return Block("text" if _DISCLOSURE.match(text[1:]) else "html", line, [text[1:]], depth)
    lines = text.replace(_DISGUISE, "").split("\n")
    # A stray table row above a rule of dashes is a heading only by accident.
    if opener.type == "heading_open" and not text.startswith("|"):
        return Block("heading", line, lines, int(opener.tag[1]))
    if before.type == "list_item_open":
        return Block("item", line, lines, depth, before.info)
    return Block("text", line, lines, depth)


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
