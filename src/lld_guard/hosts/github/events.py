"""The events that start a workflow, cut down to what a review needs."""

import json
from datetime import datetime
from typing import Annotated, Any

from github import Github, GithubException
from github.IssueComment import IssueComment
from github.PullRequest import PullRequest
from pydantic import AliasPath, BaseModel, BeforeValidator, Field, PlainValidator, ValidationError

from lld_guard.errors import UsageError
from lld_guard.hosts.github.client import MALFORMED
from lld_guard.hosts.github.conversions import as_comment, as_pull, is_bot
from lld_guard.patterns import regex
from lld_guard.repo.pull import Comment, Pull

Sha = Annotated[str, Field(pattern=r"^(?:[0-9a-f]{40}|[0-9a-f]{64})$")]
_Text = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]
_IsGiven = Annotated[bool, BeforeValidator(lambda value: value is not None)]
QUEUE_BRANCH = regex(r"/pr-(\d{1,10})-[0-9a-f]+$")


class Model(BaseModel):
    # A run uses one of these, so each is compiled when first needed.
    model_config = {"frozen": True, "defer_build": True}


def _at(*path: str, **options: Any) -> Any:
    """A field read from deeper in the payload. It takes its default where the path meets a null."""
    return Field(validation_alias=AliasPath(*path), **options)


def _read_pull(pull: Any) -> Pull | None:
    try:
        return as_pull(Github().create_from_raw_data(PullRequest, pull))
    except (GithubException, *MALFORMED):
        return None


def _read_comment(comment: Any) -> Comment:
    try:
        return as_comment(Github().create_from_raw_data(IssueComment, comment))
    except (GithubException, *MALFORMED):
        raise ValueError("this is no comment") from None


def _numbers(pulls: object) -> list[object]:
    return [pull.get("number") for pull in pulls if isinstance(pull, dict)] if isinstance(pulls, list) else []


_Numbers = Annotated[tuple[int, ...], BeforeValidator(_numbers)]


class PullRequestEvent(Model):
    """`pull_request` and `pull_request_target`."""

    action: str = ""
    number: int = _at("pull_request", "number")
    head_sha: Sha = _at("pull_request", "head", "sha")
    sender: str = _at("sender", "login", default="")
    sender_type: str = _at("sender", "type", default="User")
    label: str = _at("label", "name", default="")
    """The label that was added or removed."""
    pull: Annotated[Pull | None, PlainValidator(_read_pull)] = _at("pull_request", default=None)
    """As it was at the time; None if the payload does not tell all of it."""

    @property
    def sender_is_bot(self) -> bool:
        return is_bot(self.sender, self.sender_type)


class IssueCommentEvent(Model):
    action: str
    number: int = _at("issue", "number")
    is_pull_request: _IsGiven = _at("issue", "pull_request", default=False)
    comment: Annotated[Comment, PlainValidator(_read_comment)]


class WorkflowRunEvent(Model):
    action: str
    id: int = _at("workflow_run", "id")
    run_attempt: int = _at("workflow_run", "run_attempt", default=1)
    name: _Text = _at("workflow_run", "name", default="")
    path: _Text = _at("workflow_run", "path", default="")
    event: str = _at("workflow_run", "event")
    conclusion: _Text = _at("workflow_run", "conclusion", default="")
    head_sha: Sha = _at("workflow_run", "head_sha")
    head_branch: _Text = _at("workflow_run", "head_branch", default="")
    head_repository: str = _at("workflow_run", "head_repository", "full_name", default="")
    """As owner/name; empty once a fork is deleted."""
    created_at: datetime | None = _at("workflow_run", "created_at", default=None)
    pull_requests: _Numbers = _at("workflow_run", "pull_requests", default=())
    """Empty for forks, and may hold pull requests that did not cause the run."""


class MergeGroupEvent(Model):
    action: str = ""
    head_sha: Sha = _at("merge_group", "head_sha")
    base_sha: Sha = _at("merge_group", "base_sha")
    head_ref: str = _at("merge_group", "head_ref")

    @property
    def number(self) -> int | None:
        return queued_pull(self.head_ref)


def queued_pull(branch: str) -> int | None:
    """The pull request that a merge queue's branch is named after."""
    match = QUEUE_BRANCH.search(branch)
    return int(match[1]) if match else None


Event = PullRequestEvent | IssueCommentEvent | WorkflowRunEvent | MergeGroupEvent
EVENTS: dict[str, type[Event]] = {
    "pull_request": PullRequestEvent,
    "pull_request_target": PullRequestEvent,
    "issue_comment": IssueCommentEvent,
    "workflow_run": WorkflowRunEvent,
    "merge_group": MergeGroupEvent,
}


def parse_event(name: str, payload: bytes) -> Event:
    if name not in EVENTS:
        raise UsageError(f"the event {name!r} is not supported; run lld-guard on {', '.join(EVENTS)}")
    try:
        return EVENTS[name].model_validate(json.loads(payload))
    except ValidationError as error:
        # Without the offending value, which is not ours to print.
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "the whole"
        raise UsageError(f"the {name} event's payload is malformed ({place}: {problem['msg']})") from None
    except (ValueError, RecursionError):
        raise UsageError(f"the {name} event's payload is not JSON") from None
