"""Markdown as a flat run of blocks with their source lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it.token import Token

from lld_guard.lld.markdown.parser import UnreadableError as UnreadableError
from lld_guard.lld.markdown.parser import block_tokens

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
        elif not token.map:
            continue
        elif token.type == "short_item":
            blocks.append(Block("item", token.map[0] + 1, [token.content], depth + 1, token.info))
        elif token.type == "short_paragraph":
            blocks.append(_paragraph(token.map[0] + 1, token.content.rstrip(" \t"), tokens[index - 1], depth))
        elif token.type == "inline":
            opener, line = tokens[index - 1], token.map[0] + 1
            # A stray table row above a rule of dashes is a heading only by accident.
            if opener.type == "heading_open" and not token.content.startswith("|"):
                blocks.append(Block("heading", line, token.content.split("\n"), int(opener.tag[1])))
            else:
                blocks.append(_paragraph(line, token.content, tokens[index - 2], depth))
        elif token.type in _KINDS:
            content = token.content.removesuffix("\n").split("\n")
            blocks.append(Block(_KINDS[token.type], token.map[0] + 1, content, depth, token.info.strip()))
    return blocks


def _paragraph(line: int, text: str, before: Token, depth: int) -> Block:
    if before.type == "list_item_open":
        return Block("item", line, text.split("\n"), depth, before.info)
    return Block("text", line, text.split("\n"), depth)
