"""Turns the mentions of designs into targets: each with its real path, or with why there is none.

`locating` looks for each path in the tree and among what the design creates. For what is still missing, the
siblings, the ignore rules, history and the other pull requests are asked. The table in `certainty` then says
how much it matters.
"""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lld_guard.findings import quote
from lld_guard.lld.markdown.document import Document
from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.read.progress import Progress
from lld_guard.lld.read.reading import Reading
from lld_guard.lld.read.vocabulary import ChangeType, speaks_of_deleting
from lld_guard.lld.resolve.certainty import Certainty
from lld_guard.lld.resolve.creations import Creations
from lld_guard.lld.resolve.locating import Locator
from lld_guard.lld.resolve.policy import PathPolicy
from lld_guard.lld.resolve.repository import MAX_SIBLINGS_READ, Repository
from lld_guard.lld.resolve.target import Presence, Target
from lld_guard.patterns import regex
from lld_guard.repo.tree import ancestors
from lld_guard.wording import listing

_OTHER_PROJECT = regex(r"[\w.-]{2,}:\w")
# A file that is recorded as gone, and is gone, makes no false fact.
_RECORDED = regex(r"(?i)\((?:deleted|removed|renamed|moved)\b")
_FEW_SIBLINGS = 20
_TAKES_AWAY = (ChangeType.DELETE, ChangeType.RENAME)


class Unresolved(NamedTuple):
    path: str
    reading: Reading
    progress: Progress
    policy: PathPolicy


def resolve_all(
    designs: Sequence[Unresolved], repository: Repository
) -> list[tuple[list[Target], list[str]]]:
    """Each design's targets, and notes on what was not checked. Each kind of read is made once for all."""
    locators = [Locator(each.path, each.reading, each.policy, repository.tree) for each in designs]
    located = [locator.targets() for locator in locators]
    siblings = [
        repository.siblings_of(design.path, design.reading.passages) if _missing(targets) else []
        for design, targets in zip(designs, located, strict=True)
    ]
    repository.load_siblings(siblings)
    repository.load_ignore_rules(each.subject for targets in located for each in _missing(targets))
    exempted = [
        list(_exempted(*each, repository)) for each in zip(designs, located, locators, siblings, strict=True)
    ]
    missing = [
        t for targets in exempted for t in _missing(targets) if t.mention.strength is not Strength.NAMED
    ]
    repository.load_history(t.subject for t in sorted(missing, key=lambda t: t.change not in _TAKES_AWAY))
    graded = [list(_graded(*each, repository)) for each in zip(designs, exempted, locators, strict=True)]
    return [
        (targets, list(_notes(design.path, targets, family, repository)))
        for design, targets, family in zip(designs, graded, siblings, strict=True)
    ]


def _missing(targets: Sequence[Target]) -> list[Target]:
    return [target for target in targets if target.is_missing]


def _exempted(
    design: Unresolved, targets: list[Target], locator: Locator, siblings: list[str], repository: Repository
) -> Iterator[Target]:
    """A missing path may be a sibling's to create, or one that the tree cannot show."""
    by_siblings = Creations(repository.tree, design.policy)

    def is_made_by_a_sibling(mention: Mention) -> bool:
        # A mere reference never blocks, so it is not worth a search through a folder of many designs.
        is_worth_asking = mention.is_row or len(siblings) <= _FEW_SIBLINGS
        for row in (
            repository.siblings.creations(siblings, mention.subject, design.policy) if is_worth_asking else ()
        ):
            by_siblings.add(locator.placed(row))
            if by_siblings.creates_earlier(mention):
                return True
        return False

    for target in targets:
        if target.is_missing and is_made_by_a_sibling(target.mention):
            yield target._replace(presence=Presence.CREATED)
        elif target.is_missing and (why := why_unchecked(target.mention, design.policy, repository)):
            yield target._replace(presence=Presence.UNCHECKED, unchecked=why)
        else:
            yield target


