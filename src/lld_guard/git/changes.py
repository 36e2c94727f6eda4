"""What a checkout changes, compared with a commit."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from lld_guard.git import commands as git
from lld_guard.repo.proposal import Change

# GitHub leaves out the diff of a large file too.
_MAX_BYTES_IN_A_PATCH = "1m"
# Without the first, a file that was only touched would count as modified.
_SETTINGS = ("-c", "diff.autoRefreshIndex=true", "-c", "core.splitIndex=false")


def on_disk(root: Path, since: str) -> list[Change]:
    """Committed, staged, unstaged and untracked."""
    untracked = git.untracked_files(root)
    with _copy_of_index(root) as environment:
        changes = _diff(root, since, environment=environment)
        deleted = {path for path, change in changes.items() if change.kind == "delete"}
        if untracked and deleted:
            changes = _diff(root, since, environment=_with_untracked(root, untracked, environment))
    # What was only dropped from the index is both deleted and untracked, and may not have changed at all.
    for path in set(untracked) - deleted:
        changes.setdefault(path, Change(path, "add"))
    return [changes[path] for path in sorted(changes)]


def in_index(root: Path, since: str) -> list[Change]:
    """Committed and staged."""
    return list(_diff(root, "--cached", since).values())


def patches(root: Path, since: str, *, staged: bool) -> dict[str, str | None]:
    """The hunks of each file that `on_disk` or `in_index` gives. None for a binary or very large one."""
    untracked = [] if staged else git.untracked_files(root)
    with _copy_of_index(root) as copy:
        environment = _with_untracked(root, untracked, copy) if untracked else copy
        settings = (*_SETTINGS, "-c", f"core.bigFileThreshold={_MAX_BYTES_IN_A_PATCH}")
        words = (*settings, "diff", "--ignore-submodules", *["--cached"] * staged, since)
        return git.patches(root, words, environment=environment)


def unstaged(root: Path) -> set[str]:
    """The files that differ between the index and the disk."""
    with _copy_of_index(root) as environment:
        return set(_diff(root, environment=environment))


@contextmanager
def _copy_of_index(root: Path) -> Iterator[dict[str, str]]:
    """Gives git's environment for it. `git diff` would rewrite the real one if a file was only touched."""
    index = root / (os.environ.get("GIT_INDEX_FILE") or git.git_directory(root) / "index")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "index")
        if index.exists():
            shutil.copy2(index, copy)
        yield {"GIT_INDEX_FILE": str(copy)}


def _diff(root: Path, *sides: str, environment: Mapping[str, str] | None = None) -> dict[str, Change]:
    words = ("diff", "--raw", "-z", "-M", "--ignore-submodules=dirty", *sides, "--")
    found = git.differences(root, *_SETTINGS, *words, environment=environment)
    return {each.path: Change(each.path, each.kind, each.old_path) for each in found}


def _with_untracked(root: Path, untracked: Sequence[str], copy: Mapping[str, str]) -> dict[str, str]:
    """Git sees a new file, or a plain `mv`, only once the name is in the index, so the `copy` gets it."""
    repositories = [path for path in untracked if (root / git.to_disk(path) / ".git").exists()]
    # Naming each file would take git quadratic time.
    pathspecs = [".", *(f":(exclude,literal){path}" for path in repositories)]
    objects = git.decode(git.run(root, "rev-parse", "--git-path", "objects")).removesuffix("\n")
    environment = {
        **copy,
        # Even an intent to add stores an empty blob, and the repository may be read-only.
        "GIT_OBJECT_DIRECTORY": str(Path(copy["GIT_INDEX_FILE"]).parent),
        # In quotes, the path may hold the separator of this list.
        "GIT_ALTERNATE_OBJECT_DIRECTORIES": json.dumps(objects, ensure_ascii=False),
    }
    git.run(
        root,
        *("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "add", "--intent-to-add"),
        *("--pathspec-from-file=-", "--pathspec-file-nul"),
        stdin=git.encode("\0".join(pathspecs)),
        environment={**environment, "GIT_LITERAL_PATHSPECS": "0"},
    )
    return environment
