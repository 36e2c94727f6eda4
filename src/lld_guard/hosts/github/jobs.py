"""A workflow run's failed jobs, and their logs."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

import requests
from github.Requester import Requester
from github.WorkflowJob import WorkflowJob
from github.WorkflowRun import WorkflowRun

from lld_guard.hosts.github.client import TIMEOUT_SECONDS, Client
from lld_guard.hosts.github.retries import BACKOFF_SECONDS, StatusError, TemporaryError, network_failure
from lld_guard.hosts.protocol import HostError

FAILED = ("failure", "timed_out")
GONE = (404, 410)
CHUNK_BYTES = 1 << 16
MAX_LOG_BYTES = 1 << 30
MAX_LOG_SECONDS = 600


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    name: str
    url: str
    failed_step: str
    """Empty where no step is to blame."""


def failed_jobs(client: Client, run_id: int, attempt: int) -> list[Job]:
    run = client.known(
        WorkflowRun, jobs_url=f"{client.repo.url}/actions/runs/{run_id}/attempts/{attempt}/jobs"
    )
    return [
        job
        for job in client.items(f"list the jobs of run {run_id}", "actions", run.jobs(), _if_failed)
        if job
    ]


def _if_failed(job: WorkflowJob) -> Job | None:
    if job.conclusion not in FAILED:
        return None
    # The step that a timeout stops is marked as cancelled.
    step = next((step.name for step in job.steps or () if step.conclusion in (*FAILED, "cancelled")), "")
    return Job(job.id, job.name, job.html_url or "", step)


def rerun_failed_jobs(client: Client, run_id: int) -> None:
    def is_running() -> bool:
        return (
            client.read(f"read run {run_id}", "actions", lambda: client.repo.get_workflow_run(run_id).status)
            != "completed"
        )

    # PyGithub's `rerun_failed_jobs` gives False for a refusal, without its reason.
    rerun = client.raw("POST", f"actions/runs/{run_id}/rerun-failed-jobs")
    client.write("run the failed jobs again", "actions", rerun, is_running)


def job_log(client: Client, job_id: int) -> Iterator[bytes]:
    deadline = time.monotonic() + MAX_LOG_SECONDS
    given = 0
    for backoff in (*BACKOFF_SECONDS, None):
        received = 0
        try:
            for chunk in _download(client, job_id):
                received += len(chunk)
                # Failures are at the end of a log, so one that is cut short must not look whole.
                if received > MAX_LOG_BYTES or time.monotonic() > deadline:
                    raise HostError(
                        f"the log of job {job_id} is over {MAX_LOG_BYTES >> 20} MiB, or took too long to read"
                    )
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
    subject = f"the log of job {job_id}"
    location = client.read(
        f"find {subject}", "actions", client.repo_for_logs.get_workflow_job(job_id).logs_url
    )
    if not location.startswith(("https://", f"{urlsplit(client.github.requester.base_url).scheme}://")):
        raise HostError(f"GitHub gave no secure address for {subject}")
    with client.retries.run(lambda: _open(location, subject)) as response:
        yield from response.iter_content(CHUNK_BYTES)


def _open(location: str, subject: str) -> requests.Response:
    try:
        # The address is signed and on another host: it gets no token, and nothing from ~/.netrc either.
        response = requests.get(location, stream=True, timeout=TIMEOUT_SECONDS, auth=Requester.noopAuth)
    except requests.RequestException as error:
        raise network_failure(subject, error) from None
    if response.status_code == 200:
        return response
    response.close()
    message = f"the host of {subject} answered {response.status_code}"
    if response.status_code in GONE:
        raise StatusError(message, response.status_code)
    raise (TemporaryError if response.status_code >= 500 else HostError)(message)
