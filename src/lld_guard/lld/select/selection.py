"""Which files the settings' globs select."""

import re
from functools import cache

from lld_guard.config.homes import PLAN_GLOBS
from lld_guard.config.settings import LINEAGE_FOLDER, Settings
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


def is_lld(path: str, settings: Settings) -> bool:
    if not path.lower().endswith(endings(settings)):
        return False
    globs = tuple(
        glob
        for glob in globs_that_may_match(path, settings.paths)
        if glob not in PLAN_GLOBS or not is_put_aside(path, glob.removeprefix("**/").partition("/")[0])
    )
    return matches(path, globs) and not matches(
        path, globs_that_may_match(path, settings.exclude + _OUR_RECORDS)
    )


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


def globs_that_may_match(path: str, globs: tuple[str, ...]) -> tuple[str, ...]:
    """Those whose plain text the path holds. Most paths are left with none to match, which saves time."""
    text = path.casefold()
    return tuple(
        glob for glob in globs if any(all(part in text for part in parts) for parts in fixed_parts(glob))
    )


@cache
def _endings(globs: tuple[str, ...]) -> tuple[str, ...]:
    expanded = map(str.lower, expand_braces(globs))
    return tuple("." + text.rpartition(".")[2] for text in expanded if "." in text)
