"""Checks the designs of a checkout that a hook is about. Only the git directory is ever written."""

import contextlib
import json
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lld_guard.agents import sieve
from lld_guard.checker.check import check_design
from lld_guard.checker.settings import read_settings
from lld_guard.config.settings import Settings
from lld_guard.files import write_atomically
from lld_guard.findings import CHECK_WEAKENED, Finding, PastError, fingerprint, quote
from lld_guard.git import commands as git
from lld_guard.git.worktree import Worktree, open_worktree
from lld_guard.lld import profiles
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.lld.select import selection
from lld_guard.redact import redact
from lld_guard.report.model import FailOn, Report
from lld_guard.results import DesignResult

# A plan that is only shown for approval may be as short and as loose as its author likes.
_FALSE_FACTS = (
    "path-missing",
    "reference-missing",
    "import-missing",
    "call-mismatch",
    "symbol-missing",
    "quote-missing",
    "line-missing",
    "command-missing",
    "number-taken",
    "document-unreadable",
)
_UNSAVED_PLAN = "proposed-plan.md"


class Checkout:
    def __init__(self, root: str, base: str | None) -> None:
        self.root = root
        self._base = base
        # This one compares nothing, so a fault in finding the base cannot show after an edit to another file.
        self._files = Worktree(Path(root), {}, base_name="HEAD")
        self._recheck: list[str] = []
        self.unticked: list[str] = []
        """On the open tasks whose work is there."""
        self.notes: list[str] = []
        """What the checks so far have passed over."""

    @cached_property
    def settings(self) -> Settings:
        return load_and_store_selection(self._files)

    @cached_property
    def worktree(self) -> Worktree:
        return open_worktree(Path(self.root), self._base)

    @cached_property
    def head(self) -> str:
        return git.find_commit(Path(self.root), "HEAD") or ""

    @cached_property
    def changed(self) -> list[str]:
        """The designs that have changed, or were archived: that is when their last tasks get ticked."""
        return [
            each.path
            for each in self.worktree.changes
            if each.kind != "delete"
            if any(selection.is_lld(path, self.settings) for path in each.paths)
            or selection.is_archived_design(each.path, self.settings)
        ]

    def designs_among(self, files: Sequence[str]) -> list[str]:
        names = (self._files.name(Path(file)) for file in files)
        return [name for name in names if selection.is_lld(name, self.settings)]

    @property
    def may_hide_designs(self) -> bool:
        """Whether it has designs, and we cannot tell which of them its commits have changed."""
        return bool(self.worktree.why_base_unknown) and any(
            selection.is_lld(p, self.settings) for p in self.worktree.base
        )

    def hash_of(self, design: str) -> str:
        return fingerprint(repr(self._files.read([design], MAX_BYTES)[design]))

    def check(self, changed: Collection[str], edited: Mapping[str, str]) -> list[Finding]:
        """As on the pull request, so that the errors that a design already had are excused.

        Git may see no change in an `edited` one: it is ignored, or committed where no base lies behind. It is
        then held against the commit at its first edit, or else judged whole.
        """
        findings = self._findings(self.worktree, only=changed) if changed else []
        unseen = [path for path in edited if path not in self.changed and self._files.locate(path).is_file()]
        whole = git.ignored(Path(self.root), unseen) if unseen else []
        for path in unseen if self.worktree.base_tip == self.head else ():
            is_since = edited[path] not in ("", self.head) and git.find_commit(Path(self.root), edited[path])
            since = open_worktree(Path(self.root), edited[path]) if is_since else None
            if since and any(change.path == path for change in since.changes):
                findings += self._findings(since, only=[path])
            elif path not in whole:
                whole.append(path)
        self._recheck = [*changed, *unseen] if unseen or len(changed) < len(self.changed) else []
        if whole:
            findings += self._noted(check_design(self.worktree, self.settings, named=whole))
        return findings

    def weakened_checks(self, *, needs_designs: bool) -> list[Finding]:
        result = check_design(
            self.worktree, self.settings, only=(), reads_every_plan=True, failed=self._failures
        )
        paths = self.worktree.paths() if needs_designs and (result.findings or result.notes) else ()
        if needs_designs and not any(selection.is_lld(path, self.settings) for path in paths):
            return []
        if any(each.code == CHECK_WEAKENED for each in result.findings):
            self._recheck = []
        return self._noted(result)

    def _failures(self) -> list[PastError]:
        from lld_guard.lineage.tracker import Tracker

        return Tracker.of_checkout(Path(self.root), "").failures()

    def _noted(self, result: DesignResult) -> list[Finding]:
        self.notes += map(redact, result.notes)
        unticked = (each for each in result.findings if each.code == "task-unticked")
        self.unticked += (redact(f"{quote(each.file or '')}: {each.message}") for each in unticked)
        return list(result.findings)

    def _findings(self, worktree: Worktree, only: Collection[str]) -> list[Finding]:
        """Whether code lacks a design is for the pull request to say, whose title and text may name one."""
        found = self._noted(check_design(worktree, self.settings, only=only))
        return [each for each in found if each.file in only]

    def check_plan(self, text: bytes) -> list[Finding]:
        worktree = replace(self.worktree, drafts={_UNSAVED_PLAN: text})
        is_plain = profiles.chosen_by_settings(_UNSAVED_PLAN, self.settings) is None
        result = check_design(
            worktree, self.settings, named=[_UNSAVED_PLAN], profile=profiles.PLAN if is_plain else None
        )
        return [finding for finding in self._noted(result) if finding.code in _FALSE_FACTS]

    def report(self, findings: Sequence[Finding], fail_on: FailOn = "error") -> Report:
        words = ["lld-guard", "check", *(["--base", self._base] if self._base else []), *self._recheck]
        return replace(
            Report.of(DesignResult(findings=tuple(findings)), fail_on=fail_on), recheck=shlex.join(words)
        )


def load_and_store_selection(worktree: Worktree) -> Settings:
    """Reads the settings, and leaves what they select for the sieve."""
    # Taken first, so that settings that change meanwhile make the store look old.
    source = sieve.source(str(worktree.root))
    settings = read_settings(worktree)
    globs = [glob for glob in settings.paths if not glob.startswith("!")]
    stored = {
        "made-from": source,
        "endings": selection.endings(settings),
        "fixed-parts": [parts for glob in globs for parts in selection.fixed_parts(glob)],
    }
    # Without the store, a hook is only slower.
    with contextlib.suppress(OSError):
        path = Path(sieve.store_path(str(worktree.root)))
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, json.dumps(stored).encode())
    return settings
