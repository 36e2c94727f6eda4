"""Add the workflows and settings to this repository, and say what would be flagged today.

A file that exists is never overwritten. With --agent, that agent's own files are added to.
"""

import argparse
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from lld_guard.agents.designs import load_and_store_selection
from lld_guard.agents.hook import AGENTS
from lld_guard.checker.check import check_design
from lld_guard.checker.settings import read_settings
from lld_guard.cli import agent_setup, output
from lld_guard.config.settings import DEFAULT_PATHS, DEFAULT_SETTINGS_PATH, LineageMode, Settings
from lld_guard.errors import CouldNotCheckError, ExitCode, UsageError
from lld_guard.findings import quote
from lld_guard.git import commands as git
from lld_guard.git.worktree import Worktree, open_worktree
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.lld.select.selection import is_lld
from lld_guard.patterns import regex
from lld_guard.report.escape import terminal
from lld_guard.report.model import Report
from lld_guard.starter import files, survey
from lld_guard.starter.designs import Discovery, discover
from lld_guard.starter.files import Starter
from lld_guard.starter.preview import preview

EXAMPLES = """\
  lld-guard init                          the workflow, the settings, and summaries of your CI
  lld-guard init --agent claude           also check inside Claude Code, before the push
  lld-guard init --agent claude --user    only the hooks, for you, in every repository
  lld-guard init --forks                  also serve pull requests from forks
  lld-guard init --lineage off --no-ci    the least: the bot may not commit
  lld-guard init --action my-org/lld-guard@v1"""
