"""The files that a ticked task speaks of, where the head does not bear the task out."""

from collections.abc import Iterator
from functools import lru_cache

from lld_guard.lld.design import Design
from lld_guard.lld.read.mention import Strength
from lld_guard.lld.read.paths import has_extension, is_glob
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.resolve.resolver import why_unchecked
from lld_guard.lld.resolve.target import Target
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_documentation, is_source
from lld_guard.repo.tree import name_in

# The task tells what the program does, what was done in its place, or that it was not needed.
_NO_PROMISE = regex(
    r"(?i)^\W*(?:[A-Z]?[\d.]+\W+)?(?:\[\w+\] )*(?:if|when|on|run|verify|ensure|confirm|check|test"
    r"|no)\b(?! file)"
    r"|\b(?:instead|n/a|skipped|deferred|superseded|obsolete|not (?:needed|required|created)|merged into"
    r"|runtime|fixtures for|(?:as|if) needed|(?:in|by) (?:plan \d+|\d+-\d+))\b|~~|`? or (?:add |create )?`"
)
_PLACED = regex(r"(?i)\b(?:created|written|added|lives?|exists?)\b.{0,12}\b(?:at|to|in)\W+$")


@lru_cache(maxsize=1)
def undone_files(design: Design) -> list[Target]:
    """A file that git ignores, or that history has since taken away, may have been made."""
    repository, progress = design.repository, design.progress
    found = list(_unproven(design))
    absent = [each.path for each in found if not each.is_there]
    repository.load_ignore_rules(absent)
    repository.load_history(absent)
    return [
        each
        for each in found
        if each.is_there
        or not (
            repository.removals.get(each.path, progress.is_finished)
            or why_unchecked(each.mention, design.profile.paths, repository)
        )
    ]


def _unproven(design: Design) -> Iterator[Target]:
    repository, progress = design.repository, design.progress
    taken_away = {
        row.subject for row in design.rows if row.change is ChangeType.DELETE or row.mention.renamed_from
    }
    for target in design.targets:
        # In a new plan, a file that should have been there all along is a wrong path, and no undone work.
        is_wrong_path = progress.is_new and target.is_missing and target.is_row
        if is_wrong_path or not progress.is_ticked_now(target.mention.task) or not _promises_file(target):
            continue
        if target.change is ChangeType.DELETE:
            names = {name_in(path) for path in repository.deleted}
            if target.is_on_base and name_in(target.path) not in names and _is_one_file(target, repository):
                yield target
        elif target.path not in taken_away and not _is_at_head(target, repository):
            yield target


def _promises_file(target: Target) -> bool:
    named, task = target.named, target.mention.task
    if (
        not (named and task and target.path)
        or target.mention.scope.set_aside_by
        or target.mention.scope.is_reference
    ):
        return False
    is_vague = named.slot or named.is_doubtful or is_glob(named.path) or not has_extension(named.path)
    if (
        is_vague
        or target.is_directory
        or target.mention.hedge
        or target.mention.is_alternative
        or target.change is ChangeType.KEEP
    ):
        return False
    if _NO_PROMISE.search(task.text[:1000]) and (not task.steps or "~~" in task.text):
        return False
    # "Write `index.json`" is what the program does. "Create `index.json`" is what its author does.
    is_code = is_source(named.path) or is_documentation(named.path)
    is_on_its_line = target.line == task.line
    if target.change is ChangeType.DELETE:
        return is_on_its_line or target.mention.strength is Strength.DECLARED
    if target.change:
        return is_code or target.change in (ChangeType.ADD, ChangeType.RENAME)
    before = task.text.partition(named.written)[0].strip("`")
    is_placed = _PLACED.search(before) or ("/" in named.written and (target.is_row or not before))
    return is_code and is_on_its_line and bool(is_placed) and target.mention.strength is not Strength.RUN


def _is_at_head(target: Target, repository: Repository) -> bool:
    """A plan that writes a path short means any file that ends so."""
    written = target.named.written.lstrip("./@") if target.named else ""
    places = (target.path, *target.could_be, written, *repository.tree.endings.ending_in(written))
    return any(repository.tree.exists(path) and path not in repository.deleted for path in places)


def _is_one_file(target: Target, repository: Repository) -> bool:
    written = target.named.written if target.named else ""
    return "/" in written or not {*repository.tree.endings.ending_in(written)} - {target.path}
