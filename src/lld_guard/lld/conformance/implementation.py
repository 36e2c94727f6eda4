"""Whether a proposal implements a design, and how the code and the design then compare."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, LINEAGE_FOLDER, Settings
from lld_guard.findings import plural, quote
from lld_guard.lld.conformance.signatures import Code, declared_in
from lld_guard.lld.conformance.work import Changes, Work, is_lock_file
from lld_guard.lld.context import Design
from lld_guard.lld.issue_numbers import issues_implemented
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.lld.results import PlanItem
from lld_guard.lld.selection import is_lld, matches
from lld_guard.repo.file_kinds import is_documentation, is_test
from lld_guard.repo.proposal import Change, Proposal
from lld_guard.repo.tree import Tree, composed

MAX_PYTHON_FILES = 300


def issues_with_code(proposal: Proposal) -> set[int]:
    """The issues that the proposal names, unless it only changes documents."""
    if all(is_documentation(c.path) or c.path == DEFAULT_SETTINGS_PATH for c in proposal.changes):
        return set()
    return issues_implemented(proposal.description, proposal.branch)


class Implementation:
    def __init__(self, proposal: Proposal, settings: Settings, tree: Tree) -> None:
        self.notes: list[str] = []
        self._proposal = proposal
        self._settings = settings
        self._tree = tree

    @cached_property
    def _changes(self) -> Changes:
        return Changes(self._proposal.changes, self._tree)

    def makes_listed_changes(self, design: Design) -> bool:
        """Writing a design often touches an index, so documents count only in a design of documents."""
        made = self._changes.planned_by(design.rows)
        if all(is_documentation(row.path) for row in design.rows if row.path and not row.is_directory):
            return any(not self._is_ours(path) and path != design.path for path in made)
        return not all(map(is_documentation, made))

    def compare(self, designs: Sequence[Design]) -> list[Work]:
        """The designs share their plans. What none of them lists is put to the first."""
        works = [Work(list(self._changes.outcomes(design.rows))) for design in designs]
        planned = {path for design in designs for path in self._changes.planned_by(design.rows)}
        works[0].unplanned = [
            change
            for change in self._proposal.changes
            if composed(change.path) not in planned and self._needs_a_row(change)
        ]
        self._compare_signatures(designs, works)
        return works

    def _is_ours(self, path: str) -> bool:
        is_bookkeeping = path == DEFAULT_SETTINGS_PATH or path.startswith(f"{LINEAGE_FOLDER}/")
        return is_bookkeeping or is_lld(path, self._settings)

    def _needs_a_row(self, change: Change) -> bool:
        path = change.path
        is_routine = is_test(path) or is_documentation(path) or is_lock_file(path) or self._is_ours(path)
        return not is_routine and not matches(path, self._settings.always_planned)

    def _compare_signatures(self, designs: Sequence[Design], works: list[Work]) -> None:
        wanted = []
        named = [row.path for design in designs for row in design.rows]
        for design, work in zip(designs, works, strict=True):
            if "signature-drift" in design.profile.severities:
                declared = declared_in(design.document)
                wanted += [(work, signature) for signature in declared.signatures]
                named += declared.files
                if declared.passed_over:
                    count = plural(declared.passed_over, "signature")
                    self.notes.append(f"Passed over {count} in {quote(design.path)}: not valid Python.")
        paths = self._python_files(named) if wanted else []
        if not paths:
            return
        code, is_complete = self._read_code(paths)
        for work, signature in wanted:
            drift = code.drift(signature)
            if drift and (drift.defined or is_complete):
                work.drift.append(drift)

    def _python_files(self, named: list[str]) -> list[str]:
        """Those that are named or changed; none unless some are changed."""
        changes = self._proposal.changes
        gone = {c.path for c in changes if c.kind == "delete"} | {c.old_path for c in changes}
        changed = [c.path for c in changes if c.kind != "delete" and c.path.endswith(".py")]
        kept = [
            path
            for path in named
            if path.endswith(".py") and path in self._proposal.base and path not in gone
        ]
        return list(dict.fromkeys(kept + changed)) if changed else []

    def _read_code(self, paths: list[str]) -> tuple[Code, bool]:
        """Also says whether every file could be read."""
        contents = self._proposal.read(paths[:MAX_PYTHON_FILES], MAX_BYTES)
        code, unread = Code(), []
        for path in paths:
            content = contents.get(path)
            if not isinstance(content, bytes) or not code.add(path, content):
                unread.append(path)
        if unread:
            others = f" and {plural(len(unread) - 1, 'other file')}" if unread[1:] else ""
            self.notes.append(
                f"Could not read {quote(unread[0])}{others} as Python, so no signature is reported as absent."
            )
        return code, not unread


def plan_items(works: Sequence[Work]) -> Iterator[PlanItem]:
    for work in works:
        for row, done, verdict in work.outcomes:
            yield PlanItem(row.path + "/" * row.is_directory, row.change and row.change.value, done, verdict)
    for work in works:
        for change in work.unplanned:
            yield PlanItem(change.path, None, change.kind, "unplanned")
