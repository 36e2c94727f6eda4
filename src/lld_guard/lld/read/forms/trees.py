"""A directory tree, or a plain list of paths, in a code block.

shop/
├── cart.py      # MODIFY: apply coupons
└── coupons.py   # NEW
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lld_guard.lld.markdown.languages import in_english, with_ascii_punctuation
from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.passages import Passage
from lld_guard.lld.read.paths import MAX_DEPTH, USUAL_ROOTS, is_surely_a_path, read_path
from lld_guard.lld.read.vocabulary import ChangeType, is_usual_type, read_type, suggests_new
from lld_guard.patterns import regex
from lld_guard.repo.tree import ancestors

_ENTRY = regex(
    r"(?P<margin>(?:[+`\\|]-{2,}|[\s│|]|[├└┣┗╰][─━-]*|[-*] (?=\S))*+)(?:[📁📂📄] ?)?"
    r"(?P<sign>[AMD+~] +|\[[A-Za-z]{1,8}\] +)?(?P<name>[\w./@\[(<{$*][^\s#←]*+)(?P<note>.*)"
)
_NOTE_START = regex(r"\s*$|\s*(?:#|//|<-|←|[-–—(\[*✨🆕✏📝🔧❌⭐])|\s{2,}|\s+[A-Z]{3,}\b")
_MARK_ANYWHERE = regex(r"[(\[]([^()\[\]]{1,20})[)\]]|\b([A-Z]{3,8})\W*$")
# As in "DELETE endpoint" and "GET, PUT, DELETE", which tell what the file does.
_HTTP_OR_SQL = regex(r"\b(?:DELETE|UPDATE)(?= [a-z/]|[/,] ?[A-Z]{3})|(?<=[A-Z]{3})[/,+ ]+(?:DELETE|UPDATE)\b")
_LANGUAGES = ("text", "txt", "plain", "plaintext", "tree", "diff", "none")
_ABOUT_LAYOUT = regex(r"structure|layout|tree|files|director|organi[sz]ation|source code")
_CURRENT = regex(r"\b(?:current|existing|before|today|documentation)\b")


class _Entry(NamedTuple):
    line: int
    name: str
    path: str
    change: ChangeType | None
    is_marked: bool


def read(passage: Passage) -> list[Mention]:
    if not (passage.is_shell or passage.language.lower() in _LANGUAGES) or passage.kind != "fence":
        return []
    entries = list(_entries(passage))
    if 2 * len(entries) < sum(bool(line.strip(" │|")) for line in passage.text.split("\n")):
        return []
    folders = {folder for entry in entries for folder in ancestors(entry.path.rstrip("/"))}
    tops = {entry.path.partition("/")[0] for entry in entries}
    # The top line is often the repository's own name.
    top = "" if len(tops) != 1 or not tops.isdisjoint(USUAL_ROOTS) else f"{tops.pop()}/"
    lists_all = not any(entry.is_marked for entry in entries) and _is_planned_layout(passage)
    claims: list[Mention] = []
    for entry in entries:
        is_leaf = entry.path.rstrip("/") not in folders and not entry.path.endswith("/")
        if entry.change or (is_leaf and (lists_all or passage.scope.change)):
            claims += _claims(passage, entry, top, is_leaf=is_leaf)
    return claims


def _claims(passage: Passage, entry: _Entry, top: str, *, is_leaf: bool) -> Iterator[Mention]:
    # Under "Modified files", a tree may also show unchanged neighbours.
    is_listed_whole = entry.change is None and passage.scope.change and entry.name == entry.path
    is_declared = entry.is_marked or is_listed_whole
    change = entry.change or passage.scope.change
    if not is_leaf and change not in (ChangeType.ADD, ChangeType.DELETE):
        return
    for named in read_path(entry.path):
        variant = named.path.removeprefix(top) if top and named.path.startswith(top) else ""
        written = named.written if entry.name == entry.path else entry.name
        yield Mention(
            passage,
            entry.line,
            written,
            passage.scope,
            named._replace(written=written, variant=variant),
            change,
            Strength.DECLARED if is_declared else Strength.STATED,
            is_directory=not is_leaf,
            must_exist=change not in (None, ChangeType.ADD, ChangeType.EITHER),
        )


def _is_planned_layout(passage: Passage) -> bool:
    topic = in_english(passage.scope.topic)
    return bool(_ABOUT_LAYOUT.search(topic)) and not (_CURRENT.search(topic) or passage.scope.is_reference)


def _entries(passage: Passage) -> Iterator[_Entry]:
    above: list[tuple[int, _Entry]] = []
    """The column of each entry that the next one may lie in."""
    for line, text in passage.numbered():
        match = _ENTRY.match(with_ascii_punctuation(text[:500]))
        if not match:
            continue
        name, bracket, rest = match["name"], "", ""
        if not name.endswith("/"):
            name, bracket, rest = re.sub(r"(\.\w+)\(", "\\1\0", name).partition("\0")
        note = "(" * bool(bracket) + rest + match["note"]
        if not _NOTE_START.match(note) or name.endswith(":"):
            continue
        column = match.end("margin")
        while above and (above[-1][0] >= column or len(above) > MAX_DEPTH):
            above.pop()
        parent = above[-1][1] if above else None
        if parent and is_surely_a_path(parent.name) and not parent.name.endswith("/"):
            continue  # What a file holds, such as its functions.
        path = f"{parent.path.rstrip('/')}/{name}" if parent else name
        change, is_marked = _change(match["sign"] or "", note)
        if parent and parent.change is ChangeType.ADD:
            change, is_marked = ChangeType.ADD, is_marked or parent.is_marked
        above.append((column, _Entry(line, name, path, change, is_marked)))
        yield above[-1][1]


def _change(sign: str, note: str) -> tuple[ChangeType | None, bool]:
    """Also says whether it is a mark, as "# MODIFY" is, or only words, as in "# Update the totals"."""
    note = _HTTP_OR_SQL.sub("it", note).lstrip(" \t#/<-←–—*⭐")
    note = re.sub(r"(?i)^existing\W+(?=extend|modif|updat)(\w+).*", r"\1", note)
    shouted = re.match(r"[A-Z]{3,8}\b", note)
    elsewhere = [match[1] or match[2] for match in _MARK_ANYWHERE.finditer(note)]
    emoji = "" if note.isascii() else note[:1]
    for mark in (sign.strip(), note, shouted[0] if shouted else "", emoji, *elsewhere):
        reading = read_type(mark)
        if reading.plain_type and (mark == sign.strip() or is_usual_type(mark)):
            is_certain = not reading.if_present and reading.plain_type is not ChangeType.RENAME
            # A tree is a sketch, so only a mark that stands out is held against it as a fact.
            stands_out = mark != note or bool(shouted) or not (note[0].isalpha() and note[0].isascii())
            return (reading.plain_type, stands_out) if is_certain else (ChangeType.EITHER, False)
    if suggests_new(note) and in_english(note).startswith("new"):
        return ChangeType.EITHER, False
    # "# Update endpoint" may tell what a new file does, so these words claim no existence.
    is_about_change = is_usual_type(note) and read_type(note).change and not note.lower().startswith("test")
    return ChangeType.EITHER if is_about_change else None, False
