"""Weighs a change against the designs that it implements, and runs the rules about the work."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lld_guard.lld.design import Design, Draft, read_designs
from lld_guard.lld.judging import Judgement, judge, unweighed
from lld_guard.lld.markdown.inline import plain
from lld_guard.lld.profiles import Profile
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.rule import Rule
from lld_guard.lld.select.identity import feature_of
from lld_guard.lld.select.involved import Selection
from lld_guard.repo.file_kinds import is_documentation
from lld_guard.repo.proposal import Unread
from lld_guard.results import DocumentResult, PlanItem, Tick
from lld_guard.wording import show
from lld_guard.work.amendments import amendments_to, relocated
from lld_guard.work.change import changes_in
from lld_guard.work.code import code_of
from lld_guard.work.due import Intent, intent_for
from lld_guard.work.evidence import Evidence, Ticks, Work
from lld_guard.work.implemented import covers_the_change, implemented_designs
from lld_guard.work.planned_files import compare_files, plan_items
from lld_guard.work.promises import Promise, read_promises
from lld_guard.work.rules import (
    change_unmade,
    change_unplanned,
    check_weakened,
    design_amended,
    design_missing,
    signature_drift,
    task_dropped,
    task_undone,
    task_unticked,
)
from lld_guard.work.signatures import find_drift
from lld_guard.work.ticks import TaskWeigher

_OF_FILES = (design_amended.RULE, change_unplanned.RULE, change_unmade.RULE, signature_drift.RULE)
_OF_TICKS = (task_undone.RULE, task_dropped.RULE, task_unticked.RULE)
WORK_RULES: tuple[Rule[Any], ...] = (*_OF_TICKS, design_missing.RULE, check_weakened.RULE, *_OF_FILES)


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


def weigh_ticks(designs: Sequence[Design], *, has_code: bool, are_old: bool = False) -> Iterator[Judgement]:
    """`are_old` says that the ticks were made by earlier changes, which the code may have outgrown."""
    repository = designs[0].repository
    weighers = {design: TaskWeigher(design) for design in designs}
    ticked = [(d, promise) for d in designs for promise in read_promises(d, d.progress.ticked_now)]
    if are_old:
        ticked = [(design, _still_checkable(promise, design)) for design, promise in ticked]
    paths = {promise.task: weighers[design].real_paths(promise.places) for design, promise in ticked}
    wanted = (weighers[design].files_to_read(promise) for design, promise in ticked)
    unread = [[path for path in each if code_of(repository).whole(path) is None] for each in wanted]
    repository.contents.load(unread, [[] for _ in unread])
    files = ((design, file) for design, promise in ticked for file in promise.files)
    absent = [file.path for design, file in files if not weighers[design].real_paths([file])]
    repository.load_ignore_rules(absent)
    repository.load_history(absent)
    repository.search_names(name for d, promise in ticked for name in weighers[d].names_in_doubt(promise))
    found = {promise.task: weighers[design].weigh(promise) for design, promise in ticked}
    # History is asked only about the tasks that match nothing, since on GitHub it costs requests.
    unmatched = [(d, p) for d, p in ticked if not are_old and found[p.task].verdict == "unverified"]
    idle = [(d, p.task, file) for d, p in unmatched if (file := weighers[d].file_left_alone(p))]
    asked = {(d.path, path) for d, task, _ in idle if not d.progress.is_new for path in paths[task]}
    touched = asked - repository.untouched(asked)
    for design, task, file in idle:
        if touched.isdisjoint((design.path, path) for path in paths[task]):
            reason = f"{show(file.path)} has not changed since the plan was written"
            found[task] = Evidence("undone", reason, file=file)
    for design in designs:
        own = [(promise, found[promise.task]) for each, promise in ticked if each is design]
        open_boxes = [box for box in design.progress.boxes if has_code and not box.has_tick]
        unticked = [p.task for p in read_promises(design, open_boxes) if weighers[design].is_plainly_done(p)]
        ticks = [Tick(p.task.line, e.verdict, e.reason, tuple(e.lines), plain(p.task.text)) for p, e in own]
        judgement = judge(design, _OF_TICKS, Ticks(design, own, unticked, has_code))
        yield judgement._replace(ticks=() if are_old else ticks)


def _still_checkable(promise: Promise, design: Design) -> Promise:
    """Of a finished plan, only a file that was never made still shows that a tick was false."""
    if not design.progress.is_finished:
        return promise._replace(names=())
    files = [each for each in promise.files if each.change is ChangeType.ADD]
    return Promise(promise.task, promise.lines, promise.is_work, files)


def weigh_change(
    proposed: Sequence[Design],
    merged: Sequence[Draft],
    contents: Mapping[str, bytes | Unread],
    documents: Sequence[DocumentResult],
    selection: Selection,
    repository: Repository,
    on_trunk: Collection[str],
    profile: Profile,
    so_far: Sequence[Judgement],
) -> Weighed:
    """`contents` and `documents` are those of the designs as the change has them."""
    designs, unreadable = read_designs(merged, repository)
    chosen = implemented_designs(proposed, designs, contents, selection, repository)
    listing = [each.design for each in chosen if each.design.last_row]
    intents = [intent_for(each, selection, documents) for each in listing]
    works = compare_files(listing, intents)
    unfinished = [each for each, intent in zip(listing, intents, strict=True) if intent is Intent.ONE_STEP]
    drifts, notes = find_drift(listing, repository.proposal, unfinished)
    by_path = {
        work.design.path: work._replace(drift=drift) for work, drift in zip(works, drifts, strict=True)
    }
    covering = [each.design.path for each in chosen if covers_the_change(each)]
    missing = design_missing.check(selection.governed, covering, on_trunk, repository.settings, profile)
    judgements = [Judgement("", [*missing], notes=notes), *(unweighed(*each) for each in unreadable.items())]
    false_ticks = (f for each in so_far for f in each.findings if f.code == task_undone.RULE.code)
    undone = {finding.subject or "" for finding in false_ticks}
    for design in (each.design for each in chosen):
        if not design.last_row:
            judgements.append(unweighed(design.path, "lists no files"))
        work = by_path.get(design.path, Work(design))._replace(undone=undone)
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
