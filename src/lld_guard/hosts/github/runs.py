"""Workflow runs: their jobs, how each of those ended, and their logs, which GitHub keeps on another host."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

import requests
from github.WorkflowJob import WorkflowJob
from github.WorkflowRun import WorkflowRun

from lld_guard.hosts.github.client import CHUNK_BYTES, Client, ignoring
from lld_guard.hosts.github.retries import BACKOFF_SECONDS, network_failure
from lld_guard.hosts.protocol import HostError
from lld_guard.logs.results import Ending
from lld_guard.repo.tree import name_in

# A run of any other event tests a pull request, which a fork may send from a branch of the same name.
_ON_THE_BRANCH = ("push", "schedule", "workflow_dispatch")
FAILED = ("failure", "timed_out")
# Each costs a request, and a matrix that fails fast cancels dozens of jobs.
MAX_JOBS_EXPLAINED = 10
SHORTEST_TIME_LIMIT = timedelta(minutes=1)
# GitHub's words on a job that did not run to its end, the most telling first.
_ENDINGS = {
    "awaiting a runner": Ending.NEVER_STARTED,
    "not acquired by runner": Ending.NEVER_STARTED,
    "job was not started": Ending.NEVER_STARTED,
    "exceeded the maximum execution time": Ending.TIMED_OUT,
    "lost communication with the server": None,
    "received a shutdown signal": None,
}
_SUPERSEDED = "higher priority waiting request"
MAX_LOG_BYTES = 1 << 30
MAX_LOG_SECONDS = 600


class FinishedRun(NamedTuple):
    id: int
    attempt: int
    has_failed: bool
    url: str
    sha: str
    created_at: datetime


def finished_runs(client: Client, workflow: str, branch: str) -> list[FinishedRun]:
    """Of the last hundred that finished, those that passed or failed on the branch itself, newest first."""

    def finished(run: WorkflowRun) -> FinishedRun | None:
        if run.event not in _ON_THE_BRANCH or run.conclusion not in ("success", *FAILED):
            return None
        has_failed = run.conclusion in FAILED
        return FinishedRun(run.id, run.run_attempt, has_failed, run.html_url, run.head_sha, run.created_at)

    listing = client.repo.get_workflow(name_in(workflow)).get_runs(branch=branch, status="completed")
    # The pull request may be the one that adds the workflow.
    with ignoring(404):
        pages = client.pages("list the runs on the base branch", "actions", listing, finished)
        return list(filter(None, next(pages)))
    return []


@dataclass(frozen=True, slots=True)
class EndedJob:
    id: int
    name: str
    conclusion: str
    failed_steps: tuple[str, ...]
    """Also the step that was running when the job was stopped."""
    duration: timedelta = timedelta()
    ending: Ending | None = None
    reason: str = ""
    """GitHub's own words on a job that did not run to its end."""

    @property
    def has_failed(self) -> bool:
        """Also one that passed its time limit or never got a runner, which GitHub calls cancelled."""
        return self.conclusion in FAILED or self.ending is not None


def ended_jobs(client: Client, run_id: int, attempt: int) -> list[EndedJob]:
    url = f"{client.repo.url}/actions/runs/{run_id}/attempts/{attempt}/jobs"
    listing = client.known(WorkflowRun, jobs_url=url).jobs()
    listed = client.items(f"list the jobs of run {run_id}", "actions", listing, _as_job)
    jobs = {job.id: job for job in listed}
    unclear = sorted(filter(is_unclear, jobs.values()), key=lambda job: -job.duration)
    for job in unclear[:MAX_JOBS_EXPLAINED]:
        messages = _annotations(client, job.id)
        if any(_SUPERSEDED in message.lower() for message in messages):
            break
        jobs[job.id] = _explained(job, messages)
    return list(jobs.values())


def _as_job(job: WorkflowJob) -> EndedJob:
    steps = job.steps or []
    failed = tuple(step.name for step in steps if step.conclusion in (*FAILED, "cancelled"))
    duration = job.completed_at - job.started_at if job.started_at and job.completed_at else timedelta()
    ending = Ending.NEVER_STARTED if job.conclusion == "failure" and not steps else None
    ending = Ending.TIMED_OUT if job.conclusion == "timed_out" else ending
    return EndedJob(job.id, job.name, job.conclusion or "", failed, duration, ending)


def is_unclear(job: EndedJob) -> bool:
    if job.conclusion == "cancelled":
        return job.duration >= SHORTEST_TIME_LIMIT
    return job.conclusion in FAILED and bool(job.ending or not job.failed_steps)


def _annotations(client: Client, job_id: int) -> list[str]:
    """A job is also a check run, with the same id. If the token may not read it, only its log explains it."""
    listing = client.repo.get_check_run(job_id).get_annotations()
    with ignoring(403, 404):
        task = f"list the annotations of job {job_id}"
        return client.items(task, "checks", listing, lambda note: note.message or "")
    return []


def _explained(job: EndedJob, messages: list[str]) -> EndedJob:
    for words, ending in _ENDINGS.items():
        if reason := next((message for message in messages if words in message.lower()), None):
            return replace(job, ending=ending or job.ending, reason=reason)
    return job


def rerun_failed_jobs(client: Client, run_id: int) -> None:
    def is_running() -> bool:
        run = client.repo.get_workflow_run(run_id)
        return client.read(f"read run {run_id}", "actions", lambda: run.status != "completed")

    # PyGithub's `rerun_failed_jobs` gives False for a refusal, without its reason.
    rerun = client.raw("POST", f"actions/runs/{run_id}/rerun-failed-jobs")
    client.write("run the failed jobs again", "actions", rerun, is_running)


def job_log(client: Client, job_id: int) -> Iterator[bytes]:
    """Raw chunks, fetched as they are read. A log that cannot be read to its end is a HostError."""
    deadline = time.monotonic() + MAX_LOG_SECONDS
    given = 0
    for backoff in (*BACKOFF_SECONDS, None):
        received = 0
        try:
            for chunk in _download(client, job_id):
                received += len(chunk)
                # Failures are at the end of a log, so one that is cut short must not look whole.
                if received > MAX_LOG_BYTES or time.monotonic() > deadline:
                    size = f"{MAX_LOG_BYTES >> 20} MiB"
                    raise HostError(f"the log of job {job_id} is over {size}, or took too long to read")
                # A download that starts again passes over what was given before it broke off.
                if received > given:
                    yield chunk[given - received :]
                    given = received
            return
        except requests.RequestException as error:
            failure = network_failure(f"the rest of the log of job {job_id}", error)
            if backoff is None:
                raise failure from None
            client.retries.wait_or_raise(failure, backoff)


def _download(client: Client, job_id: int) -> Iterator[bytes]:
    locate = client.repo_for_downloads.get_workflow_job(job_id).logs_url
    with client.download(f"the log of job {job_id}", "actions", locate) as response:
        yield from response.iter_content(CHUNK_BYTES)
