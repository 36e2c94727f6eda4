"""Check LLDs against the repository, and say how to fix each fault.

With no PATH, it checks the LLDs that changed since the base, uncommitted and untracked ones too.
"""

import argparse
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from lld_guard.cli import output, tracking
from lld_guard.config.loading import load_settings
from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, Settings
from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.files import write_atomically
from lld_guard.findings import Finding, plural, quote
from lld_guard.git import commands as git
from lld_guard.git.worktree import Worktree, open_worktree
from lld_guard.lld import profiles
from lld_guard.lld.design import check_design
from lld_guard.lld.fixes import apply_fixes
from lld_guard.lld.results import DesignResult
from lld_guard.lld.selection import is_lld
from lld_guard.report.formats import FORMATS
from lld_guard.report.model import Report

EXAMPLES = """\
  lld-guard check                                  the LLDs you changed
  lld-guard check --fix docs/lld/LLD-012.md        one LLD, applying the fixes that are certain
  lld-guard check --all .                          every LLD, and every finding
  lld-guard check --implements docs/lld/LLD-012.md compare your changes with that design
  lld-guard check --base origin/release --format json"""
MAX_FIX_ROUNDS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="an LLD, or a directory: the LLDs under it")
    add("--base", metavar="REV", help="what the change is against (default: the default branch, else HEAD)")
    add("--fix", action="store_true", help="apply the fixes that are certain, then check again")
    add(
        "--implements",
        action="append",
        default=[],
        type=Path,
        metavar="LLD",
        help="compare the changes with what this LLD plans; may be repeated",
    )
    add("--profile", metavar="NAME", help="the profile of every LLD, whatever the settings say")
    add("--config", type=Path, metavar="FILE", help=f"the settings (default: {DEFAULT_SETTINGS_PATH})")
    output.add_arguments(parser, FORMATS)
    tracking.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    return output.reporting(arguments, lambda: _report(arguments))


def _report(arguments: argparse.Namespace) -> Report:
    for path in arguments.paths + arguments.implements:
        if not os.path.lexists(path):
            raise CouldNotCheckError(f"{quote(str(path))} does not exist")
    if folder := next(filter(Path.is_dir, arguments.implements), None):
        raise UsageError(f"--implements takes an LLD, and {quote(str(folder))} is a directory")
    worktree = open_worktree(_start(arguments.paths), arguments.base)
    settings = load_settings(arguments.config, worktree.root)
    if arguments.profile is not None:
        profiles.resolve(arguments.profile, settings)
    # Outside git nothing is known to have changed, so every LLD is checked.
    paths = arguments.paths or ([worktree.root] if worktree.base_name is None else [])
    implements = [worktree.name(path) for path in arguments.implements]
    named = _documents(worktree, paths, settings) or (implements if paths else [])

    def check() -> DesignResult:
        if paths and not named:
            return DesignResult()
        with output.progress(None, "LLD") as show:
            return check_design(
                worktree,
                settings,
                named=named,
                implements=implements,
                profile=arguments.profile,
                on_document=show,
            )

    result, fixed = _fix(worktree, check) if arguments.fix else (check(), [])
    report = Report.of(result).with_notes(*worktree.notes, *fixed)
    if arguments.config is None and _changes_settings(worktree):
        report = report.with_notes(
            f"This check used your changed {quote(DEFAULT_SETTINGS_PATH)}. "
            "A pull request is checked with the base branch's."
        )
    if not result.documents:
        where = "was found there" if paths else f"has changed since {quote(worktree.base_name or '')}"
        globs = ", ".join(map(quote, settings.paths))
        report = report.with_notes(f"No file that matches {globs} {where}.")
    return tracking.track(report, arguments, settings, "design")


def _changes_settings(worktree: Worktree) -> bool:
    return any(change.path == DEFAULT_SETTINGS_PATH for change in worktree.changes)


def _start(paths: Sequence[Path]) -> Path:
    """The working directory decides the repository. If it is in none, the first path may."""
    if paths and git.find_root(Path.cwd()) is None:
        return git.find_root(paths[0] if paths[0].is_dir() else paths[0].parent) or Path.cwd()
    return Path.cwd()


def _documents(worktree: Worktree, paths: Sequence[Path], settings: Settings) -> list[str]:
    """A file is taken for an LLD whatever its name. In a directory, the settings pick them."""
    names, folders = [], []
    for path in paths:
        name = worktree.name(path)
        if not path.is_dir():
            names.append(name)
        elif name in worktree.elsewhere or (name and path.is_symlink()):
            raise CouldNotCheckError(
                f"the directory {quote(str(path))} is not part of {quote(str(worktree.root))}"
            )
        else:
            folders.append(name and f"{name}/")
    if folders:
        prefixes = tuple(folders)
        names += [name for name in worktree.paths() if name.startswith(prefixes) and is_lld(name, settings)]
    return list(dict.fromkeys(names))


def _fix(worktree: Worktree, check: Callable[[], DesignResult]) -> tuple[DesignResult, list[str]]:
    """One fix can make room for another, so this goes on until nothing changes."""
    result = check()
    fixed: defaultdict[str, Counter[str]] = defaultdict(Counter)
    unwritable: set[str] = set()
    for _ in range(MAX_FIX_ROUNDS):
        fixable: defaultdict[str, list[Finding]] = defaultdict(list)
        for finding in result.findings:
            if finding.fix and finding.file:
                fixable[finding.file].append(finding)
        rewritten = {name: _rewrite(worktree.locate(name), findings) for name, findings in fixable.items()}
        unwritable.update(name for name, outcome in rewritten.items() if outcome is None)
        changed = [name for name, outcome in rewritten.items() if outcome]
        if not changed:
            break
        result = check()
        left = {(finding.file, finding.fingerprint) for finding in result.findings}
        for name in changed:
            fixed[name].update(_label(f) for f in fixable[name] if (name, f.fingerprint) not in left)
    return result, [
        f"Fixed {plural(labels.total(), 'finding')} in {quote(name)}: {', '.join(labels)}."
        for name, labels in fixed.items()
    ] + [
        f"{quote(name)} was not fixed, since its encoding would not keep every byte. Save it as UTF-8."
        for name in sorted(unwritable)
    ]


def _label(finding: Finding) -> str:
    return f"{finding.code} {quote(finding.subject)}" if finding.subject else finding.code


def _rewrite(path: Path, findings: Sequence[Finding]) -> bool | None:
    """Whether the file changed; None if it cannot be written back exactly."""
    content = path.read_bytes()
    mended = apply_fixes(content, findings)
    if mended is None or mended == content:
        return None if mended is None else False
    try:
        write_atomically(path, mended)
    except OSError as error:
        raise CouldNotCheckError(
            f"cannot fix {quote(str(path))}, which is unchanged: {error.strerror}"
        ) from error
    return True
