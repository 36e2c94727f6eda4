"""Writes the rows that rules offer: new ones, and a design's own with another type or path."""

import posixpath
import re
from collections.abc import Mapping

from lld_guard.lld.design import Design
from lld_guard.lld.markdown.inline import CODE, tidy
from lld_guard.lld.read.mention import Layout
from lld_guard.lld.read.paths import NamedPath
from lld_guard.lld.read.vocabulary import ChangeType, read_type
from lld_guard.lld.resolve.target import Target
from lld_guard.patterns import regex
from lld_guard.repo.tree import name_in, parent_of
from lld_guard.wording import listing, show

TABLE = Layout(columns=3, type_column=1)
# As in `Modify:`, `**Modify**:`, `[MODIFY]` or `(modify)`. Code spans are matched only to pass over them.
_TYPE_MARK = regex(rf"{CODE}|(?<![\w/.-])(?P<word>[^\W\d_]+)(?=[*_]*[:\])]|[*_\s]*$)")
_PLAIN_PATH = regex(r"[\w./@+=$*\[\]()-]+")
_TREE_BRANCH = regex(r"[│├└┣┗╰]|[+`\\|]--|^\s+[\w.-]+(?:\s|$)")


def layout_near(design: Design, path: str) -> str:
    """A sentence on what the repository holds near a path that it lacks."""
    tree = design.tree
    if obstacle := tree.obstacle(path):
        return f"{show(obstacle[0])} is a {obstacle[1]}, and nothing is looked up through it."
    directory, wrong, _ = tree.split_at_absent(path)
    if not directory and "/" in path and tree.source_roots:
        return f"The code here is in {listing([f'{root}/' for root in tree.source_roots])}."
    alike = design.suggester.index.most_alike(directory, wrong)
    names = [name_in(other) + "/" * tree.is_directory(other) for other in alike]
    place = show(f"{directory}/") if directory else "The root"
    return f"{place} holds {listing(names, total=len(tree.directories[directory])) if names else 'nothing'}."


def sample_path(design: Design) -> str:
    return "/".join([*design.tree.source_roots[:1], "new_file.ext"])


def likely_type(design: Design, path: str) -> str:
    return "Modify" if design.tree.exists(path) or design.tree.has_match(path) else "Add"


def directory_row(design: Design, beside: Target, directory: str) -> str:
    like = design.document.line(beside.line)
    change = "Add (Directory)" if beside.mention.layout.columns else "Create"
    return beside.mention.layout.write(like, f"{directory}/", change, "New directory")


def rows_to_add(design: Design, path: str, change: str, beside: Target | None = None) -> str:
    """A new row, and its directory's if needed, to replace `beside` or else to end the list."""
    if not (like := beside or design.last_row):
        return TABLE.write("", path, change)
    written = like.mention.layout.write(design.document.line(like.line), path, change)
    return under_directory(design, like, path, change, written, like.line + (beside is None))


def retyped(design: Design, row: Target, change: str) -> str:
    """The row's line with another type and all its other words; empty if that cannot be written."""
    if design.rows_on_line[row.line][1:] or not row.path or not row.mention.is_listed:
        return ""
    path, line = row.path + "/" * row.is_directory, design.document.line(row.line)
    if row.mention.layout.columns:
        written = _with_type_cell(line, row.mention.layout, change + " (Directory)" * row.is_directory)
        if not written and row.mention.layout.takes_any_type:
            return rows_to_add(design, path, change, row)  # The row has too few cells.
    else:
        written = _with_type_word(line, row, change)
    return written and under_directory(design, row, path, change, written, row.line)


def _with_type_cell(line: str, layout: Layout, change: str) -> str:
    cells = re.split(r"(?<!\\)\|", line)
    index = -1 if layout.type_column is None else layout.type_column + (not cells[0].strip(" \t>"))
    if not 0 <= index < len(cells) - (not cells[-1].strip()):
        return ""
    cells[index] = f" {change} "
    return "|".join(cells)


def _with_type_word(line: str, row: Target, change: str) -> str:
    for mark in _TYPE_MARK.finditer(line):
        word = mark["word"] or ""
        if word == row.mention.unknown_type or (word and row.change and read_type(word).change is row.change):
            return line[: mark.start()] + (change.upper() if word.isupper() else change) + line[mark.end() :]
    return ""


def under_directory(design: Design, like: Target, path: str, change: str, written: str, line: int) -> str:
    """The row `written`, below a row for its directory if that must be declared at this line."""
    is_new_file = change in ("Add", "Add/Modify") and not path.endswith("/")
    directory = design.directories.to_declare(path, line) if is_new_file else ""
    return f"{directory_row(design, like, directory)}\n{written}" if directory else written


def type_name(change: ChangeType) -> str:
    return {ChangeType.EITHER: "Add/Modify", ChangeType.KEEP: "Exists"}.get(change, change.title())


def repathed(design: Design, row: Target, corrections: Mapping[str, str]) -> str:
    """The row's line with real paths in place of those written; empty if that cannot be done exactly."""
    line = design.document.line(row.line)
    # In a table, other cells may repeat the path.
    start = line.find(row.mention.cell) if row.mention.layout.columns else -1
    start, end = (start, start + len(row.mention.cell)) if start >= 0 else (0, len(line))
    text = line[start:end]
    on_line = [n for other in design.rows_on_line[row.line] for n in other.mention.all_named]
    for written, path in corrections.items():
        named = next((named for named in on_line if named.written == written), NamedPath(written, written))
        if "{" in written or not _PLAIN_PATH.fullmatch(path) or written not in tidy(line):
            return ""
        text = _rewritten(text, named, path, parent_of(design.path))
        if not text:
            return ""
    return line[:start] + text + line[end:]


def _rewritten(text: str, named: NamedPath, path: str, folder: str) -> str:
    if named.link:
        text = text.replace(f"]({named.link}", f"]({_target(named, path, folder)}", 1)
        if named.link == named.written:
            return text
    spelling = _like(named, path)
    is_shorthand = named.written.startswith(".") and not named.path.endswith(named.written.lstrip("."))
    if (_TREE_BRANCH.search(text) and (spelling == path and named.written != named.path)) or is_shorthand:
        return ""  # It would have to move to another branch, or be spelt out.
    place = rf"(?<![A-Za-z0-9./-]){re.escape(named.written)}(?![A-Za-z0-9/-]|[._][A-Za-z0-9])"
    slash = "/" * named.written.endswith(("/", "\\"))
    # Only the first, since a description may speak of the old name.
    text, count = re.subn(place, lambda _: spelling + slash, text, count=1)
    return text if count else ""


def _like(named: NamedPath, path: str) -> str:
    """The new path, starting from the same folder as the written one if it can."""
    written = named.written.rstrip("/")
    if written.endswith(f"/{named.path}"):
        return written.removesuffix(named.path) + path  # An absolute path stays one.
    if named.path.endswith(f"/{written}"):
        start = named.path.removesuffix(written)
        if path.startswith(start) or not named.link:
            return path.removeprefix(start)
    return path


def _target(named: NamedPath, path: str, folder: str) -> str:
    is_from_root = named.link.lstrip("/") == named.path or ":" in named.link
    if is_from_root and named.link.endswith(named.path):
        return named.link.removesuffix(named.path) + path
    return posixpath.relpath(f"/{path}", f"/{folder}")
