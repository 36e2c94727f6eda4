"""The designs that a change involves, as far as paths and names tell."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, LINEAGE_FOLDER, Settings
from lld_guard.lld.select.identity import feature_of
from lld_guard.lld.select.naming import Naming, closed_by
from lld_guard.lld.select.selection import MARKDOWN, is_archived, is_archived_design, is_lld
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_documentation, is_source
from lld_guard.repo.globs import matches
from lld_guard.repo.proposal import Change, PartlyListed, Proposal
from lld_guard.repo.tree import ancestors, name_in, parent_of

_ARCHIVE = regex(
    r"(?<![a-z])(?:archived?|archives|done|completed?|implemented|finished|shipped|closed|history)(?![a-z])",
    re.IGNORECASE,
)


class Selection(NamedTuple):
    judged: list[str]
    """Those to hold against the repository: the ones that the user names, or else that the change writes."""
    archived: list[str]
    """Those that the change puts or edits in an archive. They answer only for their new ticks."""
    old_paths: dict[str, str]
    """Where each changed design was. A draft that moves into `paths` has none: it is new to the gate."""
    named: set[str]
    """Those that the user or the pull request names."""
    mentioned: set[str]
    """Those of them that are named only by their path in the body."""
    closed: set[str]
    """Those that the change says it finishes, by `Closes` or `--implements`."""
    claimed: set[str]
    """Those that the body says it closes or implements."""
    merged: dict[str, str | None]
    """Those whose version on the base counts, each with its path in the proposal; None if it is gone."""
    governed: list[str]
    """The changed files that need a design."""


def is_bookkeeping(path: str, settings: Settings) -> bool:
    """The designs themselves, the settings and the lineage."""
    return path == DEFAULT_SETTINGS_PATH or path.startswith(f"{LINEAGE_FOLDER}/") or is_lld(path, settings)


def select_designs(
    proposal: Proposal,
    settings: Settings,
    given: Sequence[str],
    only: Collection[str] | None,
    implements: Sequence[str],
) -> Selection:
    """If the user has `given` some, or `only` narrows the changed ones, no others are looked for."""
    changes, is_whole = proposal.changes, not given and only is None
    present = [c.path for c in changes if c.kind != "delete" and (only is None or c.path in only)]
    judged = list(dict.fromkeys(given or [path for path in present if is_lld(path, settings)]))
    now_at = dict(_paths_now(changes, settings))
    old_paths = {now: old for old, now in now_at.items() if now}
    archived = (
        [] if given else [p for p in present if is_archived_design(p, settings, was_moved=p in old_paths)]
    )
    old_paths |= {
        c.path: c.old_path for c in changes if c.old_path and is_archived(c.old_path) and is_archived(c.path)
    }
    governed = _governed(changes, settings, now_at) if is_whole else []
    has_code = governed or not all(
        is_documentation(c.path) or c.path == DEFAULT_SETTINGS_PATH for c in changes
    )
    holds_base = is_whole and settings.require_design.is_on and bool(has_code or implements)
    named, mentioned = set(implements), set[str]()
    if has_code:
        naming = Naming(proposal.description, proposal.branch)
        if is_whole and (governed or naming.is_explicit):
            _list_design_folders(proposal, settings, [*now_at, *naming.paths])
        on_base = [p for p in proposal.base if is_lld(p, settings)] if is_whole else []
        known = [path for path in on_base if holds_base or now_at.get(path, path) == path]
        # A new design is written on its feature's branch, often along with some configuration.
        has_source = governed or any(is_source(change.path) for change in changes)
        known += [path for path in judged if has_source or path in proposal.base]
        named.update(naming.among(known))
        mentioned = set(naming.mentioned(known)) - named
    changed = {change.path for change in changes}
    untouched = (named | mentioned) - changed - now_at.keys() - set(judged)
    merged: dict[str, str | None] = {path: path for path in sorted(untouched)}
    merged |= now_at if holds_base else {}
    return Selection(
        judged,
        archived,
        old_paths,
        named | mentioned,
        mentioned,
        {*implements, *closed_by(proposal.description, sorted(named))},
        {*Naming(proposal.description, "").among(sorted(named))},
        {path: now for path, now in merged.items() if path in proposal.base},
        governed,
    )


def _list_design_folders(proposal: Proposal, settings: Settings, named: list[str]) -> None:
    """In a tree too large to list whole: the folders that `paths` spells out, and those right inside them."""
    if not isinstance(proposal, PartlyListed):
        return
    roots = {parent_of(re.split(r"[*?\[{!]", glob.removeprefix("./"))[0]) for glob in settings.paths} - {""}
    starts = [*(f"{root}/" for root in roots), *(path for path in named if is_lld(path, settings))]
    if any(entry.kind == "folder" for entry in proposal.base.values()):
        proposal.list_folders(sorted({folder for path in starts for folder in ancestors(path)}))
        if inside := [
            p for p, entry in proposal.base.items() if entry.kind == "folder" and parent_of(p) in roots
        ]:
            proposal.list_folders(sorted({*inside, *(folder for p in inside for folder in ancestors(p))}))


def _governed(changes: Sequence[Change], settings: Settings, now_at: dict[str, str | None]) -> list[str]:
    moved_designs = set(now_at.values())
    return [
        change.path
        for change in changes
        if any(matches(path, settings.require_design.paths) for path in change.paths)
        and not is_bookkeeping(change.path, settings)
        and change.path not in moved_designs
    ]


def _paths_now(changes: Sequence[Change], settings: Settings) -> Iterator[tuple[str, str | None]]:
    """Where each design that the proposal edits, moves or deletes is now: a design still, or archived."""

    def keeps(path: str) -> bool:
        return is_lld(path, settings) or (path.lower().endswith(MARKDOWN) and bool(_ARCHIVE.search(path)))

    added = [change.path for change in changes if change.kind == "add" and keeps(change.path)]
    for change in changes:
        old = change.old_path or change.path
        if change.kind == "add" or not is_lld(old, settings):
            continue
        if change.kind == "delete":
            # With most of its boxes ticked, a file is too unlike its old self for git to see the move.
            yield old, next((path for path in added if _is_moved_copy(old, path)), None)
        else:
            yield old, change.path if keeps(change.path) else None


def _is_moved_copy(old: str, new: str) -> bool:
    return name_in(new).endswith(name_in(old)) and name_in(feature_of(old)) in parent_of(new)
