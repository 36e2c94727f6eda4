"""The functions and classes that a design's words take to be in a file already."""

import re

from lld_guard.lld.markdown.inline import without_code
from lld_guard.lld.read.vocabulary import speaks_of_making
from lld_guard.patterns import regex

_SPAN = r"`[A-Za-z_$][\w$.:#]{1,80}(?:\([^`]{0,100}\))?`"
_KINDS = "function|method|class|helper|component|hook|struct|interface|type|constant"
_KIND = rf"(?:(?:{_KINDS})(?:e?s)?\s)?"
_NAMES = rf"{_KIND}(?P<names>{_SPAN}(?:(?:,? and |, | ?/ ?){_SPAN}){{0,5}})"
_IN = rf"\s{_KIND}(?:(?:defined\s)?(?:in|from|of|at)\s|\()$"
_START = r"(?:^\W*(?:[Tx]?\d*\W+)?|[:,]\W*|\b(?:and|then)\s)"
_REWORK = r"(?:update|modify|change|extend|refactor|edit|fix|rewrite|rename|remove|delete)"
_BEFORE_PATH = [
    regex(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:\b(?:existing|current|reus(?:e|es|ing)|see|mirror(?:s|ing)?)|{_START}(?:{_REWORK}|replace|call|use))"
        rf"\s(?:the\s)?{_NAMES}{_IN}",
        rf"{_NAMES}\s{_KIND}(?:is\s|are\s)?(?:already|currently)\s(?:exists?|lives?|defined|implemented)\sin\s$",
    )
]
_PLACED = regex(_NAMES + _IN)
_WILL_BE = regex(r"\b(?:will|must|shall|needs?|new|added|created)\b", re.IGNORECASE)
_MEMBER = regex(r"\.[a-z]{1,5}(?:::?|#)(?!L\d)([A-Za-z_][\w:.]{1,80}(?:\(\))?)`")
_HAS = regex(rf"\s(?:has|defines|exports|provides|contains)\s(?:an?\s|the\s)?{_NAMES}")
_IN_BRACKETS = regex(rf"\s\({_NAMES}\)")
_AFTER_PATH = regex(
    rf"\s(?:already|currently)\s(?:has|defines|exports|provides|contains|exposes)\s(?:an?\s|the\s)?{_NAMES}"
)
# "Use the existing `retry()`" is left out: that may well be in another file.
_IN_ROW = regex(
    rf"(?:^{_REWORK}\s(?:the\s)?|\b(?:{_REWORK}|to|in)\s(?:the\s)?existing\s){_NAMES}(?!\s{_KIND}(?:in|from|of)\s`)",
    re.IGNORECASE,
)
_EXISTING = regex(rf"\b[Ee]xisting\s{_NAMES}")


def existing_anywhere(words: str) -> tuple[str, ...]:
    """As in "modelled on the existing `ToggleBookmark`", which names no file. `otel.Meter` is a library's."""
    own = (match for match in _EXISTING.finditer(words) if not re.match(r"`[a-z]\w*\.", match["names"]))
    return tuple(name for match in own for name in _names(match))


def called_existing(before: str, after: str, *, cites_line: bool) -> tuple[str, ...]:
    """`before` and `after` are a sentence's text on each side of the file's path."""
    found = [pattern.search(before) for pattern in _BEFORE_PATH if "`" in before]
    found += [_placed(before)] if cites_line else []
    return _names(next(filter(None, found), _AFTER_PATH.match(after)))


def placed_in(before: str, written: str, after: str) -> tuple[str, ...]:
    """Those that a sentence puts in the file, whether as old or as new. `written` stands for the path."""
    if _is_made(before) or _WILL_BE.search(without_code(after)):
        return ()
    if member := _MEMBER.search(written):
        return tuple(filter(None, [_name(member[1])]))
    return _names(
        _placed(before) or _HAS.match(after) or (_IN_BRACKETS.match(after) if ":" in written else None)
    )


def _placed(before: str) -> re.Match[str] | None:
    match = _PLACED.search(before) if "`" in before else None
    return match if match and not _is_made(before[: match.start()]) else None


def _is_made(before: str) -> bool:
    """Or is only called there: after "calls", the path is that of the caller."""
    words = r"(?i)\b(?:insert|export|with|to|by|calls)\b"
    return speaks_of_making(before) or bool(re.search(words, without_code(before)))


def symbols_in(words: str) -> list[str]:
    """The names in a line of prose that can only be code, since they join words: `get_total`, `PriceList`."""
    words = re.sub(r"\S*/\S*|[\w-]+\.(?:[a-z]{1,4})\b(?!\()", " ", words)  # File names.
    return list(dict.fromkeys(filter(is_compound, re.findall(r"[A-Za-z_$][\w$]{2,80}", words))))


def is_compound(name: str) -> bool:
    """Whether it joins words, as `get_total` and `PriceList` do, so that it can only be code."""
    return bool(re.search(r"[A-Za-z]{2}(?:_+[A-Za-z]{2}|(?<=[a-z])[A-Z]\w|[A-Z][a-z])", name))


def reworked_by_row(description: str) -> tuple[str, ...]:
    """As in "Extend `total()` with coupons", beside the path of the file to modify."""
    return _names(_IN_ROW.search(description))


def _names(match: re.Match[str] | None) -> tuple[str, ...]:
    spans = re.findall(_SPAN, match["names"]) if match else []
    return tuple(dict.fromkeys(filter(None, map(_name, spans))))


def _name(span: str) -> str:
    """`Cart.total()` names `total`. A plain word such as `price` is as often a field, a flag or prose."""
    written, call, _ = span.strip("`").partition("(")
    name = re.split(r"[.:#]", written)[-1]
    return name if call or is_compound(name) or name.istitle() else ""
