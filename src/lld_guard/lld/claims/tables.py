"""The rows of one table of files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lld_guard.lld.claims.change_types import ChangeType, TypeReading, nearest_type, read_type
from lld_guard.lld.claims.path_cell import is_struck_out, read_path_cell
from lld_guard.lld.claims.paths import Exists, looks_like_path
from lld_guard.lld.claims.rows import Layout, Row, make_rows
from lld_guard.lld.markdown.blocks import split_cells
from lld_guard.lld.markdown.text import name_of, plain

# Best first.
_PATH_COLUMNS = (
    re.compile(r"(?:(?:file|full|relative|repo|target) ?)?paths?"),
    re.compile(r"(?:\w+ )?(?:files?|file ?names?|paths?)(?: \w+){0,3}"),
    re.compile(r"director(?:y|ies)|folders?"),
)
_TYPE_COLUMN = re.compile(
    r"(?:change|modification|action|edit) ?(?:type|kind)|(?:type|kind) of change|op(?:eration)?"
)
_MAYBE_TYPE_COLUMN = re.compile(r"actions?|type|changes?|kind|status|modifications?|state|new\b.*")
_DESCRIBES_CHANGE = re.compile(r"actions?|changes?|modifications?")
_OLD_PATH_COLUMN = re.compile(r"from|(?:old|current|source|original)(?: path| file| name| location)?")
_NEW_PATH_COLUMN = re.compile(r"to|(?:new|destination|target)(?: path| file| name| location)?")
_CHECKLIST_COLUMN = re.compile(r"\b(?:exists?|verified|validated|valid|present)\b")
_TOTAL = re.compile(r"(?:grand |sub ?)?totals?\b(?![./_-])|\d+ files\b", re.IGNORECASE)
_NOTHING = re.compile(r"\W{0,3}(?:none|n/?a|no (?:\w+ )?(?:files?|changes?)\b.*)?\W*", re.IGNORECASE)
_LEFT_OUT = re.compile(r"[\[(]?(?:\.{3}|…)[\])]?|\[(?:[\w ]+ )?unchanged\]", re.IGNORECASE)
_DELIMITER = re.compile(r"[\s|:]*[-–—=][\s|:–—=-]*")
_SAMPLE_ROWS = 50


@dataclass(frozen=True, slots=True)
class FileTable:
    layout: Layout
    names: list[str]
    hint: ChangeType | None
    """The type that its heading gives to every row."""
    rename_column: int | None = None
    is_guess: bool = False
    """No column is named for paths or types: one only looks as if it held paths."""

    @property
    def is_checklist(self) -> bool:
        """It reports on paths, and plans no change to them."""
        return self.layout.type_column is None and any(map(_CHECKLIST_COLUMN.search, self.names))

    def read(self, line: int, text: str, exists: Exists) -> list[Row]:
        cells = split_cells(text)
        cells += [""] * (self.layout.columns - len(cells))
        written = cells[self.layout.path_column]
        type_cell = "" if self.layout.type_column is None else cells[self.layout.type_column]
        blank = Row(line, self.layout, written)
        if self._is_caption(text, cells, type_cell):
            return [blank]
        if self.rename_column is not None:
            written = f"{written} → {cells[self.rename_column]}"
        blank, kind = self._with_type(blank, cells, type_cell)
        rest = " ".join(cell for cell in cells if cell is not blank.cell)
        return make_rows(blank, read_path_cell(written, exists), kind, rest, exists)

    def _with_type(self, blank: Row, cells: list[str], type_cell: str) -> tuple[Row, TypeReading]:
        if self.layout.type_column is None:
            column = None if self.hint else _find(_DESCRIBES_CHANGE, self.names)
            told = TypeReading(self.hint) if column is None else read_type(cells[column])
            # Among the sentences under "Change", a row may still give a plain type.
            if column is None or (not told.is_prose and told.change is not ChangeType.EITHER):
                return blank, told
            return replace(blank, must_exist=told.change is ChangeType.MODIFY), TypeReading()
        kind = read_type(type_cell)
        if kind.change is None and not type_cell and self.hint:
            return blank, TypeReading(self.hint)
        may_be_prose = not _TYPE_COLUMN.fullmatch(self.names[self.layout.type_column])
        if kind.change is None and kind.is_prose and may_be_prose:
            return blank, TypeReading(ChangeType.EITHER)
        return (blank if kind.change else replace(blank, unknown_type=plain(type_cell))), kind

    def _is_caption(self, text: str, cells: list[str], type_cell: str) -> bool:
        """A total, a group's name, a repeated header, a withdrawn row, or a sentence under the table."""
        written = cells[self.layout.path_column]
        is_typed = read_type(type_cell).change not in (None, ChangeType.KEEP)
        if is_typed and written.startswith("`"):
            return False
        if is_struck_out(written) or _DELIMITER.fullmatch(text) or not any(cells):
            return True
        if _LEFT_OUT.fullmatch(plain(written)):
            return False
        first = plain(next(filter(None, cells)))
        if _TOTAL.match(first) or (_NOTHING.fullmatch(plain(written)) and written and not is_typed):
            return True
        if (
            name_of(written) == self.names[self.layout.path_column]
            and list(map(name_of, cells)) == self.names
        ):
            return True
        is_alone = sum(bool(cell.strip("-–— ")) for cell in cells) == 1 and self.layout.columns > 1
        names_a_file = " " not in first and looks_like_path(first) and not first.endswith("/")
        return (
            is_alone
            and not names_a_file
            and not is_typed
            and (self.layout.type_column is not None or "`" not in written)
        )


