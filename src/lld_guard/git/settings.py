"""The settings of a checkout, also where git holds them and the disk does not."""

from pathlib import Path

from lld_guard.config.loading import MAX_SETTINGS_BYTES, load_settings, parse_settings
from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, Settings
from lld_guard.git.worktree import Worktree
from lld_guard.lld.select.profiles import check_settings
from lld_guard.repo.proposal import Unread


def read_settings(worktree: Worktree, path: Path | None = None) -> Settings:
    """From `path` if one is given, else from the repository's usual file."""
    if path is None:
        content = worktree.read([DEFAULT_SETTINGS_PATH], MAX_SETTINGS_BYTES)[DEFAULT_SETTINGS_PATH]
        if isinstance(content, bytes):
            return parse_settings(content, DEFAULT_SETTINGS_PATH, check_settings)
        if (
            worktree.is_staged
            and content == Unread("absent")
            and worktree.locate(DEFAULT_SETTINGS_PATH).exists()
        ):
            return Settings()
    return load_settings(path, worktree.root, check_settings)
