"""Settings for summaries of tool output."""

import re
from typing import Literal

from pydantic import Field, field_validator

from lld_guard.config.section import SettingsSection

GROUPS = ("file", "line", "column", "code", "message", "test", "severity")


class LogPattern(SettingsSection):
    """Teaches the summary one line of a tool that it does not know."""

    regex: str = Field(
        min_length=1,
        description="A Python regular expression, searched for in each line once colours and timestamps are "
        f"gone. It may have these named groups: {', '.join(GROUPS)}.",
    )
    name: str = Field("custom", min_length=1, description="The tool's name, for reports and for --tool.")
    severity: Literal["error", "warning", "notice"] = Field(
        "error", description="The severity of a match, unless the `severity` group gives one."
    )

    @field_validator("regex")
    @classmethod
    def _usable(cls, regex: str) -> str:
        try:
            compiled = re.compile(regex)
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"{regex!r} is not a regular expression: {error}") from None
        if unknown := sorted(set(compiled.groupindex) - set(GROUPS)):
            raise ValueError(f"the group {unknown[0]!r} is none of {', '.join(GROUPS)}")
        if compiled.search(""):
            raise ValueError(f"{regex!r} matches even an empty line")
        return regex


class LogSettings(SettingsSection):
    """How the output of other tools is summarised."""

    patterns: tuple[LogPattern, ...] = Field(
        default=(), description="Patterns for tools that have no parser."
    )
    guidance: dict[str, str] = Field(
        default_factory=dict,
        description="Advice by error code (`TS2304`) or by tool (`eslint`). It replaces the built-in advice.",
    )