def read_header(header: str, body: Sequence[str], hint: ChangeType | None) -> FileTable | None:
    """None if the table is not about files."""
    names = [name_of(cell) for cell in split_cells(header)]
    sample = [split_cells(line) for line in body[:_SAMPLE_ROWS]]
    columns = [
        [row[index] for row in sample if index < len(row) and row[index]] for index in range(len(names))
    ]
    type_column = _type_column(names, columns)
    takes_additions = type_column is not None or hint in (None, ChangeType.ADD)
    old, new = _find(_OLD_PATH_COLUMN, names), _find(_NEW_PATH_COLUMN, names)
    if old is not None and new is not None and _holds_paths(columns[old]) and _holds_paths(columns[new]):
        return FileTable(Layout(len(names), old, type_column, takes_additions), names, hint, new)

    others = [index for index in range(len(names)) if index != type_column]
    named = [index for pattern in _PATH_COLUMNS for index in others if pattern.fullmatch(names[index])]
    candidates = [index for index in named if _holds_paths(columns[index])] or named
    if not candidates:
        candidates = [index for index in others if _holds_paths(columns[index])]
    if not candidates:
        return None
    layout = Layout(len(names), candidates[0], type_column, takes_additions)
    return FileTable(layout, names, hint, is_guess=not named and type_column is None)


def is_header(line: str) -> bool:
    """Whether a line that Markdown did not take for a table's header was meant as one."""
    cells = split_cells(line)
    is_named = any(pattern.fullmatch(name_of(cell)) for pattern in _PATH_COLUMNS for cell in cells)
    return (
        is_named
        and not any(looks_like_path(plain(cell)) and "." in cell for cell in cells)
        and "`" not in line
    )


def _find(pattern: re.Pattern[str], names: list[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)


def _holds_paths(cells: list[str]) -> bool:
    return 2 * sum(looks_like_path(plain(cell).partition(" ")[0]) for cell in cells) > len(cells)


def _type_column(names: list[str], columns: list[list[str]]) -> int | None:
    certain = _find(_TYPE_COLUMN, names)
    if certain is not None:
        return certain
    shares = {
        index: _share_of_types(columns[index], name)
        for index, name in enumerate(names)
        if _MAYBE_TYPE_COLUMN.fullmatch(name) and columns[index]
    }
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best is not None and shares[best] >= 0.5 else None


def _share_of_types(cells: list[str], name: str) -> float:
    """Under "Change" there is often prose, and under "Type" the kind of file, such as "Test" or "Config"."""
    total = 0.0
    for cell in cells:
        kind = read_type(cell)
        if kind.is_prose or (name == "type" and name_of(cell) in ("test", "tests", "directory", "reference")):
            continue
        if kind.change:
            total += 1
        elif name.startswith("action") or nearest_type(cell):
            total += 0.5
    return total / len(cells)
