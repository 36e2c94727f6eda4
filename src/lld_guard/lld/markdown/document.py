"""A design, parsed once: its lines, and its blocks by section."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lld_guard.decoding import decode
from lld_guard.lld.markdown.blocks import Block, UnreadableError, split_cells
from lld_guard.lld.markdown.inline import LINE_END, name_of, plain, tidy
from lld_guard.lld.markdown.languages import without_homographs
from lld_guard.lld.markdown.repair import repaired_blocks
from lld_guard.patterns import regex
from lld_guard.repo.proposal import Unread

MAX_BYTES = 1024 * 1024
_WHY_UNREAD = {
    "too-large": "is larger than 1 MB",
    "symlink": "is a symlink, which is never followed",
    "submodule": "is a submodule, which is never followed",
    "absent": "does not exist",
}
_FRONT_MATTER_KEY = regex(r"[\w\"'-][\w\"' .-]*[:=]")


@dataclass(eq=False, slots=True)
class Section:
    title: str
    name: str
    level: int
    line: int
    parent: "Section | None" = None
    heading: str = ""
    """The title with its markup."""
    blocks: list[Block] = field(default_factory=list)
    """What stands above its first sub-heading."""
    children: list["Section"] = field(default_factory=list)
    names: tuple[str, ...] = ()
    """Its own name and those of the sections around it. A title names the design and no part of it."""

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def all_blocks(self) -> Iterator[Block]:
        return (block for section in self.walk() for block in section.blocks)

    def within(self, name: re.Pattern[str]) -> bool:
        """Whether it, or a section around it, has such a name."""
        return _is_any_named(name, self.names)


@lru_cache(maxsize=8192)
def _is_any_named(name: re.Pattern[str], names: tuple[str, ...]) -> bool:
    return any(map(name.search, names))


class Document(NamedTuple):
    lines: list[str]
    """As written, for excerpts and fixes. Blocks hold the tidied text."""
    front_matter: list[str]
    sections: list[Section]
    """In order. The first has no heading and holds all the others."""
    swallowing: list[Block]
    """Fences and comments whose end could not be found, and which hold what looks like the document's own."""

    @property
    def title(self) -> str:
        return "".join(section.title for section in self.sections[1:2])

    def line(self, number: int) -> str:
        return self.lines[number - 1]

    def blocks_in(self, name: re.Pattern[str]) -> Iterator[Block]:
        return (block for section in self.sections if section.within(name) for block in section.blocks)


def read_document(content: bytes | Unread) -> Document:
    if isinstance(content, Unread) or len(content) > MAX_BYTES:
        raise UnreadableError(_WHY_UNREAD[content.why if isinstance(content, Unread) else "too-large"])
    # UTF-16 that lacks its byte order mark reads as its text with a NUL beside each letter.
    written = LINE_END.split(decode(content).text.replace("\0", ""))[::2]
    lines = without_homographs(list(map(tidy, written)))
    front_matter = _take_front_matter(lines)
    blocks, swallowing = repaired_blocks(lines)

    sections = [Section("", "", 0, 1)]
    for block in blocks:
        if block.kind != "heading":
            sections[-1].blocks.append(block)
            continue
        parent = sections[-1]
        while parent.parent and parent.level >= block.level:
            parent = parent.parent
        title = " ".join(block.lines)
        sections.append(Section(plain(title), name_of(title), block.level, block.line, parent, title))
        parent.children.append(sections[-1])
    for section in sections:
        for child in section.children:
            is_title = child.level == 1 and child is section.children[0] and child.children
            child.names = section.names if is_title else (child.name, *section.names)
    return Document(written, front_matter, sections, swallowing)


def table_rows(table: Block) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by the name of their column."""
    names = [name_of(cell) for cell in split_cells(table.lines[0])]
    for line, text in enumerate(table.lines[2:], table.line + 2):
        yield line, dict(zip(names, split_cells(text), strict=False))


def _take_front_matter(lines: list[str]) -> list[str]:
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    mark = lines[start].strip()
    if mark not in ("---", "+++") or not _FRONT_MATTER_KEY.match("".join(lines[start + 1 : start + 2])):
        return []
    end = next((n for n in range(start + 1, len(lines)) if lines[n].rstrip() in (mark, "...")), start)
    front_matter = lines[:end]
    lines[: end + 1] = [""] * (end + 1)
    return front_matter
