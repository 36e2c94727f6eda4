"""The one way through a review, for every event: load, decide, publish."""

import contextlib
from dataclasses import replace

from lld_guard.errors import CouldNotCheckError, GuardError
from lld_guard.hosts.protocol import Host, RefusedError
from lld_guard.repo.pull import Pull
from lld_guard.report.model import Report
from lld_guard.report.view import Context
from lld_guard.review.commands.decisions import DECISIONS
from lld_guard.review.commands.pending import commands_in
from lld_guard.review.decide import decide
from lld_guard.review.job import Job, OvertakenError
from lld_guard.review.load.loader import load
from lld_guard.review.load.proposal import Objects
from lld_guard.review.load.results import Summarizer
from lld_guard.review.outcome import Outcome, ShowCheck
from lld_guard.review.publish.publisher import Published, publish
from lld_guard.review.snapshot import Snapshot

_MAX_ROUNDS = 5


def review(host: Host, job: Job, pull: Pull | None, summarize: Summarizer | None = None) -> Published:
    """After a lost race, the same three steps run again on the pull request as it is by then."""
    objects = Objects(host)
    for _ in range(_MAX_ROUNDS):
        if pull and job.comment:
            # A command is about the pull request, not about a commit.
            job = replace(job, sha=pull.head)
        try:
            snapshot = load(objects, job, pull, summarize)
            outcome = decide(snapshot)
            published = publish(objects, snapshot, outcome)
        except OvertakenError:
            pull = pull and host.pull(pull.number)
        except RefusedError:
            # The base branch in an old payload may be gone by now.
            known, pull = pull, pull and host.pull(pull.number)
            if not (known and pull) or pull.base_branch == known.base_branch:
                raise
        else:
            if pull and published.may_hide_newer and not (job.is_for_logs or job.overwritten_with):
                with contextlib.suppress(GuardError):
                    pull = host.pull(pull.number)
                    review(
                        host, replace(job, sha=pull.head, run_id=None, overwritten_with=outcome.state), pull
                    )
            return published
    raise CouldNotCheckError("the pull request kept changing while it was being checked; run this again")


def report_failure(host: Host, job: Job, error: GuardError) -> Published:
    """Without a check, a pull request that requires one would wait for ever and say nothing."""
    # A question to the bot has no say in the verdict, even if it cannot be answered.
    verbs = {command.verb for command in commands_in(job.comment)} if job.comment else {"recheck"}
    writes = (ShowCheck(),) if verbs & {"recheck", *DECISIONS} else ()
    outcome = Outcome(Report.failed(str(error)), Context(job.name, job.sha, host.url), writes=writes)
    return publish(Objects(host), Snapshot(job), outcome)
