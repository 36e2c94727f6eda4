"""An entry of a list, a heading or a labelled line. Its type comes first, last, above it or on a line below.

- Modify: `shop/cart.py`
- `shop/coupons.py` (new)
### [MODIFY] `shop/cart.py`
**File**: `shop/cart.py`
"""

import re

from lld_guard.lld.markdown.languages import in_english, with_ascii_punctuation
from lld_guard.lld.read.entries import as_stated, mentions_of, without_lead
from lld_guard.lld.read.mention import Layout, Mention, Strength
from lld_guard.lld.read.passages import Passage
from lld_guard.lld.read.path_cell import MAX_CELL, PathCell, read_path_cell
from lld_guard.lld.read.paths import looks_like_path, may_hold_path
from lld_guard.lld.read.scope import Scope, label_name, under
from lld_guard.lld.read.vocabulary import (
    ChangeType,
    TypeReading,
    is_usual_type,
    read_type,
    speaks_of_changing,
    speaks_of_making,
    suggests_new,
)
from lld_guard.patterns import regex

_LABELLED = regex(r"((?:(?!\]\()[^`:\n]){1,60}):(?!//)(?:\*{1,2}(?=[\s`]|$)|_{1,2}(?=\s|$))?\s*")
_FILE = regex(r"(?:(?:target|source|primary|main) )?(?:files?|file ?(?:name|path)s?)(?: \d+)?")
# These often say where something new will be, so they claim no more than a place.
_PLACE = regex(r"(?:tests?|spec)(?: files?| locations?| paths?)|paths?|locations?|where|target|module")
_TYPE_LABEL = regex(r"changes?(?: type)?|action|type|status|operation")
# [MODIFY], (new), **Modify**, MODIFY, or an emoji.
_TAG = regex(
    r"[^\w`\[(*]{0,3}\**(\[[^\[\]`./]{1,25}\](?!\()|\([^()`./]{1,25}\)|[^`*./]{1,25}(?=\*\*)"
    r"|[A-Z]{3,8}(?= [^/])"
    r"|[➕✨🆕✏📝🔧➖🗑❌🚚]\ufe0f?)\**[\s–—-]*"
)
_VERB = regex(r"([^`:]{1,25}?)[\s–—-]+(?=[\[*]*`|[\w.-]+[./]\w)")
# As in "Modify: `a.py`; Create: `b.py`".
_FIRST_WORD = regex(r"\**[A-Z][a-z]+[*:]* \w")
_NEXT_ENTRY = regex(r"(?<=[`)])[;,.]? +(?:[·|] )?(?=\**(?:Create|Add|New|Modify|Delete|Test)\**:\** `)")
# As in "Remove: `total = 0`".
_LINE_OF_CODE = regex(r"`[^`/ ]* [^`]*[=;(]")
_NOTHING = regex(r"(?i)\W*(?:(?:no|none|nothing|n/?a)\b|$)")
# Away from a file list, these say "missing", "document" and "tool" as often as "delete" and "modify".
_VAGUE_SIGNS = "❌📝🔧"


def read(passage: Passage) -> list[Mention]:
    scope, text = passage.scope, without_lead(passage.text)
    if passage.kind in ("fence", "table") or not ("`" in text or ":" in text or may_hold_path(text)):
        return []
    text = text.replace("\n", " ")
    found = _after_file_label(passage, text)
    if not found and (passage.kind == "heading" or (passage.kind == "text" and passage.text[:2] == "**")):
        found = _titled(passage, text)
    if not found and passage.kind != "heading":
        first, *others = _NEXT_ENTRY.split(text)
        found = _entry(passage, first, scope)
        found += [mention for other in others if found for mention in _entry(passage, other, scope)]
    if "\n" in passage.text:  # A long entry is wrapped.
        starts = (passage.text.find(each.named.written) if each.named else 0 for each in found)
        return [each._replace(line=passage.line_at(at)) for each, at in zip(found, starts, strict=True)]
    return found


