"""A checkout's settings, and whether settings name real rules and profiles."""

import re
from collections.abc import Mapping
from pathlib import Path

from lld_guard.config.loading import MAX_SETTINGS_BYTES, load_settings, parse_settings
from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, Settings
from lld_guard.errors import UsageError
from lld_guard.findings import quote
from lld_guard.git.worktree import Worktree
from lld_guard.lld.profiles import profile_names, require_known, resolve
from lld_guard.repo.proposal import Unread

# These cannot be turned down, each for this reason.
_ALWAYS_ERRORS = {
    "document-unreadable": "what could not be read never passes. Use `exclude` instead.",
    "design-removed": "removing a design never ends a loop. A person can reset the breaker instead.",
}


def rule_codes() -> list[str]:
    """Most runs need only some of the rules, so all are loaded only when something names one."""
    from lld_guard.checker.catalogue import RULES

    return list(RULES)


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


def check_settings(settings: Settings) -> None:
    """Raise UsageError for a rule or profile that the settings name and that does not exist."""
    profiles = profile_names(settings)
    chosen = [settings.profile] if isinstance(settings.profile, str) else (settings.profile or {}).values()
    for name in chosen:
        require_known(name, profiles, "profile", "profile")
    for name in settings.allow.profiles:
        require_known(name, [*profiles, "*"], "profile", "allow.profiles")
    for code in settings.allow.silence:
        require_known(code, [*rule_codes(), "*"], "rule", "allow.silence")
    _check_rules(settings.rules, "rules")
    for name, own in settings.profiles.items():
        if not re.fullmatch(r"[\w.-]+", name):
            raise UsageError(
                f"profiles: {quote(name)} cannot be a profile's name. To choose by glob, use `profile`."
            )
        _check_rules(own.rules, f"profiles.{name}.rules")
        resolve(name, settings)


def _check_rules(rules: Mapping[str, str], key: str) -> None:
    for code, level in rules.items():
        require_known(code, rule_codes(), "rule", f"{key}.{code}")
        if code in _ALWAYS_ERRORS and level != "error":
            raise UsageError(f"{key}.{code}: {_ALWAYS_ERRORS[code]}")
