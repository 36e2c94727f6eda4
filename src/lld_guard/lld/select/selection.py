"""Which files the settings' globs select, and which tool's place a file lies in."""

import glob
import re
from collections.abc import Iterable
from functools import cache

from lld_guard.config.homes import HOMES, PLAN_GLOBS, Home
from lld_guard.config.settings import DEFAULT_PATHS, DEFAULT_SETTINGS_PATH, LINEAGE_FOLDER, Settings
from lld_guard.findings import quote
from lld_guard.repo.globs import expand_braces, matches

MARKDOWN = (".md", ".markdown", ".mdx")
ARCHIVE_FOLDERS = ("archive", "archives", "archived", "_archive", "completed", "done")
SET_ASIDE_FOLDERS = (*ARCHIVE_FOLDERS, "templates", "examples", "ai_docs")
_FOREIGN_FOLDERS = {
    "node_modules",
    "vendor",
    "third_party",
    "test",
    "tests",
    "testdata",
    "fixtures",
    "samples",
}
_INDEX_NAMES = {"readme", "index", "_index", "agents", "claude", "plans", "changelog", "contributing"}
_OUR_RECORDS = (f"{LINEAGE_FOLDER}/**/validation-errors-*",)
_ANYWHERE = tuple(f"**/{home.glob}" for home in HOMES)


def is_lld(path: str, settings: Settings) -> bool:
    if not (path.lower().endswith(endings(settings)) and matches(path, settings.paths)):
        return False
    globs = settings.paths
    if is_put_aside(path):
        homes = ((glob, glob.removeprefix("**/").partition("/")[0]) for glob in globs)
        globs = tuple(glob for glob, home in homes if glob not in PLAN_GLOBS or not is_put_aside(path, home))
    return matches(path, globs) and not matches(path, settings.exclude + _OUR_RECORDS)


def is_archived_design(path: str, settings: Settings, *, was_moved: bool = False) -> bool:
    """Whether only its archive keeps it from being selected. `was_moved` says that it was selected before."""
    unarchived = "/".join(name for name in path.split("/") if name.lower() not in ARCHIVE_FOLDERS)
    is_design = was_moved or (unarchived != path and is_lld(unarchived, settings))
    return is_design and not is_lld(path, settings) and not matches(path, settings.exclude)


def is_put_aside(path: str, home: str = "") -> bool:
    """A template, an archived or vendored design, a test's input, or a folder's index.

    Below the folder `home`, a name such as `vendor` or `tests` is a feature's, and puts nothing aside.
    """
    *folders, name = path.lower().split("/")
    above = folders[: folders.index(home.lower())] if home.lower() in folders else folders
    return (
        any(folder in SET_ASIDE_FOLDERS for folder in folders)
        or not _FOREIGN_FOLDERS.isdisjoint(above)
        or name.partition(".")[0] in _INDEX_NAMES
        or bool(re.search(r"(?:^|[-_.])template\.", name))
    )


def endings(settings: Settings) -> tuple[str, ...]:
    """A folder of designs also holds pictures, so any file but Markdown must be asked for by its ending."""
    return MARKDOWN + _endings(settings.paths)


@cache
def fixed_parts(glob: str) -> list[list[str]]:
    """For each way to read the braces: the pieces of text, case-folded, that a matching path must hold."""
    return [
        [part for part in re.split(r"\[.*\]|[*?/]", each.casefold()) if part.strip(".")]
        for each in expand_braces((glob.removeprefix("!"),))
    ]


@cache
def _endings(globs: tuple[str, ...]) -> tuple[str, ...]:
    expanded = map(str.lower, expand_braces(globs))
    return tuple("." + text.rpartition(".")[2] for text in expanded if "." in text)


def is_archived(path: str) -> bool:
    """Whether the design lies in an archive, or in a folder of completed or done ones."""
    return any(folder in ARCHIVE_FOLDERS for folder in path.lower().split("/")[:-1])


def without_archives(home: Home) -> str | None:
    """The glob that takes a home's archives and templates out again, if it reaches that deep."""
    folder, deep, _ = home.glob.partition("/**/")
    return f"!{folder}/**/{{{','.join(SET_ASIDE_FOLDERS)}}}/**" if deep else None


def home_of(path: str) -> Home | None:
    """With the folder that it lies in, so that its glob starts at the root of the repository."""
    if not path.lower().endswith(MARKDOWN) or not matches(path, _ANYWHERE) or is_put_aside(path):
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
