"""A row of the file list: one path, and what is to be done to it."""

import posixpath
import re
from dataclasses import dataclass, replace
from enum import StrEnum

from lld_guard.findings import quote
from lld_guard.lld.claims.change_types import ChangeType, TypeReading, read_type
from lld_guard.lld.claims.path_cell import MAX_CELL, PathCell, read_path_cell
from lld_guard.lld.claims.paths import MAX_DEPTH, Exists, NamedPath, looks_like_path
from lld_guard.repo.tree import name_in, parent_of
from lld_guard.wording import shorten

_OTHER_NAME = re.compile(r"(?:\b(from|to|was)|→|->)\s+(`[^`]+`|[\w./-]+)", re.IGNORECASE)


class Strength(StrEnum):
    DECLARED = "declared"
    STATED = "stated"


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """How one table, bullet list or run of headings writes its rows. Only a table has columns."""

    columns: int = 0
    path_column: int = 0
    type_column: int | None = None
    takes_additions: bool = True
    """False for a table whose heading makes every row something else, such as "Files to Delete"."""
    heading_level: int = 0

    @property
    def takes_any_type(self) -> bool:
        """Whether a row can state its own type, and does not get it from the table's heading."""
        return not self.columns or self.type_column is not None

    def write(self, like: str, path: str, change: str, note: str = "") -> str:
        """A new row that can stand beside the line `like`."""
        if not self.takes_additions:
            return Layout().write("- ", path, change)
        if self.heading_level:
            return f"{'#' * self.heading_level} {change}: {quote(path)}"
        margin = re.split(r"[^\s>]", like, maxsplit=1)[0]
        if not self.columns:
            bullet = re.match(r"[\s>]*(?:[-*+]|\d+[.)])\s+", like)
            return f"{bullet[0] if bullet else margin}{change}: {quote(path)}"
        cells = [""] * self.columns
        cells[-1] = note
        cells[self.path_column] = quote(path).replace("|", "\\|")
        if self.type_column is not None:
            cells[self.type_column] = change
        return f"{margin}| {' | '.join(cells)} |"


@dataclass(frozen=True, slots=True)
class Row:
    """A line that names several paths gives several rows. One with no path and no fault is a caption."""

    line: int
    layout: Layout
    cell: str
    """The text that holds the path."""
    named: NamedPath | None = None
    change: ChangeType | None = None
    is_directory: bool = False
    renamed_from: NamedPath | None = None
    must_exist: bool = False
    """Whether the row says that its path, or a rename's source, is there already."""
    unknown_type: str | None = None
    fault: str = ""
    """Why no path could be read. It completes "The row ..."."""
    unfilled: NamedPath | None = None
    """The row's one path, where the fault is a slot in it."""
    strength: Strength = Strength.DECLARED
    is_listed: bool = True
    """It stands in a file list, and not in a task or sentence."""
    is_missing: bool = False
    """Its path, or a rename's source, must exist, and the resolver found that it does not."""
    fits: tuple[str, ...] = ()
    """The real paths that it could mean, where nothing tells them apart."""
    unchecked: str = ""
    """Why the tree cannot say whether the path exists, as in "git ignores it"."""

    @property
    def path(self) -> str:
        """Empty where the row has no path inside the repository."""
        return self.named.path if self.named and not self.named.is_outside else ""

    @property
    def creates(self) -> bool:
        if self.change is ChangeType.RENAME:
            return self.renamed_from is not None
        return self.change in (ChangeType.ADD, ChangeType.EITHER)


def make_rows(blank: Row, cell: PathCell, kind: TypeReading, rest: str, exists: Exists) -> list[Row]:
    """Fill `blank` in for each path of the cell. `rest` is the line's other text."""
    if fault := _fault(blank.cell, cell):
        is_one_slot = len(cell.paths) == 1 and cell.paths[0].slot and not cell.renamed_from
        return [
            replace(blank, change=kind.change, fault=fault, unfilled=cell.paths[0] if is_one_slot else None)
        ]
    remarks = [read_type(remark) for remark in cell.remarks]
    change = kind.change
    if cell.renamed_from and change is not ChangeType.ADD:
        change = ChangeType.RENAME
    elif change is None and blank.unknown_type is None:
        change = next((remark.change for remark in remarks if _states_type(remark)), None)
    if change is ChangeType.RENAME and not cell.renamed_from:
        _find_other_name(cell, " ".join([*cell.remarks, rest]), exists)

    is_optional = kind.if_present or any(remark.if_present for remark in remarks)
    is_optional |= cell.are_alternatives and any(exists(named.path) for named in cell.paths)
    must_exist = blank.must_exist or change not in (None, ChangeType.ADD, ChangeType.EITHER)
    is_directory = kind.is_directory or any(remark.is_directory for remark in remarks)
    return [
        replace(
            blank,
            named=named,
            change=change,
            is_directory=is_directory or named.is_directory,
            renamed_from=cell.renamed_from if change is ChangeType.RENAME else None,
            must_exist=must_exist and not is_optional,
            unknown_type=None if change else blank.unknown_type,
        )
        for named in cell.paths
    ]


def _states_type(remark: TypeReading) -> bool:
    """A remark such as "(new)" does. "(tests)" and "(existing)" say nothing of the change."""
    return not remark.is_prose and remark.change not in (None, ChangeType.EITHER, ChangeType.KEEP)


def _fault(text: str, cell: PathCell) -> str:
    if len(text) > MAX_CELL and cell.paths and not cell.remarks:
        return f"has more than {MAX_CELL:,} characters where its path should be"
    if not cell.paths:
        return f"has no path: {quote(shorten(text))} does not name a file" if text else "has no path"
    for named in filter(None, [cell.renamed_from, *cell.paths]):
        if named.slot:
            place = "for its path" if named.slot == named.path else f"in {quote(shorten(named.path))}"
            return f"has an unfilled slot, {quote(shorten(named.slot))}, {place}"
        if named.path.count("/") > MAX_DEPTH or not named.path.isprintable():
            return f"has a path that no file could have: {quote(shorten(named.path))}"
    return ""


def _find_other_name(cell: PathCell, text: str, exists: Exists) -> None:
    """A rename that gives one of its two names in a remark: "from `old.py`", "to `new.py`"."""
    if len(cell.paths) != 1:
        return
    for match in _OTHER_NAME.finditer(text[:MAX_CELL]):
        found = read_path_cell(match[2].rstrip("."), exists)
        if _fault(match[2], found) or not looks_like_path(found.paths[0].written):
            continue
        other = [_in_same_directory(found.paths[0], cell.paths[0], exists)]
        if other[0].path == cell.paths[0].path:
            continue
        if (match[1] or "").lower() not in ("from", "was"):
            cell.renamed_from, cell.paths = cell.paths[0], other
        elif not exists(cell.paths[0].path) or exists(other[0].path):
            cell.renamed_from = other[0]
        return


def _in_same_directory(other: NamedPath, known: NamedPath, exists: Exists) -> NamedPath:
    """A remark gives a bare name for a file that stays in its directory."""
    if "/" in other.written or exists(other.path) or name_in(known.path) == other.path:
        return other
    return replace(other, path=posixpath.join(parent_of(known.path), other.path))
