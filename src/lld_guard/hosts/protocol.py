"""What a review needs from the place where a pull request lives."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from lld_guard.errors import CouldNotCheckError
from lld_guard.repo.proposal import Change, Entry, Listed, Neighbourhood, Removal
from lld_guard.repo.pull import Comment, Commit, Pull

WORKFLOW_LOGIN = "github-actions[bot]"
"""The author of what `GITHUB_TOKEN` writes."""

StatusState = Literal["success", "failure", "error", "pending"]


class HostError(CouldNotCheckError):
    """The host could not be reached, or gave no usable answer. A write may or may not have landed."""


class RefusedError(HostError):
    """The host said no, and would say it again. Nothing was written."""

    def __init__(self, message: str, permission: str | None = None) -> None:
        super().__init__(message)
        self.permission = permission
        """What the token lacks, such as `checks: write`, if that is the cause."""


class BranchMovedError(HostError):
    """A commit was not added, because its branch is no longer where the caller saw it."""


class Folder(NamedTuple):
    commit: str
    path: str
    """Empty for the root."""


@dataclass(frozen=True, slots=True)
class Comparison:
    base_tip: str
    merge_base: str


@dataclass(frozen=True, slots=True)
class Annotation:
    path: str
    line: int
    level: Literal["failure", "warning", "notice"]
    title: str
    message: str
    column: int | None = None


@dataclass(frozen=True, slots=True)
class CheckRun:
    name: str
    sha: str
    passed: bool
    title: str
    summary: str
    annotations: tuple[Annotation, ...] = ()
    tag: str = ""
    """One word of ours that the host keeps with it, unseen."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A review comment on lines `start` to `end` of the new side of the diff."""

    path: str
    start: int
    end: int
    body: str


class Host(Protocol):
    """Any method may raise HostError, but none for a single failed request, and none writes twice."""

    def url(self, kind: Literal["blob", "commit", "tree"], ref: str, path: str = "") -> str:
        """The web address of a file, commit or folder, percent-encoded so that it is safe in a link."""

    def compare(self, base: str, head: str) -> Comparison:
        """Where `base`, a branch or commit, is now, and where `head` left it."""

    def tree(self, commit: str) -> Mapping[str, Entry]:
        """Every leaf of the commit's tree, with its blob and size.

        Of a tree too large to list, only the top level, with entries of the kind `folder`. See `Trees`.
        """

    def folders(self, folders: Collection[Folder]) -> Mapping[Folder, Mapping[str, Entry]]:
        """What lies right inside each folder, by its full path. Nothing for a folder that does not exist."""

    def blobs(self, ids: Collection[str]) -> Mapping[str, bytes]: ...

    def file(self, commit: str, path: str) -> bytes | None:
        """One file without its tree; None if there is no such file."""

    def commit(self, sha: str) -> Commit:
        """With `paths`."""

    def log(self, ref: str) -> Iterator[Sequence[Commit]]:
        """Pages of commits, newest first, each fetched only when asked for. None for an unknown branch."""

    def removals(self, tips: Sequence[str], paths: Collection[str]) -> Mapping[str, Removal]:
        """How each missing path went from the history of `tips`. The new name of some may be unknown."""

    def find_names(
        self, commit: str, tree: Mapping[str, Entry], names: Collection[str]
    ) -> Mapping[str, bool]:
        """See `Proposal`. The commit's `tree` shows whether every file was searched."""

    def blobs_when_written(self, tip: str, files: Collection[Listed]) -> Mapping[Listed, str]:
        """See `Proposal`."""

    def add_commit(self, branch: str, parent: Commit | None, files: Mapping[str, str], message: str) -> str:
        """Add files on top of `parent`, or start an orphan branch, never by force. Gives the new SHA.

        Raises BranchMovedError if the branch is not at `parent`.
        """

    def pause(self, seconds: float) -> None:
        """Wait for other runs to get out of the way."""

    def pull(self, number: int) -> Pull:
        """As it is now: never from a cache."""

    def changes(self, number: int) -> Sequence[Change]:
        """For the newest head. Shorter than `Pull.changed_files` where the host cuts the list.

        Empty where the diff is too large for the host, and `Pull.changed_files` may then be 0 too.
        """

    def open_pulls(self, base_branch: str) -> Neighbourhood:
        """Up to a limit, without their designs. A renamed file has no old path here."""

    def texts(self, files: Collection[tuple[str, str]]) -> Mapping[tuple[str, str], bytes]:
        """Small text files of many commits at once, by commit and path. Any other is left out."""

    def is_self(self, login: str) -> bool:
        """Whether what we write appears under this login."""

    def can_write(self, login: str) -> bool:
        """Whether this user has write access to the repository."""

    def comments(self, number: int) -> Sequence[Comment]:
        """All of them, oldest first, never from a cache."""

    def add_comment(self, number: int, body: str) -> Comment: ...

    def edit_comment(self, comment_id: int, body: str) -> None: ...

    def delete_comment(self, comment_id: int) -> None:
        """Does nothing if it is gone already."""

    def acknowledge(self, comment_id: int) -> None:
        """React to a comment."""

    def add_label(self, number: int, label: str) -> None:
        """Creates the label if the repository lacks it, which needs `issues: write`."""

    def remove_label(self, number: int, label: str) -> None:
        """Does nothing if it is gone already."""

    def label_remover(self, number: int, label: str) -> str | None:
        """Who removed the label, if removal is the last thing that happened to it and a person did it."""

    def add_check_run(self, check: CheckRun) -> str:
        """Gives its web address."""

    def set_status(
        self, sha: str, context: str, state: StatusState, description: str, target_url: str
    ) -> None:
        """A commit status: the newest of each context counts. The description is cut to fit."""

    def finished_checks(self, sha: str, name: str | None = None) -> Sequence[CheckRun]:
        """Passed or failed, without annotations: the newest of each name, or all of `name`, oldest first."""

    def review_comments(self, number: int) -> Sequence[Comment]: ...

    def add_review(self, number: int, sha: str, body: str, suggestions: Sequence[Suggestion]) -> None: ...

    def delete_review_comment(self, comment_id: int) -> None:
        """Does nothing if it is gone already."""

    def rerun_failed_jobs(self, run_id: int) -> None: ...
