"""Settings for summaries of tool output."""

from lld_guard.config.section import Section


class LogSettings(Section):
    pass
