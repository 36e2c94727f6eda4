"""Which files the settings' globs select."""

from functools import cache

import bracex
from wcmatch import glob

from lld_guard.config.settings import LINEAGE_FOLDER, Settings

# As in .gitignore, a glob with no slash matches at any depth.
_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.IGNORECASE | glob.MATCHBASE | glob.FORCEUNIX
MARKDOWN = (".md", ".markdown", ".mdx")
_OUR_RECORDS = (f"{LINEAGE_FOLDER}/**/validation-errors-*",)


def is_lld(path: str, settings: Settings) -> bool:
    # A folder of designs also holds their pictures, so another kind of file must be asked for by its ending.
    lowered = path.lower()
    if not lowered.endswith(MARKDOWN) and not lowered.endswith(_endings(settings.paths)):
        return False
    return matches(path, settings.paths) and not matches(path, settings.exclude + _OUR_RECORDS)


def matches(path: str, globs: tuple[str, ...]) -> bool:
    """A glob that names a folder matches all that is in it, and one that starts with `!` takes paths out."""
    return bool(globs) and _matcher(globs).match(path)


@cache
def _endings(globs: tuple[str, ...]) -> tuple[str, ...]:
    spelt_out = (text.lower() for pattern in globs for text in bracex.expand(pattern, limit=0))
    return tuple("." + text.rpartition(".")[2] for text in spelt_out if "." in text)


@cache
def _matcher(globs: tuple[str, ...]) -> "glob.WcMatcher[str]":
    wanted: list[str] = []
    unwanted: list[str] = []
    for written in globs:
        pattern = written.removeprefix("!").replace("\\", "/").removeprefix("./").strip("/")
        (unwanted if written.startswith("!") else wanted).extend([pattern, f"{pattern}/**"])
    return glob.compile(wanted, flags=_FLAGS, exclude=unwanted or None, limit=0)
