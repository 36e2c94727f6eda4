"""The Python API, for agent frameworks. Only the names here are public."""

import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lld_guard.breaker.history import History, Reason
from lld_guard.breaker.verdict import Verdict, judge
from lld_guard.checker.check import check_design
from lld_guard.checker.settings import read_settings
from lld_guard.config.settings import Settings
from lld_guard.errors import CouldNotCheckError, GuardError, UsageError
from lld_guard.findings import Finding, Fix, Severity, quote
from lld_guard.git.worktree import open_worktree
from lld_guard.logs.results import Source
from lld_guard.logs.summary import summarize
from lld_guard.report.formats import LOG_FORMATS, Style
from lld_guard.report.formats import render as _render
from lld_guard.report.model import Report, Status

__all__ = [
    "CouldNotCheckError",
    "Finding",
    "Fix",
    "GuardError",
    "Reason",
    "Report",
    "Settings",
    "Severity",
    "Status",
    "UsageError",
    "Verdict",
    "check_document",
    "judge_history",
    "render",
    "summarize_log",
]


def check_document(
    path: str | Path,
    text: str | bytes | None = None,
    *,
    root: str | Path = ".",
    base: str | None = None,
    profile: str | None = None,
    settings: Settings | None = None,
) -> Report:
    """Check the design at `path`, relative to `root`, against the checkout there.

    Give `text` to check a draft that is not saved. Settings default to the repository's own.
    """
    if not Path(root).is_dir():
        raise CouldNotCheckError(f"the directory {quote(str(root))} does not exist")
    worktree = open_worktree(Path(root), base)
    name = worktree.name(Path(root, path))
    if text is not None:
        worktree.drafts[name] = text.encode(errors="replace") if isinstance(text, str) else text
    settings = settings or read_settings(worktree)
    report = Report.of(check_design(worktree, settings, named=[name], profile=profile))
    return replace(report, recheck=shlex.join(["lld-guard", "check", str(path)]))


def summarize_log(
    log: str | bytes | Iterable[bytes],
    *,
    exit_code: int | None = None,
    root: str | Path | None = None,
    tool: str | None = None,
    settings: Settings | None = None,
) -> Report:
    """Find the failures in a tool's output. `root` is the directory it ran in; no file there is read."""
    content = log.encode(errors="replace") if isinstance(log, str) else log
    result = summarize(
        [Source("the log", [content] if isinstance(content, bytes) else content)],
        (settings or Settings()).logs,
        root=str(root or Path.cwd()),
        tool=tool,
        failed=None if exit_code is None else exit_code != 0,
    )
    return Report.of(result)


def judge_history(reports: Iterable[Report], *, settings: Settings | None = None) -> Verdict:
    """The breaker's verdict after these attempts, oldest first."""
    thresholds = (settings or Settings()).breaker
    verdict = Verdict(History())
    for number, report in enumerate(reports):
        if report.status is not Status.ERROR:
            verdict = judge(verdict.history, report.blocking, str(number), thresholds)
    return verdict


def render(report: Report, format: str = "text") -> str:
    """The report in a format of the command line, or as a `prompt` for a coding agent."""
    if format not in LOG_FORMATS:
        raise UsageError(f"there is no format {quote(format)}; choose from {', '.join(LOG_FORMATS)}")
    return _render(report, format, Style())
