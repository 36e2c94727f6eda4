"""The one way through a change: select → read → resolve → check the design → weigh the work → findings."""

from collections.abc import Callable, Collection, Iterator, Sequence

from lld_guard.checker.gathering import Summary, gather, summarise
from lld_guard.checker.reading import (
    Contents,
    plans_with_new_files,
    read_drafts,
    read_earlier,
    read_merged_and_owners,
    read_proposed,
)
from lld_guard.checker.settings import rule_codes
from lld_guard.config.settings import Settings
from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import PastError, quote
from lld_guard.lld import profiles
from lld_guard.lld.design import Design, Draft, read_designs
from lld_guard.lld.judging import Judgement, judge, load_files, notes_on, unweighed, without_old_faults
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.lld.resolve.partial_tree import list_needed_folders
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.rules.document_unreadable import refusal
from lld_guard.lld.rules.registry import DESIGN_RULES
from lld_guard.lld.select.identity import issue_of_file
from lld_guard.lld.select.involved import Selection, is_bookkeeping, select_designs
from lld_guard.lld.select.selection import unselected_note
from lld_guard.repo.file_kinds import is_documentation, is_source
from lld_guard.repo.proposal import Neighbourhood, Proposal, Unread
from lld_guard.results import DesignResult, DocumentResult, PlanItem

DESIGNS_IN_A_BATCH = 50
"""Their files are read together, and only their findings are kept, so that memory stays flat."""


def check_design(
    proposal: Proposal,
    settings: Settings,
    *,
    named: Sequence[str] = (),
    every_tick: bool = False,
    reads_every_plan: bool = False,
    only: Collection[str] | None = None,
    implements: Sequence[str] = (),
    profile: str | None = None,
    limit: int | None = None,
    failed: Callable[[], Sequence[PastError]] = tuple,
    neighbours: Callable[[], Neighbourhood] = Neighbourhood,
    read_merged: Callable[[Collection[str], int], Contents] | None = None,
    on_document: Callable[[int, int], None] = lambda done, total: None,
) -> DesignResult:
    """Judge the `named` files whole, or else the designs that the proposal changes, less their old faults.

    With `every_tick`, the old ticks of a plan are held against the code as new ones are.
    `reads_every_plan` looks for unticked work in the unchanged plans too. On GitHub that costs requests.
    `only` narrows the changed ones to these paths. The code is held against the designs in `implements`,
    and those that the proposal is seen to implement.
    Weakened checks are looked for unless paths are `named`, or in `only`. `failed` gives CI's past errors.
    `neighbours` gives the other open pull requests, and is called only if there is a design to judge.
    `read_merged` reads the trunk, since the base may be an unmerged layer of a stack.
    """

    def profile_for(path: str) -> str:
        return profile or profiles.chosen_by_settings(path, settings) or profiles.DEFAULT

    for_all = profiles.resolve(profile_for(""), settings)

    selection = select_designs(proposal, settings, named, only, implements)
    unmerged = (path for path in implements if path not in selection.merged.values())
    required = [*dict.fromkeys([*selection.judged, *unmerged])]
    paths = [*dict.fromkeys([*required, *selection.archived])]
    weakened = Judgement("")
    if not (named or only) and not all(is_documentation(each.path) for each in proposal.changes):
        from lld_guard.work.rules import check_weakened

        weakened = check_weakened.check(proposal, for_all, failed)
    if not (paths or selection.merged or selection.governed):
        present = (
            c.path for c in proposal.changes if c.kind != "delete" and (only is None or c.path in only)
        )
        weakened = weakened._replace(notes=[*weakened.notes, *unselected_note(present, settings)])
    waiting = plans_with_new_files(proposal, settings, selection) if reads_every_plan else {}
    if not (paths or selection.merged or selection.governed or waiting):
        return DesignResult(findings=tuple(weakened.findings), notes=tuple(weakened.notes))
    if limit is not None and (count := len({*required, *selection.merged})) > limit:
        raise CouldNotCheckError(
            f"This change has {count:,} designs, and at most {limit:,} are checked at once. "
            "Split it, or leave some out with `exclude`."
        )

    contents = read_proposed(proposal, selection, paths, typed=[*named, *implements])
    merged, owners = read_merged_and_owners(proposal, selection, has_designs=bool(paths or selection.merged))
    on_trunk = read_merged(merged, MAX_BYTES) if read_merged and settings.require_design.merged else merged
    on_trunk = {path: content for path, content in on_trunk.items() if content != Unread("absent")}
    list_needed_folders(proposal, {**merged, **on_trunk, **contents})
    repository = Repository(proposal, settings, contents, neighbours if selection.judged else Neighbourhood)
    has_more_than_designs = not all(is_bookkeeping(change.path, settings) for change in proposal.changes)
    has_code = any(is_source(change.path) for change in proposal.changes)

    summaries: dict[str, Summary] = {}
    judgements = [weakened]
    at_work: list[Design] = []
    for start in range(0, len(paths), DESIGNS_IN_A_BATCH):
        batch = {path: contents[path] for path in paths[start : start + DESIGNS_IN_A_BATCH]}
        drafts = read_drafts(batch, proposal, selection, profile, every_tick=every_tick, has_code=has_code)
        designs, unreadable = read_designs(drafts, repository)
        with_task_changes = {d for d in designs if d.progress.ticked_now or (has_code and d.progress.gone)}
        with_task_changes -= {d for d in designs if not has_more_than_designs and _only_fills_in_a_form(d)}
        designs = [each for each in designs if each.path in required or each in with_task_changes]
        untouched = {draft.path for draft in drafts if every_tick or draft.earlier == draft.content}
        finished = [each for each in designs if each.progress.is_finished and each.path in untouched]
        to_check = [each for each in designs if each.path in selection.judged and each not in finished]
        has_work = _carried_by_the_change(designs) if has_more_than_designs else set()

        unread = load_files(to_check, DESIGN_RULES)
        checked = [judge(each, DESIGN_RULES, each, has_work=each.path in has_work) for each in to_check]
        judgements += checked if named else _excusing_old_faults(to_check, checked, selection)

        to_weigh = [d for d in designs if d in with_task_changes or (d.path in has_work and d.progress.boxes)]
        judgements += _weigh_ticks(to_weigh, has_code=has_code, are_old=every_tick)
        at_work += (d for d in designs if d.path in required and d.path in has_work | selection.named)

        left_unread = dict(zip(to_check, unread, strict=True))
        summaries |= {each.path: summarise(each, left_unread.get(each)) for each in designs}
        judgements += (Judgement(each.path, notes=[*notes_on(each, rule_codes)]) for each in designs)
        judgements += (_finished(each.path) for each in finished if not every_tick)
        judgements += (unweighed(path, why) for path, why in unreadable.items() if path not in required)
        for path, why in ((path, why) for path, why in unreadable.items() if path in required):
            summaries[path] = Summary(DocumentResult(path, profile_for(path), issue_of_file(path), ()))
            judgements.append(Judgement(path, [refusal(path, why)]))
        on_document(start + len(batch), len(paths))

    waiting |= {path: text for path, text in merged.items() if has_code and path not in contents}
    unchanged = [Draft(p, text, text, profile) for p, text in waiting.items() if isinstance(text, bytes)]
    judgements += _weigh_ticks(read_designs(unchanged, repository)[0] if unchanged else [], has_code=has_code)

    plan: Sequence[PlanItem] = ()
    if at_work or selection.merged or selection.governed:
        from lld_guard.work.weighing import weigh_change

        versions = {**merged, **on_trunk}.items()
        drafts = [Draft(p, text, text if isinstance(text, bytes) else None, profile) for p, text in versions]
        documents = [each.document for each in summaries.values()]
        weighed = weigh_change(
            at_work, drafts, contents, documents, selection, repository, on_trunk, for_all, judgements
        )
        summaries |= {p: summarise(d, None, p) for p, d in weighed.merged.items() if p not in summaries}
        judgements, plan = judgements + weighed.judgements, weighed.plan
    notes = [*repository.notes, *filter(None, [repository.neighbours.neighbourhood.note])]
    return gather(list(summaries.values()), judgements, plan, notes, owners)


