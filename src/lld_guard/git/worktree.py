"""The files on disk as a proposal: what a pull request would hold if all of it were committed."""

import os
import shutil
import stat
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import quote
from lld_guard.git import commands as git
from lld_guard.repo.proposal import Change, Entry, Unread

# Outside git, nothing says what is ignored. These are never a project's own files.
_FOREIGN_FOLDERS = frozenset({".git", ".hg", ".svn", "node_modules", "__pycache__"})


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

    def paths(self) -> list[str]:
        """Every path that the working tree holds, ignored ones aside."""
        if self.base_name is None:
            return sorted(self.base)
        gone = {
            change.old_path or change.path for change in self.changes if change.kind in ("delete", "rename")
        }
        present = {change.path for change in self.changes if change.kind != "delete"}
        return sorted(self._before().keys() - gone | present)

    def name(self, path: Path) -> str:
        """What to call a path that the user typed: its path from the root, where `""` is the root itself."""
        typed = Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow a symlink)
        for candidate in (typed, typed.parent.resolve() / typed.name):
            for folder in reversed((candidate, *candidate.parents)):
                if folder.exists() and folder.samefile(self.root):
                    return _from_disk("/".join(candidate.relative_to(folder).parts))
        name = _from_disk(typed.as_posix())
        self.elsewhere[name] = typed
        return name

    def locate(self, name: str) -> Path:
        return self.elsewhere.get(name) or self.root / _to_disk(name)

    def read(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        return {path: self._read(path, max_bytes) for path in paths}

    def read_before(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        if self.base_name is None:
            return self.read(paths, max_bytes)
        before = self._before() if paths else {}
        found = {path: before[path] for path in paths if path in before}
        sizes = git.blob_sizes(self.root, [entry.blob for entry in found.values() if entry.kind == "file"])
        blobs = git.blobs(self.root, [blob for blob, size in sizes.items() if size <= max_bytes])
        result: dict[str, bytes | Unread] = dict.fromkeys(paths, Unread("absent"))
        for path, (kind, blob, _) in found.items():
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
            return Unread("absent")
        return content if len(content) <= max_bytes else Unread("too-large")

    def _obstacle(self, name: str) -> Unread | None:
        """What, on the way to a path, would lead out of the working tree."""
        path = self.locate(name)
        if not path.is_relative_to(self.root) or {"..", ".git"} & set(path.relative_to(self.root).parts):
            return Unread("absent")
        for folder in path.relative_to(self.root).parents[:-1]:
            if (self.root / folder).is_symlink():
                return Unread("symlink")
        return None


def open_worktree(start: Path, base: str | None = None) -> Worktree:
    """The checkout around the directory `start`, against `base`, else the default branch, else HEAD."""
    root = git.find_root(start)
    if root is None:
        if base is not None:
            raise CouldNotCheckError(f"cannot compare with {quote(base)}: this is not a git repository")
        root = start.absolute()
        return Worktree(root, dict(_walk(root)))

    branch, head = git.current_branch(root), git.find_commit(root, "HEAD")
    name = base if base is not None else git.default_branch(root)
    tip = head if name is None else git.resolve(root, name)
    if tip is None:
        return Worktree(root, {}, _changes(root, git.empty_tree(root)), branch, base_name="HEAD")

    notes = []
    fork_point = git.merge_base(root, tip, head) if head else None
    if fork_point is None:
        notes.append(
            f"{quote(name or '')} and `HEAD` share no history in this clone, "
            "so everything that differs between them counts as changed."
        )
    elif name is None and git.is_shallow(root):
        notes.append(
            "This clone is shallow and has no default branch, so committed changes are not seen. "
            "Fetch the base branch, and name it with `--base`."
        )
    fork_point = fork_point or tip
    changes = _changes(root, fork_point)
    return Worktree(root, git.tree(root, tip), changes, branch, "", name or "HEAD", tip, fork_point, notes)


def _changes(root: Path, since: str) -> list[Change]:
    untracked = git.untracked_files(root)
    changes = _diff(root, since)
    deleted = {path for path, change in changes.items() if change.kind == "delete"}
    if untracked and deleted:
        changes = _diff_with_untracked(root, since, untracked)
    # What was only dropped from the index is both deleted and untracked, and may not have changed at all.
    for path in set(untracked) - deleted:
        changes.setdefault(path, Change(path, "add"))
    return [changes[path] for path in sorted(changes)]


def _diff(root: Path, since: str, environment: Mapping[str, str] | None = None) -> dict[str, Change]:
    # Without the setting, a file that was only touched would count as modified.
    words = ("-c", "diff.autoRefreshIndex=true", "diff", "--raw", "-z", "-M", "--ignore-submodules=dirty")
    found = git.differences(root, *words, since, "--", environment=environment)
    return {each.path: Change(each.path, each.kind, each.old_path) for each in found}


def _diff_with_untracked(root: Path, since: str, untracked: Sequence[str]) -> dict[str, Change]:
    """Git sees a plain `mv` as a rename only once the new name is in the index, so it gets a copy of that."""
    repositories = [path for path in untracked if (root / _to_disk(path) / ".git").exists()]
    # Naming each file would take git quadratic time.
    pathspecs = [".", *(f":(exclude,literal){path}" for path in repositories)]
    index = Path(os.environ.get("GIT_INDEX_FILE") or git.git_directory(root) / "index")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "index")
        if (root / index).exists():
            shutil.copy2(root / index, copy)
        environment = {"GIT_INDEX_FILE": str(copy)}
        git.run(
            root,
            *("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "add", "--intent-to-add"),
            *("--pathspec-from-file=-", "--pathspec-file-nul"),
            stdin=git.encode("\0".join(pathspecs)),
            # Even an intent to add stores an empty blob, and the repository may be read-only.
            environment={**environment, "GIT_OBJECT_DIRECTORY": scratch, "GIT_LITERAL_PATHSPECS": "0"},
        )
        return _diff(root, since, {**environment, "GIT_ALTERNATE_OBJECT_DIRECTORIES": scratch})


def _walk(root: Path) -> Iterator[tuple[str, Entry]]:
    file, symlink = Entry("file"), Entry("symlink")
    for folder, folders, files in os.walk(root):
        if "pyvenv.cfg" in files and Path(folder) != root:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name not in _FOREIGN_FOLDERS]
        prefix = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for name in files + links:
            yield _from_disk(prefix + name), symlink if Path(folder, name).is_symlink() else file


def _from_disk(name: str) -> str:
    """The name as git would give it, whatever the locale."""
    return git.decode(os.fsencode(name))


def _to_disk(name: str) -> str:
    return os.fsdecode(git.encode(name))
