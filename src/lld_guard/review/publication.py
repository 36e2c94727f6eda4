"""What a run has concluded, while it is being published."""

from dataclasses import dataclass

from lld_guard.breaker.history import History
from lld_guard.hosts.protocol import Host, Pull
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from lld_guard.review.conversation import MarkerKind
from lld_guard.review.examiner import Examiner
from lld_guard.review.heads import stands_for
from lld_guard.review.job import OvertakenError
from lld_guard.review.memory import Memory
from lld_guard.review.proposal import Objects
from lld_guard.review.writes import Writes
from lld_guard.state.model import State


@dataclass
class Publication:
    """Each step reads this, and records here what it has written."""

    objects: Objects
    pull: Pull
    sha: str
    """The commit that the head stands for."""
    examiner: Examiner
    memory: Memory
    """As it was before this run."""
    state: State
    report: Report
    context: Context
    writes: Writes
    has_shown: bool = False
    """Whether a comment or the label was written."""
    is_overtaken: bool = False

    @property
    def host(self) -> Host:
        return self.objects.host

    @property
    def pages(self) -> Pages:
        return self.examiner.pages

    @property
    def noted_report(self) -> Report:
        return self.report.with_notes(*self.writes.warnings)

    @property
    def states(self) -> dict[str, State]:
        """Of every name whose comment can be read, as this run's decisions leave them."""
        decisions = self.state.decisions
        others = {s.name: self.settled(s.state.following(decisions)) for s in self.memory.siblings if s.state}
        return others | {self.context.name: self.state}

    def settled(self, state: State) -> State:
        """Tool output cannot be judged again without its logs, but it passes once every error is waived."""
        is_waived = (
            state.kind == "logs"
            and state.is_waived_at(self.sha)
            and self.sha not in state.also_failed.values()
        )
        return state.judged(History(), self.sha) if is_waived else state

    def ensure_current(self) -> None:
        head = self.host.pull(self.pull.number).head
        if head != self.pull.head and stands_for(self.objects, head) != self.sha:
            self.is_overtaken = True
            raise OvertakenError

    def put(self, kind: MarkerKind, key: str, text: str, tag: str = "") -> None:
        self.memory.conversation.put(kind, key, text, self.ensure_current, tag)
        self.has_shown = True
