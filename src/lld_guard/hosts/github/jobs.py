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
from lld_guard.hosts.github.retries import TemporaryError, network_failure
from lld_guard.hosts.protocol import HostError

FAILED = ("failure", "timed_out")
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


def job_log(client: Client, job_id: int) -> Iterator[bytes]:
    job = client.repo_for_logs.get_workflow_job(job_id)
    location = client.read(f"find the log of job {job_id}", "actions", job.logs_url)
    if not location.startswith(("https://", f"{urlsplit(client.github.requester.base_url).scheme}://")):
        raise HostError(f"GitHub gave no secure address for the log of job {job_id}")
    subject = f"the log of job {job_id}"
    deadline = time.monotonic() + MAX_LOG_SECONDS
    size = 0
    with client.retries.run(lambda: _open(location, subject), is_repeatable=True) as response:
        try:
            for chunk in response.iter_content(CHUNK_BYTES):
                size += len(chunk)
                # Failures are at the end of a log, so one that is cut short must not look whole.
                if size > MAX_LOG_BYTES or time.monotonic() > deadline:
                    raise HostError(f"{subject} is over {MAX_LOG_BYTES >> 20} MiB, or took too long to read")
                yield chunk
        except requests.RequestException as error:
            raise network_failure(f"the rest of {subject}", error) from None


def _open(location: str, subject: str) -> requests.Response:
    try:
        # The address is signed and on another host: it gets no token, and nothing from ~/.netrc either.
        response = requests.get(location, stream=True, timeout=TIMEOUT_SECONDS, auth=Requester.noopAuth)
    except requests.RequestException as error:
        raise network_failure(subject, error) from None
    if response.status_code == 200:
        return response
    response.close()
    kind = TemporaryError if response.status_code >= 500 else HostError
    raise kind(f"the host of {subject} answered {response.status_code}")
