"""Weighs a change against the designs that it implements, and runs the rules about the work."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from lld_guard.lld.design import Design, Draft, read_designs
from lld_guard.lld.judging import Judgement, judge, load_files, unweighed
from lld_guard.lld.profiles import Profile
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.rule import Rule
from lld_guard.lld.select.identity import feature_of
from lld_guard.lld.select.involved import Selection
from lld_guard.repo.file_kinds import is_documentation
from lld_guard.repo.proposal import Unread
from lld_guard.results import DocumentResult, PlanItem
from lld_guard.work.amendments import amendments_to, relocated
from lld_guard.work.change import changes_in
from lld_guard.work.due import intent_for
from lld_guard.work.evidence import Work
from lld_guard.work.implemented import covers_the_change, implemented_designs
from lld_guard.work.planned_files import compare_files, plan_items
from lld_guard.work.rules import (
    change_unmade,
    change_unplanned,
    check_weakened,
    design_amended,
    design_missing,
    signature_drift,
    task_undone,
)
from lld_guard.work.signatures import find_drift

_OF_FILES = (design_amended.RULE, change_unplanned.RULE, change_unmade.RULE, signature_drift.RULE)
WORK_RULES: tuple[Rule[Any], ...] = (task_undone.RULE, design_missing.RULE, check_weakened.RULE, *_OF_FILES)


class Weighed(NamedTuple):
    judgements: list[Judgement]
    plan: Sequence[PlanItem]
    merged: dict[str, Design]
    """The merged designs that the change implements, by where it has them."""


def designs_with_work(designs: Sequence[Design]) -> set[str]:
    """Those whose files the change touches, or that it ticks beside code, and the rest of their features."""
    if not designs:
        return set()
    changes = changes_in(designs[0].repository)
    has_code = not all(map(is_documentation, changes.kinds))
    found = {
        each.path for each in designs if changes.work_on(each) or (has_code and each.progress.ticked_now)
    }
    features = set(map(feature_of, found)) - {""}
    return found | {each.path for each in designs if feature_of(each.path) in features}


def weigh_ticks(designs: Sequence[Design], finished: Collection[Design]) -> list[Judgement]:
    load_files(designs, [task_undone.RULE])
    return [
        judge(each, [task_undone.OF_A_FINISHED_PLAN if each in finished else task_undone.RULE], each)
        for each in designs
    ]


def weigh_change(
    proposed: Sequence[Design],
    merged: Sequence[Draft],
    contents: Mapping[str, bytes | Unread],
    documents: Sequence[DocumentResult],
    selection: Selection,
    repository: Repository,
    on_trunk: Collection[str],
    profile: Profile,
) -> Weighed:
    """`contents` and `documents` are those of the designs as the change has them."""
    designs, unreadable = read_designs(merged, repository)
    chosen = implemented_designs(proposed, designs, contents, selection, repository)
    listing = [each.design for each in chosen if each.design.last_row]
    works = compare_files(listing, [intent_for(each, selection, documents) for each in listing])
    drifts, notes = find_drift(listing, repository.proposal)
    by_path = {
        work.design.path: work._replace(drift=drift) for work, drift in zip(works, drifts, strict=True)
    }
    covering = [each.design.path for each in chosen if covers_the_change(each)]
    missing = design_missing.check(selection.governed, covering, on_trunk, repository.settings, profile)
    judgements = [Judgement("", [*missing], notes=notes), *(unweighed(*each) for each in unreadable.items())]
    for design in (each.design for each in chosen):
        if not design.last_row:
            judgements.append(unweighed(design.path, "lists no files"))
        work = by_path.get(design.path, Work(design))
        now = selection.merged.get(design.path)
        if design.path in selection.merged:
            work = work._replace(is_agreed=repository.settings.require_design.is_on)
        if design.path in selection.merged and design.path in changes_in(repository).kinds:
            content = contents.get(now or "", Unread("absent"))
            work = work._replace(amendments=amendments_to(design, now, content))
            judgements.append(relocated(judge(design, _OF_FILES, work), design, now or design.path, content))
        else:
            judgements.append(judge(design, _OF_FILES, work))
    moved = {
        selection.merged[c.design.path] or c.design.path: c.design for c in chosen if c.design in designs
    }
    return Weighed(judgements, list(dict.fromkeys(plan_items(works))), moved)