def why_unchecked(mention: Mention, policy: PathPolicy, repository: Repository) -> str:
    """Why a file at this path would not be seen in the tree; empty if it would be."""
    path, tree = mention.subject, repository.tree
    is_sought = not policy.starts_at_root(mention) and not tree.is_directory(path.partition("/")[0])
    if tree.is_partial and (is_sought or is_glob(path) or not tree.can_tell(path)):
        return "the repository is too large to search"
    if obstacle := tree.obstacle(path):
        return f"it is inside a {obstacle[1]}" if policy.allows_shorthand and obstacle[1] != "file" else ""
    is_foreign = mention.named_subject and _OTHER_PROJECT.match(mention.named_subject.written)
    return "it is written as another project's" if is_foreign else repository.why_untracked(path)


def _graded(
    design: Unresolved, targets: list[Target], locator: Locator, repository: Repository
) -> Iterator[Target]:
    """Sets aside what has been carried out, and gives what is still missing its severity."""
    document = design.reading.document
    targets = list(_with_those_deleted_here(design, targets, repository))
    certainty = Certainty(document, targets, design.progress, design.policy, locator.places, repository.tree)
    adders = repository.neighbours.adders_of([target.subject for target in _missing(targets)])
    depends_on = repository.depends_on(document) if adders else set()
    for target in targets:
        if target.is_missing:
            found = adders.get(target.subject, [])
            awaited = [
                w for w in found if w.pull.number in depends_on and not (w.is_planned or w.pull.is_fork)
            ]
            target = target._replace(
                removal=repository.removals.get(target.subject),
                added_by=next(iter(awaited or found), None),
                is_awaited=bool(awaited),
            )
            if _is_carried_out(target, document):
                target = target._replace(presence=Presence.CARRIED_OUT)
        yield target._replace(severity=certainty.severity(target)) if target.is_missing else target


def _is_carried_out(target: Target, document: Document) -> bool:
    """A file that history has moved to a name that the design does not give it is not."""
    if target.change not in _TAKES_AWAY:
        return False
    if target.mention.is_ticked or (target.mention.renamed_from and target.is_there):
        return True
    is_recorded = bool(_RECORDED.search(document.line(target.line)[:1000]))
    return is_recorded or (target.removal is not None and not target.removal.new_path)


def _with_those_deleted_here(
    design: Unresolved, targets: list[Target], repository: Repository
) -> Iterator[Target]:
    """The base still has a file that this branch has deleted, but a new plan cannot modify it."""
    is_unstarted = design.progress.is_new and not design.progress.count.done
    planned = {each.subject for each in targets if each.is_row and each.change in _TAKES_AWAY}
    for target in targets:
        is_modified = is_unstarted and target.is_row and target.change is ChangeType.MODIFY
        if is_modified and target.path in repository.deleted:
            # The plan's own work may have rewritten the file under another name.
            added = {posixpath.splitext(c.path)[1] for c in repository.changes if c.kind == "add"} - {".md"}
            label = design.reading.document.line(target.line).partition(target.mention.cell)[0]
            is_meant = speaks_of_deleting(label) or not planned.isdisjoint(
                (target.path, *ancestors(target.path))
            )
            if not is_meant and posixpath.splitext(target.path)[1] not in added:
                target = target._replace(presence=Presence.MISSING, is_deleted_here=True)
        yield target


def _notes(path: str, targets: list[Target], siblings: list[str], repository: Repository) -> Iterator[str]:
    unchecked: dict[str, dict[str, None]] = {}
    for target in targets:
        if target.is_row and target.unchecked:
            unchecked.setdefault(target.unchecked, {})[target.subject] = None
    for reason, paths in unchecked.items():
        yield f"In {quote(path)}, {listing(list(paths))} could not be checked: {reason}."
    if repository.tree.is_partial and any(each.is_row for each in _missing(targets)):
        yield (
            "The repository is too large to list whole, so suggestions come only from folders that designs "
            "name."
        )
    if not repository.has_read(siblings):
        yield (
            f"Only {MAX_SIBLINGS_READ} of the documents beside {quote(path)} were searched for the files "
            "that it lacks. Name the one that creates them in its text."
        )
