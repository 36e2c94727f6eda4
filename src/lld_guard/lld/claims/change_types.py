"""What a row's change type means, however it is worded."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from lld_guard.lld.markdown.text import MAX_PHRASE, STRUCK, plain
from lld_guard.wording import nearest


class ChangeType(StrEnum):
    ADD = "add"
    MODIFY = "modify"
    DELETE = "delete"
    RENAME = "rename"
    EITHER = "add-or-modify"
    KEEP = "none"


_SYNONYMS = {
    ChangeType.ADD: "add new create creation addition generate introduce scaffold copy copied mkdir symlink",
    ChangeType.MODIFY: "modify modified modifies modification mod update edit change extend refactor rewrite "
    "rewritten replace revise amend patch fix enhance append alter adjust expand overwrite regenerate "
    "deprecate bump upgrade cleanup rework tweak split merge convert consolidate",
    ChangeType.DELETE: "delete deletion del remove removal rm drop dropped erase",
    ChangeType.RENAME: "rename move mv relocate archive",
    ChangeType.EITHER: "test upsert ensure implement write migrate restore",
    ChangeType.KEEP: "exist unchanged unmodified untouched keep kept retain reference read readonly verify "
    "review audit check inspect reuse use none",
}
_WORDS = {
    form: change
    for change, words in _SYNONYMS.items()
    for word in words.split()
    for form in (word, f"{word}s", f"{word.removesuffix('e')}ed", f"{word.removesuffix('e')}ing")
}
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
_FILLER = re.compile(
    "an?|the|to|be|will|and|or|then|files?|module|package|only|already|major|minor|small|full|complete"
    "|partial|empty|optional(?:ly)?|auto|needed|required"
)
_EMOJI_NAME = re.compile(r"(?<!\w):[a-z][\w+-]*:")
_REMARK = re.compile(r"[(\[:;]| [-–—] |[–—→]|->| (?:if|from|to(?! be))\b")
_DIRECTORY_REMARK = re.compile(r"[(\[:–—-]\s*(?:\w+ )?(?:dir|directory|folder)\s*(?:[)\],;]|$)")
_TYPE_IN_BRACKETS = re.compile(r"\((\w+)\)")
_NO_CHANGE = re.compile(r"\b(?:no|not)[ -](?:\w+ )?(?:chang|modif|edit|op\b|action)\w*|^n/?a\b|\bas[ -]is\b")
_IF_ABSENT = re.compile(r"\bif (?:\w+ ){0,2}(?:not|missing|absent|doesn)|\bor (?:add|create|modify|update)\b")
_IF_PRESENT = re.compile(r"\bif (?:\w+ ){0,2}(?:exists?|present|found)\b|^n/?a\b|^none\b")


@dataclass(frozen=True, slots=True)
class TypeReading:
    change: ChangeType | None = None
    is_directory: bool = False
    is_prose: bool = False
    """It describes the change, as in "Add a retry loop", and is no type."""
    if_present: bool = False


@lru_cache(maxsize=1024)
def read_type(cell: str) -> TypeReading:
    text = _wording(cell)
    if sign := _SIGNS.get(text.strip("\ufe0f []")):
        return TypeReading(sign)
    head = _REMARK.split(re.sub(r"^\W+", "", _NO_CHANGE.sub("unchanged", text)), maxsplit=1)[0]
    words = re.findall(r"[^\W\d_]+", head)
    is_directory = not _DIRECTORY.isdisjoint(words) or bool(_DIRECTORY_REMARK.search(text))
    telling = [word for word in words if word not in _DIRECTORY and not _FILLER.fullmatch(word)]
    if any(word not in _WORDS for word in telling):
        return TypeReading(_meaning_of_prose(telling[0]), is_prose=len(words) > 1)
    change = _combine([_WORDS[word] for word in telling], head) if telling else None
    if change is ChangeType.KEEP and (remark := _TYPE_IN_BRACKETS.search(text)):
        change = _WORDS.get(remark[1], change)  # "Existing (modify)"
    if (change is None and is_directory) or (
        change in (ChangeType.ADD, ChangeType.MODIFY) and _IF_ABSENT.search(text)
    ):
        change = ChangeType.EITHER
    return TypeReading(change, is_directory, if_present=bool(_IF_PRESENT.search(text)))


def nearest_type(cell: str) -> ChangeType | None:
    """The type that a misspelt word was meant to be."""
    word = _wording(cell).partition("(")[0].strip()
    best = nearest(word, _WORDS, 0.7)
    return _WORDS[best] if best else None


def _wording(cell: str) -> str:
    """Without what is struck out or names an emoji, unless that is all there is."""
    cell = cell[:MAX_PHRASE]
    return (plain(_EMOJI_NAME.sub("", STRUCK.sub("", cell))) or plain(cell)).lower()


def _combine(changes: list[ChangeType], head: str) -> ChangeType:
    if not re.search(r"[/,&+|]|\b(?:or|and|then)\b", head):
        return changes[0]  # "Modify existing", "New test"
    if ChangeType.RENAME in changes:
        return ChangeType.RENAME
    if len(set(changes)) == 1:
        return changes[0]
    return ChangeType.EITHER if ChangeType.ADD in changes else ChangeType.MODIFY


def _meaning_of_prose(verb: str) -> ChangeType | None:
    """A sentence speaks of what is in the file: "Remove the flag" modifies it, and "Add a flag" may."""
    change = _WORDS.get(verb)
    if change in (ChangeType.MODIFY, ChangeType.DELETE):
        return ChangeType.MODIFY
    return change and ChangeType.EITHER
