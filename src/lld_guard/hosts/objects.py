"""A host's commits, trees and blobs. They never change, so a run reads each of them once."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import islice

from lld_guard.hosts.protocol import Folder, Host, HostError
from lld_guard.lineage.layout import is_lineage
from lld_guard.repo.proposal import Entry, Unread
from lld_guard.repo.tree import ancestors

_BLOBS_IN_A_REQUEST = 50
_MAX_BYTES_AHEAD = 100_000
_MAX_LINEAGE_COMMITS = 20
MAX_DIFFERING_FOLDERS = 5000

Entries = Mapping[str, Entry]


class Objects:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.trees = Trees(host)
        self.commit = cache(host.commit)
        self.file = cache(host.file)
        self.removals = cache(host.removals)
        self.blobs_when_written = cache(host.blobs_when_written)
        self._blobs: dict[str, bytes] = {}

    def read(
        self, commit: str, paths: Collection[str], max_bytes: int, ahead: Iterable[Entry | None] = ()
    ) -> dict[str, bytes | Unread]:
        """If this takes a request, small files of `ahead` fill the room that is left in it."""
        tree = self.trees.holding([commit], paths)[0] if paths else {}
        unread = {path: why for path in paths if (why := _why_unread(tree.get(path), max_bytes))}
        blobs = {path: tree[path].blob for path in paths if path not in unread}
        if wanted := set(blobs.values()) - self._blobs.keys():
            small = (entry.blob for entry in ahead if entry and not _why_unread(entry, _MAX_BYTES_AHEAD))
            spare = (blob for blob in small if blob not in self._blobs)
            wanted.update(islice(spare, -len(wanted) % _BLOBS_IN_A_REQUEST))
            self._blobs.update(self.host.blobs(wanted))
        # A local tree has no sizes, since a partial clone would download every file to learn them.
        unread |= {p: Unread("too-large") for p, blob in blobs.items() if len(self._blobs[blob]) > max_bytes}
        return {path: unread.get(path) or self._blobs[blobs[path]] for path in paths}

    def without_lineage_commits(self, sha: str) -> str:
        """The commit itself or, if it touches only lineage files, its nearest ancestor that does more."""
        for _ in range(_MAX_LINEAGE_COMMITS):
            commit = self.commit(sha)
            if len(commit.parents) != 1 or not commit.paths or not all(map(is_lineage, commit.paths)):
                break
            sha = commit.parents[0]
        return sha


def _why_unread(entry: Entry | None, max_bytes: int) -> Unread | None:
    if entry is None or entry.kind == "folder":
        return Unread("absent")
    if entry.kind != "file":
        return Unread(entry.kind)
    return Unread("too-large") if (entry.size or 0) > max_bytes else None


class Trees:
    """A tree too large to list whole is listed as far as it is needed, each time into a new mapping."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._trees: dict[str, Entries] = {}
        self._partial: set[str] = set()

    def of(self, commit: str) -> Entries:
        """As far as it is listed by now."""
        if commit not in self._trees:
            # Once one tree has proved too large, asking for another whole would only waste megabytes.
            root = Folder(commit, "")
            tree = self._host.folders([root])[root] if self._partial else self._host.tree(commit)
            self._trees[commit] = tree
            if any(map(_is_folder, tree.values())):
                self._partial.add(commit)
        return self._trees[commit]

    def is_partial(self, commit: str) -> bool:
        self.of(commit)
        return commit in self._partial

    def holding(self, commits: Collection[str], paths: Collection[str]) -> list[Entries]:
        """The commits' trees, listed far enough to tell of each of these paths."""
        self.list_folders(commits, {folder for path in paths for folder in ancestors(path)})
        return [self._trees[commit] for commit in commits]

    def differing(self, one: str, other: str) -> tuple[Entries, Entries]:
        """The leaves of two commits, but for those in unlisted folders that are the same in both."""
        if self.is_partial(one) or self.is_partial(other):
            # A tree that was listed whole has no ids of folders to compare, so it starts again from its top.
            for commit in {one, other} - self._partial:
                self._trees.pop(commit, None)
        listed = 0
        while folders := _differing_folders(self.of(one), self.of(other)):
            if (listed := listed + len(folders)) > MAX_DIFFERING_FOLDERS:
                raise HostError(
                    f"the change touches more than {MAX_DIFFERING_FOLDERS:,} folders of a repository "
                    "that is too large to list"
                )
            self.list_folders([one, other], folders)
        return _leaves(self._trees[one]), _leaves(self._trees[other])

    def changed_paths(self, one: str, other: str) -> set[str]:
        before, after = self.differing(one, other) if one != other else ({}, {})
        return {path for path, _ in before.items() ^ after.items()}

    def list_folders(self, commits: Collection[str], paths: Collection[str]) -> None:
        wanted = [
            Folder(commit, path)
            for commit in filter(self.is_partial, dict.fromkeys(commits))
            # Sorted, so that a parent comes before its children.
            for path in sorted({folder for path in paths for folder in (path, *ancestors(path))})
            if any(_is_folder(self._trees[commit].get(folder)) for folder in (path, *ancestors(path)))
        ]
        listings = self._host.folders(wanted) if wanted else {}
        trees = {commit: dict(self._trees[commit]) for commit in {folder.commit for folder in wanted}}
        for folder in wanted:
            if _is_folder((tree := trees[folder.commit]).get(folder.path)):
                del tree[folder.path]
                tree.update(listings[folder])
        self._trees |= trees


def _is_folder(entry: Entry | None) -> bool:
    return entry is not None and entry.kind == "folder"


def _differing_folders(one: Entries, other: Entries) -> set[str]:
    return {path for path, entry in one.items() ^ other.items() if _is_folder(entry)}


def _leaves(tree: Entries) -> Entries:
    return {path: entry for path, entry in tree.items() if not _is_folder(entry)}
