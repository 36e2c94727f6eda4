"""The one way through a review, for every event: load, decide, publish."""

import contextlib
from dataclasses import replace

from lld_guard.errors import CouldNotCheckError, GuardError
from lld_guard.hosts.objects import Objects
from lld_guard.hosts.protocol import Host, HostError, RefusedError
from lld_guard.repo.pull import Pull
from lld_guard.report.model import Report
from lld_guard.report.view import Context
from lld_guard.review.commands import commands_in
from lld_guard.review.decide import decide
from lld_guard.review.decisions import DECISIONS
from lld_guard.review.job import Job, OvertakenError
from lld_guard.review.load.loader import load
from lld_guard.review.load.results import Summarizer
from lld_guard.review.lookups import has_verdict
from lld_guard.review.outcome import Outcome, ShowCheck
from lld_guard.review.publish.publisher import Published, publish
from lld_guard.review.snapshot import Snapshot

_MAX_ROUNDS = 5


def review(host: Host, job: Job, pull: Pull | None, summarize: Summarizer | None = None) -> Published:
    """Reviews the job's commit, and then the head too if that would be left without its verdict.

    Any run may have displaced the head's own waiting run from the concurrency group, or written over it.
    """
    objects = Objects(host)
    published, is_old_head = _review_commit(objects, job, pull, summarize)
    if pull and not job.is_for_logs and (is_old_head or published.overwritten_with):
        try:
            pull = host.pull(pull.number)
            job = replace(job, sha=pull.head, run_id=None, overwritten_with=published.overwritten_with)
            _review_commit(objects, job, pull, None)
        except GuardError as error:
            warnings = (*published.warnings, f"The newest commit was not checked: {error}")
            return replace(published, warnings=warnings)
    return published


def _review_commit(
    objects: Objects, job: Job, pull: Pull | None, summarize: Summarizer | None
) -> tuple[Published, bool]:
    """Also says whether the head has moved on. After a lost race, the same three steps run again."""
    for _ in range(_MAX_ROUNDS):
        if pull and job.comment:
            # A command is about the pull request, not about a commit.
            job = replace(job, sha=pull.head)
        try:
            snapshot = load(objects, job, pull, summarize)
            is_old_head = bool(pull and pull.is_open and job.base is None and snapshot.head is None)
            return publish(objects, snapshot, decide(snapshot)), is_old_head
        except OvertakenError:
            pull = pull and objects.host.pull(pull.number)
        except RefusedError:
            # The base branch in an old payload may be gone by now.
            known, pull = pull, pull and objects.host.pull(pull.number)
            if not (known and pull) or pull.base_branch == known.base_branch:
                raise
    raise CouldNotCheckError("the pull request kept changing while it was being checked; run this again")


def report_failure(host: Host, job: Job, number: int | None, error: GuardError) -> Published:
    """Without a check, a pull request that requires one would wait for ever and say nothing."""
    verbs = {command.verb for command in commands_in(job.comment)} if job.comment else {"recheck"}
    # A question to the bot replaces no verdict, even if it cannot be answered.
    commits = [job.sha] if verbs & {"recheck", *DECISIONS} else []
    with contextlib.suppress(HostError):
        if number and job.base is None:
            pull = host.pull(number)
            if not pull.is_open:
                commits = []
            elif not (job.is_for_logs or pull.head in commits or has_verdict(host, pull.head, job.name)):
                commits.insert(0, pull.head)
    published = Published(Report.failed(str(error)), Context(job.name, job.sha, host.url))
    for sha in commits:
        outcome = Outcome(Report.failed(str(error)), Context(job.name, sha, host.url), writes=(ShowCheck(),))
        published = publish(Objects(host), Snapshot(job), outcome)
    return published
