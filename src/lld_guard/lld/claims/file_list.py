"""Picks the tables, bullets and headings that make up an LLD's file list."""

from collections.abc import Sized
from dataclasses import replace

from lld_guard.lld.claims.bullets import read_among_rows, read_bullet
from lld_guard.lld.claims.headings import read_heading
from lld_guard.lld.claims.links import with_link_targets
from lld_guard.lld.claims.parts import ASIDE, FILE_LIST, Part, parts_of
from lld_guard.lld.claims.paths import Exists, has_extension, is_glob
from lld_guard.lld.claims.rows import Row
from lld_guard.lld.markdown.document import Document, Section
from lld_guard.lld.markdown.parser import UnreadableError
from lld_guard.repo.tree import ancestors, name_in

MAX_ROWS = 5000
MAX_GLOBS = 2000  # Each may cost a pass over every path of the repository.


def read_file_list(document: Document, exists: Exists, folder: str = "") -> list[Row]:
    """`folder` is where the document lies, which its links start from."""
    sections = [section for section in document.sections if not section.within(ASIDE)]
    parts = [part for section in sections if section.within(FILE_LIST) for part in parts_of(section)]
    if not any(part.is_typed_table for part in parts):
        parts = [part for section in sections for part in parts_of(section)]
    tables = [part for part in parts if part.is_typed_table and part.announced]
    if tables:
        rows = _read(_beside_tables(parts, tables, document), exists, folder, typed_bullets_only=True)
    else:
        rows = _read_loose(parts, sections, exists, folder)
    if not any(row.named or row.fault for row in rows):
        rows = _read([part for part in parts if part.is_typed_table], exists, folder) or rows
    if len({row.path for row in rows if is_glob(row.path)}) > MAX_GLOBS:
        raise UnreadableError(f"lists more than {MAX_GLOBS:,} globs")
    return _with_evident_directories(rows)


def _read_loose(parts: list[Part], sections: list[Section], exists: Exists, folder: str) -> list[Row]:
    """With no proper table, bullets and headings list the files too."""
    headed: dict[Section, list[Row]] = {}
    for section in sections:
        if found := read_heading(section, exists, folder):
            headed[section] = found
            _require_few(headed)
    files = {section for section, found in headed.items() if not found[0].is_directory}
    loose = [part for part in parts if part.announced or not part.table]
    rows = _read([_as_notes(part) if part.section in files else part for part in loose], exists, folder)

    has_table = any(part.is_typed_table for part in parts)
    has_list = bool(rows) and any(part.announced and part.section not in files for part in loose)
    listed = {name for row in rows for name in (row.path, name_in(row.path)) if name}
    for section, found in headed.items():
        if section.within(FILE_LIST) or not (has_table or has_list):
            rows += [row for row in found if not _only_repeats(row, listed)]
    _require_few(rows)
    return sorted(rows, key=lambda row: row.line)


def _only_repeats(heading: Row, listed: set[str]) -> bool:
    """A heading that goes into the details of a listed file may leave out its directory or its type."""
    is_whole = heading.change and ("/" in heading.path or heading.is_directory)
    return heading.path in listed and not is_whole


def _as_notes(part: Part) -> Part:
    """Bullets under a file's heading describe it, unless they plainly are rows."""
    return replace(part, lines=[line._replace(announced=False) for line in part.lines])


def _beside_tables(parts: list[Part], tables: list[Part], document: Document) -> list[Part]:
    """Where there is a proper table, a looser list in another part of the document only repeats it."""
    kept = {_list_section(part.section) for part in tables}
    for section in document.sections:
        for before, after in zip(section.children, section.children[1:], strict=False):
            if before in kept and FILE_LIST.search(after.name):
                kept.add(after)
    certain = (part for part in parts if part.announced and not (part.table and part.table.is_guess))
    return [part for part in certain if _list_section(part.section) in kept]


def _list_section(section: Section) -> Section:
    while section.parent and section.parent.within(FILE_LIST):
        section = section.parent
    return section


def _read(parts: list[Part], exists: Exists, folder: str, *, typed_bullets_only: bool = False) -> list[Row]:
    rows: list[Row] = []
    for part in parts:
        start, passed_over = len(rows), []
        for line, written, hint, announced in part.lines:
            text = with_link_targets(written, folder, exists)
            # Bullets beside a table are notes on it, unless they plainly are rows.
            is_open = announced and (hint is not None or not typed_bullets_only)
            if part.table:
                rows += part.table.read(line, text, exists)
            elif found := read_bullet(line, text, part.layout, hint, exists, announced=is_open):
                rows += found
            elif is_open:
                passed_over.append((line, text))
            _require_few(rows)
        for line, text in passed_over if len(rows) > start else ():
            rows += read_among_rows(line, text, part.layout, exists)
            _require_few(rows)
    return sorted(rows, key=lambda row: row.line)


def _require_few(rows: Sized) -> None:
    if len(rows) > MAX_ROWS:
        raise UnreadableError(f"lists more than {MAX_ROWS:,} rows")


def _with_evident_directories(rows: list[Row]) -> list[Row]:
    """A path that other rows lie in is a directory, with or without its slash."""
    parents = {parent for row in rows for parent in ancestors(row.path)}
    return [
        replace(row, is_directory=True) if row.path in parents and not has_extension(row.path) else row
        for row in rows
    ]