def _split_label(text: str) -> tuple[str, str]:
    """The two sides of "**Label:** rest". The label is empty if there is none."""
    match = _LABELLED.match(with_ascii_punctuation(text[:100]))
    return (match[1], text[match.end() :]) if match else ("", text)


def _type_below(passage: Passage) -> TypeReading:
    """What a line such as "**Action:** Create" says, just below the one that names the file."""
    for label, rest in (_split_label(other.text[:200].partition("\n")[0]) for other in passage.following):
        if _TYPE_LABEL.fullmatch(label_name(label)):
            kind = read_type(rest) if is_usual_type(rest) else read_type(rest)._replace(is_prose=True)
            return kind._replace(change=ChangeType.ADD) if kind.is_prose and suggests_new(rest) else kind
        if _FILE.fullmatch(label_name(label)):
            break
    return TypeReading()


def _after_file_label(passage: Passage, text: str) -> list[Mention]:
    label, rest = _split_label(text)
    # "Modify:" is an entry's own type.
    if not (label and may_hold_path(rest)) or (
        read_type(label).plain_type and "file" not in in_english(label)
    ):
        return []
    scope = under(label, passage.scope.as_notes())
    is_file, is_place = _FILE.fullmatch(label_name(label)), _PLACE.fullmatch(label_name(label))
    if not (is_file or is_place or scope.is_list or scope.is_affected):
        return []
    rest = rest.removesuffix("_" if label.startswith("_") else "")
    below = _type_below(passage) if is_file or is_place else TypeReading()
    if is_file:
        scope = scope._replace(change=passage.scope.change, is_affected=_is_old(passage, below))
    scope = scope._replace(change=below.plain_type or scope.change)
    like = Mention(passage, passage.line, rest, scope, is_listed=True)
    cell = read_path_cell(rest)
    found = mentions_of(like, cell, TypeReading()) if cell.is_entry else []
    if passage.scope.is_reference and (is_file or is_place):
        found = [each for each in found if each.change]
    return [as_stated([each])[0] if is_place and each.strength is Strength.STATED else each for each in found]


def _is_old(passage: Passage, below: TypeReading) -> bool:
    """A bare `File:` says nothing of that, so the words around it must."""
    title, following = passage.section.title, passage.following[:1]
    if passage.text.startswith("files:"):
        return False  # A tag, which holds new files and old ones alike.
    if below.change is ChangeType.ADD or any(suggests_new(other.text[:200]) for other in following):
        return False
    # Something is added to an old file as often as it starts a new one.
    is_made = speaks_of_making(re.sub(r"(?i)\badd\b", "", title))
    words = [title, passage.text.rpartition("`")[2], *(p.text[:200] for p in following if p.kind != "fence")]
    if re.search(r":\d|\blines? \d", passage.text):
        return True
    return not is_made and any(map(speaks_of_changing, words))


def _titled(passage: Passage, text: str) -> list[Mention]:
    """A heading, or a bold line in place of one."""
    if passage.kind == "text" and text.count("**") % 2:
        text = f"**{text}"  # Its number stood inside the bold.
    scope = passage.scope._replace(change=_type_below(passage).plain_type or passage.scope.change)
    layout = Layout(heading_level=passage.section.level if passage.kind == "heading" else 0)
    return [
        each._replace(layout=layout)
        for each in _entry(passage, text, scope)
        # A directory with no type of its own only groups what stands below it.
        if (named := each.named)
        and (text.find(named.written) > 3 or "(" in text or not (each.is_directory or named.is_doubtful))
    ]


