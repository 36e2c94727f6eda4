"""A workflow run's failed jobs, and their logs."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

import requests
from github.Requester import Requester

from lld_guard.hosts.github import replies
from lld_guard.hosts.github.client import Client
from lld_guard.hosts.github.transport import TIMEOUT_SECONDS, PassingError, network_failure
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
    pages = client.pages(replies.Jobs, f"actions/runs/{run_id}/attempts/{attempt}/jobs", "actions")
    return [
        Job(job.id, job.name, job.html_url or "", _failed_step(job))
        for page in pages
        for job in page.jobs
        if job.conclusion in FAILED
    ]


def _failed_step(job: replies.Job) -> str:
    # The step that a timeout stops is marked as cancelled.
    return next((step.name for step in job.steps if step.conclusion in (*FAILED, "cancelled")), "")


def job_log(client: Client, job_id: int) -> Iterator[bytes]:
    reply = client.get(f"actions/jobs/{job_id}/logs", "actions")
    if reply.status != 302:
        yield reply.text.encode()
        return
    location = reply.headers.get("location", "")
    if not location.startswith(("https://", f"{urlsplit(client.root).scheme}://")):
        raise HostError(f"GitHub gave no secure address for the log of job {job_id}")
    subject = f"the log of job {job_id}"
    deadline = time.monotonic() + MAX_LOG_SECONDS
    size = 0
    with client.transport.retrying(lambda: _open(location, subject), is_read=True) as response:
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
    kind = PassingError if response.status_code >= 500 else HostError
    raise kind(f"the host of {subject} answered {response.status_code}")
