"""Commits, trees and diffs of a local repository, read so that going from one commit to the next is cheap."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from lld_guard.git import commands as git
from lld_guard.repo.proposal import Change, Entry
from lld_guard.repo.pull import Commit

PAGE = 100
# Few enough for the shortest command line, which is that of Windows.
MAX_PATHS_NAMED = 60


class GitHistory:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._commits: dict[str, Commit] = {}
        self._patches: dict[tuple[str, str], str | None] = {}
        self._last_tree: tuple[str, Mapping[str, Entry]] | None = None
        # A review looks at the base's tip, the fork point and the head, each more than once.
        self.tree = functools.lru_cache(maxsize=4)(self._tree)
        self.changes = functools.lru_cache(maxsize=2)(self._changes)
        self.merge_base = functools.cache(functools.partial(git.merge_base, root))

    def commit(self, revision: str) -> Commit:
        if revision not in self._commits:
            (commit,) = self._log(git.resolve(self._root, revision), "-1")
            found = git.tree_differences(self._root, *commit.parents[:1], commit.sha)
            self._commits[commit.sha] = replace(commit, paths=tuple(each.path for each in found))
            revision = commit.sha
        return self._commits[revision]

    def log(self, sha: str) -> Iterator[Sequence[Commit]]:
        for skip in itertools.count(0, PAGE):
            page = self._log(sha, f"--max-count={PAGE}", f"--skip={skip}")
            if not page:
                return
            yield page

    def _log(self, sha: str, *options: str) -> list[Commit]:
        words = ("log", "-z", "--format=%H%n%P%n%ct%n%B")
        commits = []
        for record in git.run(self._root, *words, *options, sha, "--").split(b"\0")[:-1]:
            name, parents, seconds, message = record.decode(errors="replace").split("\n", 3)
            date = datetime.fromtimestamp(int(seconds or 0), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
            commits.append(Commit(name, tuple(parents.split()), message.rstrip("\n"), date))
        return commits

    def _tree(self, sha: str) -> Mapping[str, Entry]:
        """Lists the first tree whole, and makes each later one from the last."""
        if self._last_tree is None:
            entries = git.tree(self._root, sha)
        else:
            entries = dict(self._last_tree[1])
            for each in git.tree_differences(self._root, self._last_tree[0], sha):
                entries.pop(each.path, None)
                if each.kind != "delete":
                    entries[each.path] = Entry(each.entry_kind, each.blob)
        self._last_tree = sha, entries
        return entries

    def _changes(self, before: str, after: str) -> Sequence[Change]:
        """Asks only for the patches that the last call did not need."""
        found, known = git.tree_differences(self._root, "-M", before, after), self._patches
        if fresh := [each for each in found if (each.old_blob, each.blob) not in known]:
            paths = [git.to_disk(path) for each in fresh for path in (each.path, each.old_path) if path]
            named = paths if len(paths) <= MAX_PATHS_NAMED else []
            patches = git.patches(self._root, ("diff-tree", "-r", before, after), named)
            known |= {(each.old_blob, each.blob): patches.get(each.path) for each in fresh}
        self._patches = {(each.old_blob, each.blob): known[each.old_blob, each.blob] for each in found}
        return [
            Change(each.path, each.kind, each.old_path, known[each.old_blob, each.blob]) for each in found
        ]
