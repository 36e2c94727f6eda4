"""Shell commands that make files, which later tasks then modify.

git mv shop/cart.py shop/basket.py
"""

import re
from collections.abc import Iterator

from lld_guard.lld.claims.change_types import ChangeType
from lld_guard.lld.claims.claim import NO_COLUMNS, Claim, Strength
from lld_guard.lld.claims.outline import Passage
from lld_guard.lld.claims.paths import has_extension, read_path
from lld_guard.repo.tree import name_in

_COMMAND = re.compile(r"(?:^|&&)\s*+(?:\$ )?(touch|git mv|mv|cp|rsync|cat ?>|git clone)\s+([^&|;#<]+)")
_PLAIN = re.compile(r"[\w.][\w./-]*")
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console")


def read(passage: Passage) -> Iterator[Claim]:
    if passage.kind != "fence" or passage.language.lower() not in _SHELLS:
        return
    for line, text in passage.numbered():
        for command in _COMMAND.finditer(text[:1000]):
            words = [word.strip("\"'") for word in command[2].split() if not word.startswith("-")]
            for written, path in _made(command[1], words):
                named = read_path(path)[0]
                if _PLAIN.fullmatch(written) and not named.is_outside and named.path != ".":
                    yield Claim(
                        line,
                        NO_COLUMNS,
                        written,
                        named,
                        ChangeType.ADD,
                        Strength.STATED,
                        passage.scope,
                        is_listed=False,
                        is_directory=named.is_directory,
                    )


def _made(command: str, words: list[str]) -> list[tuple[str, str]]:
    """Each word that names something new, with its path."""
    if command.startswith(("touch", "cat")):
        return [(word, word) for word in words if word]
    if len(words) < 2 or not words[-1]:
        return []
    *sources, target = words
    if has_extension(target):
        return [(target, target)]
    folder = target.rstrip("/")
    return [
        (target, f"{folder}/{name_in(source) if has_extension(source) and command != 'git clone' else ''}")
        for source in sources
    ]
