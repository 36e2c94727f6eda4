"""How far publishing has come. A write may add a link, or a fact, that a later write shows."""

from lld_guard.hosts.protocol import Host
from lld_guard.repo.pull import Pull
from lld_guard.report.model import Report
from lld_guard.review.job import OvertakenError
from lld_guard.review.load.heads import without_lineage_commits
from lld_guard.review.load.proposal import Objects
from lld_guard.review.outcome import Outcome
from lld_guard.review.publish.failures import Failures
from lld_guard.review.snapshot import Snapshot


class Progress:
    def __init__(self, objects: Objects, snapshot: Snapshot, outcome: Outcome) -> None:
        self._objects = objects
        self.host: Host = objects.host
        self.snapshot = snapshot
        self.pages = snapshot.policy.pages
        self.report, self.context, self.state = outcome.report, outcome.context, outcome.state
        self.conversation = snapshot.memory.conversation
        self.head = snapshot.pull.head if snapshot.pull else snapshot.job.sha
        """Moves if we commit lineage to the pull request."""
        self.failures = Failures(is_fork=bool(snapshot.head and snapshot.pull and snapshot.pull.is_fork))
        self.notices = dict.fromkeys(outcome.notices)
        self.shows_verdict = False
        self.has_changed_pull = False
        """Whether a comment or the label was written."""
        self.was_contested = False
        """Whether another run was seen to write the same comment."""

    @property
    def pull(self) -> Pull:
        assert self.snapshot.pull, "only a check is written without a pull request"
        return self.snapshot.pull

    @property
    def noted_report(self) -> Report:
        return self.report.with_notes(*self.failures.warnings)

    def ensure_current(self) -> None:
        """GitHub has no conditional write, so call this just before a write that could undo a newer one."""
        head = self.host.pull(self.pull.number).head
        if head != self.head and without_lineage_commits(self._objects, head) != self.snapshot.head:
            raise OvertakenError
