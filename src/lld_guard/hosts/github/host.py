"""The Host protocol over GitHub's API. Each method costs one request in the usual case."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, Literal

from lld_guard.hosts.github import checks, commits, identity, jobs, objects, replies
from lld_guard.hosts.github.client import Client, encoded, ignoring, parse, web_address
from lld_guard.hosts.github.transport import Transport
from lld_guard.hosts.protocol import CheckRun, Comment, Commit, Comparison, Pull, Suggestion
from lld_guard.repo.proposal import Change, ChangeKind, Entry

PULLS = "pull-requests"
CHANGE_KINDS: dict[str, ChangeKind] = {
    "added": "add",
    "copied": "add",
    "removed": "delete",
    "renamed": "rename",
}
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
        self._client = Client(Transport(token, sleep), api_url, graphql_url, repository)
        self._web_root = f"{web_address(server_url)}/{repository}"
        self._is_installation = token.startswith(identity.INSTALLATION_TOKEN_PREFIX)
        self._login = ""
        self._writers: dict[str, bool] = {}

    def url(self, kind: Literal["blob", "commit", "tree"], ref: str, path: str = "") -> str:
        return f"{self._web_root}/{kind}/{encoded(ref)}" + (f"/{encoded(path)}" if path else "")

    def compare(self, base: str, head: str) -> Comparison:
        reply = self._client.get(f"compare/{encoded(base)}...{encoded(head)}", "contents", per_page=1)
        comparison = parse(replies.Comparison, reply)
        return Comparison(comparison.base_commit.sha, comparison.merge_base_commit.sha)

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
        return parse(replies.Pull, self._client.get(f"pulls/{number}", PULLS)).as_pull()

    def find_pulls(
        self, head_owner: str, head_branch: str, head_repository_full_name: str, sha: str
    ) -> list[Pull]:
        """The open pull requests with this very head. Costs one more request for each that it finds."""
        head = f"{head_owner}:{head_branch}"
        return [
            # The list leaves out how many files a pull request changes.
            self.pull(pull.number)
            for pull in self._client.items(list[replies.ListedPull], "pulls", PULLS, state="open", head=head)
            if (pull.head.ref, pull.head.sha) == (head_branch, sha)
            and pull.head.is_in(head_repository_full_name)
        ]

    def changes(self, number: int) -> Sequence[Change]:
        return [
            Change(
                file.filename,
                CHANGE_KINDS.get(file.status, "modify"),
                file.previous_filename if file.status == "renamed" else None,
                file.patch,
            )
            for file in self._client.items(list[replies.File], f"pulls/{number}/files", PULLS)
        ]

    def is_self(self, login: str) -> bool:
        if not login:
            return False
        self._login = self._login or identity.own_login(self._client, is_installation=self._is_installation)
        return login.casefold() == self._login.casefold()

    def can_write(self, login: str) -> bool:
        if login and login not in self._writers:
            role = "none"
            with ignoring(404):
                reply = self._client.get(f"collaborators/{encoded(login, safe='')}/permission", "metadata")
                role = parse(replies.Permission, reply).permission
            self._writers[login] = role in ("admin", "write")
        return self._writers.get(login, False)

    def comments(self, number: int) -> Sequence[Comment]:
        return self._comments(f"issues/{number}/comments")

    def add_comment(self, number: int, body: str) -> Comment:
        reply = self._client.write("POST", f"issues/{number}/comments", PULLS, {"body": body})
        comment = parse(replies.Comment, reply).as_comment()
        self._login = comment.author or self._login
        return comment

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._client.write("PATCH", f"issues/comments/{comment_id}", PULLS, {"body": body})

    def delete_comment(self, comment_id: int) -> None:
        self._delete(f"issues/comments/{comment_id}")

    def acknowledge(self, comment_id: int) -> None:
        self._client.write("POST", f"issues/comments/{comment_id}/reactions", PULLS, {"content": "eyes"})

    def add_label(self, number: int, label: str) -> None:
        path, body = f"issues/{number}/labels", {"labels": [label]}
        # GitHub creates a missing label by itself, but does not promise to.
        with ignoring(404, 422):
            self._client.write("POST", path, PULLS, body)
            return
        with ignoring(422):
            self._client.write("POST", "labels", PULLS, {"name": label, "color": LABEL_COLOUR})
        self._client.write("POST", path, PULLS, body)

    def remove_label(self, number: int, label: str) -> None:
        self._delete(f"issues/{number}/labels/{encoded(label, safe='')}")

    def label_remover(self, number: int, label: str) -> str | None:
        remover = None
        for event in self._client.items(list[replies.IssueEvent], f"issues/{number}/events", PULLS):
            if event.label and event.label.name.casefold() == label.casefold():
                remover = event.actor if event.event == "unlabeled" else None
        return remover.login if remover and remover.login and not remover.is_bot else None

    def add_check_run(self, check: CheckRun) -> str:
        return checks.add_check_run(self._client, check)

    def finished_checks(self, sha: str) -> Sequence[CheckRun]:
        return checks.finished_checks(self._client, sha)

    def review_comments(self, number: int) -> Sequence[Comment]:
        return self._comments(f"pulls/{number}/comments")

    def add_review(self, number: int, sha: str, body: str, suggestions: Sequence[Suggestion]) -> None:
        comments = [_review_comment(suggestion) for suggestion in suggestions]
        review = {"commit_id": sha, "event": "COMMENT", "body": body, "comments": comments}
        self._client.write("POST", f"pulls/{number}/reviews", PULLS, review)

    def delete_review_comment(self, comment_id: int) -> None:
        self._delete(f"pulls/comments/{comment_id}")

    def failed_jobs(self, run_id: int, attempt: int) -> list[jobs.Job]:
        return jobs.failed_jobs(self._client, run_id, attempt)

    def job_log(self, job_id: int) -> Iterator[bytes]:
        """Raw chunks, fetched as they are read. A log that cannot be read to its end is a HostError."""
        return jobs.job_log(self._client, job_id)

    def rerun_failed_jobs(self, run_id: int) -> None:
        self._client.write("POST", f"actions/runs/{run_id}/rerun-failed-jobs", "actions", {})

    def _comments(self, path: str) -> list[Comment]:
        return [comment.as_comment() for comment in self._client.items(list[replies.Comment], path, PULLS)]

    def _delete(self, path: str) -> None:
        with ignoring(404):
            self._client.write("DELETE", path, PULLS)


def _review_comment(suggestion: Suggestion) -> dict[str, Any]:
    comment = {"path": suggestion.path, "body": suggestion.body, "line": suggestion.end, "side": "RIGHT"}
    if suggestion.start < suggestion.end:
        comment |= {"start_line": suggestion.start, "start_side": "RIGHT"}
    return comment
