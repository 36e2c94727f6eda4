"""The names in a file of any language: by its parser where there is one, and else by word."""

import re
from collections.abc import Sequence
from functools import lru_cache

from lld_guard.patterns import regex
from lld_guard.source.outline import Definition, Outline

_LANGUAGES = {
    name: language
    for language, names in {
        "python": "python python3 py pyi",
        "typescript": "typescript ts mts cts",
        "tsx": "tsx",
        "javascript": "javascript js jsx mjs cjs",
    }.items()
    for name in names.split()
}
_DEFINITION = regex(
    # After a keyword. Go puts a method's receiver in between.
    r"\b(?:defp?|class|function\*?|func|fn|fun|struct|enum|interface|trait|type|record|protocol|(?:def)?module|object)"
    r" {1,3}(?:\([^()\n]{1,80}\) |<[^\n(]{1,80}?> )?(?:[\w.<>]{1,80}\.)?([A-Za-z_$][\w$]{0,80})"
    # A constant or variable at the top of a file, or a function that is kept in one.
    r"|^(?:export |pub )?(?:(?:const|let|var|val|static) )?([A-Za-z_$][\w$]{0,80})(?::[^=\n]{1,80})? ?=(?!=)"
    r"|\b([A-Za-z_$][\w$]{0,80}) ?[=:] ?(?:async )?(?:\([^()\n]{0,200}\)[^=\n]{0,80}=>|function\b)"
    # A method in the languages that have no keyword for one.
    r"|^[ \t]{0,12}(?:public|private|protected|internal|static|async|override) "
    r"[^(=\n]{0,120}?(\w{1,80})(?:<\w+>)?\("
    r"|^[ \t]{0,12}(?!(?:if|for|while|switch|catch|return|else|await|new)\b)"
    r"(?:[\w<>\[\]?*:]{1,80} |\w+<[^(=\n]{1,80}> )?(\w{1,80})"
    r"\([^()\n]{0,200}\)[\w :<>\[\]|,]{0,80}\{"
)


def language_of(name: str) -> str:
    """For a path, or for the word after a fence. Empty if no parser reads it."""
    return _LANGUAGES.get(name.rpartition(".")[2].lower(), "")


@lru_cache(maxsize=512)
def outline(language: str, text: str, *, is_module: bool = False) -> Outline:
    """Without a language, it holds only the lines that look like definitions. Do not change the result."""
    if language == "python":
        from lld_guard.source import python

        return python.outline(text, is_module=is_module)
    if language:
        from lld_guard.source import typescript

        return typescript.outline(text, language)
    definitions = [
        Definition("".join(groups), "value", number, number)
        for number, line in enumerate(text.split("\n"), 1)
        for groups in _DEFINITION.findall(line)
    ]
    return Outline(definitions, is_dynamic=True, is_whole=False)


@lru_cache(maxsize=64)
def json_in(text: str) -> object:
    """Comments and trailing commas are allowed, as in `tsconfig.json`. None if it does not parse."""
    from lld_guard.source import typescript

    return typescript.literal(text)


def names_defined(text: str, path: str = "") -> list[str]:
    """Without a path, they are found by word."""
    definitions = outline(language_of(path), text).definitions
    return list(dict.fromkeys(each.name for each in definitions if not each.is_local))


def defines(path: str, text: str | None, name: str) -> bool:
    """False for a file that was not read. One that lacks the word is not parsed."""
    return text is not None and name in text and name in names_defined(text, path)


def defined_on(line: str) -> list[str]:
    return ["".join(groups) for groups in _DEFINITION.findall(line[:500])]


def line_defining(code: Sequence[str], name: str) -> int | None:
    """The index of the first line of `code` that defines the name."""
    return next((index for index, line in enumerate(code) if name in line and name in defined_on(line)), None)


def has_name(path: str, text: str, name: str) -> bool:
    """Whether the name occurs as a word. Of `Cart.total()`, that is `total`."""
    name = _last_part(name)
    # A hyphen joins the words of a name in a style sheet, and subtracts in code.
    letter = r"[\w-]" if path.endswith(("css", ".less")) else r"[\w$]"
    return name in text and bool(re.search(rf"(?<!{letter}){re.escape(name)}(?!{letter})", text))


def _last_part(name: str) -> str:
    return re.split(r"[.:#]", name.partition("(")[0])[-1]
