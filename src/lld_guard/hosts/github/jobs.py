"""A workflow run's failed jobs, and how each of them ended."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta

from github.WorkflowJob import WorkflowJob
from github.WorkflowRun import WorkflowRun

from lld_guard.hosts.github.client import Client, ignoring
from lld_guard.logs.results import Ending
from lld_guard.patterns import regex

FAILED = ("failure", "timed_out")
# Each costs a request, and a matrix that fails fast cancels dozens of jobs.
MAX_JOBS_EXPLAINED = 10
SHORTEST_TIME_LIMIT = timedelta(minutes=1)
NO_RUNNER = regex(r"awaiting a runner|not acquired by runner|job was not started", re.I)
TIME_LIMIT = regex(r"exceeded the maximum execution time", re.I)
LOST_RUNNER = regex(r"lost communication with the server|received a shutdown signal", re.I)
SUPERSEDED = regex(r"higher priority waiting request", re.I)


@dataclass(frozen=True, slots=True)
class EndedJob:
    id: int
    name: str
    url: str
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
    jobs = {
        job.id: job for job in client.items(f"list the jobs of run {run_id}", "actions", listing, _as_job)
    }
    unclear = sorted(filter(is_unclear, jobs.values()), key=lambda job: -job.duration)
    for job in unclear[:MAX_JOBS_EXPLAINED]:
        messages = _annotations(client, job.id)
        if any(map(SUPERSEDED.search, messages)):
            break
        jobs[job.id] = _explained(job, messages)
    return list(jobs.values())


def _as_job(job: WorkflowJob) -> EndedJob:
    steps = job.steps or []
    failed = tuple(step.name for step in steps if step.conclusion in (*FAILED, "cancelled"))
    duration = job.completed_at - job.started_at if job.started_at and job.completed_at else timedelta()
    ending = Ending.NEVER_STARTED if job.conclusion == "failure" and not steps else None
    ending = Ending.TIMED_OUT if job.conclusion == "timed_out" else ending
    return EndedJob(job.id, job.name, job.html_url or "", job.conclusion or "", failed, duration, ending)


def is_unclear(job: EndedJob) -> bool:
    if job.conclusion == "cancelled":
        return job.duration >= SHORTEST_TIME_LIMIT
    return job.conclusion in FAILED and bool(job.ending or not job.failed_steps)


def _annotations(client: Client, job_id: int) -> list[str]:
    """A job is also a check run, with the same id. Without leave to read it, its log must do."""
    listing = client.repo.get_check_run(job_id).get_annotations()
    with ignoring(403, 404):
        return client.items(
            f"list the annotations of job {job_id}", "checks", listing, lambda note: note.message or ""
        )
    return []


def _explained(job: EndedJob, messages: list[str]) -> EndedJob:
    for words, ending in (
        (NO_RUNNER, Ending.NEVER_STARTED),
        (TIME_LIMIT, Ending.TIMED_OUT),
        (LOST_RUNNER, None),
    ):
        if reason := next(filter(words.search, messages), None):
            return replace(job, ending=ending or job.ending, reason=reason)
    return job


def rerun_failed_jobs(client: Client, run_id: int) -> None:
    def is_running() -> bool:
        return (
            client.read(f"read run {run_id}", "actions", lambda: client.repo.get_workflow_run(run_id).status)
            != "completed"
        )

    # PyGithub's `rerun_failed_jobs` gives False for a refusal, without its reason.
    rerun = client.raw("POST", f"actions/runs/{run_id}/rerun-failed-jobs")
    client.write("run the failed jobs again", "actions", rerun, is_running)
