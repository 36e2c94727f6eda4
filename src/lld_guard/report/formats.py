"""The output formats. Each is a module with `render(report, style)`, imported only when it is asked for."""

import importlib
from dataclasses import dataclass

from lld_guard.report.model import Report

FORMATS = ("text", "json", "markdown", "github", "sarif", "prompt")
LOG_FORMATS = (*FORMATS, "yaml")


@dataclass(frozen=True, slots=True)
class Style:
    colour: bool = False
    show_all: bool = False


def render(report: Report, format_name: str, style: Style) -> str:
    text_module = "log_text" if report.log else "design_text"
    module = text_module if format_name == "text" else f"{format_name}_format"
    rendered: str = importlib.import_module(f"lld_guard.report.{module}").render(report, style)
    return rendered
