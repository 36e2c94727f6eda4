"""The keys of the settings file.

They are plain dataclasses, because pydantic is slow to import and most runs have no settings to validate.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass, field
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, get_args

from lld_guard.config.homes import PLAN_GLOBS

DEFAULT_SETTINGS_PATH = ".github/lld-guard.yml"
LINEAGE_FOLDER = "docs/lineage"
FORMAL_GLOBS = ("docs/lld/**/*.md", "**/LLD-*.md", "**/*.lld.md")
"""In these places, a table of paths and change types makes a document a formal LLD."""
DEFAULT_PATHS = (*FORMAL_GLOBS, *PLAN_GLOBS)
MAX_ATTEMPTS_KEPT = 50
_GROUPS = ("file", "line", "column", "code", "message", "test", "severity")

LineageMode = Literal["branch", "pr", "off"]
_ProfileChoice = str | dict[str, str] | None
Level = Literal["error", "warning", "notice", "off"]
_Globs = TypeVar("_Globs", bound=Iterable[str])
_LEVEL_SPELLINGS = {"warn": "warning", "info": "notice", "note": "notice", "ignore": "off", "none": "off"}
_ONE_OR_MANY = [{"type": "string"}, {"type": "array", "items": {"type": "string", "minLength": 1}}]


class SettingsSection:
    """Keys are written with hyphens, and an unknown key is an error."""

    __pydantic_config__: ClassVar = {"extra": "forbid", "alias_generator": lambda n: n.replace("_", "-")}

    @classmethod
    def model_validate(cls, keys: Mapping[str, Any]) -> Self:
        from pydantic import TypeAdapter

        return TypeAdapter(cls).validate_python(keys)


def setting(description: str, default: Any = MISSING, **limits: int) -> Any:
    """A class as the `default` stands for a new instance. `limits` are those of `pydantic.Field`."""
    metadata = {"description": description, **limits}
    if isinstance(default, type):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True, eq=False)
class Validated:
    """An annotation that tells pydantic how to read a value."""

    before: Callable[[Any], Any] = lambda value: value
    limits: Mapping[str, object] = field(default_factory=dict)
    after: Callable[[Any], Any] = lambda value: value
    json_schema: Mapping[str, object] | None = None

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        checked = core_schema.no_info_after_validator_function(self.after, handler(source) | self.limits)
        return core_schema.no_info_before_validator_function(self.before, checked)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return dict(self.json_schema or handler(schema))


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
    short = {name: {"paths": own} for name, own in value.items() if isinstance(own, str | list | None)}
    return value | short


def bounded_globs(globs: _Globs) -> _Globs:
    """Each pair of braces multiplies what a glob stands for, so a short one could take hours."""
    if with_braces := tuple(glob for glob in globs if "{" in glob):
        from lld_guard.repo.globs import expand_braces

        expand_braces(with_braces)
    return globs


Handle = Annotated[str, Validated(limits={"pattern": r"^@?[A-Za-z0-9][\w-]*(/[\w.-]+)?$"})]
Word = Annotated[str, Validated(limits={"strip_whitespace": True, "min_length": 1})]
Words = Annotated[tuple[Word, ...], Validated(_one_or_many, json_schema={"anyOf": _ONE_OR_MANY})]
Globs = Annotated[Words, Validated(after=bounded_globs)]
_ALL_OR_SOME = [{"type": "boolean"}, *_ONE_OR_MANY]
Allowed = Annotated[tuple[Word, ...], Validated(_all_or_some, json_schema={"anyOf": _ALL_OR_SOME})]
_LEVEL_WORDS = [*get_args(Level), False, *_LEVEL_SPELLINGS]
RuleLevel = Annotated[Level, Validated(_level, json_schema={"enum": _LEVEL_WORDS})]


@dataclass(frozen=True)
class ProfileSettings(SettingsSection):
    extends: str | None = setting(
        "The profile to start from: by default the built-in one of this name, else `feature`.", None
    )
    paths: Globs = setting("Globs of the designs that get this profile.", ())
    rules: dict[str, RuleLevel] = setting("Severities by rule code, over the top-level `rules`.", dict)
    sections: Words | None = setting(
        "The headings that a design must have, in place of the inherited ones.", None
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
    profiles: Allowed = setting("The profiles that a design may pick for itself; `true` for any.", ())
    silence: Allowed = setting("The rules whose errors a design may silence; `true` for any.", ())
    self_waive: bool = setting(
        "Whether the author of a pull request may waive errors, choose a profile or reset there.", False
    )


@dataclass(frozen=True)
class BreakerSettings(SettingsSection):
    repetition: int = setting("Failures in a row in which nothing was fixed.", 3, ge=2, le=MAX_ATTEMPTS_KEPT)
    stall: int = setting(
        "Failures in a row, none with fewer errors than the one before.", 5, ge=2, le=MAX_ATTEMPTS_KEPT
    )
    budget: int = setting("Failures in a row, whoever is at fault.", 20, ge=1)
    label: str = setting("The label of an open breaker.", "needs-human", min_length=1, max_length=50)
    notify: tuple[Handle, ...] = setting("The users and teams that the hand-off mentions.", (), max_length=50)


def _usable_regex(regex: str) -> str:
    try:
        compiled = re.compile(regex)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{regex!r} is not a regular expression: {error}") from None
    if unknown := sorted(set(compiled.groupindex) - set(_GROUPS)):
        raise ValueError(f"the group {unknown[0]!r} is none of {', '.join(_GROUPS)}")
    if compiled.search(""):
        raise ValueError(f"{regex!r} matches even an empty line")
    return regex


@dataclass(frozen=True)
class LogPattern(SettingsSection):
    """Teaches the summary one line of a tool that it does not know."""

    regex: Annotated[str, Validated(limits={"min_length": 1}, after=_usable_regex)] = setting(
        "A Python regular expression, searched for in each line once colours and timestamps are "
        f"gone. It may have these named groups: {', '.join(_GROUPS)}."
    )
    name: str = setting("The tool's name, for reports and for --tool.", "custom", min_length=1)
    severity: Literal["error", "warning", "notice"] = setting(
        "The severity of a match, unless the `severity` group gives one.", "error"
    )


@dataclass(frozen=True)
class LogSettings(SettingsSection):
    """How the output of other tools is summarised."""

    patterns: tuple[LogPattern, ...] = setting("Patterns for tools that have no parser.", ())
    guidance: dict[str, str] = setting(
        "Advice by error code (`TS2304`) or by tool (`eslint`). It replaces the built-in advice.", dict
    )


def _with_bounded_globs(profile: _ProfileChoice) -> _ProfileChoice:
    return bounded_globs(profile) if isinstance(profile, dict) else profile


@dataclass(frozen=True)
class Settings(SettingsSection):
    paths: Globs = setting(
        "Globs that select designs, in any letter case. Your list replaces the default one, "
        "whose globs for plans pass over templates, archives and test data.",
        DEFAULT_PATHS,
    )
    exclude: Globs = setting(
        "Globs of files that are not designs, although `paths` selects them.",
        ("README.md", "template.md", "*-template.md", f"{LINEAGE_FOLDER}/**"),
    )
    profile: Annotated[_ProfileChoice, Validated(after=_with_bounded_globs)] = setting(
        "The profile of every design, or profiles by glob. Where none is given, it is detected.", None
    )
    profiles: Profiles = setting("Your own profiles, and changes to the built-in ones, by name.", dict)
    rules: dict[str, RuleLevel] = setting(
        "Severities by rule code: `error`, `warning`, `notice` or `off`.", dict
    )
    allow: AllowSettings = setting("What a design, or its author, may decide alone.", AllowSettings)
    require_design: RequireDesignSettings = setting(
        "Which changes need a design. By default none do.", RequireDesignSettings
    )
    always_planned: Globs = setting(
        "Globs of files that may change unlisted, besides tests, docs, lock files and lineage.", ()
    )
    breaker: BreakerSettings = setting("When to ask for a person.", BreakerSettings)
    lineage: LineageMode = setting("Where the audit trail is committed.", "branch")
    templates: str | None = setting("A folder of templates that override ours.", None)
    logs: LogSettings = setting("Summaries of tool output.", LogSettings)
