"""Reading what only a review of the head needs: who may decide, and whether the push is a new attempt."""

import contextlib
from dataclasses import replace
from operator import attrgetter

from lld_guard.hosts.protocol import WORKFLOW_LOGIN, Host, HostError
from lld_guard.lineage.layout import LINEAGE_BRANCH, is_lineage
from lld_guard.repo.pull import Pull
from lld_guard.review.commands import pending_commands
from lld_guard.review.decisions import DECISIONS
from lld_guard.review.escalation import was_label_removed
from lld_guard.review.job import OvertakenError
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.lookups import read_results
from lld_guard.review.rivals import standing_failures
from lld_guard.review.snapshot import Snapshot

_CHECKED = attrgetter("head", "base_branch", "trunk", "head_branch", "body", "changed_files", "is_open")
_SILENT_TEAMS = (
    "`breaker.notify` names only teams, and GitHub notifies no team that `GITHUB_TOKEN` mentions. "
    "Name a user too, or pass a GitHub App's token as `token`."
)


def with_head_context(snapshot: Snapshot, proposal: HostedProposal, known: Pull, head: str) -> Snapshot:
    """The pull request is read again last, as it changes most. Raises OvertakenError if it has changed."""
    host, memory, settings = proposal.objects.host, snapshot.memory, snapshot.policy.settings
    can_write, failed_jobs = _write_access(host, snapshot), _count_failed_jobs(host, snapshot, head)
    pull = host.pull(known.number)
    if _CHECKED(pull) != _CHECKED(known):
        raise OvertakenError
    if memory.is_newer:
        return snapshot
    branch = pull.head_branch if settings.lineage == "pr" and not pull.is_fork else LINEAGE_BRANCH
    elsewhere = memory.lineage.mistakes_outside(pull.number) if memory.lineage else {}
    names_only_teams = settings.breaker.notify and all("/" in handle for handle in settings.breaker.notify)
    return replace(
        snapshot,
        pull=pull,
        context=replace(snapshot.context, lineage_branch=branch, elsewhere=elsewhere),
        can_write=can_write,
        failed_jobs=failed_jobs,
        label_remover=_label_remover(host, snapshot, pull),
        notices=(_SILENT_TEAMS,) if names_only_teams and host.is_self(WORKFLOW_LOGIN) else (),
        only_follows_base=_only_follows_base(snapshot, proposal, head),
    )


def _write_access(host: Host, snapshot: Snapshot) -> dict[str, bool]:
    access = {}
    for comment, commands in pending_commands(snapshot):
        if comment.author not in access and any(command.verb in DECISIONS for command in commands):
            with contextlib.suppress(HostError):
                access[comment.author] = host.can_write(comment.author)
    return access


def _label_remover(host: Host, snapshot: Snapshot, pull: Pull) -> str | None:
    """In doubt, nobody with write access removed it, and it is put back."""
    label, event = snapshot.policy.settings.breaker.label, snapshot.job.unlabeled
    if not was_label_removed(snapshot, pull, snapshot.memory.state):
        return None
    try:
        is_in_event = event and event[0].casefold() == label.casefold()
        remover = event[1] if event and is_in_event else host.label_remover(pull.number, label)
        return remover if remover and host.can_write(remover) else None
    except HostError:
        return None


def _count_failed_jobs(host: Host, snapshot: Snapshot, head: str) -> dict[str, int]:
    """Costs a request for each name that has failed on the head, so only where a waiver may pass it."""
    memory = snapshot.memory
    is_waiving = any(each.verb == "waive" for _, commands in pending_commands(snapshot) for each in commands)
    names = [snapshot.job.name, *(each.name for each in memory.siblings if each.state)]
    return {
        name: len(standing_failures([result for result, _ in read_results(host, head, name)]))
        for name, state in zip(names, memory.states(memory.state), strict=True)
        if state.kind == "logs" and state.history.head == head and (is_waiving or state.excuse_at(head))
    }


def _only_follows_base(snapshot: Snapshot, proposal: HostedProposal, head: str) -> bool:
    """Whether the head is the last failing commit with the base merged in, or rebased, and nothing more."""
    history, objects, comparison = snapshot.memory.state.history, proposal.objects, proposal.comparison
    earlier = {mark.fingerprint for attempt in history.attempts[-1:] for mark in attempt.marks}
    found = {part.fingerprint for each in snapshot.findings for part in (each, *each.parts)}
    # It takes requests to tell, and matters only if the errors may be the same.
    if not history.head or history.head == head or not (found & earlier if earlier else found):
        return False
    try:
        old_fork_point = objects.host.compare(comparison.base_tip, history.head).merge_base
    except HostError:
        # After a force-push the old commit may be gone.
        return False
    if old_fork_point == comparison.merge_base:
        return False
    # It brought nothing of its own if it differs only where the base moved.
    moved = objects.trees.changed_paths(old_fork_point, comparison.merge_base)
    return all(map(is_lineage, objects.trees.changed_paths(history.head, head) - moved))
