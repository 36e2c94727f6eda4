"""Adding and removing the label, which all names share."""

from dataclasses import replace

from lld_guard.review.label import label_change
from lld_guard.review.load.memory import load_conversation
from lld_guard.review.outcome import SetLabel, SettleLabel
from lld_guard.review.publish.progress import Progress

_MAX_CORRECTIONS = 3


def set_label(progress: Progress, write: SetLabel) -> None:
    progress.ensure_current()
    _change(progress, write)
    progress.state = replace(progress.state, labelled=progress.state.history.is_open)


def settle_label(progress: Progress, _: SettleLabel) -> None:
    """Each run stores its state before it looks, and looks again after a change. So the last one sees all."""
    host, snapshot = progress.host, progress.snapshot
    for _try in range(_MAX_CORRECTIONS):
        conversation = load_conversation(host, progress.pull.number)
        stickies = conversation.stickies()
        states = {name: each.state for name, each in stickies.items() if each.state}
        memory = replace(snapshot.memory, conversation=conversation, siblings=tuple(stickies.values()))
        if snapshot.job.name not in states:
            return
        change = label_change(replace(snapshot, memory=memory), host.pull(progress.pull.number), states)
        if change is None:
            return
        _change(progress, change)


def _change(progress: Progress, write: SetLabel) -> None:
    change = progress.host.add_label if write.is_wanted else progress.host.remove_label
    change(progress.pull.number, write.label)
    progress.has_changed_pull = True
