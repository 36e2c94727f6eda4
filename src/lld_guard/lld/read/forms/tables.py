"""A table with a column of paths.

| File | Change Type |
|---|---|
| `shop/cart.py` | Modify |
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lld_guard.lld.markdown.blocks import split_cells
from lld_guard.lld.markdown.inline import STRUCK, name_of, plain
from lld_guard.lld.markdown.languages import in_english
from lld_guard.lld.read.entries import as_stated, mentions_of
from lld_guard.lld.read.mention import Layout, Mention, Strength
from lld_guard.lld.read.passages import Passage
from lld_guard.lld.read.path_cell import read_path_cell
from lld_guard.lld.read.paths import is_surely_a_path, looks_like_path, may_hold_path
from lld_guard.lld.read.vocabulary import ChangeType, TypeReading, is_usual_type, nearest_type, read_type
from lld_guard.patterns import regex

# Best first.
_PATH_COLUMNS = (
    regex(r"(?:(?:file|full|relative|repo|target) ?)?paths?"),
    regex(r"(?:\w+ )?(?:files?|file ?names?|paths?)(?: \w+){0,3}"),
    regex(r"director(?:y|ies)|folders?"),
)
_TYPE_COLUMN = regex(
    r"(?:change|modification|modify|action|edit) ?(?:type|kind)|(?:type"
    r"|kind) (?:of )?(?:change|modif\w+)|op(?:eration)?"
)
_MAYBE_TYPE_COLUMN = regex(r"actions?|type|changes?|kind|status|modif\w+|state|new\b.*")
_OLD_PATH_COLUMN = regex(r"from|(?:old|current|source|original)(?: path| file| name| location)?")
_NEW_PATH_COLUMN = regex(r"to|(?:new|destination|target)(?: path| file| name| location)?")
_CHECKLIST_COLUMN = regex(r"\b(?:exists?|verified|validated|valid|present)\b")
_SAMPLE_ROWS = 50
_DESCRIBES_CHANGE = regex(r"actions?|changes?|modif\w+")
_TOTAL = regex(r"(?:grand |sub ?)?totals?\b(?![./_-])|\d+ files\b", re.IGNORECASE)
_NOTHING = regex(r"\W{0,3}(?:none|n/?a|no (?:\w+ )?(?:files?|changes?)\b.*)?\W*", re.IGNORECASE)
_LEFT_OUT = regex(r"[\[(]?(?:\.{3}|…)[\])]?|\[(?:[\w ]+ )?unchanged\]", re.IGNORECASE)
_DELIMITER = regex(r"[\s|:]*[-–—=][\s|:–—=-]*")


class Columns(NamedTuple):
    names: list[str]
    path: int
    type: int | None
    new_path: int | None = None
    """In a table of renames."""
    is_named: bool = True
    """The path column is called so, and does not only look as if it held paths."""
    holds_files: bool = False
    """Most of its paths surely are files, and no routes or packages."""

    @property
    def has_certain_types(self) -> bool:
        """Under "Status", "Type" or "Operation" the words may be about something else than a change."""
        name = "" if self.type is None else self.names[self.type]
        return bool(re.search("chang|action|modif|edit|new", name))

    @property
    def allows_prose_types(self) -> bool:
        return self.type is not None and not _TYPE_COLUMN.fullmatch(self.names[self.type])


def read(passage: Passage) -> Iterator[Mention]:
    if passage.kind != "table":
        return
    (_, header), *lines = passage.numbered()
    names = split_cells(header)
    rows = [(line, text, _cells(text, len(names))) for line, text in lines if text]
    columns = _read_columns(names, [cells for _, _, cells in rows])
    if not columns:
        return
    scope = passage.scope
    is_typed = columns.type is not None
    is_list = scope.is_list and (columns.is_named or is_typed or bool(scope.change))
    is_list = is_list or (columns.has_certain_types and columns.holds_files)
    if (not is_list and not (scope.is_list or columns.holds_files)) or (scope.is_reference and not is_typed):
        return
    scope = scope if columns.is_named or is_list else scope.as_notes()
    takes_additions = is_typed or scope.change in (None, ChangeType.ADD)
    layout = Layout(len(names), columns.path, columns.type, takes_additions)
    for line, text, cells in rows:
        blank = Mention(passage, line, cells[columns.path], scope, layout=layout, is_listed=is_list)
        if _is_caption(text, cells, columns):
            yield from [blank] if is_list else []
        elif is_list and (columns.is_named or passage.scope.is_list):
            for each in _row(blank, cells, columns):
                yield each._replace(named=each.named and each.named._replace(is_doubtful=False))
        else:
            yield from _in_another_table(_row(blank, cells, columns), columns)


def _cells(text: str, count: int) -> list[str]:
    """A row with too many cells has a bare pipe, most likely inside a code span."""
    cells: list[str] = []
    written = split_cells(text)
    for index, cell in enumerate(written):
        is_surplus = len(cells) + len(written) - index > count
        if is_surplus and cells and cells[-1].count("`") % 2:
            cells[-1] += f" | {cell}"
        else:
            cells.append(cell)
    return cells + [""] * (count - len(cells))


def _row(blank: Mention, cells: list[str], columns: Columns) -> list[Mention]:
    if shift := _shift(cells, columns):
        cells = cells[shift:]
        blank = blank._replace(cell=cells[columns.path])
    written = blank.cell if columns.new_path is None else f"{blank.cell} → {cells[columns.new_path]}"
    others = [cell for index, cell in enumerate(cells) if index not in (columns.path, columns.type) and cell]
    cell = read_path_cell(written)
    if columns.type is not None:
        blank, kind = _from_type_column(blank, cells[columns.type], columns)
        blank = blank._replace(is_inferred=_is_loose(cells[columns.type]))
        return mentions_of(blank, cell, kind, " ".join([cells[columns.type], *others]))

    # Among the sentences under "Change", a row may still give a plain type.
    by_name = zip(columns.names, cells, strict=False)
    told = next((cell for name, cell in by_name if _DESCRIBES_CHANGE.fullmatch(name)), "")
    is_new = any(read_type(other).plain_type is ChangeType.ADD for other in others if other[1:])
    marked = read_type(told).plain_type or (ChangeType.ADD if is_new else None)
    blank = blank._replace(is_inferred=not blank.scope.change and _is_loose(told))
    claims = mentions_of(blank, cell, TypeReading(marked), told or " ".join(others))
    if blank.is_listed and read_type(told).change is ChangeType.MODIFY:
        return [claim._replace(strength=Strength.DECLARED) if claim.must_exist else claim for claim in claims]
    return claims


def _is_loose(change: str) -> bool:
    """As "Split out of the cart" and "Rewrite (new)" are, but not "Refactor" or "Update the totals"."""
    return "(new)" in change.lower() or (len(change.split()) > 2 and not is_usual_type(change))


def _shift(cells: list[str], columns: Columns) -> int:
    """How far bare pipes in earlier prose have pushed the path to the right."""
    surplus = range(len(cells) - len(columns.names) + 1 if columns.path else 0)
    return next((by for by in surplus if looks_like_path(plain(cells[columns.path + by]))), 0)


def _from_type_column(blank: Mention, text: str, columns: Columns) -> tuple[Mention, TypeReading]:
    kind = read_type(text)
    if kind.change or (not text and blank.scope.change):
        return blank, kind
    # Under "Change" or "Action", only a slip for a type is a fault. Other words describe the change.
    if columns.allows_prose_types and text and (kind.is_prose or not nearest_type(text)):
        return blank, TypeReading(ChangeType.EITHER)
    return blank._replace(unknown_type=plain(text)), kind


def _in_another_table(claims: list[Mention], columns: Columns) -> Iterator[Mention]:
    """Where no list was announced, a row that names no file is no fault, and few types are marks."""
    for claim in claims:
        is_mark = columns.is_named and claim.change in (ChangeType.ADD, ChangeType.MODIFY)
        # Under "Package", `chart.js` is no file.
        is_mark = is_mark or (claim.is_listed and "/" in claim.path)
        if claim.named and is_mark:
            yield claim._replace(is_listed=True)
        elif claim.named:
            yield from as_stated([claim._replace(unknown_type=None)])


def _is_caption(text: str, cells: list[str], columns: Columns) -> bool:
    """A total, a group's name, a repeated header, a withdrawn row, or a sentence under the table."""
    written = cells[columns.path]
    change = None if columns.type is None else read_type(cells[columns.type]).change
    is_typed = change not in (None, ChangeType.KEEP)
    if is_typed and written.startswith("`"):
        return False
    if STRUCK.fullmatch(written) or _DELIMITER.fullmatch(text) or not any(cells):
        return True
    if _LEFT_OUT.fullmatch(plain(written)):
        return False
    first = plain(next(filter(None, cells)))
    if _TOTAL.match(first) or (_NOTHING.fullmatch(plain(written)) and written and not is_typed):
        return True
    if "`" not in text and _column_names(cells) == columns.names:
        return True
    is_alone = sum(bool(cell.strip("-–— ")) for cell in cells) == 1 and len(columns.names) > 1
    names_a_file = " " not in first and looks_like_path(first) and not first.endswith("/")
    return is_alone and not names_a_file and not is_typed and (columns.type is not None or "`" not in written)


