"""The order of the reads that make a Snapshot."""

from dataclasses import replace
from operator import attrgetter

from lld_guard.breaker.history import digest_of
from lld_guard.lineage.layout import LINEAGE_BRANCH, is_lineage
from lld_guard.repo.pull import Pull
from lld_guard.report.view import Context
from lld_guard.review.job import Job, OvertakenError
from lld_guard.review.load.blame import with_blame
from lld_guard.review.load.checks import count_failed_jobs, load_results
from lld_guard.review.load.heads import only_follows_base
from lld_guard.review.load.memory import load_memory, may_have_lineage, merge_lineage_state
from lld_guard.review.load.people import load_label_remover, load_write_access, notifies_nobody
from lld_guard.review.load.policy import load_policy
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.load.results import Summarizer, with_results
from lld_guard.review.objects import Objects
from lld_guard.review.snapshot import Snapshot

_WHAT_IS_CHECKED = attrgetter(
    "head", "base_branch", "trunk", "head_branch", "body", "changed_files", "is_open"
)


def load(objects: Objects, job: Job, pull: Pull | None, summarize: Summarizer | None) -> Snapshot:
    """`pull` may be out of date, as an event's payload is. Raises OvertakenError if that turns out so."""
    host = objects.host
    snapshot = Snapshot(job, pull, context=Context(job.name, job.sha, host.url, manual_url=job.manual_url))
    if pull and job.leaves_alone(pull) and (job.comment or not job.is_for_logs):
        return snapshot
    head = pull.head if pull and job.base is None and _is_for_head(objects, job, pull) else None
    proposal = HostedProposal(objects, pull, head or job.sha, job.base)
    snapshot = replace(snapshot, policy=load_policy(proposal, job))
    if pull:
        snapshot = replace(snapshot, memory=load_memory(host, pull, job), changes=proposal.changes)
    is_new_to_us = pull is None or not may_have_lineage(snapshot, pull)
    if is_new_to_us:
        snapshot = with_results(replace(snapshot, head=head), proposal, summarize)
    if pull and (not is_new_to_us or snapshot.report(snapshot.memory.state.decisions).blocking):
        snapshot = replace(snapshot, memory=merge_lineage_state(host, snapshot, pull))
        if head and _may_be_lineage(snapshot):
            head = objects.without_lineage_commits(head)
        snapshot = with_results(replace(snapshot, head=head), proposal, summarize)
    if summarize and pull:
        snapshot = with_blame(snapshot, objects, proposal, summarize)
    snapshot = replace(snapshot, earlier_results=load_results(host, job), notes=tuple(proposal.notes))
    return _with_head_context(snapshot, objects, proposal, pull) if pull and head else snapshot


def _with_head_context(
    snapshot: Snapshot, objects: Objects, proposal: HostedProposal, known: Pull
) -> Snapshot:
    """Add what only a review of the head needs. The pull request is read last, as it changes most."""
    host, memory = objects.host, snapshot.memory
    can_write = load_write_access(host, snapshot)
    failed_jobs = count_failed_jobs(host, snapshot, snapshot.head or known.head)
    pull = host.pull(known.number)
    if _WHAT_IS_CHECKED(pull) != _WHAT_IS_CHECKED(known):
        raise OvertakenError
    if memory.is_newer:
        return snapshot
    commits_to_pull = snapshot.policy.settings.lineage == "pr" and not pull.is_fork
    context = replace(
        snapshot.context,
        lineage_branch=pull.head_branch if commits_to_pull else LINEAGE_BRANCH,
        elsewhere=memory.lineage.mistakes_outside(pull.number) if memory.lineage else {},
    )
    return replace(
        snapshot,
        pull=pull,
        context=context,
        can_write=can_write,
        failed_jobs=failed_jobs,
        label_remover=load_label_remover(host, snapshot, pull),
        notifies_nobody=notifies_nobody(host, snapshot.policy.settings.breaker.notify),
        only_follows_base=_only_follows_base(snapshot, objects, proposal),
    )


def _is_for_head(objects: Objects, job: Job, pull: Pull) -> bool:
    is_same = pull.head == job.sha or (
        objects.without_lineage_commits(pull.head) == objects.without_lineage_commits(job.sha)
    )
    return is_same and pull.is_open


def _may_be_lineage(snapshot: Snapshot) -> bool:
    """Whether it is worth a request to ask if the head is a commit of lineage files only."""
    has_committed = snapshot.policy.settings.lineage == "pr" and bool(snapshot.memory.state.drafts)
    return has_committed or any(is_lineage(change.path) for change in snapshot.changes)


def _only_follows_base(snapshot: Snapshot, objects: Objects, proposal: HostedProposal) -> bool:
    """It takes requests to tell, and matters only if the errors are those of the last failing commit."""
    state, head = snapshot.memory.state, snapshot.head
    previous = state.history.head
    if snapshot.lacks_logs or head is None or previous is None or previous == head:
        return False
    has_same_errors = state.history.digest == digest_of(snapshot.report(state.decisions).blocking)
    return has_same_errors and only_follows_base(objects, proposal, head, previous)
