"""Checks the LLDs of a proposal: picks them, judges each, and holds the code against them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from lld_guard.config.settings import Settings
from lld_guard.decoding import decode
from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.findings import Severity, quote
from lld_guard.lld.conformance.brief import write_brief
from lld_guard.lld.conformance.comparison import CodeComparison
from lld_guard.lld.conformance.involved import InvolvedDesigns, archived_by, find_involved, paths_now
from lld_guard.lld.context import Design
from lld_guard.lld.judge import Draft, Judge, Judgement
from lld_guard.lld.markdown.blocks import UnreadableError
from lld_guard.lld.markdown.document import MAX_BYTES, TOO_LARGE
from lld_guard.lld.resolve.contents import DESIGNS_IN_A_BATCH, Contents
from lld_guard.lld.resolve.partial_tree import list_needed_folders
from lld_guard.lld.resolve.progress import has_ticks
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.results import DesignResult, DocumentResult
from lld_guard.lld.rules import design_missing
from lld_guard.lld.rules.document_unreadable import refusal
from lld_guard.lld.select import profiles
from lld_guard.lld.select.families import is_archived, unselected_note
from lld_guard.lld.select.identity import issue_of_file
from lld_guard.lld.select.selection import is_lld
from lld_guard.repo.owners import MAX_OWNERS_BYTES, Owners, owners_file
from lld_guard.repo.proposal import Neighbourhood, Proposal, Unread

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
    every_tick: bool = False,
    only: Collection[str] | None = None,
    implements: Sequence[str] = (),
    profile: str | None = None,
    limit: int | None = None,
    neighbours: Callable[[], Neighbourhood] = Neighbourhood,
    read_merged: Callable[[Collection[str], int], Mapping[str, bytes | Unread]] | None = None,
    on_document: Callable[[int, int], None] | None = None,
) -> DesignResult:
    """Judge the `named` files whole, or else the LLDs that the proposal changes, excusing their old errors.

    With `every_tick`, the old ticks of a plan are held against the code as new ones are.
    `only` narrows the changed ones to these paths. The code is held against the LLDs in `implements`,
    and those that the proposal is seen to implement.
    `neighbours` gives the other open pull requests, and is called only if there is a design to judge.
    `read_merged` reads the trunk, since the base may be an unmerged layer of a stack.
    """
    if profile:
        profiles.resolve(profile, settings)
    present = [c.path for c in proposal.changes if c.kind != "delete" and (only is None or c.path in only)]
    judged = dict.fromkeys(named or [path for path in present if is_lld(path, settings)])
    involved = find_involved(
        proposal, settings, list(judged), implements, is_whole=not named and only is None
    )
    paths = list(judged | dict.fromkeys(path for path in implements if path not in involved.merged.values()))
    archived = [] if named else [p for p in archived_by(proposal.changes, settings) if p in present]
    if not paths and not archived and not involved.merged and not involved.governed:
        return DesignResult(notes=unselected_note(present, settings))
    if limit is not None and (count := len({*paths, *involved.merged})) > limit:
        raise CouldNotCheckError(
            f"This change has {count:,} LLDs, and at most {limit:,} are checked at once. "
            "Split it, or leave some out with `exclude`."
        )

    changed = {change.path for change in proposal.changes}
    proposed = [now for now in involved.merged.values() if now and now in changed]
    contents = proposal.read(list(dict.fromkeys(paths + proposed)), MAX_BYTES)
    if absent := next((path for path in paths if contents[path] == Unread("absent")), None):
        error = UsageError if absent in named or absent in implements else CouldNotCheckError
        raise error(f"{quote(absent)} could not be read: there is no such file.")
    merged, owners = _read_base(proposal, involved, has_designs=bool(paths or involved.merged))
    on_trunk = read_merged(merged, MAX_BYTES) if read_merged and settings.require_design.merged else merged
    on_trunk = {path: content for path, content in on_trunk.items() if content != Unread("absent")}
    merged |= on_trunk
    list_needed_folders(proposal, {**merged, **contents})
    run = _Run(proposal, settings, profile, involved, contents, neighbours if judged else Neighbourhood)
    for start in range(0, len(paths), DESIGNS_IN_A_BATCH):
        run.judge(
            paths[start : start + DESIGNS_IN_A_BATCH],
            judged,
            excuses_old_errors=not named,
            every_tick=every_tick,
        )
        if on_document:
            on_document(min(start + DESIGNS_IN_A_BATCH, len(paths)), len(paths))
    run.judge_archived([path for path in archived if path not in paths])
    run.add_merged(merged, implements)
    return run.finish(owners, on_trunk)


def _read_base(
    proposal: Proposal, involved: InvolvedDesigns, *, has_designs: bool
) -> tuple[dict[str, bytes | Unread], bytes | Unread | None]:
    """The merged designs and CODEOWNERS, in one batch."""
    file = owners_file(proposal.base) if has_designs else None
    contents = dict(proposal.read_base([*involved.merged, *filter(None, [file])], MAX_OWNERS_BYTES))
    return contents, contents.pop(file) if file else None


class _Run:
    def __init__(
        self,
        proposal: Proposal,
        settings: Settings,
        profile: str | None,
        involved: InvolvedDesigns,
        designs: Mapping[str, bytes | Unread],
        neighbours: Callable[[], Neighbourhood],
    ) -> None:
        self._proposal = proposal
        self._settings = settings
        self._profile = profile
        self._involved = involved
        self._contents = designs
        repository = Repository(proposal, designs, neighbours)
        self._neighbours = repository.neighbours
        self._judge = Judge(repository, settings, Contents(proposal))
        self._comparison = CodeComparison(proposal, settings, repository, self._judge, involved)
        self._judgements: list[Judgement] = []
        self._notes: list[str] = []
        # A draft that moves into `paths` is new to the gate, with all of its errors.
        self._old_paths = {now: old for old, now in paths_now(proposal.changes, settings) if now}
        for change in proposal.changes:
            if change.old_path and is_archived(change.old_path) and is_archived(change.path):
                self._old_paths[change.path] = change.old_path

    def judge(
        self, paths: Sequence[str], judged: Collection[str], *, excuses_old_errors: bool, every_tick: bool
    ) -> None:
        """Those that are not `judged` are only read, so that the code can be held against them."""
        contents = {path: self._contents[path] for path in paths}
        old = {
            path: text
            for path, text in contents.items()
            if isinstance(text, bytes) and self._old_paths.get(path, path) in self._proposal.base
        }
        # An earlier version matters only to a design with ticks or errors, and reading it costs a request.
        earlier = self._read_earlier([p for p, text in old.items() if has_ticks(text) or is_archived(p)])
        before = dict.fromkeys(contents, b"") if every_tick else old | earlier
        read = list(self._resolve(contents, before, required=paths))
        untouched = {path for path in contents if every_tick or earlier.get(path) == contents[path]}
        finished = {d.path for d, _ in read if d.progress.is_finished and d.path in untouched}
        self._judge.check_all(
            [each for each in read if each[0].path in judged and each[0].path not in finished]
        )
        failing = [j for _, j in read if excuses_old_errors and j.path in old and j.has_errors]
        earlier |= self._read_earlier([j.path for j in failing if j.path not in earlier])
        for judgement in failing:
            self._excuse_old_errors(judgement, earlier[judgement.path])
        for design, judgement in read:
            self._judgements.append(judgement)
            self._comparison.consider(design, judgement)
            if every_tick and design.path in finished and not design.progress.is_archived:
                self._judge.check_finished(design, judgement)
            elif design.path in finished and design.path in judged:
                judgement.notes = [
                    f"{quote(design.path)} is finished, so it is not held against today's code."
                ]

    def judge_archived(self, paths: Sequence[str]) -> None:
        """Each answers for the ticks that this change makes, and stays out of the report if it has none."""
        if not paths:
            return
        contents = self._proposal.read(paths, MAX_BYTES)
        earlier = self._read_earlier([p for p in paths if self._old_paths.get(p, p) in self._proposal.base])
        edited = {path: text for path, text in contents.items() if text != earlier.get(path)}
        for design, judgement in self._resolve(edited, earlier, required=()):
            if design.progress.ticked_now:
                self._judge.check_ticks(design, judgement)
                self._judgements.append(judgement)

    def _read_earlier(self, paths: Sequence[str]) -> dict[str, bytes]:
        old_paths = {path: self._old_paths.get(path, path) for path in paths}
        before = self._proposal.read_before(list(old_paths.values()), MAX_BYTES) if paths else {}
        return {
            path: text if isinstance(text := before[old], bytes) else b"" for path, old in old_paths.items()
        }

    def add_merged(self, merged: Mapping[str, bytes | Unread], required: Collection[str]) -> None:
        texts = {path: content for path, content in merged.items() if isinstance(content, bytes)}
        for design, judgement in self._resolve(merged, texts, required):
            now = self._contents.get(self._involved.merged[design.path] or "", Unread("absent"))
            self._comparison.consider_merged(design, judgement, merged[design.path], now)

    def _resolve(
        self, contents: Mapping[str, bytes | Unread], earlier: Mapping[str, bytes], required: Collection[str]
    ) -> Iterator[tuple[Design, Judgement]]:
        drafts = [
            Draft(p, text, earlier.get(p), self._profile)
            for p, text in contents.items()
            if isinstance(text, bytes)
        ]
        results = iter(self._judge.resolve_all(drafts))
        for path, content in contents.items():
            result = (
                UnreadableError(_WHY_UNREAD[content.why]) if isinstance(content, Unread) else next(results)
            )
            if isinstance(result, tuple):
                yield result
            elif path in required:
                self._judgements.append(
                    Judgement(path, self._profile_for(path), findings=[refusal(path, str(result))])
                )
            else:
                self._notes.append(f"The code was not held against {quote(path)}, which {result}.")

    def _profile_for(self, path: str) -> str:
        return self._profile or profiles.chosen_by_settings(path, self._settings) or profiles.DEFAULT

    def _excuse_old_errors(self, judgement: Judgement, earlier: bytes) -> None:
        """An error that the document already had, against the same tree, becomes a notice."""
        old_path = self._old_paths.get(judgement.path, judgement.path)
        if not earlier or not (
            before := self._judge.resolve(Draft(old_path, earlier, earlier, judgement.profile))
        ):
            return
        self._judge.check(*before)
        old = Counter(
            key for finding in before[1].findings for key in before[1].faults_in(finding).elements()
        )
        for index, finding in enumerate(judgement.findings):
            if finding.severity is Severity.ERROR and (faults := judgement.faults_in(finding)) <= old:
                old -= faults
                message = f"{finding.message} It was so before this change."
                judgement.findings[index] = replace(finding, severity=Severity.NOTICE, message=message)

    def finish(self, owners: bytes | Unread | None, on_trunk: Collection[str]) -> DesignResult:
        comparison, settings = self._comparison, self._settings
        judgements = self._judgements + comparison.run({j.path: j for j in self._judgements})
        for_all = profiles.resolve(self._profile_for(""), settings)
        missing = design_missing.check(
            self._involved.governed, comparison.implemented, on_trunk, settings, for_all
        )
        found = (f for j in judgements for f in sorted(j.findings, key=lambda f: f.line or 0))
        notes = [note for judgement in judgements for note in judgement.notes]
        notes += filter(None, [self._neighbours.neighbourhood.note])
        if isinstance(owners, Unread):
            notes.append(
                "No owners are shown: `CODEOWNERS` is over GitHub's limit of 3 MB, or is no plain file."
            )
        rules = Owners(decode(owners).text) if isinstance(owners, bytes) else None
        return DesignResult(
            documents=tuple(
                DocumentResult(
                    j.path, j.profile, issue_of_file(j.path), j.rows, len(j.silenced), j.tasks, j.state
                )
                for j in judgements
            ),
            findings=(*missing, *found),
            plan=comparison.plan,
            silenced=tuple(finding for j in judgements for finding in j.silenced),
            notes=tuple(dict.fromkeys(notes + self._notes + comparison.notes)),
            brief=write_brief([j.summary for j in judgements], rules) if judgements else None,
        )
