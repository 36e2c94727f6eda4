"""How the files that a change touches compare with the rows of the designs that it implements."""

from collections.abc import Iterator, Sequence

from lld_guard.config.homes import TOOL_FOLDERS
from lld_guard.config.settings import Settings
from lld_guard.lld.design import Design
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.select.involved import is_bookkeeping
from lld_guard.repo.file_kinds import is_documentation, is_generated, is_lock_file, is_test
from lld_guard.repo.globs import matches
from lld_guard.repo.proposal import Change, Listed, Proposal
from lld_guard.repo.tree import composed, name_in
from lld_guard.results import PlanItem
from lld_guard.work.change import changes_in
from lld_guard.work.due import Intent, is_due
from lld_guard.work.evidence import RowOutcome, Work
from lld_guard.work.near_paths import pair_up

_FEWEST_IN_A_LIST = 3
_SMALL_EDIT = 4
"""The lines that a file may gain and lose without a row, as for an import or an entry in a registry."""
_SWEEP = 3
"""A change with this many unlisted files for each listed one is about something else."""


def compare_files(designs: Sequence[Design], intents: Sequence[Intent]) -> list[Work]:
    """The designs share their plans. What none of them lists is put to the first."""
    if not designs:
        return []
    repository = designs[0].repository
    changes = changes_in(repository)
    planned = {path for design in designs for path in changes.planned_by(design.rows)}
    unlisted = [change for change in repository.changes if composed(change.path) not in planned]
    found = [
        [changes.outcome(row, is_new=d.progress.is_new) for row in changes.planning(d.rows)] for d in designs
    ]
    stand_ins = _stand_ins([each for outcomes in found for each in outcomes], unlisted)
    idle = {
        (design.path, each.row.path)
        for outcomes, design, intent in zip(found, designs, intents, strict=True)
        if intent is Intent.CLOSES and design.progress.count.done > len(design.progress.ticked_now)
        for each in outcomes
        if each.verdict == "unmade" and each.row.is_on_base
    }
    seen, untouched = set[str](), repository.untouched(idle)
    shown = [
        list(_worth_showing([stand_ins.get(o.row, o) for o in outcomes], design, intent, seen, untouched))
        for outcomes, design, intent in zip(found, designs, intents, strict=True)
    ]
    # A new file that git ignores is in no pull request, even when it was made.
    unmade_rows = (outcome.row for each in shown for outcome in each if outcome.verdict == "unmade")
    unmade = [row.path for row in unmade_rows if row.creates and not row.is_there]
    repository.load_ignore_rules(unmade)
    ignored = set(filter(repository.why_untracked, unmade))
    first, *others = (
        Work(design, [each for each in outcomes if each.row.path not in ignored])
        for design, outcomes in zip(designs, shown, strict=True)
    )
    known = {each.instead for each in stand_ins.values()}
    known.update(path for design in designs for path in changes.planned_by(_named_in_tasks(design)))
    unplanned = [c for c in unlisted if c.path not in known and _needs_a_row(c.path, repository.settings)]
    is_listed = any(_lists_all(*each, len(unplanned)) for each in zip(designs, intents, strict=True))
    if not is_listed:
        return [first._replace(excused=unplanned), *others]
    small = (
        _small_edits(unplanned, repository.proposal) if first.design.profile.is_on("change-unplanned") else []
    )
    return [first._replace(unplanned=[c for c in unplanned if c not in small], excused=small), *others]


def _named_in_tasks(design: Design) -> list[Target]:
    """Whatever its verb, a checkbox that names a file has told the reviewer of it."""
    files = (each for each in design.targets if not design.tree.is_directory(each.path))
    return [each for each in files if each.mention.task and not each.mention.task.steps]


def _lists_all(design: Design, intent: Intent, unplanned: int) -> bool:
    """Whether it means to list its files, and the change is really its work."""
    announced = [row for row in design.listed if row.mention.scope.is_list or row.mention.scope.is_affected]
    listed = {row.path for row in (*announced, *(row for row in design.listed if row.is_sure)) if row.path}
    has_a_list = announced or any(row.mention.is_in_table for row in design.listed)
    if not has_a_list and len(listed) < _FEWEST_IN_A_LIST:
        return False
    made = len(changes_in(design.repository).work_on(design))
    is_sweep = unplanned > max(_SWEEP * made, _FEWEST_IN_A_LIST)
    is_at_work = intent not in (Intent.NOTHING, Intent.ONE_STEP) or design.progress.ticked_now
    is_its_work = is_at_work or (design.progress.is_new and 2 * made >= len(listed))
    return intent is Intent.CLOSES or (bool(is_its_work) and not is_sweep)


def _stand_ins(outcomes: list[RowOutcome], unlisted: list[Change]) -> dict[Target, RowOutcome]:
    """For each planned file that is nowhere, the unlisted one that was made in its place."""
    lost = {
        each.row.path: each.row for each in outcomes if each.verdict == "unmade" and not each.row.is_there
    }
    kinds = {change.path: change.kind for change in unlisted if change.kind != "delete"}
    new = [path for path, row in lost.items() if not row.is_missing]
    pairs = pair_up(new, [path for path, kind in kinds.items() if kind != "modify"])
    moves = {path: row.removal.new_path or "" for path, row in lost.items() if row.removal}
    pairs |= {path: moved for path, moved in moves.items() if moved in kinds}
    rows = (each.row for each in outcomes if each.row.path in pairs)
    return {row: RowOutcome(row, kinds[pairs[row.path]], "different", pairs[row.path]) for row in rows}


def _needs_a_row(path: str, settings: Settings) -> bool:
    is_routine = is_test(path) or is_documentation(path) or is_lock_file(path)
    is_exempt = is_bookkeeping(path, settings) or matches(path, settings.always_planned)
    is_by_a_tool = is_generated(path) or path.partition("/")[0] in TOOL_FOLDERS
    return not (is_routine or is_exempt or is_by_a_tool or name_in(path) == ".gitignore")


def _small_edits(changes: Sequence[Change], proposal: Proposal) -> list[Change]:
    edits = ((each, proposal.patches().get(each.path)) for each in changes if each.kind == "modify")
    return [each for each, patch in edits if patch and max(map(patch.count, ("\n+", "\n-"))) <= _SMALL_EDIT]


def _worth_showing(
    outcomes: list[RowOutcome], design: Design, intent: Intent, seen: set[str], untouched: set[Listed]
) -> Iterator[RowOutcome]:
    """A plan may create a file in one task and modify it in the next: the first row speaks for both."""
    lines_with_a_change = {outcome.row.line for outcome in outcomes if outcome.done}
    for outcome in outcomes:
        row = outcome.row
        is_other_choice = row.mention.is_alternative and row.line in lines_with_a_change
        is_owed = is_due(row, design, intent, is_untouched=(design.path, row.path) in untouched)
        is_excused = outcome.verdict == "unmade" and (is_other_choice or not is_owed)
        if row.path not in seen and not is_excused:
            seen.add(row.path)
            yield outcome


def plan_items(works: Sequence[Work]) -> Iterator[PlanItem]:
    for work in works:
        for row, done, verdict, instead in work.outcomes:
            path = row.path + "/" * row.is_directory
            yield PlanItem(path, row.change and row.change.value, done, verdict, instead or None)
    for work in works:
        for change in (*work.unplanned, *work.excused):
            yield PlanItem(change.path, None, change.kind, "unplanned")
