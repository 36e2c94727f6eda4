"""Which tool's place a file lies in, whether or not the settings select it."""

import glob
from collections.abc import Iterable

from lld_guard.config.homes import HOMES, Home
from lld_guard.config.settings import DEFAULT_PATHS, DEFAULT_SETTINGS_PATH, Settings
from lld_guard.findings import quote
from lld_guard.lld.select.selection import (
    ARCHIVE_FOLDERS,
    MARKDOWN,
    SET_ASIDE_FOLDERS,
    globs_that_may_match,
    is_lld,
    is_put_aside,
)
from lld_guard.repo.globs import matches

_ANYWHERE = tuple(f"**/{home.glob}" for home in HOMES)


def is_archived(path: str) -> bool:
    """Whether the design lies in an archive, or in a folder of completed or done ones."""
    return any(folder in ARCHIVE_FOLDERS for folder in path.lower().split("/")[:-1])


def without_archives(home: Home) -> str | None:
    """The glob that takes a home's archives and templates out again, if it reaches that deep."""
    folder, deep, _ = home.glob.partition("/**/")
    return f"!{folder}/**/{{{','.join(SET_ASIDE_FOLDERS)}}}/**" if deep else None


def home_of(path: str) -> Home | None:
    """With the folder that it lies in, so that its glob starts at the root of the repository."""
    if not path.lower().endswith(MARKDOWN) or is_put_aside(path):
        return None
    if not matches(path, globs_that_may_match(path, _ANYWHERE)):
        return None
    parts = path.split("/")
    for home in HOMES:
        for depth in range(len(parts)):
            # A glob with no slash would match at any depth, so both get a first folder.
            if matches("/".join(["root", *parts[depth:]]), (f"root/{home.glob}",)):
                return home._replace(glob="".join(f"{literal(part)}/" for part in parts[:depth]) + home.glob)
    return None


def literal(path: str) -> str:
    """The glob of just this path."""
    return glob.escape(path).replace("{", "[{]")


def unselected_note(changed: Iterable[str], settings: Settings) -> tuple[str, ...]:
    """For a run that checked nothing: one note, if a changed file lies where designs are kept."""
    unwanted = (*settings.exclude, *(each[1:] for each in settings.paths if each.startswith("!")))
    homes = {
        path: home
        for path in changed
        if (home := home_of(path)) and not is_lld(path, settings) and not matches(path, unwanted)
    }
    if not homes:
        return ()
    globs = " and ".join(map(quote, list(dict.fromkeys(home.glob for home in homes.values()))[:3]))
    advice = f"add {globs} to `paths` in {quote(DEFAULT_SETTINGS_PATH)}"
    if settings.paths == DEFAULT_PATHS:
        advice += ", beside the default globs, as `lld-guard init` shows"
    return (
        f"{quote(next(iter(homes)))} lies where designs are kept, but was not checked. To check it, "
        f"{advice}. If it is no design, add it to `exclude`.",
    )
