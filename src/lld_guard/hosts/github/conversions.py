"""PyGithub's objects as the host protocol's. Reading a field that GitHub left out would cost a request."""

from datetime import datetime, timedelta

from github.Commit import Commit as GitHubCommit
from github.File import File
from github.IssueComment import IssueComment
from github.PullRequest import PullRequest
from github.PullRequestComment import PullRequestComment
from github.PullRequestPart import PullRequestPart

from lld_guard.hosts.github.client import required
from lld_guard.repo.proposal import Change, ChangeKind
from lld_guard.repo.pull import Comment, Commit, Pull

_KINDS: dict[str, ChangeKind] = {"added": "add", "copied": "add", "removed": "delete", "renamed": "rename"}
# GitHub may stamp a comment that nobody edited as updated a moment after it was created.
UPDATE_LAG = timedelta(seconds=3)


def is_bot(login: str, kind: str) -> bool:
    return kind == "Bot" or login.endswith("[bot]")


def is_in(branch: PullRequestPart, repository: str) -> bool:
    return branch.repo is not None and branch.repo.full_name.casefold() == repository.casefold()


def as_pull(pull: PullRequest) -> Pull:
    return Pull(
        number=pull.number,
        head=pull.head.sha,
        base_branch=pull.base.ref,
        head_branch=pull.head.ref,
        body=pull.body or "",
        labels=frozenset(label.name for label in pull.labels or ()),
        # Without the count, a list of files that was cut would look whole.
        changed_files=required(pull.changed_files),
        created_at=as_text(pull.created_at),
        is_fork=not (pull.base.repo and is_in(pull.head, pull.base.repo.full_name)),
        is_open=pull.state == "open",
        review_comments=pull.review_comments or 0,
        author=pull.user.login if pull.user else "",
        stack_base=stack["base"]["ref"] if (stack := pull.raw_data.get("stack")) else "",
    )


def as_change(file: File) -> Change:
    old_path = file.previous_filename if file.status == "renamed" else None
    return Change(file.filename, _KINDS.get(file.status, "modify"), old_path, file.patch)


def as_comment(comment: IssueComment | PullRequestComment) -> Comment:
    login, kind = (comment.user.login, comment.user.type) if comment.user else ("", "")
    is_edited = required(comment.updated_at) - required(comment.created_at) > UPDATE_LAG
    return Comment(required(comment.id), login, comment.body or "", is_bot(login, kind), is_edited)


def as_commit(commit: GitHubCommit, paths: tuple[str, ...] | None = None) -> Commit:
    inner = commit.commit
    parents = tuple(parent.sha for parent in commit.parents)
    date = as_text(inner.committer.date if inner.committer else None)
    return Commit(commit.sha, parents, inner.message, date, paths)


def as_text(time: datetime | None) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}" if time else ""
