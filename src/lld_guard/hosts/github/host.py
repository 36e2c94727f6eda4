"""The Host protocol over GitHub's API. Each method costs one request in the usual case."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Literal

from github.IssueComment import IssueComment
from github.PullRequest import PullRequest, ReviewComment
from github.PullRequestComment import PullRequestComment

from lld_guard.hosts.github import (
    branches,
    checks,
    commits,
    identity,
    job_logs,
    jobs,
    labels,
    listings,
    neighbours,
    objects,
    removals,
    runs,
)
from lld_guard.hosts.github.client import PULLS, Client, encoded, ignoring, web_address
from lld_guard.hosts.github.conversions import as_change, as_comment, as_pull, is_in
from lld_guard.hosts.github.retries import Retries
from lld_guard.hosts.protocol import WORKFLOW_LOGIN, CheckRun, Comparison, Folder, StatusState, Suggestion
from lld_guard.repo.proposal import Change, Entry, Neighbourhood, Removal
from lld_guard.repo.pull import Comment, Commit, Pull


class GitHubHost:
    def __init__(
        self,
        *,
        api_url: str,
        graphql_url: str,
        server_url: str,
        repository: str,
        token: str,
        is_workflow_token: bool = False,
        sleep: Callable[[float], None] | None = None,
    ) -> None:
        token = token.strip()
        self._client = Client(api_url, graphql_url, repository, token, Retries(sleep))
        self.repository = repository
        self._repo = self._client.repo
        self._web_root = f"{web_address(server_url)}/{repository}"
        self._is_installation = token.startswith(identity.INSTALLATION_TOKEN_PREFIX)
        self._login = WORKFLOW_LOGIN if is_workflow_token else ""
        self._writers: dict[str, bool] = {}

    def url(self, kind: Literal["blob", "commit", "tree"], ref: str, path: str = "") -> str:
        return f"{self._web_root}/{kind}/{encoded(ref)}" + (f"/{encoded(path)}" if path else "")

    def compare(self, base: str, head: str) -> Comparison:
        return commits.compare(self._client, base, head)

    def tree(self, commit: str) -> Mapping[str, Entry]:
        return listings.read_tree(self._client, commit)

    def folders(self, folders: Collection[Folder]) -> Mapping[Folder, Mapping[str, Entry]]:
        return listings.read_folders(self._client, folders)

    def blobs(self, ids: Collection[str]) -> Mapping[str, bytes]:
        return objects.read_blobs(self._client, ids)

    def file(self, commit: str, path: str) -> bytes | None:
        return objects.read_file(self._client, commit, path)

    def commit(self, sha: str) -> Commit:
        return commits.read_commit(self._client, sha)

    def log(self, ref: str) -> Iterator[Sequence[Commit]]:
        return commits.read_log(self._client, ref)

    def removals(self, tips: Sequence[str], paths: Collection[str]) -> Mapping[str, Removal]:
        return removals.find_removals(self._client, tips, paths)

    def add_commit(self, branch: str, parent: Commit | None, files: Mapping[str, str], message: str) -> str:
        return branches.add_commit(self._client, branch, parent, files, message)

    def pause(self, seconds: float) -> None:
        self._client.retries.sleep(seconds)

    def pull(self, number: int) -> Pull:
        return self._client.read(
            f"read pull request {number}", PULLS, lambda: as_pull(self._repo.get_pull(number))
        )

    def find_pulls(
        self, head_owner: str, head_branch: str, head_repository_full_name: str, sha: str | None
    ) -> list[Pull]:
        """The open pull requests of this branch, at `sha` if given. Each costs one more request."""

        def matching_number(pull: PullRequest) -> int | None:
            is_match = pull.head.ref == head_branch and sha in (None, pull.head.sha)
            return pull.number if is_match and is_in(pull.head, head_repository_full_name) else None

        listing = self._repo.get_pulls(state="open", head=f"{head_owner}:{head_branch}")
        numbers = self._client.items("list pull requests", PULLS, listing, matching_number)
        # The list leaves out how many files a pull request changes.
        return [self.pull(number) for number in numbers if number]

    def changes(self, number: int) -> Sequence[Change]:
        files = self._repo.get_pull(number).get_files()
        with ignoring(commits.DIFF_TOO_LARGE):
            return self._client.items(f"list the files of pull request {number}", PULLS, files, as_change)
        return ()

    def is_self(self, login: str) -> bool:
        if not login:
            return False
        self._login = self._login or identity.own_login(self._client, is_installation=self._is_installation)
        return login.casefold() == self._login.casefold()

    def can_write(self, login: str) -> bool:
        if login and login not in self._writers:
            role = "none"
            with ignoring(404):
                ask = partial(self._repo.get_collaborator_permission, login)
                role = self._client.read(f"read the access of {login}", "metadata", ask)
            self._writers[login] = role in ("admin", "write")
        return self._writers.get(login, False)

    def comments(self, number: int) -> Sequence[Comment]:
        return self._client.items(
            "list comments", PULLS, self._repo.get_issue(number).get_comments(), as_comment
        )

    def add_comment(self, number: int, body: str) -> Comment:
        issue = self._repo.get_issue(number)
        comment = self._client.write(
            "add a comment",
            PULLS,
            lambda: as_comment(issue.create_comment(body)),
            lambda: self._own(self.comments(number), body),
        )
        self._login = comment.author or self._login
        return comment

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._client.write("edit a comment", PULLS, partial(self._comment(comment_id).edit, body))

    def delete_comment(self, comment_id: int) -> None:
        with ignoring(404):
            self._client.write("delete a comment", PULLS, self._comment(comment_id).delete)

    def acknowledge(self, comment_id: int) -> None:
        self._client.write(
            "react to a comment", PULLS, partial(self._comment(comment_id).create_reaction, "eyes")
        )

    def add_label(self, number: int, label: str) -> None:
        labels.add_label(self._client, number, label)

    def remove_label(self, number: int, label: str) -> None:
        labels.remove_label(self._client, number, label)

    def label_remover(self, number: int, label: str) -> str | None:
        return labels.label_remover(self._client, number, label)

    def add_check_run(self, check: CheckRun) -> str:
        return checks.add_check_run(self._client, check)

    def set_status(
        self, sha: str, context: str, state: StatusState, description: str, target_url: str
    ) -> None:
        checks.set_status(self._client, sha, context, state, description, target_url)

    def finished_checks(self, sha: str, name: str | None = None) -> Sequence[CheckRun]:
        return checks.finished_checks(self._client, sha, name)

    def review_comments(self, number: int) -> Sequence[Comment]:
        listing = self._repo.get_pull(number).get_review_comments()
        return self._client.items("list review comments", PULLS, listing, as_comment)

    def add_review(self, number: int, sha: str, body: str, suggestions: Sequence[Suggestion]) -> None:
        pull, commit = self._repo.get_pull(number), self._repo.get_commit(sha)
        comments = [_review_comment(suggestion) for suggestion in suggestions]

        def landed() -> bool:
            found = self.review_comments(number)
            return all(self._own(found, suggestion.body) for suggestion in suggestions)

        create = partial(pull.create_review, commit, body, "COMMENT", comments)
        self._client.write("add a review", PULLS, create, landed)

    def delete_review_comment(self, comment_id: int) -> None:
        comment = self._client.known(PullRequestComment, url=f"{self._repo.url}/pulls/comments/{comment_id}")
        with ignoring(404):
            self._client.write("delete a review comment", PULLS, comment.delete)

    def open_pulls(self, base_branch: str) -> Neighbourhood:
        return neighbours.open_pulls(self._client, base_branch)

    def texts(self, files: Collection[tuple[str, str]]) -> Mapping[tuple[str, str], bytes]:
        return neighbours.read_texts(self._client, files)

    def ended_jobs(self, run_id: int, attempt: int) -> list[jobs.EndedJob]:
        return jobs.ended_jobs(self._client, run_id, attempt)

    def newest_run(self, workflow: str, branch: str, *, before: datetime | None) -> runs.FinishedRun | None:
        return runs.newest_run(self._client, workflow, branch, before)

    def job_log(self, job_id: int) -> Iterator[bytes]:
        """Raw chunks, fetched as they are read. A log that cannot be read to its end is a HostError."""
        return job_logs.job_log(self._client, job_id)

    def rerun_failed_jobs(self, run_id: int) -> None:
        jobs.rerun_failed_jobs(self._client, run_id)

    def _comment(self, comment_id: int) -> IssueComment:
        return self._client.known(IssueComment, url=f"{self._repo.url}/issues/comments/{comment_id}")

    def _own(self, comments: Sequence[Comment], body: str) -> Comment | None:
        """Our newest comment with this text. GitHub may change the white space in it."""
        same = (comment for comment in reversed(comments) if comment.body.split() == body.split())
        return next((comment for comment in same if self.is_self(comment.author)), None)


def _review_comment(suggestion: Suggestion) -> ReviewComment:
    comment = ReviewComment(path=suggestion.path, body=suggestion.body, line=suggestion.end, side="RIGHT")
    if suggestion.start < suggestion.end:
        comment.update({"start_line": suggestion.start, "start_side": "RIGHT"})
    return comment
