"""A checkout as a proposal: what a pull request would hold if its files, or its index, were committed."""

import os
import stat
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import quote
from lld_guard.git import changes, searching
from lld_guard.git import commands as git
from lld_guard.git.base import find_base
from lld_guard.repo.proposal import Change, Entry, Listed, Removal, Unread, is_searched, verdicts, words_in

# Outside git, nothing says what is ignored. These are never a project's own files.
_FOREIGN_FOLDERS = frozenset({".git", ".hg", ".svn", "node_modules", "__pycache__"})
_ABSENT = Unread("absent")
_MAX_UNTRACKED_BYTES = 10_000_000


@dataclass
class Worktree:
    """A `Proposal`. Make one with `open_worktree`."""

    root: Path
    base: Mapping[str, Entry]
    changes: Sequence[Change] = ()
    branch: str = ""
    description: str = ""
    base_name: str | None = None
    """The revision that `base` comes from; None outside git."""
    base_tip: str | None = None
    fork_point: str | None = None
    notes: Sequence[str] = ()
    elsewhere: dict[str, Path] = field(default_factory=dict)
    """Files outside the root that the user named. No other path may lead out of it."""
    why_base_unknown: str = ""
    """Set when `HEAD` only stands in for the real base, so that `changes` lacks what is committed."""
    is_staged: bool = False
    """Whether files are read from the index and not from the disk."""
    drafts: dict[str, bytes] = field(default_factory=dict)
    """Unsaved contents, which are read in place of the files of those names."""

    def paths(self) -> list[str]:
        """Every path that the working tree holds, ignored ones aside."""
        if self.base_name is None:
            return sorted(self.base)
        gone = {each.old_path or each.path for each in self.changes if each.kind in ("delete", "rename")}
        present = {change.path for change in self.changes if change.kind != "delete"}
        return sorted(self._before().keys() - gone | present)

    def name(self, path: Path) -> str:
        """What to call a path that the user typed: its path from the root, where `""` is the root itself."""
        typed = Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow a symlink)
        for candidate in (typed, typed.parent.resolve() / typed.name):
            for folder in reversed((candidate, *candidate.parents)):
                if folder.exists() and folder.samefile(self.root):
                    return git.from_disk("/".join(candidate.relative_to(folder).parts))
        name = git.from_disk(typed.as_posix())
        self.elsewhere[name] = typed
        return name

    def locate(self, name: str) -> Path:
        return self.elsewhere.get(name) or self.root / git.to_disk(name)

    def read(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        found: dict[str, bytes | Unread] = {}
        for path in paths:
            if (draft := self.drafts.get(path)) is not None:
                found[path] = draft if len(draft) <= max_bytes else Unread("too-large")
            elif not self.is_staged or path in self.elsewhere:
                found[path] = self._read(path, max_bytes)
        wanted = [path for path in paths if found.get(path, _ABSENT) == _ABSENT]
        return found | self._read_objects(wanted, self._index if wanted else {}, max_bytes)

    def read_base(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        if self.base_name is None or not paths:
            return self.read(paths, max_bytes)
        return self._read_objects(paths, self.base, max_bytes)

    def read_before(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        if self.base_name is None:
            return dict.fromkeys(paths, _ABSENT)  # Outside git nothing has a past.
        return self._read_objects(paths, self._before() if paths else {}, max_bytes)

    def patches(self) -> Mapping[str, str | None]:
        return self._patches

    @cached_property
    def _patches(self) -> Mapping[str, str | None]:
        if not self.changes:
            return {}
        return changes.patches(self.root, self.fork_point or git.empty_tree(self.root), staged=self.is_staged)

    def find_names(self, names: Collection[str]) -> Mapping[str, bool]:
        if self.is_staged:
            # Git might download every file that is not checked out.
            return {} if git.is_sparse(self.root) else searching.find_names(self.root, names, "--cached")
        is_git = self.base_name is not None
        tracked = searching.find_names(self.root, names) if is_git else {}
        words = {name.encode() for name, is_found in tracked.items() if is_found}
        is_whole = bool(tracked or not is_git) and not any(map(is_searched, self._index))
        wanted = set(map(git.encode, names))
        # `git grep --untracked` would pass over the tracked files that `.gitignore` matches.
        for path in filter(is_searched, git.untracked_files(self.root) if is_git else self.base):
            content = self._read(path, _MAX_UNTRACKED_BYTES)
            if isinstance(content, bytes):
                words.update(*map(wanted.intersection, words_in([content])))
            is_whole &= content != Unread("too-large")
        return verdicts(names, words, is_whole=is_whole)

    def blobs_when_written(self, files: Collection[Listed]) -> Mapping[Listed, str]:
        return searching.blobs_when_written(self.root, self.base_tip, files) if self.base_tip else {}

    def removals(self, paths: Collection[str]) -> Mapping[str, Removal]:
        return searching.find_removals(self.root, [self.base_tip, "HEAD"] if self.base_tip else [], paths)

    @cached_property
    def _index(self) -> Mapping[str, Entry]:
        """The files that are read from git's objects."""
        if self.is_staged or (self.base_name is not None and git.is_sparse(self.root)):
            return git.index(self.root, only_left_out=not self.is_staged)
        return {}

    def _read_objects(
        self, paths: Collection[str], entries: Mapping[str, Entry], max_bytes: int
    ) -> dict[str, bytes | Unread]:
        found = {path: entries[path] for path in paths if path in entries}
        sizes = git.blob_sizes(self.root, [entry.blob for entry in found.values() if entry.kind == "file"])
        blobs = git.blobs(self.root, [blob for blob, size in sizes.items() if size <= max_bytes])
        result: dict[str, bytes | Unread] = dict.fromkeys(paths, _ABSENT)
        for path, (kind, blob, _) in found.items():
            if kind != "folder":
                result[path] = blobs.get(blob, Unread("too-large")) if kind == "file" else Unread(kind)
        return result

    def _before(self) -> Mapping[str, Entry]:
        if self.fork_point is None or self.fork_point == self.base_tip:
            return self.base
        return git.tree(self.root, self.fork_point)

    def _read(self, name: str, max_bytes: int) -> bytes | Unread:
        try:
            if name not in self.elsewhere and (obstacle := self._obstacle(name)):
                return obstacle
            path = self.locate(name)
            mode = path.lstat().st_mode
            if stat.S_ISLNK(mode):
                return Unread("symlink")
            if not stat.S_ISREG(mode):
                return Unread("submodule" if (path / ".git").exists() else "absent")
            with path.open("rb") as file:
                content = file.read(max_bytes + 1)
        except PermissionError as error:
            raise CouldNotCheckError(f"cannot read {quote(name)}: {error.strerror}") from error
        except (OSError, ValueError):
            # A document may name a path that no file can have: too long, or with a forbidden character.
            return _ABSENT
        return content if len(content) <= max_bytes else Unread("too-large")

    def _obstacle(self, name: str) -> Unread | None:
        """What, on the way to a path, would lead out of the working tree."""
        path = self.locate(name)
        if not path.is_relative_to(self.root) or {"..", ".git"} & set(path.relative_to(self.root).parts):
            return _ABSENT
        folders = (self.root / folder for folder in path.relative_to(self.root).parents[:-1])
        return Unread("symlink") if any(map(Path.is_symlink, folders)) else None


def open_worktree(start: Path, base: str | None = None, *, staged: bool = False) -> Worktree:
    """The checkout around the directory `start`, against `base` or else the branch that it seems to go to."""
    root = git.find_root(start)
    if root is None:
        if base is not None or staged:
            task = "read the index" if base is None else f"compare with {quote(base)}"
            raise CouldNotCheckError(f"cannot {task}: this is not a git repository")
        root = start.absolute()
        return Worktree(root, dict(walk(root)))
    if staged and (conflicts := git.conflicted_files(root)):
        raise CouldNotCheckError(f"{quote(conflicts[0])} has a merge conflict; resolve it and `git add` it")

    found = find_base(root, base)
    since = found.fork_point or git.empty_tree(root)
    # In a large repository, git takes about as long to find the changes as we take to read the tree.
    with ThreadPoolExecutor(1) as pool:
        changed = pool.submit(changes.in_index if staged else changes.on_disk, root, since)
        tree = git.tree(root, found.tip) if found.tip else {}
    return Worktree(
        root,
        tree,
        changed.result(),
        git.current_branch(root),
        base_name=found.name,
        base_tip=found.tip,
        fork_point=found.fork_point,
        notes=[found.note] if found.note else [],
        why_base_unknown=found.why_unknown,
        is_staged=staged,
    )


def walk(root: Path) -> Iterator[tuple[str, Entry]]:
    file, symlink = Entry("file"), Entry("symlink")
    for folder, folders, files in os.walk(root):
        if "pyvenv.cfg" in files and Path(folder) != root:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name not in _FOREIGN_FOLDERS]
        prefix = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for name in files + links:
            yield git.from_disk(prefix + name), symlink if Path(folder, name).is_symlink() else file
