"""Checks the LLDs of a proposal: picks them, judges each, and holds the code against them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, Settings
from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.findings import Severity, quote
from lld_guard.lld import profiles
from lld_guard.lld.conformance.implementation import Implementation, plan_items
from lld_guard.lld.conformance.naming import Naming
from lld_guard.lld.contents import DESIGNS_IN_A_BATCH, Contents
from lld_guard.lld.context import Design
from lld_guard.lld.identity import issue_of_file
from lld_guard.lld.judge import Judge, Judgement
from lld_guard.lld.markdown.document import MAX_BYTES, TOO_LARGE
from lld_guard.lld.markdown.parser import UnreadableError
from lld_guard.lld.resolve.needs import list_needed_folders
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.results import DesignResult, DocumentResult, PlanItem
from lld_guard.lld.rules.document_unreadable import refusal
from lld_guard.lld.selection import is_lld
from lld_guard.repo.file_kinds import is_documentation
from lld_guard.repo.proposal import Proposal, Unread
from lld_guard.repo.tree import Tree

_WHY_UNREAD = {
    "too-large": TOO_LARGE,
    "symlink": "is a symlink, which is never followed",
    "submodule": "is a submodule, which is never followed",
}


def check_design(
    proposal: Proposal,
    settings: Settings,
    *,
    named: Sequence[str] = (),
    implements: Sequence[str] = (),
    profile: str | None = None,
    limit: int | None = None,
    on_document: Callable[[int, int], None] | None = None,
) -> DesignResult:
    """Judge the `named` files whole, or else the LLDs that the proposal changes, excusing their old errors.

    The code is held against the LLDs in `implements`, and those that the proposal is seen to implement.
    """
    if profile:
        profiles.resolve(profile, settings)
    judged = dict.fromkeys(
        named or [c.path for c in proposal.changes if c.kind != "delete" and is_lld(c.path, settings)]
    )
    claimed = dict.fromkeys([*implements, *_claimed(proposal, settings, list(judged), search=not named)])
    paths = list(judged | claimed)
    if not paths:
        return DesignResult()
    if limit is not None and len(paths) > limit:
        raise CouldNotCheckError(
            f"This change has {len(paths):,} LLDs, and at most {limit:,} are checked at once. "
            "Split it, or leave some out with `exclude`."
        )

    contents = proposal.read(paths, MAX_BYTES)
    list_needed_folders(proposal, contents)
    run = _Run(proposal, settings, profile)
    for done, path in enumerate(paths, 1):
        if contents[path] == Unread("absent"):
            error = UsageError if path in named or path in implements else CouldNotCheckError
            raise error(f"{quote(path)} could not be read: there is no such file.")
        is_required = path in judged or path in implements
        run.add(
            path,
            contents[path],
            is_judged=path in judged,
            is_claimed=path in claimed,
            is_required=is_required,
        )
        if done % DESIGNS_IN_A_BATCH == 0 or done == len(paths):
            run.check_added()
        if on_document:
            on_document(done, len(paths))
    if not named:
        run.excuse_old_errors()
    return run.finish()


def _claimed(proposal: Proposal, settings: Settings, judged: list[str], *, search: bool) -> list[str]:
    """The LLDs that the proposal names, unless it only changes documents."""
    if all(is_documentation(c.path) or c.path == DEFAULT_SETTINGS_PATH for c in proposal.changes):
        return []
    gone = {change.path if change.kind == "delete" else change.old_path for change in proposal.changes}
    merged = [path for path in proposal.base if is_lld(path, settings) and path not in gone] if search else []
    return Naming(proposal.description, proposal.branch).among(judged + merged)


class _Run:
    def __init__(self, proposal: Proposal, settings: Settings, profile: str | None) -> None:
        tree = Tree(
            proposal.base, (change.path for change in proposal.changes if change.kind in ("add", "rename"))
        )
        self._proposal = proposal
        self._settings = settings
        self._profile = profile
        self._changed = {change.path: change for change in proposal.changes}
        self._judge = Judge(Repository(tree, proposal), settings, Contents(proposal))
        self._implementation = Implementation(proposal, settings, tree)
        self._judgements: list[Judgement] = []
        self._unchecked: list[tuple[Design, Judgement]] = []
        self._named: list[Design] = []
        self._candidates: list[Design] = []
        self._notes: list[str] = []

    def add(
        self, path: str, content: bytes | Unread, *, is_judged: bool, is_claimed: bool, is_required: bool
    ) -> None:
        try:
            if isinstance(content, Unread):
                raise UnreadableError(_WHY_UNREAD[content.why])
            design, judgement = self._judge.read(path, content, self._profile)
        except UnreadableError as error:
            profile = self._profile or profiles.chosen_by_settings(path, self._settings) or profiles.DEFAULT
            if is_required:
                self._judgements.append(Judgement(path, profile, findings=[refusal(path, str(error))]))
            else:
                self._notes.append(f"The code was not held against {quote(path)}, which {error}.")
            return
        self._judgements.append(judgement)
        if is_judged:
            self._unchecked.append((design, judgement))
        if is_claimed and not design.last_row:
            self._notes.append(f"The code was not held against {quote(path)}, which lists no files.")
        elif is_claimed:
            self._named.append(design)
        elif path in self._changed and self._implementation.listed_changes(design):
            self._candidates.append(design)

    def check_added(self) -> None:
        self._judge.check_all(self._unchecked)
        self._unchecked.clear()

    def excuse_old_errors(self) -> None:
        """An error that the document already had, against the same tree, becomes a notice."""
        earlier = [
            (change.old_path or change.path, judgement)
            for judgement in self._judgements
            if (change := self._changed.get(judgement.path))
            and change.kind in ("modify", "rename")
            and any(finding.severity is Severity.ERROR for finding in judgement.findings)
        ]
        contents = self._proposal.read_before([path for path, _ in earlier], MAX_BYTES) if earlier else {}
        for path, judgement in earlier:
            old = self._faults(path, contents[path], judgement.profile)
            for index, finding in enumerate(judgement.findings):
                faults = judgement.faults_in(finding)
                if finding.severity is Severity.ERROR and all(old[key] >= n for key, n in faults.items()):
                    old.subtract(faults)
                    message = f"{finding.message} It was so before this change."
                    judgement.findings[index] = replace(finding, severity=Severity.NOTICE, message=message)

    def _faults(self, path: str, content: bytes | Unread, profile: str) -> Counter[str]:
        if isinstance(content, Unread):
            return Counter()
        try:
            design, judgement = self._judge.read(path, content, profile)
        except UnreadableError:
            return Counter()
        self._judge.check(design, judgement)
        return Counter(key for f in judgement.findings for key in judgement.faults_in(f).elements())

    def finish(self) -> DesignResult:
        plan: tuple[PlanItem, ...] = ()
        if implemented := self._implementation.carried_out(self._named, self._candidates):
            works = self._implementation.compare(implemented)
            by_path = {judgement.path: judgement for judgement in self._judgements}
            for design, work in zip(implemented, works, strict=True):
                self._judge.check_work(design, work, by_path[design.path])
            plan = tuple(dict.fromkeys(plan_items(works)))
        judgements = self._judgements
        notes = [note for judgement in judgements for note in judgement.notes]
        return DesignResult(
            documents=tuple(
                DocumentResult(j.path, j.profile, issue_of_file(j.path), j.rows, j.silenced)
                for j in judgements
            ),
            findings=tuple(f for j in judgements for f in sorted(j.findings, key=lambda f: f.line or 0)),
            plan=plan,
            notes=tuple(dict.fromkeys(notes + self._notes + self._implementation.notes)),
        )