_ACTION = regex(r"[\w.-]+(/[\w.-]+)+@[\w./+-]+", re.ASCII)
_LISTED = 5
_COMMITS_READ = 200


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--action",
        default=files.DEFAULT_ACTION,
        metavar="OWNER/REPO@REF",
        help="where the action is (default: %(default)s)",
    )
    add(
        "--agent",
        action="append",
        default=[],
        type=str.lower,
        choices=AGENTS,
        metavar="AGENT",
        help=f"add hooks and instructions for {', '.join(AGENTS)}; may be repeated",
    )
    add(
        "--user",
        action="store_true",
        help="with --agent: install only its hooks, for you in every repository",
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
    return _for_one_person(arguments) if arguments.user else _for_the_repository(arguments)


def _for_the_repository(arguments: argparse.Namespace) -> int:
    worktree = open_worktree(Path.cwd())
    if worktree.base_name is None:
        raise UsageError("this is not a git repository; run `git init` first")
    settings = read_settings(worktree)
    has_settings = _exists(worktree, DEFAULT_SETTINGS_PATH)
    if has_settings and arguments.lineage not in (None, settings.lineage):
        raise UsageError(f"{DEFAULT_SETTINGS_PATH} exists and is never overwritten; set `lineage` there")
    starter = Starter(arguments.action, arguments.lineage or settings.lineage)
    merges = agent_setup.merges(worktree.root, arguments.agent, settings.breaker)

    paths = worktree.paths()
    found = _discover(worktree, paths, settings)
    # A list in the file replaces the default one, so it has to repeat it.
    globs = (*found.globs, *DEFAULT_PATHS) if found.globs and settings.paths == DEFAULT_PATHS else found.globs
    if globs and not has_settings:
        settings = replace(settings, paths=globs)

    for name, text, purpose in _wanted(worktree, paths, starter, arguments):
        _say(f"{_create(worktree, name, text, arguments.dry_run)} {name}: {purpose}")
    done = _create(worktree, DEFAULT_SETTINGS_PATH, starter.settings(globs), arguments.dry_run)
    _say(f"{done} {DEFAULT_SETTINGS_PATH}: settings")
    for merge in merges:
        _say(f"{merge.save(arguments.dry_run)} {merge.name}: {merge.purpose}")
    if merges and not arguments.dry_run:
        load_and_store_selection(worktree)
    _say("", *_places(found, globs, is_written=not has_settings))
    _say(*_preview(worktree, [path for path in paths if is_lld(path, settings)], settings))
    _say(
        "", "Next: merge these files. Once you agree with its verdicts, require the status `lld-guard/gate`."
    )
    if not (arguments.forks or f"{survey.WORKFLOWS_FOLDER}/{files.FORKS_WORKFLOW}" in paths):
        _say("If pull requests come from forks, run `lld-guard init --forks` too.")
    for step in agent_setup.next_steps(worktree.root, arguments.agent, arguments.action):
        _say(step)
    _say("To see what it would have said of your last 50 changes: `lld-guard replay --each HEAD~50..HEAD`")
    return ExitCode.PASS


def _for_one_person(arguments: argparse.Namespace) -> int:
    if not arguments.agent or arguments.forks or arguments.no_ci or arguments.lineage:
        raise UsageError(
            "--user installs an agent's hooks and nothing else: lld-guard init --agent claude --user"
        )
    for merge in agent_setup.user_merges(arguments.agent):
        _say(f"{merge.save(arguments.dry_run)} {merge.name}: {merge.purpose}")
    _say(agent_setup.path_warning(), *(AGENTS[name].after_install for name in arguments.agent))
    return ExitCode.PASS


def _say(*lines: str) -> None:
    print(terminal("\n".join(lines)))


def _some(values: Sequence[str]) -> str:
    rest = f" and {len(values) - _LISTED:,} more" if len(values) > _LISTED else ""
    return ", ".join(map(quote, values[:_LISTED])) + rest


def _discover(worktree: Worktree, paths: Sequence[str], settings: Settings) -> Discovery:
    with output.progress(None, "file") as show:
        done = itertools.count(1)

        def read(path: str) -> bytes:
            show(next(done))
            content = worktree.read([path], MAX_BYTES)[path]
            return content if isinstance(content, bytes) else b""

        return discover(paths, settings, read)


def _places(found: Discovery, globs: Sequence[str], is_written: bool) -> Iterator[str]:
    if found.homes and is_written:
        yield "Added to `paths`:"
        yield from (f"  {home.glob}{f'  ({home.family})' if home.family else ''}" for home in found.homes)
    elif found.homes:
        yield "Your `paths` leave out places where designs are kept. To check them, add:"
        yield files.yaml_items(globs)
    if found.strays:
        yield f"These have a file list too; add them to `paths` if they are designs: {_some(found.strays)}."
        yield "A list of your own replaces the default `paths`, so name the places of your other designs too."


def _preview(worktree: Worktree, designs: Sequence[str], settings: Settings) -> Iterable[str]:
    if not designs:
        return ['Found no design yet. `lld-guard new 1 "Title"` writes the skeleton of one.']
    newest = [change.path for change in worktree.changes]
    if git.find_commit(worktree.root, "HEAD"):
        newest += git.last_changed(worktree.root, {path.partition("/")[0] for path in designs}, _COMMITS_READ)
    wanted = set(designs)
    named = [path for path in dict.fromkeys([*newest, *reversed(designs)]) if path in wanted][:_LISTED]
    return preview(Report.of(check_design(worktree, settings, named=named)), len(designs))


def _wanted(
    worktree: Worktree, paths: Sequence[str], starter: Starter, arguments: argparse.Namespace
) -> Iterator[tuple[str, str, str]]:
    """Each workflow's path, text and purpose. One that already does the same job stands for ours."""
    workflows = []
    for path, content in worktree.read([*filter(survey.is_workflow, paths)], MAX_BYTES).items():
        workflow = isinstance(content, bytes) and survey.read_workflow(path, content, starter.action, AGENTS)
        if workflow:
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
        "checks the designs of pull requests",
    )
    if arguments.forks:
        text = starter.forks_workflow([each for each in workflows if "design" in each.roles])
        yield place("forks", files.FORKS_WORKFLOW), text, "does the same for forks"
    watched = [each for each in workflows if each.is_ci and not each.roles]
    if watched and not arguments.no_ci:
        purpose = f"summarises failed runs of {_some([each.name for each in watched])}"
        yield place("ci", files.CI_WORKFLOW), starter.ci_workflow(watched), purpose


def _exists(worktree: Worktree, name: str) -> bool:
    """On disk or, in a sparse checkout, only in git."""
    return os.path.lexists(worktree.locate(name)) or name in worktree.paths()


def _create(worktree: Worktree, name: str, text: str, dry_run: bool) -> str:
    """Gives the word for what it did."""
    path = worktree.locate(name)
    if _exists(worktree, name):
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
