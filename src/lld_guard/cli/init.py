"""Add the workflows and settings to this repository, and say what would be flagged today.

A file that exists is never overwritten.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from lld_guard.cli import output
from lld_guard.config.bot import LineageMode
from lld_guard.config.loading import load_settings
from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, Settings
from lld_guard.errors import CouldNotCheckError, ExitCode, UsageError
from lld_guard.findings import Severity, plural, quote
from lld_guard.git.worktree import Worktree, open_worktree
from lld_guard.lld.design import check_design
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.lld.results import DesignResult
from lld_guard.lld.selection import MARKDOWN, is_lld, matches
from lld_guard.report.escape import terminal
from lld_guard.starter import files, survey
from lld_guard.starter.files import Starter

EXAMPLES = """\
  lld-guard init                          the workflow, the settings, and summaries of your CI
  lld-guard init --forks                  also serve pull requests from forks
  lld-guard init --lineage off --no-ci    the least: the bot may not commit
  lld-guard init --action my-org/lld-guard@v1"""
_ACTION = re.compile(r"[\w.-]+(/[\w.-]+)+@[\w./+-]+", re.ASCII)
_LISTED = 5


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--action",
        default=files.DEFAULT_ACTION,
        metavar="OWNER/REPO@REF",
        help="where the action is (default: %(default)s)",
    )
    add("--forks", action="store_true", help="add the workflow that serves pull requests from forks")
    add("--no-ci", action="store_true", help="leave out the workflow that summarises failed CI runs")
    add(
        "--lineage",
        choices=get_args(LineageMode),
        help="where failed attempts are recorded (default: branch)",
    )
    add("--dry-run", action="store_true", help="say what would be written, and write nothing")


def run(arguments: argparse.Namespace) -> int:
    if not _ACTION.fullmatch(arguments.action):
        raise UsageError(f"--action must look like `{files.DEFAULT_ACTION}`, not {quote(arguments.action)}")
    worktree = open_worktree(Path.cwd())
    if worktree.base_name is None:
        raise UsageError("this is not a git repository; run `git init` first")
    settings = load_settings(None, worktree.root)
    has_settings = worktree.locate(DEFAULT_SETTINGS_PATH).exists()
    if has_settings and arguments.lineage not in (None, settings.lineage):
        raise UsageError(f"{DEFAULT_SETTINGS_PATH} exists and is never overwritten; set `lineage` there")
    starter = Starter(arguments.action, arguments.lineage or settings.lineage)

    paths = worktree.paths()
    strays = _unselected_designs(worktree, paths, settings)
    globs = [] if has_settings else survey.folder_globs(strays, _unselected(paths, settings))
    settings = settings.model_copy(update={"paths": (*globs, *settings.paths)})

    for name, text, purpose in _wanted(worktree, paths, starter, arguments):
        _say(f"{_create(worktree, name, text, arguments.dry_run)} {name}: {purpose}")
    done = _create(worktree, DEFAULT_SETTINGS_PATH, starter.settings(globs), arguments.dry_run)
    _say(
        f"{done} {DEFAULT_SETTINGS_PATH}: settings"
        + (f", with {_some(globs)} added to `paths`" * bool(globs))
    )
    _say("")
    _say(*_today(_check(worktree, [path for path in paths if is_lld(path, settings)], settings)))
    if missed := [path for path in strays if not is_lld(path, settings)]:
        _say(f"These have a file list too; add them to `paths` if they are LLDs: {_some(missed)}.")
    _say("", "Next: merge these files, then require the check `lld-guard` in branch protection.")
    if not (arguments.forks or f"{survey.WORKFLOWS_FOLDER}/{files.FORKS_WORKFLOW}" in paths):
        _say("If pull requests come from forks, run `lld-guard init --forks` too.")
    return ExitCode.PASS


def _say(*lines: str) -> None:
    print(terminal("\n".join(lines)))


def _some(values: Sequence[str]) -> str:
    rest = f" and {len(values) - _LISTED:,} more" if len(values) > _LISTED else ""
    return ", ".join(map(quote, values[:_LISTED])) + rest


def _check(worktree: Worktree, named: Sequence[str], settings: Settings) -> DesignResult:
    if not named:
        return DesignResult()
    with output.progress(len(named), "LLD") as show:
        return check_design(worktree, settings, named=named, on_document=show)


def _unselected(paths: Sequence[str], settings: Settings) -> list[str]:
    markdown = (path for path in paths if path.lower().endswith(MARKDOWN))
    return [path for path in markdown if not is_lld(path, settings) and not matches(path, settings.exclude)]


def _unselected_designs(worktree: Worktree, paths: Sequence[str], settings: Settings) -> list[str]:
    """Markdown that has a file list, although the settings do not select it."""
    candidates = _unselected(paths, settings)
    with output.progress(len(candidates), "file") as show:
        found = []
        for done, path in enumerate(candidates):
            show(done)
            content = worktree.read([path], MAX_BYTES)[path]
            if isinstance(content, bytes) and survey.has_file_list(content):
                found.append(path)
    return found


def _wanted(
    worktree: Worktree, paths: Sequence[str], starter: Starter, arguments: argparse.Namespace
) -> Iterator[tuple[str, str, str]]:
    """Each workflow's path, text and purpose. One that already does the same job stands for ours."""
    workflows = []
    for path, content in worktree.read([*filter(survey.is_workflow, paths)], MAX_BYTES).items():
        if workflow := isinstance(content, bytes) and survey.read_workflow(path, content, starter.action):
            workflows.append(workflow)
        else:
            _say(f"Passed over {path}: it could not be read as a workflow")

    def place(role: survey.Role, name: str) -> str:
        return next(
            (each.path for each in workflows if role in each.roles), f"{survey.WORKFLOWS_FOLDER}/{name}"
        )

    yield (
        place("design", files.DESIGN_WORKFLOW),
        starter.design_workflow(),
        "checks the LLDs of pull requests",
    )
    if arguments.forks:
        text = starter.forks_workflow([each for each in workflows if "design" in each.roles])
        yield place("forks", files.FORKS_WORKFLOW), text, "does the same for forks"
    watched = [each for each in workflows if each.on_pull_request and not each.roles]
    if watched and not arguments.no_ci:
        purpose = f"summarises failed runs of {_some([each.name for each in watched])}"
        yield place("ci", files.CI_WORKFLOW), starter.ci_workflow(watched), purpose


def _create(worktree: Worktree, name: str, text: str, dry_run: bool) -> str:
    """Gives the word for what it did."""
    path = worktree.locate(name)
    if path.exists() or path.is_symlink():
        return "Kept"
    if dry_run:
        return "Would write"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise CouldNotCheckError(f"cannot write {quote(name)}: {error.strerror}") from error
    return "Wrote"


def _today(result: DesignResult) -> Iterator[str]:
    if not result.documents:
        yield 'Found no LLD yet. `lld-guard new 1 "Title"` writes the skeleton of one.'
        return
    failing = {finding.file for finding in result.findings if finding.severity is Severity.ERROR}
    found = plural(len(result.documents), "LLD")
    yield f"Found {found}; {len(failing) or 'none'} would fail if proposed today."
    for severity in (Severity.ERROR, Severity.WARNING):
        codes = Counter(finding.code for finding in result.findings if finding.severity is severity)
        yield from (f"  {count:>5,} {severity:<8}{code}" for code, count in codes.most_common())
    if result.findings:
        yield "`lld-guard check .` shows them. An error that an LLD already has never blocks a pull request."
