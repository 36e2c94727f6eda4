"""Tells code from comments, in any language, by the few ways in which comments are written."""

import re

from lld_guard.patterns import regex, words_of
from lld_guard.repo.file_kinds import is_source
from lld_guard.repo.tree import name_in

_STRING = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_LONG_STRING = r"""(?P<quotes>"{3}|'{3})(?s:.*?)(?:(?P=quotes)|\Z)"""
# A `/*` in a path, or a `<!--` in a regular expression, opens no comment.
# The last part is a line of a comment that starts above a diff's hunk.
_SLASHES = regex(
    rf"(?m){_STRING}|`[^`\n]*+`|(?P<comment>(?<!:)//.*|(?<![^\s(){{\[,;=])/\*(?s:.*?)(?:\*/|\Z)"
    r"|(?<![^\s>])<!--(?s:.*?)(?:-->|\Z)|^[ \t]*+\*(?:/|[ \t].*|$))"
)
_HASHES = regex(
    rf"(?m)(?P<comment>(?<!\S)#.*|^[ \t]*+(?:@\w*doc +)?{_LONG_STRING})"
    rf"|{_LONG_STRING.replace('quotes', 'q')}|{_STRING}"
)
_DASHES = regex(rf"{_STRING}|(?P<comment>--.*)")
_WITH_HASHES = words_of(
    "py pyi rb rake sh bash zsh ps1 pl r jl ex exs tf nim gd yml yaml toml cfg ini mk cmake"
)
_WITH_DASHES = words_of("sql lua hs elm")


def without_comments(path: str, text: str) -> str:
    """Every line keeps its number. A docstring is a comment, and any other string is code."""
    name, dot, extension = name_in(path).lower().rpartition(".")
    if extension in _WITH_HASHES or not (name and dot):
        return _HASHES.sub(_blanked, text)
    if extension in _WITH_DASHES:
        return _DASHES.sub(_blanked, text)
    return _SLASHES.sub(_blanked, text) if is_source(path) or extension in ("xml", "gradle") else text


def _blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n") if match["comment"] else match[0]
