"""A file list with one heading for each file, as in "### [MODIFY] `pkg/a.py`"."""

import re

from lld_guard.lld.claims.bullets import read_bullet
from lld_guard.lld.claims.change_types import ChangeType, read_type
from lld_guard.lld.claims.links import with_link_targets
from lld_guard.lld.claims.parts import FILE_LIST, PATH_SIGN, type_from_heading
from lld_guard.lld.claims.path_cell import MAX_CELL
from lld_guard.lld.claims.paths import Exists, looks_like_path
from lld_guard.lld.claims.rows import Layout, Row
from lld_guard.lld.markdown.document import Section
from lld_guard.repo.tree import name_in

_NUMBERING = re.compile(r"(?:\d+(?:\.\d+)*[.)]?\s+)?(?:\**File(?: \d+)?\**:\**\s+)?", re.IGNORECASE)
_TYPE_BELOW = re.compile(r"\W*(?:change(?: type)?|action|type|status)\W{0,2}:(.+)", re.IGNORECASE)
# Away from a heading that announces files, "Update `Node.js`" is a step, and "DELETE /users" a route.
_TAGGED = re.compile(r"\W*\w+(?:\]|\W{0,2}:)|.*[(\[]")


def read_heading(section: Section, exists: Exists, folder: str) -> list[Row]:
    """The rows that the section's heading gives; none if it is no file's heading."""
    text = _NUMBERING.sub("", section.heading[:MAX_CELL], count=1)
    if not section.parent or not PATH_SIGN.search(text):
        return []
    is_in_list = section.parent.within(FILE_LIST)
    stated = _type_below(section)
    if not (is_in_list or stated or _TAGGED.match(text)):
        return []
    text, layout = with_link_targets(text, folder, exists), Layout(heading_level=section.level)
    # First without the hint, which would override the heading's own "(new)".
    rows = read_bullet(section.line, text, layout, None, exists, announced=True)
    hint = stated or type_from_heading(section.parent)
    if hint and not any(row.change for row in rows):
        rows = read_bullet(section.line, text, layout, hint, exists, announced=True)
    if is_in_list:
        # A directory with no type only groups what stands below it.
        return [row for row in rows if row.change or _names_file(row)]
    return [row for row in rows if row.change and (_names_file(row) or _is_in_repository(row, exists))]


def _names_file(row: Row) -> bool:
    named = row.named or row.unfilled
    return named is not None and not row.is_directory and looks_like_path(name_in(named.path))


def _is_in_repository(row: Row, exists: Exists) -> bool:
    return bool(row.path) and (row.is_directory or exists(row.path.partition("/")[0]))


def _type_below(section: Section) -> ChangeType | None:
    """From a line such as "**Action:** Create" at the start of the section."""
    lines = (line for block in section.blocks[:3] if block.kind in ("text", "item") for line in block.lines)
    readings = (read_type(match[1]) for line in lines if (match := _TYPE_BELOW.match(line)))
    return next((reading.change for reading in readings if not reading.is_prose), None)
