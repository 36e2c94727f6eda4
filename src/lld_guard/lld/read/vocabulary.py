"""The words that say what happens to a file. `languages` translates others into these."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from lld_guard.lld.markdown.inline import CODE_SPAN, MAX_PHRASE, STRUCK, plain, without_code
from lld_guard.lld.markdown.languages import in_english
from lld_guard.lld.read.hedges import allows_absence
from lld_guard.patterns import regex, words_of
from lld_guard.wording import nearest


class ChangeType(StrEnum):
    ADD = "add"
    MODIFY = "modify"
    DELETE = "delete"
    RENAME = "rename"
    EITHER = "add-or-modify"
    KEEP = "none"


class Verb(NamedTuple):
    as_type: ChangeType | None
    """What it means as a mark, as in "Delete: PATH"."""
    on_object: ChangeType | None = None
    """What it does to a file that is its object, as in "Delete PATH"."""
    on_place: ChangeType | None = None
    """What it does to a file that it acts in, as in "Delete the flag in PATH". None if it is only a mark."""
    on_destination: ChangeType | None = None
    """As in "Add a flag to PATH"."""


_ADD, _MODIFY, _DELETE, _RENAME, _EITHER, _KEEP = ChangeType
_WORDS = {
    Verb(_ADD): "new creation addition mkdir symlink",
    Verb(_ADD, _ADD, _EITHER): "create scaffold introduce",
    Verb(_EITHER, _ADD, _EITHER): "generate",
    Verb(None, _ADD, _EITHER): "author draft ship",
    Verb(_ADD, _ADD, _EITHER, _MODIFY): "add",
    Verb(_ADD, None, _EITHER, _EITHER): "copy copied",
    Verb(None, None, _EITHER, _EITHER): "extract port",
    Verb(_EITHER): "test upsert ensure restore",
    Verb(_EITHER, _EITHER, _EITHER): "implement write",
    Verb(None, _EITHER, _EITHER): "wrote define build initialize initialise configure document put place "
    "declare setup set cover",
    Verb(_MODIFY): "modification mod rewritten overwrite regenerate cleanup merge consolidate",
    Verb(_MODIFY, _MODIFY, _MODIFY): "modify modified modifies update edit change extend refactor rewrite "
    "replace revise amend patch fix enhance alter adjust expand deprecate bump upgrade rework tweak convert "
    "simplify simplified strip stripped improve correct",
    Verb(None, _MODIFY, _MODIFY): "rewrote clean trim augment teach restructure harden touch",
    Verb(_MODIFY, _MODIFY, _MODIFY, _EITHER): "split",
    Verb(_EITHER, _MODIFY, _MODIFY, _EITHER): "migrate",
    Verb(_MODIFY, None, _MODIFY, _MODIFY): "append",
    Verb(None, None, _MODIFY, _MODIFY): "insert register wire inject hook thread integrate",
    Verb(None, None, _MODIFY): "swap export expose enable disable mount wrap switch raise increase mention",
    Verb(_DELETE): "deletion del removal rm erase",
    Verb(_DELETE, _DELETE, _MODIFY): "delete remove drop dropped",
    Verb(_RENAME): "mv archive",
    Verb(_RENAME, _RENAME, _MODIFY): "rename",
    Verb(_RENAME, _RENAME, _MODIFY, _EITHER): "move relocate",
    Verb(_KEEP): "exist unchanged unmodified untouched keep kept retain reference read readonly verify "
    "review audit check inspect reuse use none",
}
_FORMS = [(word, word.removesuffix("e"), verb) for verb, words in _WORDS.items() for word in words.split()]
MAKING_STEMS = tuple(stem for _, stem, verb in _FORMS if not {_ADD, _EITHER, _RENAME}.isdisjoint(verb))
"""A sentence with no word that starts so brings no file about."""
CHANGE_WORDS = {
    form: verb.as_type
    for word, stem, verb in _FORMS
    for form in (word, f"{word}s", f"{stem}ed", f"{stem}ing")
    if verb.as_type
}
VERBS = {
    form: verb
    for word, stem, verb in _FORMS
    for form in (word, f"{stem}ed")
    if verb.on_place and word[-1] != "s"
}
"""By their plain and past forms. "Updates" tells what the code does, and is no instruction."""
_SIGNS = {
    sign: change
    for change, signs in {
        ChangeType.ADD: "a+➕✨🆕",
        ChangeType.MODIFY: "m~✏📝🔧",
        ChangeType.DELETE: "d➖🗑❌",
        ChangeType.RENAME: "r🚚",
    }.items()
    for sign in signs
}
_DIRECTORY = {"dir", "dirs", "directory", "directories", "folder", "folders", "subdirectory"}
_FILLER = words_of(
    "a an the to be will and or then file files module package only already major minor small full complete "
    "partial empty optional optionally auto needed required"
)
_USUAL = regex(
    r"\W*(?:existing |to |be |files? )*(?:new|(?:creat|add|modif|edit|updat|chang(?!es)|delet|remov|renam|mov"
    r"|rewrit|exten|test)(?:e|ed|s|y|ied|d|ded)?)\b|\W*$"
)
_SUGGESTS_NEW = regex(
    r"^\W*(?:an? |brand.|add(?:ed)? (?:an? )?(?=new))?(?:new|creat(?:e|ed|es)"
    r"|scaffold|introduce|generated?)\b"
    r"|\bnew (?:\w+ )?(?:files?|module)\b|\(new\b|\bto (?:be )?created?\b\W*$"
)
_EMOJI_NAME = regex(r"(?<!\w):[a-z][\w+-]*:")
_REMARK = regex(r"[(\[:;]|\. | [-–—] |[–—→]|->| (?:if|from|to(?! be))\b")
_DIRECTORY_REMARK = regex(r"[(\[:–—-]\s*(?:\w+ )?(?:dir|directory|folder)\s*(?:[)\],;]|$)")
_TYPE_IN_BRACKETS = regex(r"\((\w+)\)")
_NO_CHANGE = regex(r"\b(?:no|not)[ -](?:\w+ )?(?:chang|modif|edit|op\b|action)\w*|^n/?a\b|\bas[ -]is\b")
_IF_ABSENT = regex(r"\bif (?:\w+ ){0,2}(?:not|missing|absent|doesn)|\bor (?:add|create|modify|update)\b")
_ADDS_TO_IT = regex(r"\W*add(?:ed)? (?:to|in|into)\b")
_ADDS_TESTS = regex(r"add (?:an? )?tests?\b(?! files?)")
_WORD = regex(r"[^\W\d_]+")


class TypeReading(NamedTuple):
    change: ChangeType | None = None
    is_directory: bool = False
    is_prose: bool = False
    """It describes the change, as in "Add a retry loop", and is no type."""
    if_present: bool = False
    """It allows that the file is not there, as in "Delete (if exists)"."""

    @property
    def plain_type(self) -> ChangeType | None:
        """The type, if the text is one: "(new)" is, but "(tests)" and "(existing)" are not."""
        return None if self.is_prose or self.change in (ChangeType.EITHER, ChangeType.KEEP) else self.change


@lru_cache(maxsize=1024)
def read_type(cell: str) -> TypeReading:
    text = _wording(cell)
    if sign := _SIGNS.get(text.strip("\ufe0f []")):
        return TypeReading(sign)
    head = _REMARK.split(re.sub(r"^\W+", "", _NO_CHANGE.sub("unchanged", text)), maxsplit=1)[0]
    words = _WORD.findall(head)
    is_directory = not _DIRECTORY.isdisjoint(words) or bool(_DIRECTORY_REMARK.search(text))
    telling = [word for word in words if word not in _DIRECTORY and word not in _FILLER]
    if adds := _ADDS_TO_IT.match(text):
        return TypeReading(_MODIFY, is_prose=bool(_WORD.search(text, adds.end())))
    if any(word not in CHANGE_WORDS for word in telling) or _ADDS_TESTS.match(head):
        return TypeReading(
            _meaning_of_prose(telling[0]), is_prose=len(words) > 1, if_present=allows_absence(text)
        )
    change = _combine([CHANGE_WORDS[word] for word in telling], head) if telling else None
    if change is ChangeType.KEEP and (remark := _TYPE_IN_BRACKETS.search(text)):
        change = CHANGE_WORDS.get(remark[1], change)  # "Existing (modify)"
    is_either = change in (_ADD, _MODIFY) and _IF_ABSENT.search(text)
    if is_either or (change is None and is_directory):
        change = ChangeType.EITHER
    return TypeReading(change, is_directory, if_present=allows_absence(text))


def is_usual_type(text: str) -> bool:
    """Away from a file list only these words mark a file: "Fix:" or "Review:" starts many another line."""
    return bool(_USUAL.match(_wording(text)))


def suggests_new(description: str) -> bool:
    """Whether the words about a file, as in "New helper for totals", leave open that it is yet to be made."""
    return bool(_SUGGESTS_NEW.search(_wording(description)))


def speaks_of_making(words: str) -> bool:
    """Whether they hold "new", or a verb such as "add" or "implement" in any form."""
    return not {_ADD, _EITHER}.isdisjoint(_changes_in(words))


def speaks_of_deleting(words: str) -> bool:
    return ChangeType.DELETE in _changes_in(words)


def speaks_of_changing(words: str) -> bool:
    """Whether they hold "existing", or a verb that only suits something that is there."""
    return not {_MODIFY, _DELETE, _RENAME}.isdisjoint(_changes_in(words))


def _changes_in(text: str) -> Iterator[ChangeType | None]:
    for word in _WORD.findall(in_english(without_code(text[: 4 * MAX_PHRASE]))):
        verb = VERBS.get(word) or verb_behind(word)
        yield verb.on_object if verb else {"new": _ADD, "existing": _MODIFY, "current": _MODIFY}.get(word)


def verb_behind(word: str) -> Verb | None:
    """For a third person or a gerund, such as "modifies" or "extending"."""
    return next((VERBS[form] for form in _plain_forms(word)[1:] if form in VERBS), None)


def _plain_forms(word: str) -> list[str]:
    if word.endswith("ing"):
        return [word, word[:-3], f"{word[:-3]}e", word[:-4]]
    return [word, word[:-1], word[:-2], f"{word[:-3]}y"] if word.endswith("s") else [word]


@lru_cache(maxsize=1024)
def nearest_type(cell: str) -> ChangeType | None:
    """The type that a misspelt word was meant to be."""
    word = _wording(cell).partition("(")[0].strip()
    # Comparing is slow, and a slip seldom touches the first letter.
    alike = (known for known in CHANGE_WORDS if known[:1] == word[:1])
    best = nearest(word, alike, 0.7) if word.count(" ") < 2 else None
    return CHANGE_WORDS[best] if best else None


def _wording(cell: str) -> str:
    """Without what is struck out or names an emoji, unless that is all there is."""
    cell = cell[:MAX_PHRASE]
    # A code span holds no verb, unless it is one word that fills the cell.
    cell = cell if cell.strip("`*_ ").isalpha() else CODE_SPAN.sub(" something ", cell)
    return in_english(plain(_EMOJI_NAME.sub("", STRUCK.sub("", cell))) or plain(cell))


def _combine(changes: list[ChangeType], head: str) -> ChangeType:
    if not re.search(r"[/,&+|]|\b(?:or|and|then)\b", head):
        # "Modify existing", "New test"; and "existing modify", as other languages put it.
        is_reversed = head.startswith("existing") and ChangeType.MODIFY in changes
        return ChangeType.MODIFY if is_reversed else changes[0]
    if ChangeType.RENAME in changes:
        return ChangeType.RENAME
    if len(set(changes)) == 1:
        return changes[0]
    return ChangeType.EITHER if ChangeType.ADD in changes else ChangeType.MODIFY


def _meaning_of_prose(verb: str) -> ChangeType | None:
    """A sentence speaks of what is in the file: "Remove the flag" modifies it, and "Add a flag" may."""
    change = CHANGE_WORDS.get(verb)
    if change in (ChangeType.MODIFY, ChangeType.DELETE):
        return ChangeType.MODIFY
    return change and ChangeType.EITHER
