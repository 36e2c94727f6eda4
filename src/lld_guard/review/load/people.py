"""Reading about people: who may decide, who took our label off, and whom a hand-off would reach."""

import contextlib
from collections.abc import Sequence

from lld_guard.hosts.protocol import WORKFLOW_LOGIN, Host, HostError
from lld_guard.repo.pull import Pull
from lld_guard.review.commands.decisions import DECISIONS
from lld_guard.review.commands.pending import pending_commands
from lld_guard.review.label import was_removed
from lld_guard.review.snapshot import Snapshot


def load_write_access(host: Host, snapshot: Snapshot) -> dict[str, bool]:
    access = {}
    for comment, commands in pending_commands(snapshot):
        if comment.author not in access and any(command.verb in DECISIONS for command in commands):
            with contextlib.suppress(HostError):
                access[comment.author] = host.can_write(comment.author)
    return access


def load_label_remover(host: Host, snapshot: Snapshot, pull: Pull) -> str | None:
    """In doubt, nobody with write access removed it, and it is put back."""
    label, event = snapshot.policy.settings.breaker.label, snapshot.job.unlabeled
    if not was_removed(snapshot, pull, snapshot.memory.state):
        return None
    try:
        is_in_event = event and event[0].casefold() == label.casefold()
        remover = event[1] if event and is_in_event else host.label_remover(pull.number, label)
        return remover if remover and host.can_write(remover) else None
    except HostError:
        return None


def notifies_nobody(host: Host, handles: Sequence[str]) -> bool:
    """GitHub notifies no team that `GITHUB_TOKEN` mentions."""
    return bool(handles) and all("/" in handle for handle in handles) and host.is_self(WORKFLOW_LOGIN)
