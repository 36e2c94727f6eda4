"""Reading the other open pull requests that go to the same branch, usually in one to three requests."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from lld_guard.config.settings import Settings
from lld_guard.findings import plural
from lld_guard.hosts.protocol import Host, HostError
from lld_guard.lld.select.selection import is_lld
from lld_guard.repo.proposal import Change, Neighbour, Neighbourhood
from lld_guard.repo.pull import Pull
from lld_guard.repo.tree import name_in, parent_of

MAX_DESIGNS = 100
MAX_RENAMING_PULLS = 2


def load_neighbours(host: Host, pull: Pull, changes: Sequence[Change], settings: Settings) -> Neighbourhood:
    try:
        listed = host.open_pulls(pull.base_branch)
    except HostError as error:
        return Neighbourhood(note=f"This change was not compared with the other open pull requests: {error}")
    others, own = [each for each in listed.pulls if each.number != pull.number], {c.path for c in changes}
    designs = [
        (other.head, change.path)
        for other in others
        for change in other.changes
        if change.kind != "delete" and change.path not in own and is_lld(change.path, settings)
    ]
    texts: Mapping[tuple[str, str], bytes] = {}
    whole: dict[int, tuple[Change, ...]] = {}
    # What was read before a failure is still worth comparing, and the note names the rest.
    with suppress(HostError):
        texts = host.texts(designs[:MAX_DESIGNS])
        for other in _likely_to_move_ours(others, own):
            whole[other.number] = tuple(host.changes(other.number)) or other.changes
    others = [
        replace(
            other,
            changes=whole.get(other.number, other.changes),
            designs={path: text for (head, path), text in texts.items() if head == other.head},
        )
        for other in others
    ]
    unread = {
        "design": len(set(designs)) - len(texts),
        "changed file": sum(max(0, each.changed_files - len(each.changes)) for each in others),
        "rename": sum(c.kind == "rename" and not c.old_path for each in others for c in each.changes),
    }
    left = " and ".join(plural(count, noun) for noun, count in unread.items() if count)
    note = f"The comparison with other open pull requests leaves out {left} of theirs." if left else ""
    return Neighbourhood(tuple(others), f"{listed.note} {note}".strip())


def _likely_to_move_ours(others: Sequence[Neighbour], own: set[str]) -> list[Neighbour]:
    """A renamed file's old name costs a request. Most renames keep either the folder or the name."""
    near = {part for path in own for part in (parent_of(path), name_in(path))}

    def is_far(other: Neighbour) -> bool:
        new_names = (change.path for change in other.changes if change.kind == "rename")
        return near.isdisjoint(part for path in new_names for part in (parent_of(path), name_in(path)))

    renaming = (other for other in others if any(change.kind == "rename" for change in other.changes))
    return sorted(renaming, key=is_far)[:MAX_RENAMING_PULLS]
