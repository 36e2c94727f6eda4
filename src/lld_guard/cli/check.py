"""Check designs against the repository, and say how to fix each fault.

With no PATH, it checks the designs that changed since the base, uncommitted and untracked ones too.
"""

import argparse
import os
import shlex
import sys
from dataclasses import replace
from pathlib import Path

from lld_guard.checker.check import check_design
from lld_guard.checker.settings import read_settings
from lld_guard.cli import fixing, output, tracking
from lld_guard.cli.naming import designs_in, is_directory, nothing_matches, start_of
from lld_guard.config.settings import DEFAULT_SETTINGS_PATH
from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.findings import quote
from lld_guard.git import changes
from lld_guard.git import commands as git
from lld_guard.git.worktree import Worktree, open_worktree
from lld_guard.lld import profiles
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.report.formats import FORMATS
from lld_guard.report.model import Report
from lld_guard.results import DesignResult

EXAMPLES = """\
  lld-guard check                                   the designs you changed
  lld-guard check --fix docs/lld/LLD-012.md         one design, applying the fixes that are certain
  lld-guard check --all .                           every design, and every finding
  lld-guard check --staged                          what you are about to commit
  lld-guard check --implements docs/lld/LLD-012.md  compare your changes with that design
  lld-guard check --base origin/release             against another branch
  lld-guard check --format prompt                   what to tell a coding agent
  lld-guard check - --stdin-filename plans/cart.md  a draft on standard input"""
_STDIN = Path("-")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a design, a directory of them, or - for standard input",
    )
    add("--base", metavar="REV", help="what the change is against (default: the default branch)")
    add(
        "--staged",
        action="store_true",
        help="judge the index; if nothing is staged, every design in it",
    )
    add("--stdin-filename", type=Path, metavar="PATH", help="where the draft that - reads would be saved")
    add("--fix", action="store_true", help="apply the fixes that are certain, then check again")
    add(
        "--implements",
        action="append",
        default=[],
        type=Path,
        metavar="DESIGN",
        help="compare the changes with what this design plans; may be repeated",
    )
    add("--profile", metavar="NAME", help="the profile of every design, whatever the settings say")
    add("--config", type=Path, metavar="FILE", help=f"the settings (default: {DEFAULT_SETTINGS_PATH})")
    output.add_arguments(parser, FORMATS)
    tracking.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    return output.reporting(arguments, lambda: _report(arguments))


def _report(arguments: argparse.Namespace) -> Report:
    draft = _read_draft(arguments)
    paths = [path for path in arguments.paths if path != _STDIN]
    base = _base(arguments)
    worktree = open_worktree(start_of(paths), base, staged=arguments.staged)
    if draft is not None:
        worktree.drafts[worktree.name(arguments.stdin_filename)] = draft
    settings = read_settings(worktree, arguments.config)
    if arguments.profile is not None:
        profiles.resolve(arguments.profile, settings)
    notes = list(worktree.notes)
    if not arguments.paths and worktree.base_name is None:
        # Outside git nothing is known to have changed, so every design is checked.
        paths = [worktree.root]
    elif not arguments.paths and base is None and _stands_for_all_files(worktree):
        paths = [worktree.root]
        notes.append("Nothing is staged, so every design in the index was checked.")
    is_named = bool(paths or worktree.drafts)
    needs_base = bool(arguments.implements) or not (is_named or arguments.staged)
    notes += _about_unknown_base(worktree, needs_base)
    implements = [_implemented(worktree, path) for path in arguments.implements]
    named = [*worktree.drafts, *designs_in(worktree, paths, settings)] or (implements if is_named else [])

    def check(checkout: Worktree) -> DesignResult:
        if is_named and not named:
            return DesignResult()
        with output.progress(None, "design") as show:
            return check_design(
                checkout,
                settings,
                named=named,
                reads_every_plan=not named,
                implements=implements,
                profile=arguments.profile,
                failed=lambda: tracking.failures(checkout.root),
                on_document=show,
            )

    result, fixed = fixing.fix(worktree, check) if arguments.fix else (check(worktree), [])
    notes += fixed
    if arguments.config is None and _changes_settings(worktree):
        notes.append(
            f"This check used your changed {quote(DEFAULT_SETTINGS_PATH)}. "
            "A pull request is checked with the base branch's."
        )
    if not result.documents and not result.notes:
        where = "was found" if is_named else f"has changed since {quote(worktree.base_name or '')}"
        notes.append(
            f"{nothing_matches(settings, where)} To check another file, name it: `lld-guard check PLAN.md`."
        )
    report = replace(Report.of(result).with_notes(*notes), recheck=_command(arguments))
    return tracking.track(report, arguments, settings, "design")


def _command(arguments: argparse.Namespace) -> str:
    """The same check once more, without `--fix` and `--reset`, which were meant for this run."""
    words = ["--staged"] * arguments.staged + ["--track"] * arguments.track
    for name in ("base", "profile", "config", "stdin_filename"):
        if (value := getattr(arguments, name)) is not None:
            words += [f"--{name.replace('_', '-')}", str(value)]
    for path in arguments.implements:
        words += ["--implements", str(path)]
    return shlex.join(["lld-guard", "check", "--format", "prompt", *words, *map(str, arguments.paths)])


def _base(arguments: argparse.Namespace) -> str | None:
    """`pre-commit run --from-ref` names a base too, as does its hook before a push."""
    named: str | None = arguments.base
    if named is None and arguments.staged:
        return os.environ.get("PRE_COMMIT_FROM_REF") or None
    return named


def _about_unknown_base(worktree: Worktree, needs_base: bool) -> list[str]:
    why = worktree.why_base_unknown
    if why and needs_base:
        raise CouldNotCheckError(f"cannot tell what has changed: {why}")
    return [f"`HEAD` was taken for the base, since {why}"] if why else []


def _read_draft(arguments: argparse.Namespace) -> bytes | None:
    name = arguments.stdin_filename
    if _STDIN not in arguments.paths:
        if name is not None:
            raise UsageError("--stdin-filename names what `-` reads: lld-guard check - --stdin-filename PATH")
        return None
    if name is None:
        raise UsageError(
            "`-` needs --stdin-filename PATH, since a design's paths and profile depend on its place"
        )
    if name.is_dir():
        raise UsageError(f"--stdin-filename takes a file's name, and {quote(str(name))} is a directory")
    if arguments.fix:
        raise UsageError("--fix cannot rewrite standard input; save the draft, and name the file")
    if sys.stdin is None or sys.stdin.isatty():
        raise UsageError("`-` reads a draft from standard input, and none is piped in")
    return sys.stdin.buffer.read(MAX_BYTES + 1)


def _stands_for_all_files(worktree: Worktree) -> bool:
    """`pre-commit run --all-files` stages nothing. Nor may `git commit --amend`, but git names its index."""
    if not worktree.is_staged or "GIT_INDEX_FILE" in os.environ:
        return False
    head = git.find_commit(worktree.root, "HEAD")
    return head is not None and not changes.in_index(worktree.root, head)


def _implemented(worktree: Worktree, path: Path) -> str:
    if is_directory(worktree, path):
        raise UsageError(f"--implements takes a design, and {quote(str(path))} is a directory")
    return worktree.name(path)


def _changes_settings(worktree: Worktree) -> bool:
    return any(change.path == DEFAULT_SETTINGS_PATH for change in worktree.changes)
