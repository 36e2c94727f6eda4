"""The work of `check --fix`: rewrites designs until no certain fix is left."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from pathlib import Path

from lld_guard.errors import CouldNotCheckError
from lld_guard.files import write_atomically
from lld_guard.findings import Finding, plural, quote
from lld_guard.git import changes
from lld_guard.git.worktree import Worktree
from lld_guard.lld.fixes.applying import apply_fixes
from lld_guard.results import DesignResult

Check = Callable[[Worktree], DesignResult]
MAX_FIX_ROUNDS = 10


def fix(worktree: Worktree, check: Check) -> tuple[DesignResult, list[str]]:
    """What is left, and notes on what was done. The index is never written, so its verdict stands."""
    if not worktree.is_staged:
        return _fix_on_disk(worktree, check, skipped=())
    # A fix names lines of the staged file, which may be other lines on disk.
    edited = changes.unstaged(worktree.root)
    fixed = replace(worktree, drafts={})
    _, notes = _fix_on_disk(fixed, check, edited)
    if fixed.drafts:
        notes.append("The fixes are on disk only. Stage them with `git add`.")
    result = check(worktree)
    skipped = sorted(edited & {finding.file for finding in result.findings if finding.fix and finding.file})
    notes += (f"{quote(name)} was not fixed, since it has unstaged changes." for name in skipped)
    return result, notes


def _fix_on_disk(worktree: Worktree, check: Check, skipped: Container[str]) -> tuple[DesignResult, list[str]]:
    """One fix can make room for another, so this goes on until nothing changes."""
    result = check(worktree)
    fixed: defaultdict[str, Counter[str]] = defaultdict(Counter)
    unwritable: set[str] = set()
    for _ in range(MAX_FIX_ROUNDS):
        fixable: defaultdict[str, list[Finding]] = defaultdict(list)
        for finding in result.findings:
            if finding.fix and finding.file and finding.file not in skipped:
                fixable[finding.file].append(finding)
        rewritten = {name: _rewrite(worktree.locate(name), findings) for name, findings in fixable.items()}
        unwritable.update(name for name, outcome in rewritten.items() if outcome is None)
        changed = [name for name, outcome in rewritten.items() if outcome]
        if not changed:
            break
        if worktree.is_staged:
            worktree.drafts.update((name, worktree.locate(name).read_bytes()) for name in changed)
        result = check(worktree)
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
    if not path.exists():
        raise CouldNotCheckError(f"cannot fix {quote(str(path))}; `git sparse-checkout add` puts it on disk")
    content = path.read_bytes()
    mended = apply_fixes(content, findings)
    if mended is None or mended == content:
        return None if mended is None else False
    try:
        write_atomically(path, mended)
    except OSError as error:
        why = f"cannot fix {quote(str(path))}, which is unchanged: {error.strerror}"
        raise CouldNotCheckError(why) from error
    return True
