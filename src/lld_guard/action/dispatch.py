"""Which review each workflow event asks for."""

from dataclasses import dataclass, replace

from lld_guard.action.inputs import Inputs, Runner
from lld_guard.errors import UsageError
from lld_guard.findings import quote
from lld_guard.hosts.github import events
from lld_guard.hosts.github.host import GitHubHost
from lld_guard.lineage.layout import DESIGN_NAME
from lld_guard.repo.pull import Pull
from lld_guard.review.commands import commands_in
from lld_guard.review.job import Job
from lld_guard.review.load.results import Summarizer
from lld_guard.review.lookups import has_verdict
from lld_guard.review.rivals import Reporter

_FAILED_RUN = ("failure", "timed_out", "startup_failure")
# Runs of any other event are on the default branch, whatever pull request they concern.
_HEAD_EVENTS = ("pull_request", "pull_request_target", "push", "workflow_dispatch")


@dataclass(frozen=True, slots=True)
class Task:
    job: Job
    number: int | None = None
    pull: Pull | None = None
    """None where the event does not hold all of it."""
    summarize: Summarizer | None = None


@dataclass(frozen=True, slots=True)
class NothingToDo:
    why: str


def choose(host: GitHubHost, runner: Runner, inputs: Inputs) -> Task | NothingToDo:
    if inputs.outcome in ("cancelled", "skipped"):
        return NothingToDo(f"The logged step was {inputs.outcome}, which is no attempt.")
    job, summarize = inputs.job, None
    if inputs.logs:
        from lld_guard.action import log_sources

        run_id = runner.run_id
        reporter = Reporter.of(runner.job, run_id, runner.run_attempt, runner.event_name) if run_id else None
        job = replace(job, is_for_logs=True, source=runner.job, reporter=reporter)
        summarize = log_sources.from_files(inputs, runner)
        # A CI workflow also runs on pushes, where there is no pull request but the summary still helps.
        if runner.event_name not in events.EVENTS and runner.sha:
            return Task(replace(job, base=job.sha), summarize=summarize)
    task = _for_event(host, runner, inputs, job)
    return replace(task, summarize=summarize) if summarize and isinstance(task, Task) else task


def _for_event(host: GitHubHost, runner: Runner, inputs: Inputs, job: Job) -> Task | NothingToDo:
    match event := events.parse_event(runner.event_name, _payload(runner)):
        case events.PullRequestEvent():
            is_removal = event.action == "unlabeled" and not event.sender_is_bot
            job = replace(job, sha=event.head_sha, run_id=runner.run_id)
            job = replace(job, unlabeled=(event.label, event.sender) if is_removal else None)
            return Task(job, event.number, event.pull)
        case events.IssueCommentEvent():
            return _after_comment(host, event, job)
        case events.WorkflowRunEvent():
            return _after_run(host, event, job, inputs.working_directory)
        case events.MergeGroupEvent():
            return Task(replace(job, sha=event.head_sha, base=event.base_sha), number=event.number)


def _payload(runner: Runner) -> bytes:
    try:
        return runner.event_path.read_bytes()
    except OSError as error:
        path = quote(str(runner.event_path))
        raise UsageError(f"cannot read GITHUB_EVENT_PATH, {path}: {error.strerror}") from None


def _after_comment(host: GitHubHost, event: events.IssueCommentEvent, job: Job) -> Task | NothingToDo:
    comment = replace(event.comment, is_edited=event.comment.is_edited or event.action != "created")
    no_command = NothingToDo("This is no new command on a pull request.")
    if not event.is_pull_request or (job.is_for_logs and not commands_in(comment)):
        return no_command
    pull = host.pull(event.number)
    # Even without a command, this run may have displaced the head's own from the concurrency group.
    if not commands_in(comment) and has_verdict(host, pull.head, job.name):
        return no_command
    return Task(replace(job, sha=pull.head, comment=comment, reporter=None), pull.number, pull)


def _after_run(host: GitHubHost, event: events.WorkflowRunEvent, job: Job, prefix: str) -> Task | NothingToDo:
    """Nothing that the finished run made is trusted: it only says which pull request to look at."""
    is_design = job.name == DESIGN_NAME
    if event.action != "completed" or event.event not in (*_HEAD_EVENTS, "merge_group"):
        return NothingToDo("This is no finished run of a pull request's head.")
    summarize = None
    if not is_design:
        from lld_guard.action import log_sources

        # GitHub calls a run that passed its time limit cancelled.
        is_judged = event.conclusion in ("success", "cancelled", *_FAILED_RUN)
        summarize = log_sources.from_jobs(host, event, prefix) if is_judged else None
        if not summarize:
            return NothingToDo(f"The run ended as {quote(event.conclusion)}, which is no attempt.")
        source = event.path or event.name
        reporter = Reporter.of(source, event.id, event.run_attempt, event.event, is_workflow=True)
        job = replace(job, is_for_logs=True, source=source, reporter=reporter)
    if event.event == "merge_group":
        if is_design:
            return NothingToDo("A merge queue's designs are checked on `merge_group`.")
        # The queue waits for our status on its own commit. As there, only the verdict is published.
        queued = replace(job, sha=event.head_sha, base=event.head_sha)
        return Task(queued, events.queued_pull(event.head_branch), summarize=summarize)
    pulls = _pulls_of(host, event, is_design)
    if len(pulls) != 1:
        found = "More than one open pull request has" if pulls else "No open pull request has"
        return NothingToDo(f"{found} this run's commit as its head, so nothing is written.")
    if is_design:
        job = replace(job, run_id=event.id if event.conclusion in _FAILED_RUN else None)
    return Task(replace(job, sha=event.head_sha), pulls[0].number, pulls[0], summarize)


def _pulls_of(host: GitHubHost, event: events.WorkflowRunEvent, is_design: bool) -> list[Pull]:
    if not (event.head_repository and event.head_branch):
        return []
    # A review of designs goes on from an old commit to the head, so the branch is enough for it.
    sha = None if is_design else event.head_sha
    pulls = host.find_pulls(event.head_repository, event.head_branch, sha)
    if pulls or event.head_repository.casefold() != host.repository.casefold():
        return pulls
    # The head may have moved on by no more than our own lineage commit. The review finds that out.
    named = (pull for pull in map(host.pull, event.pull_requests) if pull.head_branch == event.head_branch)
    return [pull for pull in named if pull.is_open and not pull.is_fork]
