"""Which review each workflow event asks for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from lld_guard.action.inputs import Inputs, Runner
from lld_guard.errors import UsageError
from lld_guard.findings import quote
from lld_guard.hosts.github import events
from lld_guard.hosts.github.host import GitHubHost
from lld_guard.hosts.protocol import Pull
from lld_guard.lineage.layout import DESIGN_NAME
from lld_guard.review.job import Job, Outcome
from lld_guard.review.pipeline import review_commit, review_pull
from lld_guard.review.steering import commands_in

_FAILED_RUN = ("failure", "timed_out", "startup_failure")
# Runs of any other event are on the default branch, whatever pull request they concern.
_HEAD_EVENTS = ("pull_request", "pull_request_target", "push", "workflow_dispatch")


@dataclass(frozen=True, slots=True)
class Task:
    sha: str
    """The commit whose check run reports it, if the review cannot be done."""
    review: Callable[[], Outcome]


@dataclass(frozen=True, slots=True)
class NothingToDo:
    why: str


def choose(host: GitHubHost, runner: Runner, inputs: Inputs) -> Task | NothingToDo:
    if inputs.outcome in ("cancelled", "skipped"):
        return NothingToDo(f"The logged step was {inputs.outcome}, which is no attempt.")
    job = Job(runner.sha, inputs.name, inputs.config, inputs.paths, inputs.lineage, inputs.fail_on)
    if inputs.logs:
        from lld_guard.action import log_sources

        job = replace(job, summarize=log_sources.from_files(inputs, runner))
        # A CI workflow also runs on pushes, where there is no pull request but the summary still helps.
        if runner.event_name not in events.EVENTS and runner.sha:
            return Task(job.sha, partial(review_commit, host, job.sha, None, job))

    match event := events.parse_event(runner.event_name, _payload(runner)):
        case events.PullRequestEvent():
            is_removal = event.action == "unlabeled" and not event.sender_is_bot
            job = replace(job, sha=event.head_sha, run_id=runner.run_id)
            job = replace(job, unlabeled=(event.label, event.sender) if is_removal else None)
            return Task(job.sha, lambda: review_pull(host, event.pull or host.pull(event.number), job))
        case events.IssueCommentEvent():
            if event.action != "created" or not event.is_pull_request or not commands_in(event.comment):
                return NothingToDo("This is no new command on a pull request.")
            pull = host.pull(event.number)
            return Task(pull.head, partial(review_pull, host, pull, replace(job, comment=event.comment)))
        case events.WorkflowRunEvent():
            return _after_run(host, event, job, runner, inputs)
        case events.MergeGroupEvent():
            job = replace(job, sha=event.head_sha)
            return Task(job.sha, partial(_review_queued, host, event, job))


def _payload(runner: Runner) -> bytes:
    try:
        return runner.event_path.read_bytes()
    except OSError as error:
        raise UsageError(
            f"cannot read GITHUB_EVENT_PATH, {quote(str(runner.event_path))}: {error.strerror}"
        ) from None


def _review_queued(host: GitHubHost, event: events.MergeGroupEvent, job: Job) -> Outcome:
    return review_commit(host, event.base_sha, host.pull(event.number) if event.number else None, job)


def _after_run(
    host: GitHubHost, event: events.WorkflowRunEvent, job: Job, runner: Runner, inputs: Inputs
) -> Task | NothingToDo:
    """Nothing that the finished run made is trusted: it only says which pull request to look at."""
    is_design = job.name == DESIGN_NAME
    if event.action != "completed" or event.event not in _HEAD_EVENTS:
        return NothingToDo("This is no finished run of a pull request's head.")
    if not is_design:
        from lld_guard.action import log_sources

        # GitHub calls a run that passed its time limit cancelled.
        is_judged = event.conclusion in ("success", "cancelled", *_FAILED_RUN)
        if not (from_jobs := is_judged and log_sources.from_jobs(host, event, inputs)):
            return NothingToDo(f"The run ended as {quote(event.conclusion)}, which is no attempt.")
        job = replace(job, summarize=job.summarize or from_jobs, workflow=event.path or event.name)
    pulls = _pulls_of(host, event, runner)
    if len(pulls) != 1:
        found = "More than one open pull request has" if pulls else "No open pull request has"
        return NothingToDo(f"{found} this run's commit as its head, so nothing is written.")
    if is_design:
        job = replace(job, run_id=event.id if event.conclusion in _FAILED_RUN else None)
    return Task(event.head_sha, partial(review_pull, host, pulls[0], replace(job, sha=event.head_sha)))


def _pulls_of(host: GitHubHost, event: events.WorkflowRunEvent, runner: Runner) -> list[Pull]:
    if not (event.head_repository and event.head_branch):
        return []
    pulls = host.find_pulls(event.head_owner, event.head_branch, event.head_repository, event.head_sha)
    if pulls or event.head_repository.casefold() != runner.repository.casefold():
        return pulls
    # The head may have moved on by no more than our own lineage commit. The review finds that out.
    named = map(host.pull, event.pull_requests)
    return [
        pull for pull in named if pull.is_open and not pull.is_fork and pull.head_branch == event.head_branch
    ]
