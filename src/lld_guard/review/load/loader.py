"""Makes a Snapshot in two phases: what the commit holds, and then what the pull request's history adds."""

from dataclasses import replace

from lld_guard.findings import Severity
from lld_guard.hosts.objects import Objects
from lld_guard.lineage.layout import is_lineage
from lld_guard.repo.pull import Pull
from lld_guard.report.view import Context
from lld_guard.review.job import Job
from lld_guard.review.load.blame import with_blame
from lld_guard.review.load.head import with_head_context
from lld_guard.review.load.memory import load_memory, may_have_lineage, merge_lineage_state
from lld_guard.review.load.policy import load_policy
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.load.results import Summarizer, with_designs
from lld_guard.review.lookups import read_results
from lld_guard.review.snapshot import Snapshot


def load(objects: Objects, job: Job, pull: Pull | None, summarize: Summarizer | None) -> Snapshot:
    """`pull` may be out of date, as an event's payload is. Raises OvertakenError if that turns out so."""
    host = objects.host
    snapshot = Snapshot(job, pull, context=Context(job.name, job.sha, host.url, manual_url=job.manual_url))
    if pull and job.leaves_alone(pull) and (job.comment or not job.is_for_logs):
        return snapshot
    head = pull.head if pull and job.base is None and _is_for_head(objects, job, pull) else None
    proposal = HostedProposal(objects, pull, head or job.sha, job.base)
    snapshot = _read_commit(replace(snapshot, head=head), proposal, summarize)
    snapshot = _read_history(snapshot, proposal, summarize)
    return replace(snapshot, notes=tuple(proposal.notes))


def _read_commit(snapshot: Snapshot, proposal: HostedProposal, summarize: Summarizer | None) -> Snapshot:
    """The settings, and what the rules or the parsers find. The comments say which profile applies."""
    job, pull, policy = snapshot.job, snapshot.pull, load_policy(proposal, snapshot.job)
    if pull:
        memory = load_memory(proposal.objects.host, pull, job)
        snapshot = replace(snapshot, memory=memory, changes=proposal.changes)
    # On a comment, the workspace's logs would be those of the default branch.
    log = summarize.run(policy.settings.logs, proposal) if summarize and not job.comment else None
    return with_designs(replace(snapshot, policy=policy, log=log), proposal)


def _read_history(snapshot: Snapshot, proposal: HostedProposal, summarize: Summarizer | None) -> Snapshot:
    """The lineage, whose each failure is, and what other runs have published on this commit."""
    job, pull, objects = snapshot.job, snapshot.pull, proposal.objects
    may_fail = any(each.severity is Severity.ERROR or job.fail_on == "warning" for each in snapshot.findings)
    if pull and (may_fail or may_have_lineage(snapshot, pull)):
        snapshot = replace(snapshot, memory=merge_lineage_state(objects.host, snapshot, pull))
        if snapshot.head and _may_be_lineage_commit(snapshot):
            snapshot = replace(snapshot, head=objects.without_lineage_commits(snapshot.head))
        # The lineage, or another name's comment, may know of another profile.
        snapshot = with_designs(snapshot, proposal)
    if pull and summarize:
        snapshot = with_blame(snapshot, proposal, summarize)
    if job.reporter:
        results = tuple(result for result, _ in read_results(objects.host, job.sha, job.name))
        snapshot = replace(snapshot, earlier_results=results)
    return with_head_context(snapshot, proposal, pull, snapshot.head) if pull and snapshot.head else snapshot


def _is_for_head(objects: Objects, job: Job, pull: Pull) -> bool:
    pushed = objects.without_lineage_commits
    return (pull.head == job.sha or pushed(pull.head) == pushed(job.sha)) and pull.is_open


def _may_be_lineage_commit(snapshot: Snapshot) -> bool:
    """Whether it is worth a request to ask if the head is a commit of lineage files only."""
    has_committed = snapshot.policy.settings.lineage == "pr" and bool(snapshot.memory.state.drafts)
    return has_committed or any(is_lineage(change.path) for change in snapshot.changes)
