"""Settings for checking designs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar, get_args

from lld_guard.config.section import SettingsSection, Validated, setting

Level = Literal["error", "warning", "notice", "off"]
_Globs = TypeVar("_Globs", bound=Iterable[str])
_LEVEL_SPELLINGS = {"warn": "warning", "info": "notice", "note": "notice", "ignore": "off", "none": "off"}
_ONE_OR_MANY = [{"type": "string"}, {"type": "array", "items": {"type": "string", "minLength": 1}}]


def _level(value: object) -> object:
    if value is False:  # Tools for YAML 1.1 write a bare `off` back as `false`.
        return "off"
    return _LEVEL_SPELLINGS.get(value.lower(), value.lower()) if isinstance(value, str) else value


def _one_or_many(value: object) -> object:
    if isinstance(value, str):
        return [line for line in value.splitlines() if line.strip()]
    return () if value is None else value


def _all_or_some(value: object) -> object:
    if isinstance(value, bool):
        return ("*",) if value else ()
    return _one_or_many(value)


def _expand_short_profiles(value: object) -> object:
    """Read the short form `NAME: [GLOB, ...]`."""
    if not isinstance(value, dict):
        return value
    return {
        name: {"paths": own} if isinstance(own, str | list | None) else own for name, own in value.items()
    }


def bounded_globs(globs: _Globs) -> _Globs:
    """Each pair of braces multiplies what a glob stands for, so a short one could take hours."""
    if with_braces := tuple(glob for glob in globs if "{" in glob):
        from lld_guard.repo.globs import expand_braces

        expand_braces(with_braces)
    return globs


Word = Annotated[str, Validated(limits={"strip_whitespace": True, "min_length": 1})]
Words = Annotated[tuple[Word, ...], Validated(_one_or_many, json_schema={"anyOf": _ONE_OR_MANY})]
Globs = Annotated[Words, Validated(after=bounded_globs)]
Allowed = Annotated[
    tuple[Word, ...], Validated(_all_or_some, json_schema={"anyOf": [{"type": "boolean"}, *_ONE_OR_MANY]})
]
RuleLevel = Annotated[
    Level, Validated(_level, json_schema={"enum": [*get_args(Level), False, *_LEVEL_SPELLINGS]})
]


@dataclass(frozen=True)
class ProfileSettings(SettingsSection):
    extends: str | None = setting(
        "The profile to start from: by default the built-in one of this name, else `feature`.", None
    )
    paths: Globs = setting("Globs of the LLDs that get this profile.", ())
    rules: dict[str, RuleLevel] = setting("Severities by rule code, over the top-level `rules`.", dict)
    sections: Words | None = setting(
        "The headings that an LLD must have, in place of the inherited ones.", None
    )


Profiles = Annotated[dict[str, ProfileSettings], Validated(_expand_short_profiles)]


@dataclass(frozen=True)
class RequireDesignSettings(SettingsSection):
    paths: Globs = setting("Globs of the files that may change only under a design.", ())
    merged: bool = setting(
        "Whether the design must already be on the base branch, and stay as it is there.", False
    )

    @property
    def is_on(self) -> bool:
        return bool(self.paths) or self.merged


@dataclass(frozen=True)
class AllowSettings(SettingsSection):
    profiles: Allowed = setting("The profiles that an LLD may pick for itself; `true` for any.", ())
    silence: Allowed = setting("The rules whose errors an LLD may silence; `true` for any.", ())
    self_waive: bool = setting(
        "Whether the author of a pull request may waive errors, choose a profile or reset there.", False
    )
