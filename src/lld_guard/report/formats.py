"""The output formats. A long one has a module of its own, which is imported only when it is asked for."""

import importlib
import sys
from dataclasses import dataclass

from lld_guard.findings import Finding
from lld_guard.report.escape import terminal, workflow_command
from lld_guard.report.model import Report

FORMATS = ("text", "json", "markdown", "github", "sarif", "prompt")
LOG_FORMATS = (*FORMATS, "yaml")
BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "1;31", "32", "1;33", "1;36"


@dataclass(frozen=True, slots=True)
class Style:
    colour: bool = False
    show_all: bool = False


def render(report: Report, format_name: str, style: Style) -> str:
    if format_name == "github":
        return _workflow_commands(report)
    if format_name in ("markdown", "prompt"):
        return _from_template(report, format_name, style)
    text_module = "log_text" if report.log else "design_text"
    module = text_module if format_name == "text" else f"{format_name}_format"
    rendered: str = importlib.import_module(f"lld_guard.report.{module}").render(report, style)
    return rendered


def paint(text: str, colour: str, style: Style) -> str:
    """Made safe for a terminal, and coloured if the style allows it."""
    text = terminal(text)
    return f"\x1b[{colour}m{text}\x1b[0m" if style.colour and colour and text else text


def _from_template(report: Report, format_name: str, style: Style) -> str:
    """What a check run's summary shows, or the prompt for an agent, which is empty with nothing to fix."""
    from lld_guard.report.pages import PROMPT_BYTES, Pages
    from lld_guard.report.view import Context

    if format_name == "markdown":
        return terminal(Pages().markdown(report, Context(), show_all=style.show_all))
    return terminal(Pages().prompt(report, Context(), sys.maxsize if style.show_all else PROMPT_BYTES))


def _workflow_commands(report: Report) -> str:
    """Every finding, errors first: a runner annotates the first ten of each level, and logs the rest."""
    commands = []
    # First, so that it is among those ten.
    if headline := report.error or report.advice:
        level = "error" if report.exit_code else "notice"
        commands.append(workflow_command(level, headline, title="lld-guard"))
    commands += map(_annotation, report.findings)
    commands += [workflow_command("notice", note, title="lld-guard") for note in report.notes]
    return "".join(f"{command}\n" for command in commands)


def _annotation(finding: Finding) -> str:
    line = finding.line if finding.file else None
    # The log shows only the message, so it has to say where the problem is.
    place = ":".join(str(part) for part in (finding.file, line) if part)
    parts = (f"{place}: {finding.message}" if place else finding.message, finding.detail, finding.guidance)
    return workflow_command(
        finding.severity,
        "\n".join(filter(None, (*parts, finding.replacement))),
        file=finding.file,
        line=line,
        col=finding.column if line else None,
        title=f"{finding.code}: {finding.test}" if finding.test else finding.code,
    )
