"""Searches of a whole repository: for names in its files, and for what its history says of some paths."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from lld_guard.git import commands as git
from lld_guard.repo.proposal import DOCUMENT_ENDINGS, MAX_EDITS, Listed, Removal, is_word, verdicts

# A path that never existed would otherwise cost a walk through all history.
MAX_COMMITS = 2000
MAX_RENAMES_IN_A_ROW = 3
# Binary files are searched too, since `.gitattributes` may call any file binary.
_GREP = "grep --text -whoE --no-line-number --no-column --no-color --no-recurse-submodules -f -"

_Commits = dict[str, tuple[str, str]]
"""Each commit with its first parent and its day, newest first."""


def find_names(root: Path, names: Collection[str], *where: str) -> dict[str, bool]:
    """See `Proposal`. It searches the tracked files on the disk, unless `where` is `--cached` or a commit."""
    # Git is many times slower with a pattern for each name.
    if not (pattern := "|".join(filter(is_word, names))):
        return {}
    documents = (f":(exclude,icase)*{ending}" for ending in DOCUMENT_ENDINGS)
    words, environment = (*_GREP.split(), *where, "--", *documents), {"GIT_LITERAL_PATHSPECS": "0"}
    try:
        found = git.run(root, *words, stdin=pattern.encode(), environment=environment, may_find_nothing=True)
    except git.GitError:
        return {}
    return verdicts(names, set(found.split()), is_whole=True)


def blobs_when_written(root: Path, tip: str, files: Collection[Listed]) -> dict[Listed, str]:
    """See `Proposal`."""
    # The oldest commit of a shallow clone only seems to have written everything.
    if git.is_shallow(root):
        return {}
    first = {design: _first_commit(root, tip, design) for design in {design for design, _ in files}}
    asked = [
        ((design, path), f"{first[design]}{parent}:{path}\n")
        for design, path in files
        if first[design] and path.isprintable()
        # The parent comes last, so that its blob wins.
        for parent in ("", "^")
    ]
    lines = git.encode("".join(line for _, line in asked))
    try:
        answers = git.run(root, "cat-file", "--batch-check=%(objectname)", stdin=lines).splitlines()
    except git.GitError:
        return {}  # A partial clone could not download a file.
    return {file: blob.decode() for (file, _), blob in zip(asked, answers, strict=True) if blob.isalnum()}


def _first_commit(root: Path, tip: str, path: str) -> str:
    commits = git.run(root, "rev-list", f"--max-count={MAX_EDITS}", tip, "--", git.to_disk(path)).split()
    return commits[-1].decode() if 0 < len(commits) < MAX_EDITS else ""


def find_removals(root: Path, tips: Sequence[str], paths: Collection[str]) -> dict[str, Removal]:
    """How each path last went from the history of `tips`. Where git cannot tell, nothing is found."""
    try:
        commits = _recent_commits(root, tips) if paths and tips else {}
        found = _removals(root, commits, set(paths))
        for _ in range(MAX_RENAMES_IN_A_ROW - 1):
            later = _removals(root, commits, {each.new_path for each in found.values() if each.new_path})
            for path, first in found.items():
                if (then := later.get(first.new_path or "")) and then.new_path:
                    found[path] = replace(first, new_path=then.new_path)
    except git.GitError:
        return {}
    return found


def why_incomplete(root: Path) -> str:
    """Why a file may have been made and removed again without our seeing it; empty if it cannot."""
    if git.is_shallow(root):
        return "this clone is shallow"
    older = git.run(root, "rev-list", "--first-parent", f"--skip={MAX_COMMITS + 1}", "-1", "HEAD", "--")
    return f"only the last {MAX_COMMITS:,} commits are searched" if older else ""


def _recent_commits(root: Path, tips: Sequence[str]) -> _Commits:
    words = ("rev-list", "--first-parent", "--format=%H %cs %P", f"--max-count={MAX_COMMITS}")
    lines = (line.split() for line in git.run(root, *words, *tips, "--").decode().splitlines())
    return {each[0]: (each[2], each[1]) for each in lines if each[2:]}


def _removals(root: Path, commits: _Commits, paths: set[str]) -> dict[str, Removal]:
    if not commits or not paths:
        return {}
    # Git pairs a deletion with an addition only when it is shown both, so first find who deleted each path.
    words = ("diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=D")
    pairs = "".join(f"{commit} {parent}\n" for commit, (parent, _) in commits.items())
    listing = git.run(root, *words, "--", *sorted(paths), stdin=pairs.encode())
    deleted_by: dict[str, str] = {}
    commit = ""
    for record in git.decode(listing).split("\0"):
        if record in commits:
            commit = record
        elif record in paths:
            deleted_by.setdefault(record, commit)
    renamed = {
        change.old_path: change.path
        for commit in set(deleted_by.values())
        for change in git.tree_differences(root, "-M", commits[commit][0], commit)
        if change.old_path and deleted_by.get(change.old_path) == commit
    }
    return {path: Removal(sha, commits[sha][1], renamed.get(path, "")) for path, sha in deleted_by.items()}