def _column_names(header: Sequence[str]) -> list[str]:
    return [name_of(in_english(plain(cell))) for cell in header]


def _read_columns(header: Sequence[str], body: Sequence[Sequence[str]]) -> Columns | None:
    """None if the table is not about files, or only reports on whether they exist."""
    names = _column_names(header)
    # In a row with a bare pipe, cells stand under the wrong names.
    sample = [row for row in body[:_SAMPLE_ROWS] if len(row) <= len(names) or looks_like_path(plain(row[0]))]
    columns = [
        [row[index] for row in sample if index < len(row) and row[index]] for index in range(len(names))
    ]
    type_column = _type_column(names, columns)
    if type_column is None and any(map(_CHECKLIST_COLUMN.search, names)):
        return None
    old, new = _find(_OLD_PATH_COLUMN, names), _find(_NEW_PATH_COLUMN, names)
    if old is not None and new is not None and _holds_paths(columns[old]) and _holds_paths(columns[new]):
        return Columns(names, old, type_column, new, holds_files=_holds_files(columns[old]))

    others = [index for index in range(len(names)) if index != type_column]
    named = [index for pattern in _PATH_COLUMNS for index in others if pattern.fullmatch(names[index])]
    candidates = [index for index in named if _holds_paths(columns[index])] or named
    candidates = candidates or [index for index in others if _holds_paths(columns[index])]
    if not candidates:
        return None
    best = candidates[0]
    return Columns(names, best, type_column, is_named=bool(named), holds_files=_holds_files(columns[best]))


def _holds_files(cells: list[str]) -> bool:
    return 2 * sum(is_surely_a_path(_first_word(cell)) for cell in cells) >= len(cells)


def _first_word(cell: str) -> str:
    return re.split(r"[ ,(（、]", plain(cell).lstrip("("), maxsplit=1)[0]


def _find(pattern: re.Pattern[str], names: list[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)


def _holds_paths(cells: list[str]) -> bool:
    return 2 * sum(looks_like_path(_first_word(cell)) for cell in filter(may_hold_path, cells)) > len(cells)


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
