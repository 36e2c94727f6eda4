"""A pull request as a Proposal, with its open neighbours, read through its host only as far as asked."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from lld_guard.config.settings import Settings
from lld_guard.findings import plural
from lld_guard.hosts.objects import Objects
from lld_guard.hosts.protocol import Comparison, Host, HostError
from lld_guard.lld.select.selection import is_lld
from lld_guard.repo.proposal import Change, Entry, Listed, Neighbour, Neighbourhood, Removal, Unread
from lld_guard.repo.pull import Pull
from lld_guard.repo.tree import name_in, parent_of

MAX_DESIGNS = 100
MAX_RENAMING_PULLS = 2


class HostedProposal:
    def __init__(self, objects: Objects, pull: Pull | None, sha: str, base: str | None) -> None:
        """`base` is given for a commit that is not the pull request's head, as in a merge queue."""
        self.objects = objects
        self.trees = objects.trees
        self._pull = pull
        self.sha = sha
        self._is_queued = base is not None
        self.comparison = Comparison(base or sha, base or sha)
        if pull and base is None:
            self.comparison = objects.host.compare(pull.base_branch, sha)
        self.description = pull.body if pull else ""
        self.branch = pull.head_branch if pull else ""
        self.notes: list[str] = []
        """Sentences on what was left unread, for the report."""
        self._neighbours: Neighbourhood | None = None
        self._expected: dict[str, Sequence[str]] = {}

    @property
    def base(self) -> Mapping[str, Entry]:
        return self.trees.of(self.comparison.base_tip)

    @cached_property
    def trunk(self) -> str:
        """The tip of the branch that it ends up in. The base of a stack or a merge queue is unmerged."""
        pull = self._pull
        if not pull or (pull.trunk == pull.base_branch and not self._is_queued):
            return self.comparison.base_tip
        return self.objects.host.compare(pull.trunk, self.sha).base_tip

    def list_folders(self, folders: Collection[str]) -> None:
        self.trees.list_folders([self.comparison.base_tip], folders)

    @cached_property
    def changes(self) -> Sequence[Change]:
        pull = self._pull
        listed = self.objects.host.changes(pull.number) if pull else ()
        if pull and pull.head == self.sha and 0 < len(listed) == pull.changed_files:
            return listed
        # The host's list is cut short, or is for another commit. The trees are neither.
        if not pull or pull.head != self.sha:
            listed = [replace(change, patch=None) for change in listed]
        return _compare_trees(*self.trees.differing(self.comparison.merge_base, self.sha), listed)

    def expect(self, base: Sequence[str], head: Sequence[str]) -> None:
        """Name files that may be asked for. They cost no request of their own, but come with another read."""
        self._expected = {self.comparison.base_tip: base, self.sha: head}

    def _ahead(self, *commits: str) -> Iterator[Entry | None]:
        return (self.trees.of(sha).get(path) for sha in commits for path in self._expected.get(sha, ()))

    def read(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        return self.objects.read(self.sha, paths, max_bytes, self._ahead(self.comparison.base_tip, self.sha))

    def read_base(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        tip = self.comparison.base_tip
        return self.objects.read(tip, paths, max_bytes, self._ahead(tip))

    def read_trunk(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        return self.objects.read(self.trunk, paths, max_bytes)

    def neighbours(self, settings: Settings) -> Neighbourhood:
        if self._neighbours is None:
            found = self._pull and _load_neighbours(self.objects.host, self._pull, self.changes, settings)
            self._neighbours = found or Neighbourhood()
        return self._neighbours

    def patches(self) -> Mapping[str, str | None]:
        return {change.path: change.patch for change in self.changes}

    def removals(self, paths: Collection[str]) -> Mapping[str, Removal]:
        try:
            return self.objects.removals((self.comparison.base_tip, self.sha), frozenset(paths))
        except HostError as error:
            self.notes.append(f"Missing files were not looked up in the history: {error}")
            return {}

    def find_names(self, names: Collection[str]) -> Mapping[str, bool]:
        return self.objects.host.find_names(self.sha, self.trees.of(self.sha), names) if names else {}

    def blobs_when_written(self, files: Collection[Listed]) -> Mapping[Listed, str]:
        try:
            return self.objects.blobs_when_written(self.comparison.base_tip, frozenset(files))
        except HostError:
            return {}

    def read_before(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        fork_point = self.comparison.merge_base
        if len(paths) != 1 or fork_point == self.comparison.base_tip:
            return self.objects.read(fork_point, paths, max_bytes)
        # One file costs one request this way, and two by way of a tree that nothing else needs.
        (path,) = paths
        content = self.objects.file(fork_point, path)
        if content is None or len(content) > max_bytes:
            return {path: Unread("absent" if content is None else "too-large")}
        return {path: content}


def _compare_trees(
    before: Mapping[str, Entry], after: Mapping[str, Entry], hints: Iterable[Change]
) -> list[Change]:
    """`hints` supply patches, and the renames that also changed the content."""
    known = {change.path: change for change in hints}
    deleted = before.keys() - after.keys()
    by_content = {before[path].blob: path for path in sorted(deleted)}
    changes = []
    for path, entry in after.items():
        hint = known.get(path, Change(path, "add"))
        if path in before:
            if before[path] != entry:
                changes.append(Change(path, "modify", patch=hint.patch))
        elif (old_path := hint.old_path or by_content.get(entry.blob)) in deleted:
            deleted.remove(old_path)
            changes.append(Change(path, "rename", old_path, hint.patch))
        else:
            changes.append(Change(path, "add", patch=hint.patch))
    return changes + [Change(path, "delete") for path in sorted(deleted)]


def _load_neighbours(host: Host, pull: Pull, changes: Sequence[Change], settings: Settings) -> Neighbourhood:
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
    # What was read before a failure is still worth comparing, and the note names the rest.
    with suppress(HostError):
        texts = host.texts(designs[:MAX_DESIGNS])
        for other in _likely_to_move_ours(others, own):
            whole = tuple(host.changes(other.number)) or other.changes
            others[others.index(other)] = replace(other, changes=whole)
    others = [
        replace(other, designs={path: text for (head, path), text in texts.items() if head == other.head})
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
