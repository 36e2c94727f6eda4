"""The settings file as a whole, with its parts for the breaker and for tool output."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from lld_guard.config.design import (
    AllowSettings,
    Globs,
    Profiles,
    RequireDesignSettings,
    RuleLevel,
    bounded_globs,
)
from lld_guard.config.homes import PLAN_GLOBS
from lld_guard.config.section import SettingsSection, Validated, setting

DEFAULT_SETTINGS_PATH = ".github/lld-guard.yml"
LINEAGE_FOLDER = "docs/lineage"
FORMAL_GLOBS = ("docs/lld/**/*.md", "**/LLD-*.md", "**/*.lld.md")
"""In these places, a table of paths and change types makes a document a formal LLD."""
DEFAULT_PATHS = (*FORMAL_GLOBS, *PLAN_GLOBS)
MAX_ATTEMPTS_KEPT = 50
_GROUPS = ("file", "line", "column", "code", "message", "test", "severity")

LineageMode = Literal["branch", "pr", "off"]
_ProfileChoice = str | dict[str, str] | None
Handle = Annotated[str, Validated(limits={"pattern": r"^@?[A-Za-z0-9][\w-]*(/[\w.-]+)?$"})]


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
        "Globs of files that are not LLDs, although `paths` selects them.",
        ("README.md", "template.md", "*-template.md", f"{LINEAGE_FOLDER}/**"),
    )
    profile: Annotated[_ProfileChoice, Validated(after=_with_bounded_globs)] = setting(
        "The profile of every LLD, or profiles by glob. Where none is given, it is detected.", None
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
