"""What the forms share: from a cell of paths and the words around it to mentions."""

import re

from lld_guard.findings import quote
from lld_guard.lld.markdown.languages import in_english
from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.passages import CHECKBOX
from lld_guard.lld.read.path_cell import MAX_CELL, PathCell, read_path_cell
from lld_guard.lld.read.paths import MAX_DEPTH, beside, looks_like_path
from lld_guard.lld.read.vocabulary import ChangeType, TypeReading, read_type, suggests_new
from lld_guard.patterns import regex
from lld_guard.wording import shorten

_OTHER_NAME = regex(r"(?:\b(from|to|was)|→|->)\s+(`[^`]+`|[\w./-]+)", re.IGNORECASE)
_LEAD = regex(
    rf"(?:{CHECKBOX}\*?\s+|[•✅☐☑✓✔]\ufe0f?\s*"
    r"|[*_]{0,2}(?:[A-Z]{1,4}-?\d+[a-z]?|\d+[a-z]?(?:\.\d+)*)(?:[.):][*_]{0,2}|[*_]{0,2})\s+"  # T001, 1.2
    r"|\[(?:P|[A-Z]{1,3}-?\d+|(?!New|Add|Creat|Modif|Edit|Updat|Chang|Delet|Remov|Renam|Mov)[A-Z][a-z]+)"
    r"\]\s+"  # tags that are no types
    r"|[*_]{0,2}(?i:(?:sub-?)?task|step|phase|file(?= \d))(?: [\w.]{1,6})?[*_]{0,2}:[*_]{0,2}\s+)*+"
)
_NEW_MARK = regex(r"(?i)\W*(?:new|created?)(?: \w+)?\W*")


def without_lead(text: str) -> str:
    """A task's own words, without its checkbox, id and tags."""
    lead = _LEAD.match(text)
    return text[lead.end() :] if lead else text


def as_stated(mentions: list[Mention]) -> list[Mention]:
    """Weaken them, so that a false one only gets a warning."""
    return [each._replace(strength=Strength.STATED, is_listed=False) for each in mentions]


def mentions_of(like: Mention, cell: PathCell, kind: TypeReading, description: str = "") -> list[Mention]:
    """One for each path of the cell.

    `kind` is the entry's own type. Without one, a remark after the path gives it, or else the scope does.
    """
    if fault := _fault(like.cell, cell):
        return [like._replace(change=kind.change, fault=fault)]
    found = []
    for index, named in enumerate(cell.paths):
        # In "Modify: `a.py`, `b.py` (new)" only the second is new.
        has_own_type = kind.change and not like.layout.columns and "(new)" in like.cell.lower()
        remarks = cell.remarks.get(index, []) if has_own_type else cell.remarks_on(index)
        readings = [kind, *map(read_type, remarks)]
        is_directory = named.is_directory or any(reading.is_directory for reading in readings)
        mention = like._replace(named=named, is_alternative=cell.are_alternatives, is_directory=is_directory)
        if like.unknown_type is None:
            mention = _with_type(mention, kind.change, remarks, description)
        if any(reading.if_present for reading in readings):
            mention = mention._replace(must_exist=False)
        found.append(_with_both_names(mention, cell, description))
    return found


def _with_type(mention: Mention, own: ChangeType | None, remarks: list[str], description: str) -> Mention:
    """Structure wins over wording: a type of its own outranks any remark but "(new)"."""
    remarked = next(filter(None, (read_type(remark).plain_type for remark in remarks)), None)
    words = [*remarks, description]
    change = own or remarked or mention.scope.change
    if change is ChangeType.MODIFY and remarked is ChangeType.ADD and mention.layout.type_column is None:
        is_marked = any(_NEW_MARK.fullmatch(in_english(remark)) for remark in remarks)
        change = ChangeType.ADD if is_marked else change
    if change is None:
        is_changed = any(
            read_type(text).change is ChangeType.MODIFY for text in words if " if " not in text[:20]
        )
        is_called_existing = any(text.lower() in ("existing", "exists") for text in words)
        is_old = is_changed or is_called_existing or mention.scope.is_affected
        return mention._replace(
            strength=Strength.STATED, must_exist=is_old and not any(map(suggests_new, words))
        )
    if change is ChangeType.MODIFY and not (own or remarked) and any(map(suggests_new, words)):
        return mention._replace(strength=Strength.STATED, change=ChangeType.EITHER)
    return mention._replace(change=change, must_exist=change not in (ChangeType.ADD, ChangeType.EITHER))


def _with_both_names(mention: Mention, cell: PathCell, description: str) -> Mention:
    """A rename gives its names around an arrow, or one of them in a remark: "from `old.py`"."""
    source, own = cell.renamed_from, cell.paths[0]
    if source and source.path != own.path and mention.change is not ChangeType.ADD:
        if mention.unknown_type is None:
            return mention._replace(
                must_exist=mention.must_exist or mention.change in (None, ChangeType.EITHER),
                strength=Strength.DECLARED if mention.is_in_table else mention.strength,
                renamed_from=source,
                change=ChangeType.RENAME,
            )
    elif mention.change is ChangeType.RENAME and len(cell.paths) == 1:
        for match in _OTHER_NAME.finditer(" ".join([*cell.remarks_on(0), description])[:MAX_CELL]):
            found = read_path_cell(match[2].rstrip("."))
            other = None if _fault(match[2], found) else beside(found.paths[0], own)
            if other and not other.slot and looks_like_path(other.written) and other.path != own.path:
                if (match[1] or "").lower() in ("from", "was"):
                    return mention._replace(renamed_from=other._replace(is_doubtful=True), named=own)
                return mention._replace(renamed_from=own, named=other)
    return mention


def _fault(text: str, cell: PathCell) -> str:
    if len(text) > MAX_CELL and cell.paths and not cell.remarks:
        return f"has more than {MAX_CELL:,} characters where its path should be"
    if not cell.paths:
        return f"has no path: {quote(shorten(text))} does not name a file" if text else "has no path"
    for named in filter(None, [cell.renamed_from, *cell.paths]):
        if named.path.count("/") > MAX_DEPTH or not named.path.isprintable():
            return f"has a path that no file could have: {quote(shorten(named.path))}"
    return ""
