"""The functions and classes that a design's words take to be in a file already."""

import re

from lld_guard.lld.advice.symbols import is_compound

_SPAN = r"`[A-Za-z_$][\w$.:#]{1,80}(?:\([^`]{0,100}\))?`"
_KIND = r"(?:(?:function|method|class|helper|component|hook|struct|interface|type|constant)(?:e?s)?\s)?"
_NAMES = rf"{_KIND}(?P<names>{_SPAN}(?:(?:,? and |, | ?/ ?){_SPAN}){{0,5}})"
_IN = rf"\s{_KIND}(?:(?:defined\s)?(?:in|from|of|at)\s|\()$"
_START = r"(?:^\W*(?:[Tx]?\d*\W+)?|[:,]\W*|\b(?:and|then)\s)"
_REWORK = r"(?:update|modify|change|extend|refactor|edit|fix|rewrite|rename|remove|delete)"
_BEFORE_PATH = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:\b(?:existing|current|reus(?:e|es|ing)|see|mirror(?:s|ing)?)|{_START}(?:{_REWORK}|replace|call|use))"
        rf"\s(?:the\s)?{_NAMES}{_IN}",
        rf"{_NAMES}\s{_KIND}(?:is\s|are\s)?(?:already|currently)\s(?:exists?|lives?|defined|implemented)\sin\s$",
    )
]
_AT_A_LINE = re.compile(_NAMES + _IN)
_MAKES = re.compile(
    r"\b(?:add|new|creat|implement\b|introduc|defin|insert|export|writ|with|to\b)", re.IGNORECASE
)
_AFTER_PATH = re.compile(
    rf"\s(?:already|currently)\s(?:has|defines|exports|provides|contains|exposes)\s(?:an?\s|the\s)?{_NAMES}"
)
# "Use the existing `retry()`" is left out: that may well be in another file.
_IN_ROW = re.compile(
    rf"(?:^{_REWORK}\s(?:the\s)?|\b(?:{_REWORK}|to|in)\s(?:the\s)?existing\s){_NAMES}(?!\s{_KIND}(?:in|from|of)\s`)",
    re.IGNORECASE,
)


def called_existing(before: str, after: str, *, cites_line: bool) -> tuple[str, ...]:
    """`before` and `after` are a sentence's text on each side of the file's path."""
    found = [pattern.search(before) for pattern in _BEFORE_PATH if "`" in before]
    if cites_line and (at_line := _AT_A_LINE.search(before)) and not _MAKES.search(before[: at_line.start()]):
        found.append(at_line)
    return _names(next(filter(None, found), _AFTER_PATH.match(after)))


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
