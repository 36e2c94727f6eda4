"""Adding and removing the label, which all names share."""

from dataclasses import replace

from lld_guard.hosts.protocol import HostError
from lld_guard.review.label import label_change
from lld_guard.review.lookups import read_conversation
from lld_guard.review.outcome import SetLabel, SettleLabel
from lld_guard.review.publish.publishing import Publishing

_MAX_CORRECTIONS = 3


def set_label(run: Publishing, write: SetLabel) -> None:
    run.ensure_current()
    _change(run, write)
    run.receipts.has_set_label = True


def settle_label(run: Publishing, _: SettleLabel) -> None:
    """Each run stores its state before it looks, and looks again after a change. So the last one sees all."""
    host, snapshot = run.host, run.snapshot
    for _try in range(_MAX_CORRECTIONS):
        conversation = read_conversation(host, run.pull.number)
        stickies = conversation.stickies()
        states = {name: each.state for name, each in stickies.items() if each.state}
        memory = replace(snapshot.memory, conversation=conversation, siblings=tuple(stickies.values()))
        if snapshot.job.name not in states:
            return
        change = label_change(replace(snapshot, memory=memory), host.pull(run.pull.number), states)
        if change is None:
            return
        _change(run, change)
    raise HostError("other runs kept changing it")


def _change(run: Publishing, write: SetLabel) -> None:
    change = run.host.add_label if write.is_wanted else run.host.remove_label
    change(run.pull.number, write.label)
    run.receipts.has_changed_pull = True
