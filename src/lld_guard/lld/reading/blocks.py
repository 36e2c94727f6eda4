"""Markdown as a flat run of blocks with their source lines. Only markdown-it's block pass is run."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.token import Token

MAX_NESTING = 60
# Real documents take under two steps a line. Some runs of block quotes would take thousands.
_STEPS_PER_LINE = 12
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_DISCLOSURE = re.compile(r"</?(details|summary)\b", re.IGNORECASE)

BlockKind = Literal["heading", "text", "item", "table", "fence", "indented", "html"]
_KINDS: dict[str, BlockKind] = {
    "table": "table",
    "fence": "fence",
    "code_block": "indented",
    "html_block": "html",
    "summary": "text",
}


class UnreadableError(Exception):
    """The document is past a limit. The message completes "The document ..."."""


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    line: int
    lines: list[str]
    """Its text, without the marks of the lists and quotes around it."""
    level: int = 0
    """A heading's level, or how many lists it is in."""
    info: str = ""
    """A fence's language, or the number of an item in an ordered list."""

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.lines, self.line + (self.kind == "fence"))


def split_cells(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.strip())
    if not cells[0]:
        del cells[0]
    if cells and not cells[-1]:
        del cells[-1]
    return [cell.strip() for cell in cells]


def parse_blocks(lines: Sequence[str]) -> list[Block]:
    parser = _parser()
    tokens: list[Token] = []
    parser.block.parse("\n".join(lines), parser, {"steps": _STEPS_PER_LINE * (len(lines) + 1000)}, tokens)
    blocks = []
    depth = 0
    for index, token in enumerate(tokens):
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.map and token.type == "inline":
            blocks.append(_prose(token, token.map[0] + 1, tokens[index - 1], tokens[index - 2], depth))
        elif token.map and token.type in _KINDS:
            content = token.content.removesuffix("\n").split("\n")
            blocks.append(Block(_KINDS[token.type], token.map[0] + 1, content, depth, token.info.strip()))
    return blocks


def _prose(token: Token, line: int, opener: Token, container: Token, depth: int) -> Block:
    lines = token.content.split("\n")
    # A stray table row above a rule of dashes is a heading only by accident.
    if opener.type == "heading_open" and not token.content.startswith("|"):
        return Block("heading", line, lines, int(opener.tag[1]))
    if container.type == "list_item_open":
        return Block("item", line, lines, depth, container.info)
    return Block("text", line, lines, depth)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING}).enable("table").disable("reference")
    ruler = parser.block.ruler
    ruler.at("table", _whole_table, {"alt": ["paragraph"]})
    ruler.before("table", "limits", _enforce_limits, {"alt": ["paragraph", "blockquote"]})
    ruler.before("html_block", "disclosure", _disclosure_tag)
    return parser


def _text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _enforce_limits(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Refuse what markdown-it would take too long over, or would drop without a word."""
    state.env["steps"] -= 1
    if state.level > MAX_NESTING or state.env["steps"] < 0:
        raise UnreadableError(f"has lists or quotes too tangled to read, near line {start + 1}")
    return False


def _whole_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """One token for a table. markdown-it's three for each cell take half of its time, and few are needed."""
    if not table(state, start, end, True):
        return False
    if silent:
        return True
    interrupters = state.md.block.ruler.getRules("blockquote")
    line = start + 2
    while line < end and state.sCount[line] >= state.blkIndent and not state.is_code_block(line):
        text = _text(state, line)
        if not text.strip() or (
            text[0] != "|" and any(rule(state, line, end, True) for rule in interrupters)
        ):
            break
        line += 1
    _push(state, "table", start, line)
    return True


def _disclosure_tag(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`<details>` takes only its own line, so a table right below it is still read."""
    text = _text(state, start)
    if not _DISCLOSURE.match(text) or "<!--" in text:
        return False
    _push(state, "summary", start, start + 1)
    return True


def _push(state: StateBlock, kind: str, start: int, end: int) -> None:
    token = state.push(kind, "", 0)
    token.map = [start, end]
    token.content = "\n".join(_text(state, line) for line in range(start, end))
    state.line = end
