"""The Host protocol over GitHub's API. Each method costs one request in the usual case."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Literal

from github.IssueComment import IssueComment
from github.IssueEvent import IssueEvent
from github.PullRequest import PullRequest, ReviewComment
from github.PullRequestComment import PullRequestComment

from lld_guard.hosts.github import checks, commits, identity, jobs, objects
from lld_guard.hosts.github.client import Client, encoded, ignoring, web_address
from lld_guard.hosts.github.conversions import as_change, as_comment, as_pull, is_bot, is_in
from lld_guard.hosts.github.retries import Retries
from lld_guard.hosts.protocol import CheckRun, Comparison, Suggestion
from lld_guard.repo.proposal import Change, Entry
from lld_guard.repo.pull import Comment, Commit, Pull

PULLS = "pull-requests"
LABEL_COLOUR = "d93f0b"


class GitHubHost:
    def __init__(
        self,
        *,
        api_url: str,
        graphql_url: str,
        server_url: str,
        repository: str,
        token: str,
        sleep: Callable[[float], None] | None = None,
    ) -> None:
        token = token.strip()
        self._client = Client(api_url, graphql_url, repository, token, Retries(sleep))
        self._repo = self._client.repo
        self._web_root = f"{web_address(server_url)}/{repository}"
        self._is_installation = token.startswith(identity.INSTALLATION_TOKEN_PREFIX)
        self._login = ""
        self._writers: dict[str, bool] = {}

    def url(self, kind: Literal["blob", "commit", "tree"], ref: str, path: str = "") -> str:
        return f"{self._web_root}/{kind}/{encoded(ref)}" + (f"/{encoded(path)}" if path else "")

    def compare(self, base: str, head: str) -> Comparison:
        found = self._repo.compare(base, head, comparison_commits_per_page=1)
        return self._client.read(
            f"compare {base} with {head}",
            "contents",
            lambda: Comparison(found.base_commit.sha, found.merge_base_commit.sha),
        )

    def tree(self, commit: str) -> Mapping[str, Entry]:
        return objects.read_tree(self._client, commit)

    def blobs(self, ids: Collection[str]) -> Mapping[str, bytes]:
        return objects.read_blobs(self._client, ids)

    def file(self, commit: str, path: str) -> bytes | None:
        return objects.read_file(self._client, commit, path)

    def commit(self, sha: str) -> Commit:
        return commits.read_commit(self._client, sha)

    def log(self, ref: str) -> Iterator[Sequence[Commit]]:
        return commits.read_log(self._client, ref)

    def add_commit(self, branch: str, parent: Commit | None, files: Mapping[str, str], message: str) -> str:
        return commits.add_commit(self._client, branch, parent, files, message)

    def pull(self, number: int) -> Pull:
        return self._client.read(
            f"read pull request {number}", PULLS, lambda: as_pull(self._repo.get_pull(number))
        )

    def find_pulls(
        self, head_owner: str, head_branch: str, head_repository_full_name: str, sha: str
    ) -> list[Pull]:
        """The open pull requests with this very head. Costs one more request for each that it finds."""

        def matching_number(pull: PullRequest) -> int | None:
            is_match = (pull.head.ref, pull.head.sha) == (head_branch, sha)
            return pull.number if is_match and is_in(pull.head, head_repository_full_name) else None

        listing = self._repo.get_pulls(state="open", head=f"{head_owner}:{head_branch}")
        numbers = self._client.items("list pull requests", PULLS, listing, matching_number)
        # The list leaves out how many files a pull request changes.
        return [self.pull(number) for number in numbers if number]

    def changes(self, number: int) -> Sequence[Change]:
        files = self._repo.get_pull(number).get_files()
        return self._client.items(f"list the files of pull request {number}", PULLS, files, as_change)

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
        comment = self._client.write("add a comment", PULLS, lambda: as_comment(issue.create_comment(body)))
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
        add = partial(self._repo.get_issue(number).add_to_labels, label)
        # GitHub creates a missing label by itself, but does not promise to.
        with ignoring(404, 422):
            return self._client.write("add a label", PULLS, add)
        with ignoring(422):
            self._client.write("create a label", PULLS, partial(self._repo.create_label, label, LABEL_COLOUR))
        return self._client.write("add a label", PULLS, add)

    def remove_label(self, number: int, label: str) -> None:
        # PyGithub's `remove_from_labels` does not escape a slash in the name.
        with ignoring(404):
            self._send("remove a label", PULLS, "DELETE", f"issues/{number}/labels/{encoded(label, safe='')}")

    def label_remover(self, number: int, label: str) -> str | None:
        def remover(event: IssueEvent) -> str | None:
            """None for an event about something else; empty unless a person removed the label."""
            if event.event not in ("labeled", "unlabeled") or not event.label:
                return None
            if event.label.name.casefold() != label.casefold():
                return None
            actor = event.actor if event.event == "unlabeled" else None
            return actor.login if actor and not is_bot(actor.login, actor.type) else ""

        logins = self._client.items("list events", PULLS, self._repo.get_issue(number).get_events(), remover)
        return next((login for login in reversed(logins) if login is not None), None) or None

    def add_check_run(self, check: CheckRun) -> str:
        return checks.add_check_run(self._client, check)

    def finished_checks(self, sha: str) -> Sequence[CheckRun]:
        return checks.finished_checks(self._client, sha)

    def review_comments(self, number: int) -> Sequence[Comment]:
        listing = self._repo.get_pull(number).get_review_comments()
        return self._client.items("list review comments", PULLS, listing, as_comment)

    def add_review(self, number: int, sha: str, body: str, suggestions: Sequence[Suggestion]) -> None:
        pull, commit = self._repo.get_pull(number), self._repo.get_commit(sha)
        comments = [_review_comment(suggestion) for suggestion in suggestions]
        self._client.write(
            "add a review", PULLS, partial(pull.create_review, commit, body, "COMMENT", comments)
        )

    def delete_review_comment(self, comment_id: int) -> None:
        comment = self._client.known(PullRequestComment, url=f"{self._repo.url}/pulls/comments/{comment_id}")
        with ignoring(404):
            self._client.write("delete a review comment", PULLS, comment.delete)

    def failed_jobs(self, run_id: int, attempt: int) -> list[jobs.Job]:
        return jobs.failed_jobs(self._client, run_id, attempt)

    def job_log(self, job_id: int) -> Iterator[bytes]:
        """Raw chunks, fetched as they are read. A log that cannot be read to its end is a HostError."""
        return jobs.job_log(self._client, job_id)

    def rerun_failed_jobs(self, run_id: int) -> None:
        # PyGithub's `rerun_failed_jobs` gives False for a refusal, without its reason.
        self._send("run the failed jobs again", "actions", "POST", f"actions/runs/{run_id}/rerun-failed-jobs")

    def _comment(self, comment_id: int) -> IssueComment:
        return self._client.known(IssueComment, url=f"{self._repo.url}/issues/comments/{comment_id}")

    def _send(self, task: str, scope: str, verb: str, path: str) -> None:
        send = partial(self._client.github.requester.requestJsonAndCheck, verb, f"{self._repo.url}/{path}")
        self._client.write(task, scope, send)


def _review_comment(suggestion: Suggestion) -> ReviewComment:
    comment = ReviewComment(path=suggestion.path, body=suggestion.body, line=suggestion.end, side="RIGHT")
    if suggestion.start < suggestion.end:
        comment.update({"start_line": suggestion.start, "start_side": "RIGHT"})
    return comment
