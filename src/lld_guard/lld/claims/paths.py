"""One written path, as the repository would spell it."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, takewhile

import bracex

Exists = Callable[[str], bool]
MAX_EXPANSIONS = 64
MAX_DEPTH = 64
_LOCATION = re.compile(r"(?<=[\w\])])(?:::.*|#L?\d[\dL-]*|:~?L?\d[\d\sL,:–-]*|(?<=\w\w):[A-Za-z_][\w.()]*)$")
_OUTSIDE = re.compile(r"[/~]|[A-Za-z]:/|[a-z]+://|\.\.(?:/|$)|%\w+%|\$\{?[A-Z_]{3,}\}?/")
_SLOT = re.compile(
    r"\{[^{}]*\}|<[^<>]*>|(?<![A-Za-z])(?:X{3,}|N{3,}|x{3,}|YYYY)(?![A-Za-z])|\dXX\b|\bTBD\b|\?\?"
    r"|(?<![\w-])path/to/|(?<!\[)\.\.\.|…"
)
_EXTENSION = re.compile(r"\.[A-Za-z][\w-]{0,15}$|\.[\d*]$")
_WITHOUT_EXTENSION = re.compile(
    r"[A-Z][a-z]+file|justfile|LICEN[CS]E|README|CHANGELOG|CODEOWNERS|NOTICE|BUILD"
)


@dataclass(frozen=True, slots=True)
class NamedPath:
    path: str
    written: str
    """The text that stands for it in the document, less any line numbers."""
    is_directory: bool = False
    is_outside: bool = False
    slot: str = ""
    """The part that was left to be filled in."""


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path


def has_extension(path: str) -> bool:
    return bool(_EXTENSION.search(path))


def looks_like_path(word: str) -> bool:
    word = _LOCATION.sub("", word)
    if word.lower() in ("n/a", "and/or", "e.g", "i.e", "/"):
        return False
    return "/" in word or "\\" in word or has_extension(word) or bool(_WITHOUT_EXTENSION.fullmatch(word))


def read_path(written: str, exists: Exists) -> list[NamedPath]:
    """Braces give several paths. What the repository holds under that very name is never taken apart."""
    if exists(written):
        return [NamedPath(written, written)]
    written = _LOCATION.sub("", written)
    text = written.replace("\\|", "|").replace("\\", "/")
    spellings = [text]
    if "{" in text and "," in text:
        try:
            spellings = bracex.expand(re.sub(r", +", ",", text), limit=MAX_EXPANSIONS)
        except (bracex.ExpansionLimitException, RecursionError):
            return [NamedPath(text, written, slot=text[text.index("{") :])]
    return [_normalise(spelling, written, exists) for spelling in spellings if spelling]


def likely_relative(path: str, exists: Exists) -> str:
    """The end of an absolute path or address that reaches deepest into the repository, or else its name."""
    names = [name for name in path.split("/") if name not in ("", ".", "..")][-MAX_DEPTH:]

    def depth(start: int) -> int:
        return sum(1 for _ in takewhile(exists, accumulate(names[start:], "{}/{}".format)))

    return "/".join(names[max(reversed(range(len(names))), key=depth, default=0) :])


def _normalise(text: str, written: str, exists: Exists) -> NamedPath:
    if text.endswith("/...") and exists(text[:-4]):
        text = text[:-3]  # Go's way to name a directory with all that is in it.
    path = posixpath.normpath(text)
    is_directory = text.endswith("/") or path == "."
    if not exists(path.partition("/")[0] or "/") and (_OUTSIDE.match(text) or _OUTSIDE.match(path)):
        return NamedPath(text, written, is_directory, is_outside=True)
    # Project templates have real directories with names such as `{{project}}`.
    slots = (slot for slot in _SLOT.finditer(path) if not exists(_through_segment(path, slot.end() - 1)))
    return NamedPath(path, written, is_directory, slot=next((slot[0].strip("/") for slot in slots), ""))


def _through_segment(path: str, index: int) -> str:
    return path[:index] + path[index:].partition("/")[0]
