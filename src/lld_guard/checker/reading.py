"""Reads the designs of a change, in as few batches as it can, since on GitHub each is a request."""

import re
from collections.abc import Mapping, Sequence

from lld_guard.config.settings import Settings
from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.findings import quote
from lld_guard.lld.design import Draft
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.lld.read.progress import has_ticks
from lld_guard.lld.select.involved import Selection
from lld_guard.lld.select.selection import is_archived, is_lld
from lld_guard.repo.file_kinds import is_source
from lld_guard.repo.owners import MAX_OWNERS_BYTES, owners_file
from lld_guard.repo.proposal import Proposal, Unread
from lld_guard.repo.tree import name_in

Contents = Mapping[str, bytes | Unread]


def plans_with_new_files(
    proposal: Proposal, settings: Settings, selection: Selection
) -> dict[str, bytes | Unread]:
    """The unchanged plans that have an open task with the name of a file that the change adds."""
    new = {name_in(c.path).encode() for c in proposal.changes if c.kind == "add" and is_source(c.path)}
    involved = {*selection.judged, *selection.merged, *(p for c in proposal.changes for p in c.paths)}
    plans = [path for path in proposal.base if is_lld(path, settings) and path not in involved] if new else []
    texts = proposal.read_base(plans, MAX_BYTES) if plans else {}
    with_tasks = {path: text for path, text in texts.items() if isinstance(text, bytes) and b"[ ]" in text}
    return {
        path: text for path, text in with_tasks.items() if not new.isdisjoint(re.findall(rb"[\w.-]*\w", text))
    }


def read_proposed(proposal: Proposal, selection: Selection, paths: list[str], typed: list[str]) -> Contents:
    changed = {change.path for change in proposal.changes}
    amended = [now for now in selection.merged.values() if now and now in changed]
    contents = proposal.read(list(dict.fromkeys(paths + amended)), MAX_BYTES)
    if absent := next((path for path in paths if contents[path] == Unread("absent")), None):
        error = UsageError if absent in typed else CouldNotCheckError
        raise error(f"{quote(absent)} could not be read: there is no such file.")
    return contents


def read_merged_and_owners(
    proposal: Proposal, selection: Selection, *, has_designs: bool
) -> tuple[Contents, bytes | Unread | None]:
    """The merged designs and CODEOWNERS, in one batch."""
    file = owners_file(proposal.base) if has_designs else None
    contents = dict(proposal.read_base([*selection.merged, *filter(None, [file])], MAX_OWNERS_BYTES))
    return contents, contents.pop(file) if file else None


def read_earlier(paths: Sequence[str], proposal: Proposal, selection: Selection) -> dict[str, bytes]:
    """What those of them held that were there before this change."""
    old_paths = {path: old for path in paths if (old := selection.old_paths.get(path, path)) in proposal.base}
    before = proposal.read_before(list(old_paths.values()), MAX_BYTES) if old_paths else {}
    return {path: text if isinstance(text := before[old], bytes) else b"" for path, old in old_paths.items()}


def read_drafts(
    contents: Contents,
    proposal: Proposal,
    selection: Selection,
    profile: str | None,
    *,
    every_tick: bool,
    has_code: bool,
) -> list[Draft]:
    """Reading an earlier version costs a request, so a design stands in for its own where it can."""
    texts = {path: text for path, text in contents.items() if isinstance(text, bytes)}
    earlier = {
        p: b"" if every_tick else text
        for p, text in texts.items()
        if every_tick or selection.old_paths.get(p, p) in proposal.base
    }
    if not every_tick:
        needed = [path for path in earlier if has_code or has_ticks(texts[path]) or is_archived(path)]
        earlier |= read_earlier(needed, proposal, selection)
    return [
        Draft(path, content, earlier.get(path), profile)
        for path, content in contents.items()
        if path not in selection.archived or content != earlier.get(path)
    ]
