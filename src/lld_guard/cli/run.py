"""Run a command, print a summary of its output if it fails or runs no test, and exit with its code."""

import argparse
import re
import shlex
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from lld_guard.cli import log_options, output, process, tracking
from lld_guard.errors import CouldNotCheckError, ExitCode, GuardError, UsageError
from lld_guard.findings import fingerprint
from lld_guard.logs.input.reading import BLOCK
from lld_guard.logs.results import NO_TESTS, Source
from lld_guard.redact import redact
from lld_guard.report.formats import Style, render
from lld_guard.report.model import Report, Status
from lld_guard.wording import shorten

EXAMPLES = """\
  lld-guard run -- npm test
  lld-guard run --state-file .validate-state.yaml -- npm run typecheck
  lld-guard run --track -- pytest     exits 3 when the same failure keeps coming back"""
_LONGEST_TITLE = 80


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND..."
    add = parser.add_argument
    add("--state-file", type=Path, metavar="FILE", help="also write the result there, as YAML")
    add("--tee", action="store_true", help="copy the raw output to standard error as it comes")
    tracking.add_arguments(parser)
    log_options.add_arguments(parser)
    add("command", nargs=argparse.REMAINDER, metavar="COMMAND", help="run as is, with no shell")


def run(arguments: argparse.Namespace) -> int:
    command = arguments.command[arguments.command[:1] == ["--"] :]
    if not command:
        raise UsageError("name the command to run: lld-guard run -- npm test")
    summarizer = log_options.Summarizer(arguments)
    typed = redact(shlex.join(command))
    # The last run's state must not outlive a run that is killed.
    _write_state(arguments.state_file, Report.failed(f"{typed} has not finished"))

    with tempfile.TemporaryFile() as log:
        outcome = process.run(command, [log, sys.stderr.buffer] if arguments.tee else [log])
        log.seek(0)
        source = Source("output", iter(lambda: log.read(BLOCK), b""))
        step = arguments.name or shorten(typed, _LONGEST_TITLE)
        result = summarizer.summarize([source], step, failed=outcome.code != 0)

    report = Report.of(replace(result, rerun=result.rerun or ((typed,) if outcome.code else ())))
    if outcome.killed_by:
        report = report.with_notes(f"A signal ended the command: {outcome.killed_by}.")
    if not outcome.interrupted:
        name = arguments.name or _history_name(typed)
        try:
            report = tracking.track(report, arguments, summarizer.settings, name)
        except (GuardError, OSError) as error:
            # The command has run, and its summary must not be lost with the history.
            output.print_report(report, arguments)
            _write_state(arguments.state_file, report)
            if isinstance(error, GuardError):
                raise
            raise CouldNotCheckError(f"the history of `--track` was not written: {error}") from error
    has_no_tests = any(finding.code == NO_TESTS for finding in report.findings)
    is_unearned = has_no_tests or any(each.how != "fixed" for each in report.resolved)
    if outcome.code or arguments.format != "text" or is_unearned:
        output.print_report(report, arguments)
    _write_state(arguments.state_file, report)
    return ExitCode.BREAKER_OPEN if report.status is Status.NEEDS_HUMAN else outcome.code


def _history_name(command: str) -> str:
    """Each command has its own history, or a passing lint would clear that of failing tests."""
    words = "-".join(re.findall("[a-z0-9]+", command.lower()))
    return f"{words[:24].strip('-') or 'run'}-{fingerprint(command)[:6]}"


def _write_state(path: Path | None, report: Report) -> None:
    if path is None:
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(render(report, "yaml", Style()), encoding="utf-8", newline="\n")
    except OSError as error:
        raise UsageError(f"cannot write the state file {path}: {error.strerror}") from error
