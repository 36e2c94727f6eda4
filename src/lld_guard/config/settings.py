"""The settings file as a whole."""

from pydantic import Field

from lld_guard.config.bot import BreakerSettings, LineageMode
from lld_guard.config.logs import LogSettings
from lld_guard.config.section import Section

DEFAULT_SETTINGS_PATH = ".github/lld-guard.yml"
LINEAGE_FOLDER = "docs/lineage"


class Settings(Section):
    paths: tuple[str, ...] = Field(
        default=("docs/lld/**/*.md", "**/LLD-*.md", "**/*.lld.md"),
        description="Globs that select LLDs, in any letter case.",
    )
    breaker: BreakerSettings = Field(default_factory=BreakerSettings, description="When to ask for a person.")
    lineage: LineageMode = Field(default="branch", description="Where the audit trail is committed.")
    templates: str | None = Field(default=None, description="A folder of templates that override ours.")
    logs: LogSettings = Field(default_factory=LogSettings, description="Summaries of tool output.")
