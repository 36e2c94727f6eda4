"""Which designs a change implements, and which version of each counts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lld_guard.lld.design import Design
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.select.involved import Selection
from lld_guard.repo.proposal import Unread
from lld_guard.work.change import Changes, changes_in


class Implemented(NamedTuple):
    design: Design
    """The version that counts."""
    evidence: Design
    """The version whose rows show that it is being implemented."""
    is_named: bool


def implemented_designs(
    proposed: Sequence[Design],
    merged: Sequence[Design],
    contents: Mapping[str, bytes | Unread],
    selection: Selection,
    repository: Repository,
) -> list[Implemented]:
    """Those that the change names, and those that it changes along with files that they list.

    `proposed` are designs as the change has them, and `merged` those whose version on the base counts.
    """
    changes = changes_in(repository)
    candidates = list(_candidates(proposed, merged, contents, selection, changes))
    made = {each.design.path: changes.work_on(each.evidence) for each in candidates}

    def progress(each: Implemented) -> float:
        return len(made[each.design.path]) / max(len({row.path for row in each.evidence.rows}), 1)

    # A design whose share of the changes another accounts for is only being written, or was only touched.
    chosen = [each for each in candidates if each.is_named]
    covered = {path for each in chosen for path in made[each.design.path]}
    for each in sorted(candidates, key=progress, reverse=True):
        if not each.is_named and (not made[each.design.path] <= covered or progress(each) >= 1):
            chosen.append(each)
            covered |= made[each.design.path]
    chosen.sort(key=lambda each: (not each.is_named, candidates.index(each)))
    # A body also links to designs that it only builds on.
    chosen = [c for c in chosen if made[c.design.path] or c.design.path not in selection.mentioned] or chosen
    # Where designs must be merged, a new one may not make up for what a merged one leaves out.
    on_base = [each for each in chosen if each.design.path in repository.proposal.base]
    return on_base if on_base and repository.settings.require_design.merged else chosen


def _candidates(
    proposed: Sequence[Design],
    merged: Sequence[Design],
    contents: Mapping[str, bytes | Unread],
    selection: Selection,
    changes: Changes,
) -> Iterator[Implemented]:
    def shows_work(design: Design) -> bool:
        return design.path in changes.kinds and bool(changes.work_on(design))

    for design in proposed:
        is_named = design.path in selection.named
        if design.path not in selection.merged.values() and (is_named or shows_work(design)):
            yield Implemented(design, design, is_named)
    for design in merged:
        now, evidence = selection.merged[design.path], design
        if design.path in changes.kinds and now and now in contents and not shows_work(design):
            evidence = design.other_version(design.path, contents[now]) or design
        is_named = not selection.named.isdisjoint({design.path, now})
        if is_named or shows_work(evidence):
            yield Implemented(design, evidence, is_named)


def covers_the_change(each: Implemented) -> bool:
    """Naming a design costs nothing, so it counts only if the change touches something that it claims."""
    design, repository = each.evidence, each.design.repository
    if design.last_row:
        return bool(changes_in(repository).planned_by(design.rows) - {design.path})
    return repository.settings.require_design.merged or design.path not in repository.proposal.base
