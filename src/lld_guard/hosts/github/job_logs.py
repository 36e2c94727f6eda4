"""The log of a job, which GitHub keeps on another host."""

import time
from collections.abc import Iterator
from urllib.parse import urlsplit

import requests
from github.Requester import Requester

from lld_guard.hosts.github.client import TIMEOUT_SECONDS, Client
from lld_guard.hosts.github.retries import BACKOFF_SECONDS, StatusError, TemporaryError, network_failure
from lld_guard.hosts.protocol import HostError

GONE = (404, 410)
CHUNK_BYTES = 1 << 16
MAX_LOG_BYTES = 1 << 30
MAX_LOG_SECONDS = 600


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
