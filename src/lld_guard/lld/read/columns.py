"""Which columns of a table hold its paths and its change types."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lld_guard.lld.markdown.inline import name_of, plain
from lld_guard.lld.markdown.languages import in_english
from lld_guard.lld.read.paths import is_surely_a_path, looks_like_path, may_hold_path
from lld_guard.lld.read.vocabulary import nearest_type, read_type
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


def column_names(header: Sequence[str]) -> list[str]:
    return [name_of(in_english(plain(cell))) for cell in header]


def read_columns(header: Sequence[str], body: Sequence[Sequence[str]]) -> Columns | None:
    """None if the table is not about files, or only reports on whether they exist."""
    names = column_names(header)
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
