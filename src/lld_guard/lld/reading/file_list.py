"""Finds the tables and bullets that make up an LLD's file list."""

import re
from dataclasses import dataclass, field, replace

from lld_guard.lld.reading.blocks import Block, UnreadableError
from lld_guard.lld.reading.bullets import read_bullet
from lld_guard.lld.reading.change_types import ChangeType, read_type
from lld_guard.lld.reading.document import Document, Section
from lld_guard.lld.reading.paths import Exists, has_extension
from lld_guard.lld.reading.rows import Layout, Row
from lld_guard.lld.reading.tables import FileTable, is_header, read_header
from lld_guard.lld.reading.text import name_of
from lld_guard.lld.tree import ancestors

MAX_ROWS = 5000
_VERB = r"(?:chang|modif|creat|add|updat|delet|remov|touch|affect|impact|edit|renam|mov|involv|new)[a-z]{0,8}"
FILE_LIST = re.compile(
    rf"^(?:(?:list|summary|table) of |proposed |planned |expected |key )?(?:"
    rf"files?(?: and (?:directories|folders))?(?: to(?: be)?| that(?: will)?(?: be)?)?(?: (?:{_VERB}|and|or))+"
    rf"|(?:(?:{_VERB}|and|or) )+files|files|file (?:inventory|list|manifest|plan|map|level changes)"
    rf")(?: summary| table| list| overview| (?:in|by|for|per) .*)?$"
)
# These quote, check or reject a list. They never are the list.
_ASIDE = re.compile(
    r"^(?:path validation|alternatives?|examples?|review log|out of scope|non goals|original (?:\w+ )?issue"
    r"|traceability|definition of done|rollback|files (?:\w+ )?(?:not|unchanged))\b"
)
_LABEL = re.compile(r"\*\*.+\*\*:?|__.+__:?|.+:|#+\S.*|.*<summary>.+", re.IGNORECASE)
_MAX_LABEL = 100


@dataclass(slots=True)
class _Part:
    """A table or a run of bullets."""

    section: Section
    announced: bool
    """Whether a heading or label above it says that it lists files."""
    table: FileTable | None = None
    layout: Layout = field(default_factory=Layout)
    lines: list[tuple[int, str, ChangeType | None]] = field(default_factory=list)
    """Each row's line and text, and the type that a heading or an outer bullet gives it."""

    @property
    def is_typed_table(self) -> bool:
        return self.table is not None and self.table.layout.type_column is not None


def read_file_list(document: Document, exists: Exists) -> list[Row]:
    sections = [section for section in document.sections if not section.within(_ASIDE)]
    parts = [part for section in sections if section.within(FILE_LIST) for part in _Scan(section).parts]
    if not any(part.is_typed_table for part in parts):
        parts = [part for section in sections for part in _Scan(section).parts]
    tables = [part for part in parts if part.is_typed_table and part.announced]
    if tables:
        rows = _read(_beside_tables(parts, tables, document), exists, typed_bullets_only=True)
    else:
        rows = _read([part for part in parts if part.announced or not part.table], exists)
    if not any(row.named or row.fault for row in rows):
        rows = _read([part for part in parts if part.is_typed_table], exists) or rows
    return _with_evident_directories(rows)


def _beside_tables(parts: list[_Part], tables: list[_Part], document: Document) -> list[_Part]:
    """Where there is a proper table, a looser list in another part of the document only repeats it."""
    kept = {_list_section(part.section) for part in tables}
    for section in document.sections:
        for before, after in zip(section.children, section.children[1:], strict=False):
            if before in kept and FILE_LIST.search(after.name):
                kept.add(after)
    return [part for part in parts if part.announced and _list_section(part.section) in kept]


def _list_section(section: Section) -> Section:
    while section.parent and section.parent.within(FILE_LIST):
        section = section.parent
    return section


def _read(parts: list[_Part], exists: Exists, *, typed_bullets_only: bool = False) -> list[Row]:
    rows: list[Row] = []
    for part in parts:
        for line, text, hint in part.lines:
            if part.table:
                rows += part.table.read(line, text, exists)
            else:
                # Bullets beside a table are notes on it, unless they plainly are rows.
                announced = part.announced and (hint is not None or not typed_bullets_only)
                rows += read_bullet(line, text, part.layout, hint, exists, announced=announced)
            if len(rows) > MAX_ROWS:
                raise UnreadableError(f"lists more than {MAX_ROWS:,} rows")
    return rows


