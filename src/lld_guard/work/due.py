"""What a change owes a design. An open task is work to come, and a plan's finished work is not owed again."""

from collections.abc import Sequence
from enum import Enum, auto

from lld_guard.lld.design import Design
from lld_guard.lld.read.hedges import Hedge
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.select.identity import feature_of
from lld_guard.lld.select.involved import Selection
from lld_guard.repo.file_kinds import is_documentation, is_test
from lld_guard.repo.tree import ancestors
from lld_guard.results import DocumentResult
from lld_guard.work.change import changes_in

_LONG_LIST = 10


class Intent(Enum):
    """What a change says that it does for a design."""

    CLOSES = auto()
    """`Closes #41`, or `--implements`."""
    IMPLEMENTS = auto()
    """The body says so, which may mean a part."""
    NAMES = auto()
    """Its branch, or a path in its body, leads to the design."""
    NOTHING = auto()
    ONE_STEP = auto()
    """It is plainly one step of several, as where Spec Kit's `tasks.md` has open tasks beside `plan.md`."""


def intent_for(design: Design, selection: Selection, documents: Sequence[DocumentResult]) -> Intent:
    """`documents` are the designs as the change has them."""
    now = selection.merged.get(design.path)
    # The merged version counts, but only the proposed one shows that the last box is ticked.
    if not design.progress.is_finished and any(
        d.path == now and d.state == "done" and d.tasks.total for d in documents
    ):
        return Intent.CLOSES
    # A change that needs a design, and has this one, relies on it as if it said so.
    is_required = design.repository.settings.require_design.is_on
    relied_on = selection.claimed | (selection.merged.keys() if is_required else set())
    said = {Intent.CLOSES: selection.closed, Intent.IMPLEMENTS: relied_on, Intent.NAMES: selection.named}
    intent = next(
        (each for each, paths in said.items() if design.path in paths or now in paths), Intent.NOTHING
    )
    if intent is not Intent.NOTHING or design.progress.boxes:
        return intent
    feature, listed = feature_of(design.path), len({row.path for row in design.listed})
    has_open_tasks = any(
        d.tasks.done < d.tasks.total for d in documents if feature and feature_of(d.path) == feature
    )
    # A long list that arrives with a small part of its code does not say that it is finished, and nor does a
    # plan that is older than this change.
    is_only_begun = (
        listed >= _LONG_LIST and 3 * len(changes_in(design.repository).planned_by(design.listed)) < listed
    )
    is_moved_in = any(change.old_path for change in design.repository.changes if change.path == design.path)
    return Intent.ONE_STEP if has_open_tasks or is_only_begun or (is_moved_in and not now) else intent


def is_due(row: Target, design: Design, intent: Intent, *, is_untouched: bool) -> bool:
    """Whether a reviewer would miss this change, if the proposal does not make it.

    `is_untouched` says that its file has not changed since the design was written, whatever the ticks say.
    """
    progress = design.progress
    if not _is_firm(row, design):
        return False
    is_plainly_undone = not row.is_there if row.creates else row.change is ChangeType.DELETE
    was_begun = progress.count.done > len(progress.ticked_now)
    # An old tick is questioned only by the change that closes the design.
    if progress.was_ticked_before(row.mention.task):
        return intent is Intent.CLOSES and row.mention.is_listed and (is_untouched or is_plainly_undone)
    if intent is Intent.CLOSES:
        return is_plainly_undone or bool(row.mention.task) or is_untouched or not was_begun
    # More work is to come.
    if intent is Intent.ONE_STEP or (progress.count.done < progress.count.total and not progress.is_archived):
        return False
    # This change finishes the plan, though earlier ones may have made some of its rows.
    if progress.is_finished and (progress.ticked_now or progress.is_archived):
        is_done_at_once = row.is_sure and not (was_begun or progress.is_new or row.creates)
        return row.mention.is_listed and (
            is_done_at_once or (is_plainly_undone and not row.mention.is_ticked)
        )
    # No tick speaks for the row, so it is due only if the change implements the design, or brings it along.
    return (
        row.mention.is_listed
        and not row.mention.task
        and (intent is Intent.IMPLEMENTS or (progress.is_new and row.is_sure))
    )


def _is_firm(row: Target, design: Design) -> bool:
    is_only_run = row.change is ChangeType.EITHER and is_test(row.path) and row.is_there
    is_untyped = row.change is None and not (row.mention.is_listed and row.mention.scope.is_list)
    has_no_place = "/" not in row.path and not row.is_there and row.change is not ChangeType.ADD
    is_beside_design = (
        row.is_there and is_documentation(row.path) and feature_of(design.path) in ancestors(row.path)
    )
    return not (
        row.is_directory
        or design.tree.is_directory(row.path)
        or row.unchecked
        or row.mention.hedge in (Hedge.UNSURE, Hedge.OTHER_WORK)
        or is_only_run
        or (not row.is_sure and (is_untyped or has_no_place))
        or row.path == design.path
        or is_beside_design
    )
