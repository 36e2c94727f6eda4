"""Settings for what the bot does on a pull request."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from lld_guard.config.section import SettingsSection

LineageMode = Literal["branch", "pr", "off"]
Handle = Annotated[str, StringConstraints(pattern=r"^@?[A-Za-z0-9][\w-]*(/[\w.-]+)?$")]
MAX_ATTEMPTS_KEPT = 50


class BreakerSettings(SettingsSection):
    repetition: int = Field(
        default=3, ge=2, le=MAX_ATTEMPTS_KEPT, description="Failures in a row in which nothing was fixed."
    )
    stall: int = Field(
        default=5,
        ge=2,
        le=MAX_ATTEMPTS_KEPT,
        description="Failures in a row, none with fewer errors than the one before.",
    )
    budget: int = Field(default=20, ge=1, description="Failures in a row of any kind.")
    label: str = Field(
        default="needs-human", min_length=1, max_length=50, description="The label of an open breaker."
    )
    notify: tuple[Handle, ...] = Field(
        default=(), max_length=50, description="The users and teams that the hand-off mentions."
    )
