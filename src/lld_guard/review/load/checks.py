"""Reading what jobs have published for tool output under our name."""

from lld_guard.hosts.protocol import CheckRun, Host, RefusedError
from lld_guard.review.job import Job, check_name
from lld_guard.review.rivals import Result


def load_results(host: Host, job: Job) -> list[tuple[Result, CheckRun]]:
    """Oldest first, since the last check that no job made, as when a waiver turned it green."""
    if job.reporter is None:
        return []
    try:
        checks = host.finished_checks(job.sha, check_name(job.name))
    except RefusedError:
        # A token that may not read check runs has written none.
        return []
    results: list[tuple[Result, CheckRun]] = []
    for check in checks:
        if result := Result.from_tag(check.tag):
            results.append((result, check))
        elif check.passed:
            results.clear()
    return results
