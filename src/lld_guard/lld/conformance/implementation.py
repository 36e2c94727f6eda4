"""Which designs a proposal carries out, and how its changes then compare with their rows."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from lld_guard.config.settings import Settings
from lld_guard.decoding import decode
from lld_guard.lld.claims.change_types import ChangeType
from lld_guard.lld.claims.rows import Row, Strength
from lld_guard.lld.conformance.drift import DriftFinder
from lld_guard.lld.conformance.near_names import pair_up
from lld_guard.lld.conformance.row_terms import TICKED, is_conditional, is_left_to_other_work
from lld_guard.lld.conformance.small_edits import small_edits
from lld_guard.lld.conformance.targets import is_bookkeeping
from lld_guard.lld.conformance.work import Changes, Outcome, Work
from lld_guard.lld.context import Design
from lld_guard.lld.identity import feature_of
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.lld.results import PlanItem
from lld_guard.lld.selection import matches
from lld_guard.repo.file_kinds import is_documentation, is_lock_file, is_test
from lld_guard.repo.proposal import Change, Proposal
from lld_guard.repo.tree import Tree, ancestors, composed, name_in


class Implementation:
    def __init__(self, proposal: Proposal, settings: Settings, tree: Tree) -> None:
        self.notes: list[str] = []
        self._proposal = proposal
        self._settings = settings
        self._tree = tree

    @cached_property
    def _changes(self) -> Changes:
        return Changes(self._proposal.changes, self._tree)

    def listed_changes(self, design: Design) -> set[str]:
        """Writing a design often touches an index, so documents count only in a design of documents."""
        made = self._changes.planned_by(design.rows)
        if all(is_documentation(row.path) for row in design.rows if row.path and not row.is_directory):
            return {p for p in made if not is_bookkeeping(p, self._settings) and p != design.path}
        return {path for path in made if not is_documentation(path)}

    def carried_out(self, named: Sequence[Design], changed: Sequence[Design]) -> list[Design]:
        """Those that the proposal names, and those that it changes along with files that they list.

        A design whose share of the changes another accounts for is only being written, or was only touched.
        """
        made = {design.path: self.listed_changes(design) for design in (*named, *changed)}
        chosen = {design.path for design in named}
        covered = {path for design in named for path in made[design.path]}

        def progress(design: Design) -> float:
            return len(made[design.path]) / max(len({row.path for row in design.rows}), 1)

        for design in sorted(changed, key=progress, reverse=True):
            if not made[design.path] <= covered or progress(design) >= 1:
                chosen.add(design.path)
                covered |= made[design.path]
        return [design for design in (*named, *changed) if design.path in chosen]

    def compare(self, designs: Sequence[Design]) -> list[Work]:
        """The designs share their plans. What none of them lists is put to the first."""
        seen: set[str] = set()
        ticked = self._ticked_before(designs)
        works = [Work(list(self._outcomes(design, seen, ticked[design.path]))) for design in designs]
        planned = {path for design in designs for path in self._changes.planned_by(design.rows)}
        unlisted = [change for change in self._proposal.changes if composed(change.path) not in planned]
        paired = self._pair(designs, works, unlisted)
        unplanned = [c for c in unlisted if c.path not in paired and self._needs_a_row(c.path)]
        is_reported = "change-unplanned" in designs[0].profile.severities
        small = small_edits(unplanned, self._proposal) if is_reported else set()
        for change in unplanned:
            (works[0].small if change.path in small else works[0].unplanned).append(change)
        finder = DriftFinder(self._proposal)
        for work, drift in zip(works, finder.find(designs), strict=True):
            work.drift = drift
        self.notes += finder.notes
        return works

    def _ticked_before(self, designs: Sequence[Design]) -> dict[str, set[str]]:
        """The tasks of each design that earlier pull requests have done."""
        ticked = {d.path: set(filter(TICKED.match, d.document.lines)) for d in designs}
        changed = [path for path, lines in ticked.items() if lines and path in self._changes.kinds]
        old_paths = {change.path: change.old_path or change.path for change in self._proposal.changes}
        wanted = [old for path in changed if (old := old_paths.get(path, path)) in self._proposal.base]
        before = self._proposal.read_before(wanted, MAX_BYTES) if wanted else {}
        for path in changed:
            content = before.get(old_paths.get(path, path))
            ticked[path] &= set(decode(content).text.splitlines() if isinstance(content, bytes) else ())
        return ticked

    def _outcomes(self, design: Design, seen: set[str], ticked: set[str]) -> Iterator[Outcome]:
        """A plan may create a file in one task and modify it in the next: the first row speaks for both."""
        outcomes = [self._changes.outcome(row) for row in self._changes.planning(design.rows)]
        lines_with_a_change = {outcome.row.line for outcome in outcomes if outcome.done}
        for outcome in outcomes:
            row = outcome.row
            is_other_choice = row.is_alternative and row.line in lines_with_a_change
            is_settled = is_other_choice or design.document.line(row.line) in ticked
            is_excused = outcome.verdict == "unmade" and (is_settled or not self._is_due(row, design))
            if row.path not in seen and not is_excused:
                seen.add(row.path)
                yield outcome

    def _is_due(self, row: Row, design: Design) -> bool:
        """Whether a reviewer would miss this change."""
        line = design.document.line(row.line)
        title = "".join(section.title for section in design.document.sections[1:2])
        is_only_run = row.change is ChangeType.EITHER and is_test(row.path) and self._tree.exists(row.path)
        # A stated path with no type, or with no place in the tree, may be a mere mention.
        is_vague = row.strength is Strength.STATED and (
            (row.change is None and not row.scope.is_list)
            or ("/" not in row.path and not self._tree.exists(row.path) and row.change is not ChangeType.ADD)
        )
        is_own_document = row.path == design.path or (
            is_documentation(row.path)
            and self._tree.exists(row.path)
            and feature_of(design.path) in ancestors(row.path)
        )
        return not (
            row.is_directory
            or is_vague
            or self._tree.is_directory(row.path)
            or row.unchecked
            or is_own_document
            or is_only_run
            or is_conditional(row, line)
            or any(is_left_to_other_work(words, title) for words in (line, row.scope.topic))
        )

    def _pair(self, designs: Sequence[Design], works: list[Work], unlisted: list[Change]) -> set[str]:
        """Give each planned file that is nowhere the unlisted one that stands for it, and return those."""
        lost = {
            outcome.row.path: (design, outcome.row)
            for design, work in zip(designs, works, strict=True)
            for outcome in work.outcomes
            if outcome.verdict == "unmade" and not self._tree.exists(outcome.row.path)
        }
        kinds = {change.path: change.kind for change in unlisted if change.kind != "delete"}
        new = [path for path, (_, row) in lost.items() if not row.is_missing]
        pairs = pair_up(new, [path for path, kind in kinds.items() if kind != "modify"])
        moves = {path: design.contents.moved_to(path) for path, (design, _) in lost.items()}
        pairs |= {path: moved for path, moved in moves.items() if moved in kinds}
        for work in works:
            for index, outcome in enumerate(work.outcomes):
                if instead := pairs.get(outcome.row.path):
                    work.outcomes[index] = Outcome(outcome.row, kinds[instead], "different", instead)
        return set(pairs.values())

    def _needs_a_row(self, path: str) -> bool:
        is_routine = is_test(path) or is_documentation(path) or is_lock_file(path)
        is_exempt = is_bookkeeping(path, self._settings) or matches(path, self._settings.always_planned)
        return not (is_routine or is_exempt or name_in(path) == ".gitignore")


def plan_items(works: Sequence[Work]) -> Iterator[PlanItem]:
    for work in works:
        for row, done, verdict, instead in work.outcomes:
            path = row.path + "/" * row.is_directory
            yield PlanItem(path, row.change and row.change.value, done, verdict, instead or None)
    for work in works:
        for change in (*work.unplanned, *work.small):
            yield PlanItem(change.path, None, change.kind, "unplanned")
