"""Judges whether a name and its value, as in `STRIPE_KEY=...`, make a secret.

The less surely the name says so, the more the value must look like a credential.
"""

from lld_guard.patterns import regex

CLUES = ("pass", "pwd", "secret", "token", "key", "auth", "credential", "signature")
"""Every name of a secret holds one of these, in some letter case."""

# Under these names any value is a secret. `pass` and `pwd` are also a keyword and a command, so they count
# only as a later part of a name, or in a connection string.
_SECRET_NAME = regex(
    r"(?i)(?:pass(?:word|wd|phrase|code)|(?<=[a-z][_.-])(?:pass|pwd)|(?<=; )pwd|(?<=;)pwd"
    r"|(?:store|key|require)pass|secret(?:_key_base)?|token"
    r"|(?:api|access|account|secret|private|signing|encryption|master)[_-]?key)"
    r"(?:[_.-]?(?:\d+|prod(?:uction)?|stag(?:e|ing)|dev|live|old|new))*$"
)
_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# The next three read a name as its words, in lower case and between spaces.
_HAS_SECRET_WORD = regex(
    r"(?:pass(?:word|wd|phrase|code)|secret|token| pass| pwd|(?:api|access|private) ?key)s? "
)
_HAS_KEY_WORD = regex(r" (?:key|auth|credential|signature)s? ")
_DESCRIBES = regex(
    r" (?:name|file|path|dir|type|version|algorithm|error|exception|warning|tests?) $"
    r"| (?:cache|restore|primary|foreign|sort|partition|public|duplicate) keys? "
)
_IDENTIFIER = regex(r"[A-Za-z]+(?:_[A-Za-z]+\d?)+")
_MIXED = regex(r"\d{4}|[A-Za-z][\d!@#$%^&*+]|[\d!@#$%^&*+][A-Za-z]")
# A number or a date, an amount with its unit, an error's code, an address, or a file.
_ORDINARY = regex(
    r"[\d_.,:TZ+*/-]+|(?:\d+[a-zA-Z]{1,7}){1,2}(?<!.{10})|[A-Z]{1,3}\d{3,5}|0x[0-9a-f]{1,16}"
    r"|\w+://.*|(?:~|\.\.?)?/[\w.-]+/[\w./-]*|[\w./\\-]+\.[a-z]{1,4}(?::\d+)*"
)
_UUID = regex(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LONG_RUN = regex(r"[A-Za-z0-9+]{8,}")
_SYLLABLE = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SHORTEST_PASSWORD = 6


def is_secret(text: str, name: tuple[int, int], value: str) -> bool:
    """`name` is where the whole name stands in `text`."""
    if _SECRET_NAME.search(text, *name):
        return True
    words = f" {' '.join(_WORD.findall(text, *name)).lower()} "
    if _DESCRIBES.search(words) or " " in value or (_ORDINARY.fullmatch(value) and not _UUID.match(value)):
        return False
    if _HAS_SECRET_WORD.search(words):
        return looks_generated(value) or (len(value) >= _SHORTEST_PASSWORD and looks_made_up(value))
    return bool(_HAS_KEY_WORD.search(words)) and looks_generated(value)


def looks_made_up(value: str) -> bool:
    """Whether it is unlike a word, a name in code or a small number, as `hunter2` is."""
    return bool(_MIXED.search(value)) and not _IDENTIFIER.fullmatch(value)


def looks_generated(value: str) -> bool:
    """Whether it holds a run of characters that no person would choose as a name."""
    return bool(_UUID.search(value)) or any(map(_is_random, _LONG_RUN.findall(value)))


def _is_random(run: str) -> bool:
    # `userProfile2` falls into a few long parts, and `x7Kq2mZp` into many short ones.
    parts = _SYLLABLE.findall(run)
    if any(map(str.isdigit, parts)) and not run.isdigit():
        return len(run) >= 16 or (len(parts) > 2 and len(run) / len(parts) < 4)
    return len(run) >= 16 and (len(run) / max(len(parts), 1) < 3.2 or (len(run) >= 24 and len(parts) == 1))
