"""The tables and runs of bullets in a section that may list files."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from lld_guard.lld.claims.bullets import is_labelled_row
from lld_guard.lld.claims.change_types import ChangeType, read_type
from lld_guard.lld.claims.rows import Layout
from lld_guard.lld.claims.tables import FileTable, is_header, read_header
from lld_guard.lld.markdown.blocks import Block
from lld_guard.lld.markdown.document import Section
from lld_guard.lld.markdown.text import name_of

_VERB = r"(?:chang|modif|creat|add|updat|delet|remov|touch|affect|impact|edit|renam|mov|involv|new)[a-z]{0,8}"
FILE_LIST = re.compile(
    r"^(?!no |if |when )(?:\w+ ){0,3}"
    rf"files(?: and (?:directories|folders))?(?: to(?: be)?| that(?: will)?(?: be)?)? {_VERB}\b"
    rf"|^(?:(?:list|summary|table) of |proposed |planned |expected |key )?"
    rf"(?:(?:(?:{_VERB}|and|or) )*files|file (?:changes?|inventory|list|manifest|plan|map|modifications))"
    r"(?: summary| table| list| overview| (?:in|by|for|per) .*)?$"
)
# These quote, check or reject a list. They never are the list.
ASIDE = re.compile(
    r"^(?:path validation|alternatives?|examples?|review log|out of scope|non goals|original (?:\w+ )?issue"
    r"|traceability|definition of done|rollback|files (?:\w+ )?(?:not|unchanged))\b"
)
_LABEL = re.compile(r"\*\*.+\*\*:?|__.+__:?|.+:|#+\S.*|.*<summary>.+", re.IGNORECASE)
_MAX_LABEL = 100
_NEW_WORD, _OLD_WORD = re.compile(r"\b(?:creat|add|new)"), re.compile(r"\b(?:modif|updat|chang|edit)")
PATH_SIGN = re.compile(r"`|\w[./]\w")


class Line(NamedTuple):
    number: int
    text: str
    hint: ChangeType | None = None
    """The type that a heading or an outer bullet gives it."""
    announced: bool = False


@dataclass(slots=True)
class Part:
    """A table or a run of bullets."""

    section: Section
    announced: bool
    """Whether a heading or label above it says that it lists files."""
    table: FileTable | None = None
    layout: Layout = field(default_factory=Layout)
    lines: list[Line] = field(default_factory=list)

    @property
    def is_typed_table(self) -> bool:
        return self.table is not None and self.table.layout.type_column is not None


def parts_of(section: Section) -> list[Part]:
    scan = _Scan(section)
    for block in section.blocks:
        scan.take(block)
    return scan.parts


def type_from_heading(section: Section) -> ChangeType | None:
    is_sub_heading = section.parent is not None and section.parent.within(FILE_LIST)
    return _hint(section.name, is_sub_heading=is_sub_heading)


def _hint(name: str, *, is_sub_heading: bool) -> ChangeType | None:
    """The type in a name such as "New files". Alone, "Files Modified" is also said of new ones."""
    if not is_sub_heading and not FILE_LIST.search(name):
        return None
    kind = read_type(name.replace(" to ", " "))
    is_precise = (is_sub_heading and "change" not in name) or name == "files to modify"
    if kind.is_prose or (_NEW_WORD.search(name) and _OLD_WORD.search(name)):
        return None
    if kind.change in (ChangeType.EITHER, ChangeType.KEEP) or (
        kind.change is ChangeType.MODIFY and not is_precise
    ):
        return None
    return kind.change


class _Scan:
    def __init__(self, section: Section) -> None:
        self.parts: list[Part] = []
        self._section = section
        self._in_list = self._announced = section.within(FILE_LIST)
        self._hint = self._section_hint = type_from_heading(section)
        self._table: Part | None = None
        self._bullets: Part | None = None
        self._outer: tuple[int, Line] | None = None
        """The level of the bullet that others are nested in, and what they take from it."""

    def take(self, block: Block) -> None:
        if block.kind == "table":
            self._start_table(block.lines[0], [Line(*pair) for pair in block.numbered()][2:])
        elif block.kind == "item":
            self._bullet(block)
        elif block.kind == "text" or (block.kind == "indented" and self._table):
            self._text(block)

    def _start_table(self, header: str, body: list[Line]) -> None:
        table = read_header(header, [line.text for line in body], self._hint)
        self._table = self._bullets = None
        if table and not table.is_checklist:
            self._table = Part(self._section, self._announced, table, lines=body)
            self.parts.append(self._table)

    def _text(self, block: Block) -> None:
        lines = [Line(number, text.strip()) for number, text in block.numbered()]
        for index, line in enumerate(lines):
            is_row = line.text.startswith("|") or line.text.count(" | ") > 1
            if is_row and self._table:
                # Cut off from its table by a blank line or a comment.
                self._table.lines.append(line)
            elif is_row and self._announced and is_header(line.text):
                # A table whose line of dashes is missing, or has the wrong number of cells.
                body = [row for row in lines[index + 1 :] if "|" in row.text and row.text.strip("|-: ")]
                self._start_table(line.text, body)
                return
            elif self._announced and is_labelled_row(line.text):
                self._add_bullet(line._replace(announced=True))
            elif block.kind == "text" and not block.level:
                self._prose(line.text)

    def _prose(self, text: str) -> None:
        """A bold line, or one that ends in a colon, acts as a small heading."""
        if len(text) <= _MAX_LABEL and _LABEL.fullmatch(text):
            name = name_of(text)
            self._announced = (self._in_list or bool(FILE_LIST.search(name))) and not ASIDE.search(name)
            self._hint = _hint(name, is_sub_heading=self._in_list) or self._section_hint
            self._bullets = None
        elif self._bullets or self._table:
            self._end_label()

    def _end_label(self) -> None:
        self._announced, self._hint, self._bullets = self._in_list, self._section_hint, None

    def _bullet(self, block: Block) -> None:
        text = block.lines[0]
        if self._outer and block.level > self._outer[0]:
            self._add_bullet(self._outer[1]._replace(number=block.line, text=text))
            return
        is_group = len(text) <= _MAX_LABEL and not PATH_SIGN.search(text)
        hint = _hint(name_of(text), is_sub_heading=True) if is_group and self._announced else None
        if is_group and not hint and not self._in_list and not is_labelled_row(text):
            self._end_label()  # A task's steps follow its files.
        # What is nested under a row describes it. What is nested under "Create:" is a row.
        self._outer = (block.level, Line(0, "", hint or self._hint, self._announced and is_group))
        self._add_bullet(Line(block.line, text, self._hint, self._announced))

    def _add_bullet(self, line: Line) -> None:
        if self._bullets is None:
            self._bullets = Part(self._section, self._announced)
            self.parts.append(self._bullets)
        self._bullets.lines.append(line)