def _entry(passage: Passage, text: str, scope: Scope) -> list[Mention]:
    text = text[:MAX_CELL]
    blank = Mention(passage, passage.line, text, scope, is_listed=True)
    caption, after_caption = _split_label(text)
    # Away from a list, "Modify `a.py`" with no colon or emphasis is a sentence.
    marks = filter(None, (_TAG.match(text), _VERB.match(text) if scope.is_list else None))
    for label, rest in ((caption, after_caption), *((mark[1], text[mark.end() :]) for mark in marks)):
        kind = read_type(label)
        if kind.change and not kind.is_prose and (scope.is_list or is_usual_type(label)):
            is_vague = label[0] in _VAGUE_SIGNS and not (scope.is_list or speaks_of_changing(text))
            like = blank._replace(cell=rest.lstrip(": "), is_inferred=is_vague)
            return _type_first(like, kind, is_labelled=bool(caption))
    starts_with_code = any(part.lstrip("*_ ").startswith("`") for part in (text, after_caption))
    if not (may_hold_path(text) or starts_with_code):
        return []
    first_word = _FIRST_WORD.match(text)
    cell = PathCell() if first_word and not may_hold_path(first_word[0]) else read_path_cell(text)
    if not cell.is_entry or cell.runs_on:
        # As in "Totals: `shop/cart.py` (modify)".
        cell = read_path_cell(after_caption) if caption else PathCell()
        is_entry = cell.is_entry and not cell.runs_on and _has_type_last(cell)
        return mentions_of(blank._replace(cell=after_caption), cell, TypeReading()) if is_entry else []
    found = mentions_of(blank, cell, TypeReading())
    if scope.is_list or scope.is_affected or scope.change or _has_type_last(cell):
        return found
    # Here an arrow is more often a flow of data than a rename.
    return [] if scope.is_reference or cell.renamed_from or text[0] == "@" else as_stated(found)


def _has_type_last(cell: PathCell) -> bool:
    remarks = (remark for group in cell.remarks.values() for remark in group)
    return any(read_type(remark).plain_type and is_usual_type(remark) for remark in remarks)


def _type_first(like: Mention, kind: TypeReading, *, is_labelled: bool) -> list[Mention]:
    cell, is_list = read_path_cell(like.cell), like.scope.is_list
    first = cell.paths[0].written if cell.paths else ""
    if _LINE_OF_CODE.match(like.cell):
        return []
    is_code = "/" in first and like.cell.startswith(f"`{first}")
    if not cell.is_entry or (cell.runs_on and cell.paths[0].is_doubtful and not is_code):
        return _without_leading_path(like, cell, kind) if is_list and is_labelled else []
    # "Remove `a.py` from the build" deletes no file, and "Add `a.py` to the build" makes none.
    if cell.runs_on and kind.change is not ChangeType.MODIFY and not (is_labelled and is_list):
        return []
    if is_list and is_code and not cell.runs_on and re.match(r"[\w.-]+/", first):
        cell.paths[0] = cell.paths[0]._replace(is_doubtful=False)
    # "Removed: `old.json` support" is about what the program does.
    is_vague = cell.runs_on and not is_list and "/" not in first
    found = mentions_of(like._replace(is_inferred=like.is_inferred or is_vague), cell, kind)
    return as_stated(found) if kind.change is ChangeType.KEEP and not is_labelled else found


def _without_leading_path(like: Mention, cell: PathCell, kind: TypeReading) -> list[Mention]:
    """In a list, "Modify: every caller" is reported as unreadable. "Create: the endpoints" is only prose."""
    is_slot = "TBD" in like.cell and kind.change is not ChangeType.EITHER
    # "Changes:" introduces a description.
    is_described = re.match(r"(?i)\W*(?:changes|updates|modifications)\b", without_lead(like.passage.text))
    is_wanted = is_slot or kind.change in (ChangeType.MODIFY, ChangeType.DELETE)
    if _NOTHING.match(like.cell) or is_described or not is_wanted:
        return []
    cell.paths = [named for named in cell.paths if not named.is_doubtful and looks_like_path(named.written)]
    if not cell.paths and re.search(r"\w\.[a-z]{1,4}\b(?![^`]*`)", like.cell):
        return []  # A sentence with a bare path in it.
    # "Delete: the old flag in `a.py`" modifies it.
    return mentions_of(like, cell, TypeReading(ChangeType.MODIFY) if cell.paths and not is_slot else kind)
