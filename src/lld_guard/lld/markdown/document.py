"""An LLD, parsed once: its lines, and its blocks by section."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lld_guard.decoding import decode
from lld_guard.lld.markdown.blocks import Block, parse_blocks, split_cells
from lld_guard.lld.markdown.parser import UnreadableError
from lld_guard.lld.markdown.text import LINE_END, name_of, plain, tidy

MAX_BYTES = 1024 * 1024
TOO_LARGE = "is larger than 1 MB"
_FENCE = re.compile(r" {0,3}(?:`{3,}|~{3,})\s*(\S*)")
_HEADING = re.compile(r" {0,3}#{1,6} ")
_FRONT_MATTER_KEY = re.compile(r"[\w\"'-][\w\"' .-]*[:=]")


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
        return any(map(name.search, self.names))


@dataclass(frozen=True, slots=True)
class Document:
    lines: list[str]
    """As written, for excerpts and fixes. Blocks hold the tidied text."""
    front_matter: list[str]
    sections: list[Section]
    """In order. The first has no heading and holds all the others."""

    def line(self, number: int) -> str:
        return self.lines[number - 1]

    def blocks_in(self, name: re.Pattern[str]) -> Iterator[Block]:
        return (block for section in self.sections if section.within(name) for block in section.blocks)


def read_document(content: bytes) -> Document:
    if len(content) > MAX_BYTES:
        raise UnreadableError(TOO_LARGE)
    # UTF-16 that lacks its byte order mark reads as its text with a NUL beside each letter.
    written = LINE_END.split(decode(content).text.replace("\0", ""))[::2]
    lines = list(map(tidy, written))
    _unwrap(lines)
    front_matter = _take_front_matter(lines)

    sections = [Section("", "", 0, 1)]
    for block in parse_blocks(lines):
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
    return Document(written, front_matter, sections)


def table_rows(table: Block) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by the name of their column."""
    names = [name_of(cell) for cell in split_cells(table.lines[0])]
    for line, text in enumerate(table.lines[2:], table.line + 2):
        yield line, dict(zip(names, split_cells(text), strict=False))


def _unwrap(lines: list[str]) -> None:
    """Blank the fence that a chat model opens before the whole document. Its closing one does no harm."""
    for index, line in enumerate(lines):
        if _HEADING.match(line):
            return
        if fence := _FENCE.match(line):
            if _is_whole_document(fence[1].lower(), [line for line in lines[index + 1 :] if line.strip()]):
                lines[index] = ""
            return


def _is_whole_document(language: str, rest: list[str]) -> bool:
    close = next((index for index, line in enumerate(rest) if _FENCE.match(line)), len(rest))
    after = rest[close : close + 2]
    if len(after) == 2 and not after[0].strip(" `~") and after[1].startswith("# "):
        return False  # An example above the real title.
    # In a fence with no language, one `#` line may well be a comment.
    needed = {"markdown": 1, "md": 1, "gfm": 1, "": 2, "text": 2}.get(language)
    return needed is not None and sum(bool(_HEADING.match(line)) for line in rest[:close]) >= needed


def _take_front_matter(lines: list[str]) -> list[str]:
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    mark = lines[start].strip()
    if mark not in ("---", "+++") or not _FRONT_MATTER_KEY.match("".join(lines[start + 1 : start + 2])):
        return []
    end = next((n for n in range(start + 1, len(lines)) if lines[n].rstrip() in (mark, "...")), start)
    front_matter = lines[:end]
    lines[: end + 1] = [""] * (end + 1)
    return front_matter
