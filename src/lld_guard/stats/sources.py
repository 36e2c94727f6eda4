"""Finds the lineage's JSON files, in folders and in commits. Nothing is checked out."""

import os
import stat
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from pathlib import Path

from lld_guard.config.settings import LINEAGE_FOLDER
from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import quote
from lld_guard.git import commands as git
from lld_guard.lineage.layout import LINEAGE_BRANCH, is_lineage

MAX_RECORD_BYTES = 64 << 20
_BATCH_BYTES = 8 << 20

File = tuple[str, bytes | None]
"""A path, and its content unless it is too large, unreadable or no regular file."""
Sources = dict[str, Iterator[File]]
"""The files of each place, by its name."""


def usual_sources(start: Path, since: date | None) -> tuple[Sources, list[str]]:
    """The lineage branch and the work tree's folder, with notes on what is lacking."""
    root = git.find_root(start)
    sources, notes = _branch(root, since) if root else ({}, [])
    folder = (root or start) / LINEAGE_FOLDER
    if folder.is_dir():
        sources[LINEAGE_FOLDER] = _folder_files(root or start, LINEAGE_FOLDER, since)
    elif root is None:
        raise CouldNotCheckError(
            f"there is no git repository here, and no `{LINEAGE_FOLDER}`; name a folder of records"
        )
    return sources, notes


def named_source(start: Path, name: str, since: date | None) -> Iterator[File]:
    """A folder of records or a checkout that has one, or else a revision."""
    folder = start / name
    if name and os.path.isdir(folder):  # noqa: PTH112 (`is_dir` raises on a name that is too long)
        is_checkout = (folder / LINEAGE_FOLDER).is_dir()
        return _folder_files(start, f"{name}/{LINEAGE_FOLDER}" if is_checkout else name, since)
    root = git.find_root(start)
    if root and (sha := git.find_commit(root, name)):
        return _commit_files(root, sha, since)
    hint = ""
    if root and git.find_commit(root, f"origin/{name}"):
        hint = f"; did you mean {quote(f'origin/{name}')}?"
    elif root and name.endswith(LINEAGE_BRANCH):
        hint = f"; fetch it with {_fetch_command(_remotes(root))}"
    raise CouldNotCheckError(f"{quote(name)} is neither a folder nor a revision here{hint}")


def _branch(root: Path, since: date | None) -> tuple[Sources, list[str]]:
    remotes = _remotes(root)
    refs = {LINEAGE_BRANCH: "heads"} | {f"{remote}/{LINEAGE_BRANCH}": "remotes" for remote in remotes}
    found = [(n, sha) for n, kind in refs.items() if (sha := git.find_commit(root, f"refs/{kind}/{n}"))]
    if not found:
        advice = f" If the bot has written one, fetch it with {_fetch_command(remotes)}."
        return {}, [f"This clone has no branch {quote(LINEAGE_BRANCH)}.{advice}"]
    (name, sha), *others = found
    notes = [
        f"{quote(other)} has commits that {quote(name)} lacks. To read them, name it."
        for other, tip in others
        if git.merge_base(root, sha, tip) != tip
    ]
    return {name: _commit_files(root, sha, since)}, notes


def _remotes(root: Path) -> list[str]:
    return sorted(git.remotes(root), key=lambda remote: remote != "origin")


def _fetch_command(remotes: Sequence[str]) -> str:
    # With a destination, it also works in a clone of one branch, as CI makes them.
    remote = remotes[0] if remotes else "origin"
    return quote(f"git fetch {remote} {LINEAGE_BRANCH}:refs/remotes/{remote}/{LINEAGE_BRANCH}")


def _commit_files(root: Path, sha: str, since: date | None) -> Iterator[File]:
    old, tree = _committed_before(root, sha, since), git.tree(root, sha)
    entries = {p: e for p, e in tree.items() if is_lineage(p) and p.endswith(".json") and p not in old}
    sizes = git.blob_sizes(root, [entry.blob for entry in entries.values() if entry.kind == "file"])
    batches: dict[int, dict[str, str]] = {}
    total = 0
    for path, entry in entries.items():
        if entry.kind != "file" or sizes[entry.blob] > MAX_RECORD_BYTES:
            yield path, None
        else:
            total += sizes[entry.blob]
            batches.setdefault(total // _BATCH_BYTES, {})[path] = entry.blob
    for batch in batches.values():
        contents = git.blobs(root, batch.values())
        yield from ((path, contents[blob]) for path, blob in batch.items())


def _folder_files(start: Path, top_name: str, since: date | None) -> Iterator[File]:
    def as_typed(path: str) -> str:
        return Path(top_name + path.removeprefix(top)).as_posix()

    top = str((start / top_name).resolve())
    root = git.find_root(Path(top)) if since else None
    old = {root / path for path in _committed_before(root, "HEAD", since)} if root else set()
    closed: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=closed.append):
        folders.sort()
        for path in (Path(folder, name) for name in sorted(names) if name.endswith(".json")):
            if path not in old and _is_recent(path, since):
                yield as_typed(str(path)), _read(path)
    yield from ((as_typed(error.filename), None) for error in closed)


def _committed_before(root: Path, revision: str, since: date | None) -> set[str]:
    """A record holds no date, so it has that of its commit."""
    if not since or not (sha := git.find_commit(root, revision)):
        return set()
    words = ("log", f"--since={since}T00:00:00Z", "--format=", "--name-only", "--no-renames", "-z", sha)
    return git.tree(root, sha).keys() - set(git.decode(git.run(root, *words)).split("\0"))


def _is_recent(path: Path, since: date | None) -> bool:
    return not since or datetime.fromtimestamp(path.lstat().st_mtime, UTC).date() >= since


def _read(path: Path) -> bytes | None:
    try:
        status = path.lstat()
        is_readable = stat.S_ISREG(status.st_mode) and status.st_size <= MAX_RECORD_BYTES
        return path.read_bytes() if is_readable else None
    except OSError:
        return None
