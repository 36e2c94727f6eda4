"""Which commands no run has applied yet."""

from lld_guard.repo.pull import Comment
from lld_guard.review.commands.parsing import Command, find_commands
from lld_guard.review.conversation import read_marker
from lld_guard.review.snapshot import Snapshot

# Marks a reply to a comment that left nothing to record: the reply alone shows that it was dealt with.
SETTLED = "settled"


def pending_commands(snapshot: Snapshot) -> list[tuple[Comment, list[Command]]]:
    """Only a review of the head obeys commands."""
    memory, trigger = snapshot.memory, snapshot.job.comment
    if snapshot.head is None or memory.is_newer:
        return []
    comments = {comment.id: comment for comment in memory.conversation.comments}
    if trigger:
        comments[trigger.id] = trigger
    settled = {marker.key for marker, _ in memory.conversation.ours("reply") if marker.tag == SETTLED}
    pending = []
    for _, comment in sorted(comments.items()):
        is_new = comment.id > memory.state.decisions.last_comment and str(comment.id) not in settled
        commands = commands_in(comment) if is_new else []
        # Any run is a recheck, so one that was missed needs no turn of its own.
        if commands and (comment == trigger or any(command.verb != "recheck" for command in commands)):
            pending.append((comment, commands))
    return pending


def commands_in(comment: Comment) -> list[Command]:
    # An edit may be anyone's who has write access, and may come at any time.
    if comment.is_bot or comment.is_edited or not comment.author or read_marker(comment.body):
        return []
    return find_commands(comment.body)
