"""The trees of a host's commits. Each is read once, and one too large to list only as far as it is needed."""

from collections.abc import Collection, Iterable, Mapping

from lld_guard.hosts.protocol import Folder, Host, HostError
from lld_guard.repo.proposal import Entry
from lld_guard.repo.tree import ancestors

MAX_DIFFERING_FOLDERS = 5000

Entries = Mapping[str, Entry]


class Trees:
    """A mapping that it has given out never changes: listing more folders makes a new one."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._trees: dict[str, Entries] = {}
        self._partial: set[str] = set()

    def of(self, commit: str) -> Entries:
        """As far as it is listed by now."""
        self._start([commit])
        return self._trees[commit]

    def is_partial(self, commit: str) -> bool:
        self._start([commit])
        return commit in self._partial

    def list_folders(self, commit: str, folders: Collection[str]) -> None:
        self._list([commit], folders)

    def holding(self, commits: Collection[str], paths: Collection[str]) -> list[Entries]:
        """The commits' trees, listed far enough to tell of each of these paths."""
        self._list(commits, {folder for path in paths for folder in ancestors(path)})
        return [self._trees[commit] for commit in commits]

    def differing(self, one: str, other: str) -> tuple[Entries, Entries]:
        """The leaves of two commits, but for those in unlisted folders that are the same in both."""
        self._start([one, other])
        if self._partial & {one, other}:
            # A tree that was listed whole has no ids of folders to compare, so it starts again from its top.
            for commit in {one, other} - self._partial:
                del self._trees[commit]
            self._start([one, other])
        listed = 0
        while folders := _differing_folders(self._trees[one], self._trees[other]):
            if (listed := listed + len(folders)) > MAX_DIFFERING_FOLDERS:
                raise HostError(
                    f"the change touches more than {MAX_DIFFERING_FOLDERS:,} folders of a repository "
                    "that is too large to list"
                )
            self._list([one, other], folders)
        return _leaves(self._trees[one]), _leaves(self._trees[other])

    def _start(self, commits: Iterable[str]) -> None:
        for commit in commits:
            if commit in self._trees:
                continue
            # Once one tree has proved too large, asking for another whole would only waste megabytes.
            root = Folder(commit, "")
            self._trees[commit] = (
                self._host.folders([root])[root] if self._partial else self._host.tree(commit)
            )
            if any(map(_is_folder, self._trees[commit].values())):
                self._partial.add(commit)

    def _list(self, commits: Collection[str], paths: Collection[str]) -> None:
        self._start(commits)
        wanted = [
            Folder(commit, path)
            for commit in self._partial.intersection(commits)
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
