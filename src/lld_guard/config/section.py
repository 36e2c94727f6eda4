"""What every part of the settings has in common."""

from pydantic import BaseModel, ConfigDict


class SettingsSection(BaseModel):
    """Keys are written with hyphens, and an unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        alias_generator=lambda name: name.replace("_", "-"),
    )
