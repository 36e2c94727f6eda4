"""Where a branch's history has moved files that it no longer has."""

from collections.abc import Collection
from pathlib import Path

from lld_guard.git import commands as git

# A path that never existed would otherwise cost a walk through all history.
MAX_COMMITS = 2000
MAX_MOVES_IN_A_ROW = 3


def find_moves(root: Path, tip: str, paths: Collection[str]) -> dict[str, str]:
    """The newest name of each path that was renamed. It only feeds advice, so a failure finds nothing."""
    moves: dict[str, str] = {}
    try:
        commits = _recent_commits(root, tip) if paths else {}
        pending = {path: path for path in paths}
        for _ in range(MAX_MOVES_IN_A_ROW):
            renamed = _renames(root, commits, set(pending.values()))
            pending = {first: renamed[last] for first, last in pending.items() if last in renamed}
            moves |= pending
    except git.GitError:
        return {}
    return moves


def _recent_commits(root: Path, tip: str) -> dict[str, str]:
    """Each commit with its first parent, newest first."""
    listing = git.run(
        root, "rev-list", "--first-parent", "--parents", f"--max-count={MAX_COMMITS}", tip, "--"
    )
    ids = (line.split() for line in listing.decode().splitlines())
    return {each[0]: each[1] for each in ids if each[1:]}


def _renames(root: Path, commits: dict[str, str], paths: set[str]) -> dict[str, str]:
    if not commits or not paths:
        return {}
    # Git pairs a deletion with an addition only when it is shown both, so first find who deleted each path.
    words = ("diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=D")
    pairs = "".join(f"{commit} {parent}\n" for commit, parent in commits.items())
    listing = git.run(root, *words, "--", *sorted(paths), stdin=pairs.encode())
    deleted_by: dict[str, str] = {}
    commit = ""
    for record in git.decode(listing).split("\0"):
        if record in commits:
            commit = record
        elif record in paths:
            deleted_by.setdefault(record, commit)
    return {
        change.old_path: change.path
        for commit in set(deleted_by.values())
        for change in git.differences(root, "diff-tree", "-r", "--raw", "-z", "-M", commits[commit], commit)
        if change.old_path and deleted_by.get(change.old_path) == commit
    }
