"""One push from start to end: read, find, decide, publish."""

import contextlib
from dataclasses import replace
from operator import attrgetter

from lld_guard.errors import CouldNotCheckError, GuardError
from lld_guard.findings import quote
from lld_guard.hosts.protocol import Comparison, Host, Pull, RefusedError
from lld_guard.lineage.layout import LINEAGE_BRANCH, is_lineage
from lld_guard.report.model import Report
from lld_guard.report.view import Context
from lld_guard.review import deciding, publisher
from lld_guard.review.examiner import Examiner
from lld_guard.review.heads import stands_for
from lld_guard.review.job import Job, Outcome, OvertakenError
from lld_guard.review.memory import Memory, recall
from lld_guard.review.proposal import HostedProposal, Objects
from lld_guard.review.publication import Publication
from lld_guard.review.steering import obey_commands, obey_label
from lld_guard.review.writes import Writes
from lld_guard.state.model import Decisions, State

_MAX_ROUNDS = 5
_WHAT_IS_CHECKED = attrgetter("head", "base_branch", "head_branch", "body", "changed_files", "is_open")


def review_pull(host: Host, pull: Pull, job: Job) -> Outcome:
    """`pull` may be out of date, as an event's payload is: it is read again before anything is written."""
    objects = Objects(host)
    for _ in range(_MAX_ROUNDS):
        if job.comment:
            # A command is about the pull request, not about a commit.
            job = replace(job, sha=pull.head)
            if not pull.is_open:
                return Outcome(Report().with_notes("The pull request is closed."))
        is_head = pull.head == job.sha or stands_for(objects, pull.head) == stands_for(objects, job.sha)
        if not (is_head and pull.is_open):
            why = "This commit is no longer the head" if pull.is_open else "The pull request is closed"
            note = f"{why}, so the comment, the label and the lineage stay as they are."
            return _check_only(objects, pull, host.compare(pull.base_branch, job.sha), job, note)
        try:
            return _review_head(objects, pull, job)
        except OvertakenError:
            pull = host.pull(pull.number)
        except RefusedError:
            # The base branch in an old payload may be gone by now.
            known, pull = pull, host.pull(pull.number)
            if pull.base_branch == known.base_branch:
                raise
    raise CouldNotCheckError("the pull request kept changing while it was being checked; run this again")


def review_commit(host: Host, base: str, pull: Pull | None, job: Job) -> Outcome:
    """Only a check run, on a commit that is no pull request's head, under the decisions made on `pull`."""
    return _check_only(Objects(host), pull, Comparison(base, base), job)


def _review_head(objects: Objects, known: Pull, job: Job) -> Outcome:
    host = objects.host
    proposal = HostedProposal(objects, known, known.head, host.compare(known.base_branch, known.head))
    examiner = Examiner(proposal, job)
    memory = recall(host, known, examiner)
    sha = stands_for(objects, known.head) if _may_be_lineage(examiner, memory.state) else known.head
    steering = obey_commands(host, memory, examiner)
    is_blind = deciding.is_blind(job, memory.state)
    report = Report() if is_blind else examiner.report(steering.state.decisions).with_notes(*memory.notes)

    pull = host.pull(known.number)
    if _WHAT_IS_CHECKED(pull) != _WHAT_IS_CHECKED(known):
        raise OvertakenError
    if memory.is_newer:
        return (
            Outcome(report.with_notes(*memory.notes)) if is_blind else _publish_check(host, examiner, report)
        )

    state = obey_label(host, pull, memory, steering.state, examiner)
    state = deciding.noting_workflow(state, job, report, sha)
    context = _context(host, pull, examiner, memory, state)
    run = Publication(
        objects, pull, sha, examiner, memory, state, report, context, Writes(is_fork=pull.is_fork)
    )
    if is_blind:
        return publisher.publish_decisions(run, steering)
    if deciding.is_aside(state, job, sha):
        run.report = report.with_notes(
            f"The comment and the history under this name follow {quote(state.workflow)}."
        )
        return publisher.publish_aside(run, steering)
    deciding.judge_push(run)
    outcome = publisher.publish_verdict(run, steering)
    if run.is_overtaken and run.has_shown and not (job.summarize or job.mending):
        _mend(run)
    return outcome


def _mend(run: Publication) -> None:
    """GitHub has no conditional write, so we may just have written over the newer push's run. Do it again."""
    with contextlib.suppress(GuardError):
        pull = run.host.pull(run.pull.number)
        review_pull(run.host, pull, replace(run.examiner.job, sha=pull.head, run_id=None, mending=run.state))


def _may_be_lineage(examiner: Examiner, state: State) -> bool:
    """Whether it is worth a request to ask if the head is a commit of lineage files only."""
    has_committed = examiner.settings.lineage == "pr" and bool(state.drafts)
    return has_committed or any(is_lineage(change.path) for change in examiner.proposal.changes)


def _context(host: Host, pull: Pull, examiner: Examiner, memory: Memory, state: State) -> Context:
    commits_to_pull = examiner.settings.lineage == "pr" and not pull.is_fork
    return Context(
        name=examiner.job.name,
        sha=examiner.job.sha,
        url=host.url,
        lineage_branch=pull.head_branch if commits_to_pull else LINEAGE_BRANCH,
        profile_by=state.decisions.profile_by,
        elsewhere=memory.trail.mistakes_elsewhere() if memory.trail else {},
    )


def _check_only(
    objects: Objects, pull: Pull | None, comparison: Comparison, job: Job, *notes: str
) -> Outcome:
    examiner = Examiner(HostedProposal(objects, pull, job.sha, comparison), job)
    decisions = recall(objects.host, pull, examiner).state.decisions if pull else Decisions()
    return _publish_check(objects.host, examiner, examiner.report(decisions).with_notes(*notes))


def _publish_check(host: Host, examiner: Examiner, report: Report) -> Outcome:
    context = Context(examiner.job.name, examiner.job.sha, host.url)
    return publisher.publish_check(host, report, examiner.pages, context)
