"""What `summarize` and `run` share: their options, and what the checkout around a tool can tell."""

import argparse
import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from lld_guard.cli import output
from lld_guard.config.loading import load_settings
from lld_guard.git import commands as git
from lld_guard.git.worktree import Worktree
from lld_guard.logs.findings.context import LARGEST_FILE
from lld_guard.logs.parsers import registry
from lld_guard.logs.results import LogResult, Source
from lld_guard.logs.summary import summarize
from lld_guard.report.formats import LOG_FORMATS

_MOST_CONTEXT = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--name", metavar="STEP", help="the step's name: a title, and a hint at the tool")
    add("--tool", metavar="TOOL", help=f"use only this parser: {', '.join(registry.TOOLS)}")
    context = "source lines to show either side of a failure, from tracked files; 0 for none (default: 3)"
    add("--context", type=_line_count, default=3, metavar="N", help=context)
    add("--config", type=Path, metavar="FILE", help="settings (default: .github/lld-guard.yml)")
    output.add_arguments(parser, LOG_FORMATS)


def _line_count(text: str) -> int:
    if not text.isdecimal() or int(text) > _MOST_CONTEXT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {_MOST_CONTEXT}")
    return int(text)


class Summarizer:
    """Made before any output is read, so that bad settings are found before a long command is run."""

    def __init__(self, arguments: argparse.Namespace, root: str = ".") -> None:
        self._arguments = arguments
        self._root, self._top, self._prefix = _locate(root)
        checkout = self._top or git.find_root(Path.cwd()) or Path.cwd()
        self.settings = load_settings(arguments.config, checkout, check_names=None)
        registry.select(arguments.tool, "", [pattern.name for pattern in self.settings.logs.patterns])

    def summarize(self, sources: Iterable[Source], step: str | None, failed: bool | None) -> LogResult:
        top = self._top
        tracked = git.tracked_files(top) if top else []

        def read_files(paths: Collection[str]) -> Mapping[str, bytes]:
            contents = Worktree(top or Path(), {}).read(set(paths).intersection(tracked), LARGEST_FILE)
            return {path: content for path, content in contents.items() if isinstance(content, bytes)}

        return summarize(
            sources,
            self.settings.logs,
            root=self._root,
            prefix=self._prefix,
            step=step,
            tool=self._arguments.tool,
            failed=failed,
            one_step=True,
            # A new file is never quoted, but it must not be taken for a tracked one of the same name.
            tracked=tracked + git.untracked_files(top) if top else None,
            read_files=read_files,
            context=self._arguments.context,
        )


def _locate(typed: str) -> tuple[str, Path | None, str]:
    """The tool's directory, which need not exist; the checkout around it; and its path in that checkout."""
    if os.name != "nt" and re.match(r"[A-Za-z]:[/\\]", typed):
        return typed, None, ""
    # Tools print real paths. A directory that is not here is another machine's, and stays as it was typed.
    directory = Path(typed).resolve()
    top = git.find_root(next(folder for folder in (directory, *directory.parents) if folder.is_dir()))
    base = top.resolve() if top else Path.cwd().resolve()
    foreign = typed.startswith("/") and not directory.exists()
    inside = directory.is_relative_to(base) and (top or not Path(typed).is_absolute())
    prefix = "/".join(directory.relative_to(base).parts) if inside else ""
    return typed if foreign else str(directory), top, prefix
