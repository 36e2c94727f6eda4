"""Markdown as a flat run of blocks with their source lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it.token import Token

from lld_guard.lld.markdown.parser import block_tokens

_MAX_COLUMNS = 100
_CELL_BORDER = re.compile(r"(?<!\\)\|")

BlockKind = Literal["heading", "text", "item", "table", "fence", "indented", "html"]
_KINDS: dict[str, BlockKind] = {"fence": "fence", "code_block": "indented", "html_block": "html"}
# An HTML block runs to the next blank line, and would hide a table right below `<summary>`.
# So such a line goes to the parser disguised as a heading, which takes one line.
_DISCLOSURE = re.compile(r"^([\s>]*+(?:[-*+] )?)(?=</?(?:details|summary)\b(?!.*<!--))", re.IGNORECASE)
_DISGUISE = "# \u2060"
_MARGIN = re.compile(r"^[\s>]*+(?:(?:[-*+]|\d{1,9}[.)])\s[\s>]*+)*+")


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
    tokens = block_tokens(
        [_DISCLOSURE.sub(rf"\1{_DISGUISE}", line) if "<" in line else line for line in lines]
    )
    blocks = []
    depth = 0
    for index, token in enumerate(tokens):
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif not token.map:
            continue
        elif token.type == "table_open":
            rows = [_MARGIN.sub("", line) for line in lines[token.map[0] : token.map[1]]]
            blocks.append(Block("table", token.map[0] + 1, rows, depth))
        elif token.type in ("heading_open", "paragraph_open"):
            blocks.append(
                _prose(token.map[0] + 1, tokens[index - 1], token, tokens[index + 1].content, depth)
            )
        elif token.type in _KINDS:
            content = token.content.replace(_DISGUISE, "").removesuffix("\n").split("\n")
            blocks.append(Block(_KINDS[token.type], token.map[0] + 1, content, depth, token.info.strip()))
    return blocks


def _prose(line: int, before: Token, opener: Token, text: str, depth: int) -> Block:
    if text.startswith(_DISGUISE[-1]):
        return Block("text", line, [text[1:]], depth)
    lines = text.replace(_DISGUISE, "").split("\n")
    # A stray table row above a rule of dashes is a heading only by accident.
    if opener.type == "heading_open" and not text.startswith("|"):
        return Block("heading", line, lines, int(opener.tag[1]))
    if before.type == "list_item_open":
        return Block("item", line, lines, depth, before.info)
    return Block("text", line, lines, depth)
