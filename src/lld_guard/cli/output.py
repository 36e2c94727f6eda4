"""Printing a report, and showing progress, the same way in every command."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from lld_guard.errors import CouldNotCheckError, ExitCode
from lld_guard.report.formats import Style, render
from lld_guard.report.model import Report

# A program that reads one of these needs a report even when nothing could be checked.
_MACHINE_FORMATS = ("json", "sarif", "yaml")
_SECONDS_BEFORE_PROGRESS = 1


def add_arguments(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    parser.add_argument("--format", choices=formats, default="text", help="what to print (default: text)")
    parser.add_argument("--all", action="store_true", help="show every finding, not only the first few")


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def print_report(report: Report, arguments: argparse.Namespace) -> None:
    if text := render(report, arguments.format, Style(wants_colour(), arguments.all)).rstrip("\n"):
        print(text)
    elif arguments.format == "prompt":
        # There is nothing to tell an agent, but a person must be able to tell a pass from a skip.
        print(render(report, "text", Style()).rstrip("\n"), file=sys.stderr)


def reporting(arguments: argparse.Namespace, make_report: Callable[[], Report]) -> ExitCode:
    try:
        report = make_report()
    except CouldNotCheckError as error:
        if arguments.format in _MACHINE_FORMATS:
            print_report(Report.failed(str(error)), arguments)
        raise
    print_report(report, arguments)
    return report.exit_code


@contextmanager
def progress(total: int | None, unit: str) -> Iterator[Callable[..., None]]:
    """Gives `show(done, total=None)`, which draws a bar on a terminal once the work has taken a while."""
    if not sys.stderr.isatty():
        yield lambda done, total=None: None
        return
    from tqdm import tqdm

    is_bytes = unit == "B"
    with tqdm(
        total=total, unit=unit, unit_scale=is_bytes, delay=_SECONDS_BEFORE_PROGRESS, leave=False
    ) as bar:

        def show(done: int, total: int | None = None) -> None:
            bar.total = total or bar.total
            bar.update(done - bar.n)

        yield show