def _only_fills_in_a_form(design: Design) -> bool:
    """A new formal LLD ticks its template's checklists. If they name no file, they claim no work."""
    is_new_form = design.progress.is_new and not design.profile.is_plan
    return is_new_form and not any(each.mention.is_ticked for each in design.targets)


def _carried_by_the_change(designs: Sequence[Design]) -> set[str]:
    from lld_guard.work.weighing import designs_with_work

    return designs_with_work(designs)


def _weigh_ticks(designs: Sequence[Design], *, has_code: bool, are_old: bool = False) -> list[Judgement]:
    if not designs:
        return []
    from lld_guard.work.weighing import weigh_ticks

    return list(weigh_ticks(designs, has_code=has_code, are_old=are_old))


def _excusing_old_faults(
    designs: list[Design], checked: list[Judgement], selection: Selection
) -> Iterator[Judgement]:
    faulty = [each.path for each in checked if each.excusable]
    earlier = read_earlier(faulty, designs[0].repository.proposal, selection) if faulty else {}
    for design, judgement in zip(designs, checked, strict=True):
        text, old_path = earlier.get(design.path), selection.old_paths.get(design.path, design.path)
        before = design.other_version(old_path, text) if text else None
        yield without_old_faults(judgement, judge(before, DESIGN_RULES, before)) if before else judgement


def _finished(path: str) -> Judgement:
    return Judgement(path, notes=[f"{quote(path)} is finished, so it is not held against today's code."])
