"""The report as Markdown: what a check run's summary shows."""

from lld_guard.report.escape import terminal
from lld_guard.report.formats import Style
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context


def render(report: Report, style: Style) -> str:
    return terminal(Pages().markdown(report, Context(), show_all=style.show_all))
