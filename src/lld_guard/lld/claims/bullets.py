"""The rows that one bullet gives, as in "Create: `pkg/a.py`"."""

import re

from lld_guard.lld.claims.change_types import ChangeType, TypeReading, read_type
from lld_guard.lld.claims.path_cell import MAX_CELL, PathCell, read_path_cell
from lld_guard.lld.claims.paths import Exists, looks_like_path
from lld_guard.lld.claims.rows import Layout, Row, make_rows
from lld_guard.repo.file_kinds import is_source

_CHECKBOX = re.compile(r"\[[ xX]\]\s+")
_LABELLED = re.compile(r"([^`:]{1,40}):(?:\*{1,2}(?=\s|$)|_{1,2}(?=\s|$))?\s*(.*)")
_VERB_FIRST = re.compile(r"([^`:]{1,25}?)[\s–—-]+(\[?`.*)")
_ATTRIBUTE = re.compile(r"\w+(?:\.\w+)*\.(?!(?:md|txt|json|ya?ml|toml|cfg|ini|lock|xml|csv|rst)$)\w+")
# Away from a heading that announces files, "Fix: ..." or "Update: ..." starts many a bullet that is no row.
_PLAN_LABEL = re.compile(
    r"\W*(?:create|add|new|modify|edit|delete|remove|rename|move|test)s?\b", re.IGNORECASE
)
_PLAN_ROW = re.compile(
    r"\W*(create|modify|delete)\W{0,2}:[*_]{0,2}\s++(?!\W*(?:no|none|nothing|n/?a)\b|\W*$)(.+)", re.IGNORECASE
)


def is_labelled_row(text: str) -> bool:
    labelled = _LABELLED.match(text)
    return bool(labelled and labelled[2] and _PLAN_LABEL.match(text) and not read_type(labelled[1]).is_prose)


def read_bullet(
    line: int, text: str, layout: Layout, hint: ChangeType | None, exists: Exists, *, announced: bool
) -> list[Row]:
    """`announced` says that the bullet stands where files are listed, so that more forms count."""
    text = text[box.end() :] if (box := _CHECKBOX.match(text)) else text
    labelled = _LABELLED.match(text)
    parts = labelled or (_VERB_FIRST.match(text) if announced else None)
    kind = read_type(parts[1]) if parts else TypeReading()
    if parts and kind.change and not kind.is_prose:
        cell = read_path_cell(parts[2], exists)
        if announced:
            is_slot = (
                kind.change in (ChangeType.ADD, ChangeType.MODIFY, ChangeType.DELETE) and "TBD" in parts[2]
            )
            is_row = _leads_with_path(cell, exists) or is_slot
        else:
            is_row = bool(_PLAN_LABEL.match(parts[1])) and _leads_with_path(cell, exists)
        return make_rows(Row(line, layout, parts[2]), cell, kind, "", exists) if is_row else []
    if not announced:
        return []
    cell = read_path_cell(text[:MAX_CELL], exists)
    if not _leads_with_path(cell, exists):
        return []
    return make_rows(Row(line, layout, text), cell, TypeReading(hint), "", exists)


def read_among_rows(line: int, text: str, layout: Layout, exists: Exists) -> list[Row]:
    """Among the rows of a plan, "Modify: every caller" is a row as well, though no path leads it."""
    parts = _PLAN_ROW.match(text)
    if not parts:
        return []
    cell = read_path_cell(parts[2], exists)
    # Inside a sentence, `shop.cart` is no file's name.
    cell.paths = [named for named in cell.paths if "/" in named.path or exists(named.path)]
    return make_rows(Row(line, layout, parts[2]), cell, read_type(parts[1]), "", exists)


def _leads_with_path(cell: PathCell, exists: Exists) -> bool:
    if not cell.paths or not cell.starts_with_path:
        return False
    first = cell.paths[0]
    # Without a directory, `Cart.total` looks much like a file.
    is_file_name = looks_like_path(first.written) and not _ATTRIBUTE.fullmatch(first.written)
    return bool(is_file_name or first.slot or exists(first.path) or is_source(first.path))
