"""A stand-in for GitHub over a local repository: it reads real commits, and keeps every write in memory."""

import hashlib
import itertools
import urllib.parse
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from lld_guard.findings import quote
from lld_guard.git import commands as git
from lld_guard.git import searching
from lld_guard.git.history import GitHistory
from lld_guard.hosts import protocol
from lld_guard.hosts.protocol import WORKFLOW_LOGIN, CheckRun, Comparison, Folder, HostError, Suggestion
from lld_guard.repo.proposal import Change, Entry, Listed, Neighbourhood, Removal
from lld_guard.repo.pull import Comment, Commit, Pull

PULL_NUMBER = 1


@dataclass(frozen=True, slots=True)
class WrittenCommit:
    commit: Commit
    files: Mapping[str, str]


class LocalHost:
    """A `Host` with one pull request, from `branch` into `base`. Call `push` before anything else.

    Of the repository's branches it knows only `base`, so that a real lineage branch is not read as history.
    """

    def __init__(self, root: Path, base: str, branch: str = "", body: str = "") -> None:
        self._root = root
        self.history = GitHistory(root)
        self._pull = Pull(PULL_NUMBER, "", base, branch if branch and branch != base else "(proposed)", body)
        self._blobs: dict[str, bytes] = {}
        self._ids = itertools.count(1)
        self.branches = {base: git.resolve(root, base)}
        self.commits: dict[str, WrittenCommit] = {}
        """By SHA, oldest first."""
        self.posted: dict[int, Comment] = {}
        """The pull request's comments as they stand, by id, oldest first."""
        self.labels: set[str] = set()
        self.check_runs: list[CheckRun] = []
        self.reviews: list[Sequence[Suggestion]] = []
        self.suggested: dict[int, Comment] = {}
        """The review comments as they stand, by id."""

    def push(self, sha: str) -> Pull:
        """Move the pull request's head to a commit of the repository."""
        commit = self.history.commit(sha)
        self.branches[self._pull.head_branch] = commit.sha
        self._pull = replace(self._pull, created_at=self._pull.created_at or commit.date)
        return self.pull(PULL_NUMBER)

    def url(self, kind: Literal["blob", "commit", "tree"], ref: str, path: str = "") -> str:
        """Relative, since a local repository has no web address."""
        return urllib.parse.quote(git.encode(f"{kind}/{ref}/{path}".removesuffix("/")))

    def compare(self, base: str, head: str) -> Comparison:
        tip = self.branches.get(base) or self.commit(base).sha
        real_tip, real_head = self._split(tip)[0], self._split(head)[0]
        fork_point = real_tip and real_head and self.history.merge_base(real_tip, real_head)
        if not fork_point:
            raise HostError(f"{quote(base)} and {quote(head)} share no history in this clone")
        return Comparison(tip, fork_point)

    def tree(self, commit: str) -> Mapping[str, Entry]:
        real, written = self._split(commit)
        entries = self.history.tree(real) if real else {}
        if not written:
            return entries
        return {**entries, **{path: self._store(text.encode()) for path, text in written.items()}}

    def folders(self, folders: Collection[Folder]) -> Mapping[Folder, Mapping[str, Entry]]:
        raise HostError("a local tree is always listed whole")

    def blobs(self, ids: Collection[str]) -> Mapping[str, bytes]:
        written = {blob: self._blobs[blob] for blob in ids if blob in self._blobs}
        return git.blobs(self._root, set(ids) - written.keys()) | written

    def file(self, commit: str, path: str) -> bytes | None:
        entry = self.tree(commit).get(path)
        return self.blobs([entry.blob])[entry.blob] if entry and entry.kind == "file" else None

    def commit(self, sha: str) -> Commit:
        return self.commits[sha].commit if sha in self.commits else self.history.commit(sha)

    def log(self, ref: str) -> Iterator[Sequence[Commit]]:
        sha = self.branches.get(ref, ref)
        page = [written.commit for written in self._written(sha)]
        if page:
            yield page
        if ref in self.branches or page or git.find_commit(self._root, ref) == ref:
            real = self._split(sha)[0]
            yield from self.history.log(real) if real else ()

    def removals(self, tips: Sequence[str], paths: Collection[str]) -> Mapping[str, Removal]:
        return searching.find_removals(self._root, [self._split(tip)[0] or tip for tip in tips], paths)

    def find_names(
        self, commit: str, tree: Mapping[str, Entry], names: Collection[str]
    ) -> Mapping[str, bool]:
        real = self._split(commit)[0] or commit
        return {} if git.is_partial(self._root) else searching.find_names(self._root, names, real)

    def blobs_when_written(self, tip: str, files: Collection[Listed]) -> Mapping[Listed, str]:
        return searching.blobs_when_written(self._root, self._split(tip)[0] or tip, files)

    def add_commit(self, branch: str, parent: Commit | None, files: Mapping[str, str], message: str) -> str:
        parents = (parent.sha,) if parent else ()
        if self.branches.get(branch) != (parent.sha if parent else None):
            raise protocol.BranchMovedError(f"the branch {quote(branch)} has moved")
        sha = _object_id("commit", repr((branch, parents, sorted(files.items()), message)).encode())
        date = max(self._pull.created_at, self.commit(self._head()).date)
        self.commits[sha] = WrittenCommit(Commit(sha, parents, message, date, (*files,)), {**files})
        self.branches[branch] = sha
        return sha

    def _do_nothing(self, *_: Any, **__: Any) -> None:
        """No person, workflow or rival run acts on this pull request, and a status only repeats the check."""

    pause = acknowledge = label_remover = rerun_failed_jobs = set_status = _do_nothing

    def pull(self, number: int) -> Pull:
        count = len(self.changes(number))
        pull = replace(self._pull, head=self._head(), labels=frozenset(self.labels))
        return replace(pull, changed_files=count, review_comments=len(self.suggested))

    def changes(self, number: int) -> Sequence[Change]:
        if number != PULL_NUMBER:
            raise HostError(f"there is no pull request {number}")
        fork_point = self.compare(self._pull.base_branch, self._head()).merge_base
        real, written = self._split(self._head())
        changes = {change.path: change for change in self.history.changes(fork_point, real or fork_point)}
        for path in written:
            changes[path] = Change(path, "modify" if path in self.history.tree(fork_point) else "add")
        return list(changes.values())

    def open_pulls(self, base_branch: str) -> Neighbourhood:
        return Neighbourhood()

    def texts(self, files: Collection[tuple[str, str]]) -> Mapping[tuple[str, str], bytes]:
        return {file: content for file in files if (content := self.file(*file))}

    def is_self(self, login: str) -> bool:
        return login == WORKFLOW_LOGIN

    def can_write(self, login: str) -> bool:
        """Whoever has the checkout may write to it."""
        return True

    def comments(self, number: int) -> Sequence[Comment]:
        return list(self.posted.values())

    def add_comment(self, number: int, body: str) -> Comment:
        comment = self._comment(body)
        self.posted[comment.id] = comment
        return comment

    def edit_comment(self, comment_id: int, body: str) -> None:
        if comment_id not in self.posted:
            raise HostError(f"there is no comment {comment_id}")
        self.posted[comment_id] = replace(self.posted[comment_id], body=body, is_edited=True)

    def delete_comment(self, comment_id: int) -> None:
        self.posted.pop(comment_id, None)

    def add_label(self, number: int, label: str) -> None:
        self.labels.add(label)

    def remove_label(self, number: int, label: str) -> None:
        self.labels.discard(label)

    def add_check_run(self, check: CheckRun) -> str:
        self.check_runs.append(check)
        return f"runs/{len(self.check_runs)}"

    def finished_checks(self, sha: str, name: str | None = None) -> Sequence[CheckRun]:
        checks = [replace(check, annotations=()) for check in self.check_runs if check.sha == sha]
        return [c for c in checks if c.name == name] if name else [*{c.name: c for c in checks}.values()]

    def review_comments(self, number: int) -> Sequence[Comment]:
        return list(self.suggested.values())

    def add_review(self, number: int, sha: str, body: str, suggestions: Sequence[Suggestion]) -> None:
        self.reviews.append(suggestions)
        comments = [self._comment(suggestion.body) for suggestion in suggestions]
        self.suggested.update((comment.id, comment) for comment in comments)

    def delete_review_comment(self, comment_id: int) -> None:
        self.suggested.pop(comment_id, None)

    def _head(self) -> str:
        if self._pull.head_branch not in self.branches:
            raise HostError("nothing has been pushed to the pull request")
        return self.branches[self._pull.head_branch]

    def _comment(self, body: str) -> Comment:
        return Comment(next(self._ids), WORKFLOW_LOGIN, body, is_bot=True)

    def _store(self, content: bytes) -> Entry:
        blob = _object_id("blob", content)
        self._blobs[blob] = content
        return Entry("file", blob, len(content))

    def _written(self, sha: str) -> Iterator[WrittenCommit]:
        """Our own commits, from `sha` back to the first real one."""
        while written := self.commits.get(sha):
            yield written
            sha = "".join(written.commit.parents)

    def _split(self, ref: str) -> tuple[str | None, dict[str, str]]:
        """The real commit under a branch or commit, if there is one, and the files we put on top of it."""
        real: str | None = self.branches.get(ref, ref)
        files: dict[str, str] = {}
        for written in self._written(self.branches.get(ref, ref)):
            files = {**written.files, **files}
            real = next(iter(written.commit.parents), None)
        return real and self.history.commit(real).sha, files


def _object_id(kind: str, content: bytes) -> str:
    return hashlib.sha1(f"{kind} {len(content)}\0".encode() + content, usedforsecurity=False).hexdigest()
