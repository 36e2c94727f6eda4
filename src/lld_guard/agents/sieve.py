"""Tells that a file is no design without loading the settings, which is slow.

A full check leaves in the git directory the pieces of text that the path of a design must hold.
"""

import json
import os

from lld_guard import __version__

# `DEFAULT_SETTINGS_PATH`, whose module is the slow one.
SETTINGS_PATH = ".github/lld-guard.yml"


def find_checkout(folder: str) -> str | None:
    """The top of the git checkout around `folder`."""
    folder = os.path.realpath(folder)
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def may_be_design(root: str, path: str) -> bool:
    """Also true if nothing is stored for today's settings."""
    name = os.path.relpath(path, root).replace(os.sep, "/").casefold()
    try:
        stored = json.loads(text_of(store_path(root)))
        if stored["made-from"] != source(root):
            return True
        return name.endswith(tuple(stored["endings"])) and any(
            all(part in name for part in parts) for parts in stored["fixed-parts"]
        )
    except (OSError, ValueError, LookupError, TypeError):
        return True


def source(root: str) -> list[str]:
    """All that the selection depends on."""
    return [__version__, text_of(os.path.join(root, SETTINGS_PATH))]


def store_path(root: str) -> str:
    return os.path.join(_git_directory(root), "lld-guard", "selection")


def conversations_folder(root: str) -> str:
    """One for a repository and all of its worktrees."""
    own = _git_directory(root)
    common = text_of(os.path.join(own, "commondir")).strip()
    return os.path.normpath(os.path.join(own, common, "lld-guard", "conversations"))


def _git_directory(root: str) -> str:
    path = os.path.join(root, ".git")
    # In a linked worktree or a submodule, this file says where the directory is.
    return os.path.join(root, text_of(path).removeprefix("gitdir:").strip()) if os.path.isfile(path) else path


def text_of(path: str) -> str:
    """Empty if there is no such file."""
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return file.read().decode(errors="surrogateescape")
