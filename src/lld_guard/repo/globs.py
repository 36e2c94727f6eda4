"""The globs of the settings, which work as in .gitignore but with braces and in any letter case."""

from functools import cache

import bracex
from wcmatch import glob

# As in .gitignore, a glob with no slash matches at any depth.
_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.IGNORECASE | glob.MATCHBASE | glob.FORCEUNIX
MAX_EXPANSIONS = 1000


def matches(path: str, globs: tuple[str, ...]) -> bool:
    """A glob that names a folder matches all that is in it, and one that starts with `!` takes paths out."""
    return bool(globs) and _matcher(globs).match(path)


def expand_braces(globs: tuple[str, ...]) -> list[str]:
    """`*.{md,txt}` gives `*.md` and `*.txt`. Raises ValueError if that would add too many."""
    expanded: list[str] = []
    try:
        for done, pattern in enumerate(globs):
            room = MAX_EXPANSIONS + done + 1 - len(expanded)
            # A backslash separates folders here, so it must not hide a brace from the count.
            expanded += bracex.expand(pattern.replace("\\", "/"), limit=room)
    except (bracex.ExpansionLimitException, RecursionError) as error:
        raise ValueError(f"its braces stand for more than {MAX_EXPANSIONS:,} globs; use `*`") from error
    return expanded


def regexes(globs: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """`matches` is true of a path that one of the first list matches, and none of the second."""
    wanted, unwanted = _patterns(globs)
    return glob.translate(wanted, flags=_FLAGS, exclude=unwanted or None, limit=0)


@cache
def _matcher(globs: tuple[str, ...]) -> "glob.WcMatcher[str]":
    wanted, unwanted = _patterns(globs)
    return glob.compile(wanted, flags=_FLAGS, exclude=unwanted or None, limit=0)


def _patterns(globs: tuple[str, ...]) -> tuple[list[str], list[str]]:
    wanted: list[str] = []
    unwanted: list[str] = []
    for written in globs:
        pattern = written.removeprefix("!").replace("\\", "/").removeprefix("./").strip("/")
        (unwanted if written.startswith("!") else wanted).extend([pattern, f"{pattern}/**"])
    return wanted, unwanted
