"""Regular expressions that are compiled when they are first used. Most runs use few of ours."""

import re
from typing import cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern = source
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        # Python comes here only for what is not set yet, so each method is looked up once.
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """In place of `re.compile` for a module's constant. Call its methods; `re`'s functions do not take it."""
    return cast("re.Pattern[str]", _Lazy(source, flags))


def words_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


WORD = regex(r"\w+")
COLOUR = regex(r"\x1b\[[0-9;:]*+m")
"""A terminal's escape for a colour or a style."""
