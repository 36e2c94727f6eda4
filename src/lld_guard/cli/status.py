"""Show where the plans of this checkout stand: how far each has come, and where the code disagrees.

A folder with a `tasks.md` is one feature, with the state of those tasks. It exits with 0 whatever it finds.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from lld_guard.checker.check import check_design
from lld_guard.checker.settings import read_settings
from lld_guard.cli import output
from lld_guard.cli.naming import designs_in, nothing_matches, start_of
from lld_guard.config.settings import DEFAULT_SETTINGS_PATH
from lld_guard.errors import ExitCode
from lld_guard.git import commands as git
from lld_guard.git.searching import why_incomplete
from lld_guard.git.worktree import open_worktree
from lld_guard.repo.globs import matches
from lld_guard.repo.tree import parent_of
from lld_guard.report import status
from lld_guard.report.model import Report
from lld_guard.results import DesignResult

EXAMPLES = """\
  lld-guard status                     every plan
  lld-guard status specs/002-coupons   one feature
  lld-guard status --format markdown   to paste into an issue"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a plan, or a directory of them")
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help=f"the settings (default: {DEFAULT_SETTINGS_PATH})"
    )
    output.add_arguments(parser, ("text", "markdown", "json"))


def run(arguments: argparse.Namespace) -> int:
    start = start_of(arguments.paths)
    root = git.find_root(start)
    # The question is about this checkout, whatever other branches hold.
    has_commits = root and git.find_commit(root, "HEAD")
    worktree = open_worktree(start, "HEAD" if has_commits else None)
    settings = read_settings(worktree, arguments.config)
    plans = designs_in(worktree, arguments.paths or [worktree.root], settings)
    # A feature's state is that of its tasks, so they are read even if only its design was named.
    task_lists = status.task_lists(worktree.paths())
    beside = {task_lists.get(parent_of(path), path) for path in plans} - {*plans}
    plans += sorted(path for path in beside if not matches(path, settings.exclude))
    with output.progress(len(plans), "plan") as show:
        if plans:
            result = status.for_status(
                check_design(worktree, settings, named=plans, every_tick=True, on_document=show),
                why_incomplete(worktree.root) if has_commits else "",
            )
        else:
            result = DesignResult(notes=(nothing_matches(settings, "was found"),))
    report = replace(Report.of(result), fail_on="never")
    if arguments.format == "json":
        output.print_report(report, arguments)
    else:
        print(status.render(report, as_markdown=arguments.format == "markdown", show_all=arguments.all))
    return ExitCode.PASS
