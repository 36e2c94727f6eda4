"""The Host protocol over GitHub's API. Each method costs one request in the usual case."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from github.IssueComment import IssueComment
from github.IssueEvent import IssueEvent
from github.PullRequest import PullRequest, ReviewComment
from github.PullRequestComment import PullRequestComment

from lld_guard.hosts.github import archive, checks, commits, neighbours, objects, runs
from lld_guard.hosts.github.client import PULLS, Client, encoded, ignoring, required, web_address
from lld_guard.hosts.github.conversions import as_change, as_comment, as_pull, is_bot, is_in
from lld_guard.hosts.github.retries import GRAPHQL_REFUSALS, StatusError
from lld_guard.hosts.protocol import WORKFLOW_LOGIN, RefusedError, Suggestion
from lld_guard.repo.proposal import Change
from lld_guard.repo.pull import Comment, Pull

_REFUSED_OR_UNSUPPORTED = (403, 404, 405, 410, 422)
_LABEL_COLOUR = "d93f0b"


class GitHubHost(Client):
    """It handles a pull request with its comments and labels. Every other subject has a module."""

    compare = commits.compare
    commit = commits.read_commit
    log = commits.read_log
    removals = commits.find_removals
    blobs_when_written = commits.blobs_when_written
    find_names = archive.find_names
    add_commit = commits.add_commit
    tree = objects.read_tree
    folders = objects.read_folders
    blobs = objects.read_blobs
    file = objects.read_file
    add_check_run = checks.add_check_run
    set_status = checks.set_status
    finished_checks = checks.finished_checks
    open_pulls = neighbours.open_pulls
    texts = objects.read_texts
    ended_jobs = runs.ended_jobs
    finished_runs = runs.finished_runs
    job_log = runs.job_log
    rerun_failed_jobs = runs.rerun_failed_jobs

    def __init__(
        self, *, api_url: str, graphql_url: str, server_url: str, repository: str, token: str, login: str = ""
    ) -> None:
        """Giving the token's `login`, where it is known, saves a request."""
        token = token.strip()
        super().__init__(api_url, graphql_url, repository, token)
        self._web_root = f"{web_address(server_url)}/{repository}"
        self._is_installation = token.startswith("ghs_")
        self._login = login
        self._writers: dict[str, bool] = {}

    def url(self, kind: Literal["blob", "commit", "tree"], ref: str, path: str = "") -> str:
        return f"{self._web_root}/{kind}/{encoded(ref)}" + (f"/{encoded(path)}" if path else "")

    def pause(self, seconds: float) -> None:
        self.retries.sleep(seconds)

    def pull(self, number: int) -> Pull:
        return self.read(f"read pull request {number}", PULLS, lambda: as_pull(self.repo.get_pull(number)))

    def find_pulls(self, head_repository: str, head_branch: str, sha: str | None) -> list[Pull]:
        """The open pull requests of this branch, at `sha` if given. Each costs one more request."""

        def matching_number(pull: PullRequest) -> int | None:
            is_match = pull.head.ref == head_branch and sha in (None, pull.head.sha)
            return pull.number if is_match and is_in(pull.head, head_repository) else None

        listing = self.repo.get_pulls(state="open", head=f"{head_repository.partition('/')[0]}:{head_branch}")
        numbers = self.items("list pull requests", PULLS, listing, matching_number)
        # The list leaves out how many files a pull request changes.
        return [self.pull(number) for number in numbers if number]

    def changes(self, number: int) -> Sequence[Change]:
        files = self.repo.get_pull(number).get_files()
        with ignoring(commits.DIFF_TOO_LARGE):
            return self.items(f"list the files of pull request {number}", PULLS, files, as_change)
        return ()

    def is_self(self, login: str) -> bool:
        if not login:
            return False
        self._login = self._login or self._ask_own_login()
        return login.casefold() == self._login.casefold()

    def can_write(self, login: str) -> bool:
        if login and login not in self._writers:
            role = "none"
            with ignoring(404):
                ask = partial(self.repo.get_collaborator_permission, login)
                role = self.read(f"read the access of {login}", "metadata", ask)
            self._writers[login] = role in ("admin", "write")
        return self._writers.get(login, False)

    def comments(self, number: int) -> Sequence[Comment]:
        return self.items("list comments", PULLS, self.repo.get_issue(number).get_comments(), as_comment)

    def add_comment(self, number: int, body: str) -> Comment:
        issue = self.repo.get_issue(number)
        comment = self.write(
            "add a comment",
            PULLS,
            lambda: as_comment(issue.create_comment(body)),
            lambda: self._own_comment(self.comments(number), body),
        )
        self._login = comment.author or self._login
        return comment

    def edit_comment(self, comment_id: int, body: str) -> None:
        self.write("edit a comment", PULLS, partial(self._comment(comment_id).edit, body))

    def delete_comment(self, comment_id: int) -> None:
        with ignoring(404):
            self.write("delete a comment", PULLS, self._comment(comment_id).delete)

    def acknowledge(self, comment_id: int) -> None:
        self.write("react to a comment", PULLS, partial(self._comment(comment_id).create_reaction, "eyes"))

    def review_comments(self, number: int) -> Sequence[Comment]:
        listing = self.repo.get_pull(number).get_review_comments()
        return self.items("list review comments", PULLS, listing, as_comment)

    def add_review(self, number: int, sha: str, body: str, suggestions: Sequence[Suggestion]) -> None:
        pull, commit = self.repo.get_pull(number), self.repo.get_commit(sha)
        comments = [_review_comment(suggestion) for suggestion in suggestions]

        def landed() -> bool:
            found = self.review_comments(number)
            return all(self._own_comment(found, suggestion.body) for suggestion in suggestions)

        create = partial(pull.create_review, commit, body, "COMMENT", comments)
        self.write("add a review", PULLS, create, landed)

    def delete_review_comment(self, comment_id: int) -> None:
        comment = self.known(PullRequestComment, url=f"{self.repo.url}/pulls/comments/{comment_id}")
        with ignoring(404):
            self.write("delete a review comment", PULLS, comment.delete)

    def add_label(self, number: int, label: str) -> None:
        issue = self.repo.get_issue(number)
        add = partial(self.write, "add a label", PULLS, lambda: issue.add_to_labels(label))
        try:
            # GitHub creates a missing label by itself, but does not promise to.
            with ignoring(404, 422):
                add()
                return
        except StatusError as error:
            if error.permission and not self._has_label(label):
                why = f"the label {label} does not exist, and to create it the token needs `issues: write`"
                raise RefusedError(why, "issues: write") from None
            raise
        with ignoring(422):
            self.write("create a label", "issues", partial(self.repo.create_label, label, _LABEL_COLOUR))
        add()

    def remove_label(self, number: int, label: str) -> None:
        with ignoring(404):
            self.write("remove a label", PULLS, self.raw("DELETE", f"issues/{number}/{_label_path(label)}"))

    def label_remover(self, number: int, label: str) -> str | None:
        def remover(event: IssueEvent) -> str | None:
            """None for an event about something else; empty unless a person removed the label."""
            if event.event not in ("labeled", "unlabeled") or not event.label:
                return None
            if event.label.name.casefold() != label.casefold():
                return None
            actor = event.actor if event.event == "unlabeled" else None
            return actor.login if actor and not is_bot(actor.login, actor.type) else ""

        logins = self.items("list events", PULLS, self.repo.get_issue(number).get_events(), remover)
        return next((login for login in reversed(logins) if login is not None), None) or None

    def _has_label(self, label: str) -> bool:
        with ignoring(404):
            self.read("read a label", PULLS, self.raw("GET", _label_path(label)))
            return True
        return False

    def _ask_own_login(self) -> str:
        """A wrong guess would post a second comment, so an outage is an error and never the default."""

        def ask() -> str:
            # REST's `/user` is closed to installation tokens.
            viewer = required(required(self.graphql("query { viewer { login } }"))["viewer"])
            return str(viewer["login"].removesuffix("[bot]"))

        try:
            login = self.read("name the token's owner", "metadata", ask)
        except StatusError as error:
            if error.status in _REFUSED_OR_UNSUPPORTED or error.types & GRAPHQL_REFUSALS:
                return WORKFLOW_LOGIN
            raise
        # REST puts the suffix on every App's login; GraphQL does not always.
        return f"{login}[bot]" if self._is_installation or f"{login}[bot]" == WORKFLOW_LOGIN else login

    def _comment(self, comment_id: int) -> IssueComment:
        return self.known(IssueComment, url=f"{self.repo.url}/issues/comments/{comment_id}")

    def _own_comment(self, comments: Sequence[Comment], body: str) -> Comment | None:
        """Our newest comment with this text. GitHub may change the white space in it."""
        same = (comment for comment in reversed(comments) if comment.body.split() == body.split())
        return next((comment for comment in same if self.is_self(comment.author)), None)


def _review_comment(suggestion: Suggestion) -> ReviewComment:
    comment = ReviewComment(path=suggestion.path, body=suggestion.body, line=suggestion.end, side="RIGHT")
    if suggestion.start < suggestion.end:
        comment.update({"start_line": suggestion.start, "start_side": "RIGHT"})
    return comment


def _label_path(label: str) -> str:
    """For raw calls: PyGithub's methods do not escape a slash in a label's name."""
    return f"labels/{encoded(label, safe='')}"
