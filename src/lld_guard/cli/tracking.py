"""The `--track` and `--reset` flags, which `check` and `run` share."""

import argparse
import errno
from dataclasses import replace
from functools import partial
from pathlib import Path

from lld_guard.config.settings import Settings
from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.findings import PastError
from lld_guard.git import commands as git
from lld_guard.report.model import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flag = partial(parser.add_argument, action="store_true")
    flag("--track", help="count each failing run as an attempt, write its lineage, and exit 3 on a loop")
    flag("--reset", help="close the breaker, also that of the hooks; this run is no attempt")


def failures(root: Path) -> list[PastError]:
    from lld_guard.lineage.tracker import Tracker

    return Tracker.of_checkout(root, "").failures()


def track(report: Report, arguments: argparse.Namespace, settings: Settings, name: str) -> Report:
    if not (arguments.track or arguments.reset):
        return report
    from lld_guard.lineage.tracker import Tracker

    root = git.find_root(Path.cwd())
    if root is None:
        raise UsageError("--track keeps its history in the git directory, and this is no git repository")
    if not arguments.track:
        settings = replace(settings, lineage="off")
    try:
        if arguments.reset and name == "design":
            from lld_guard.agents.conversations import forget_attempts

            forget_attempts(str(root))
        return Tracker.of_checkout(root, name).track(report, settings, reset=arguments.reset)
    except OSError as error:
        if not arguments.reset or error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
            raise
        raise CouldNotCheckError(
            "the breaker was not reset, since the git directory is read-only here, as in an agent's sandbox. "
            "A person must run this command in their own terminal"
        ) from error
