"""From the paths that a user types to the designs that they mean."""

import os
from collections.abc import Sequence
from pathlib import Path

from lld_guard.config.settings import DEFAULT_PATHS, Settings
from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import quote
from lld_guard.git import commands as git
from lld_guard.git.worktree import Worktree, walk
from lld_guard.lld.select.selection import is_lld


def is_directory(worktree: Worktree, path: Path) -> bool:
    """Raises if the path is neither on disk nor, as in a sparse checkout, known to git."""
    if os.path.lexists(path) and (path.is_dir() or not worktree.is_staged):
        return path.is_dir()
    name, known = worktree.name(path), worktree.paths()
    if name in known:
        return False
    if any(each.startswith(f"{name}/") for each in known):
        return True
    why = "is not in the index; `git add` it" if os.path.lexists(path) else "does not exist"
    raise CouldNotCheckError(f"{quote(str(path))} {why}")


def start_of(paths: Sequence[Path]) -> Path:
    """The working directory decides the repository. If it is in none, the first path may."""
    if paths and git.find_root(Path.cwd()) is None:
        return git.find_root(paths[0] if paths[0].is_dir() else paths[0].parent) or Path.cwd()
    return Path.cwd()


def designs_in(worktree: Worktree, paths: Sequence[Path], settings: Settings) -> list[str]:
    """A file is taken for a design whatever its name. In a directory, the settings pick them."""
    names, folders = [], []
    for path in paths:
        name = worktree.name(path)
        if not is_directory(worktree, path):
            names.append(name)
        elif name in worktree.elsewhere or (name and path.is_symlink()):
            typed, root = quote(str(path)), quote(str(worktree.root))
            raise CouldNotCheckError(f"the directory {typed} is not part of {root}")
        else:
            folders.append(name and f"{name}/")
    known = worktree.paths() if folders else []
    for folder in folders:
        found = [name for name in known if name.startswith(folder) and is_lld(name, settings)]
        if not found and folder and not worktree.is_staged:
            # Whoever names a folder that git ignores, such as `.claude/plans`, means the designs in it.
            on_disk = (folder + name for name, _ in walk(worktree.locate(folder)))
            found = sorted(name for name in on_disk if is_lld(name, settings))
        names += found
    return list(dict.fromkeys(names))


def nothing_matches(settings: Settings, where: str) -> str:
    is_default = settings.paths == DEFAULT_PATHS
    globs = "the default `paths`" if is_default else ", ".join(map(quote, settings.paths))
    return f"No file that matches {globs} {where}."
