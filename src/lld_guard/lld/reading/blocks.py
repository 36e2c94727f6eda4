"""Markdown as a flat run of blocks with their source lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it.token import Token

from lld_guard.lld.reading.markdown import UnreadableError as UnreadableError
from lld_guard.lld.reading.markdown import block_tokens

_MAX_COLUMNS = 100
_CELL_BORDER = re.compile(r"(?<!\\)\|")

BlockKind = Literal["heading", "text", "item", "table", "fence", "indented", "html"]
_KINDS: dict[str, BlockKind] = {
    "table": "table",
    "fence": "fence",
    "code_block": "indented",
    "html_block": "html",
    "summary": "text",
}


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
    tokens = block_tokens(lines)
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