def _with_evident_directories(rows: list[Row]) -> list[Row]:
    """A path that other rows lie in is a directory, with or without its slash."""
    parents = {parent for row in rows for parent in ancestors(row.path)}
    return [
        replace(row, is_directory=True) if row.path in parents and not has_extension(row.path) else row
        for row in rows
    ]


def _hint(name: str, *, is_sub_heading: bool) -> ChangeType | None:
    """The type in a name such as "New files". Alone, "Files Modified" is also said of new ones."""
    kind = read_type(name)
    is_vague = kind.change is ChangeType.MODIFY and (
        "change" in name or not (is_sub_heading or name == "files to modify")
    )
    if kind.is_prose or is_vague or (not is_sub_heading and not FILE_LIST.search(name)):
        return None
    says_both = re.search(
        r"(?:creat|add|new).* (?:modif|updat|chang|edit)|(?:modif|updat).* (?:creat|add|new)", name
    )
    return None if says_both or kind.change in (ChangeType.EITHER, ChangeType.KEEP) else kind.change


class _Scan:
    """Walks one section's own blocks, and collects every table of files and every run of bullets."""

    def __init__(self, section: Section) -> None:
        self.parts: list[_Part] = []
        self._section = section
        self._in_list = self._announced = section.within(FILE_LIST)
        parent = section.parent
        is_sub_heading = parent is not None and parent.within(FILE_LIST)
        self._hint = self._section_hint = _hint(section.name, is_sub_heading=is_sub_heading)
        self._open: _Part | None = None
        self._outer_bullet: tuple[int, ChangeType | None] | None = None
        for block in section.blocks:
            if block.kind == "table":
                self._start_table(block.lines[0], list(block.numbered())[2:])
            elif block.kind == "item":
                self._bullet(block)
            elif block.kind == "text" or (block.kind == "indented" and self._open):
                self._text(block)

    def _start_table(self, header: str, body: list[tuple[int, str]]) -> None:
        table = read_header(header, [text for _, text in body], self._hint)
        self._open = None
        if table and not table.is_checklist:
            self._open = _Part(self._section, self._announced, table)
            self._open.lines = [(number, text, None) for number, text in body]
            self.parts.append(self._open)

    def _text(self, block: Block) -> None:
        lines = [(number, text.strip()) for number, text in block.numbered()]
        for index, (number, text) in enumerate(lines):
            if not text.startswith("|") and not (self._open and self._open.table and text.count(" | ") > 1):
                if block.kind == "text" and not block.level:
                    self._label(text)
            elif self._open and self._open.table:
                # Cut off from its table by a blank line or a comment.
                self._open.lines.append((number, text, None))
            elif self._announced and block.kind == "text" and is_header(text):
                # A table whose line of dashes is missing, or has the wrong number of cells.
                body = [
                    pair for pair in lines[index + 1 :] if pair[1].startswith("|") and pair[1].strip("|-: ")
                ]
                self._start_table(text, body)
                return

    def _label(self, text: str) -> None:
        """A bold line, or one that ends in a colon, acts as a small heading."""
        if len(text) > _MAX_LABEL or not _LABEL.fullmatch(text):
            return
        name = name_of(text)
        self._announced = (self._in_list or bool(FILE_LIST.search(name))) and not _ASIDE.search(name)
        self._hint = _hint(name, is_sub_heading=self._in_list) or self._section_hint
        if self._open and not self._open.table:
            self._open = None

    def _bullet(self, block: Block) -> None:
        if not self._open or self._open.table:
            self._open = _Part(self._section, self._announced)
            self.parts.append(self._open)
        text = block.lines[0]
        if self._outer_bullet and block.level <= self._outer_bullet[0]:
            self._outer_bullet = None
        if self._outer_bullet is None:
            is_group = len(text) < _MAX_LABEL and "`" not in text and not re.search(r"\w[./]\w", text)
            hint = _hint(name_of(text), is_sub_heading=True) if is_group and self._announced else None
            self._outer_bullet = (block.level, hint)
            self._open.lines.append((block.line, text, self._hint))
        else:
            self._open.lines.append((block.line, text, self._outer_bullet[1]))
