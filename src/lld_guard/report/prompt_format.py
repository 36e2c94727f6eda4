"""The report as a prompt for a coding agent. It is empty when there is nothing to fix."""

import sys

from lld_guard.report.escape import terminal
from lld_guard.report.formats import Style
from lld_guard.report.model import Report
from lld_guard.report.pages import PROMPT_BYTES, Pages
from lld_guard.report.view import Context


def render(report: Report, style: Style) -> str:
    return terminal(Pages().prompt(report, Context(), sys.maxsize if style.show_all else PROMPT_BYTES))
