"""All that one name remembers between runs, and how two copies of it are reconciled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from lld_guard.breaker.history import History
from lld_guard.findings import PastError, Waiver

MAX_PAST_ERRORS = 200
Kind = Literal["design", "logs"]
EventKind = Literal["pass", "reset", "waive", "unwaive", "profile", "not-own"]


@dataclass(frozen=True, slots=True)
class Trial:
    """One attempt of a workflow run on a commit or, on one machine, one run on a work tree."""

    code: str
    """The commit, or a hash of the work tree."""
    run: str
    attempt: int
    job: str = ""
    """The job that reports it, for a log that names none."""


@dataclass(frozen=True, slots=True)
class FailedTest:
    fingerprint: str
    test: str
    job: str
    trial: Trial
    was_spared: bool = False
    """Whether it was taken for flaky. It stays so if this trial is reported again."""


@dataclass(frozen=True, slots=True)
class Flake:
    """A test failed, and passed when the same run was repeated."""

    fingerprint: str
    test: str
    day: str
    pull: int | None
    """None on one machine."""
    run: str
    job: str = ""
    """Empty on one machine, and in what earlier releases stored."""


@dataclass(frozen=True, slots=True)
class Past:
    """A pull request's earlier errors, so that a later push can say how each one ended."""

    errors: tuple[PastError, ...] = ()
    documents: tuple[tuple[str, str], ...] = ()
    """Each design of the last push, with short hashes of its rows' paths if it had errors."""
    is_cut: bool = False
    """Whether there were more errors than are kept."""


@dataclass(frozen=True, slots=True)
class Decisions:
    """What maintainers decided. They hold for the whole pull request, so every name keeps a copy."""

    last_comment: int = 0
    """Commands up to this comment have been applied."""
    resets: int = 0
    waivers: tuple[Waiver, ...] = ()
    profile: str | None = None
    profile_by: str = ""
    reset_by: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Event:
    """Something other than a failed attempt that belongs in the lineage."""

    kind: EventKind
    by: str = ""
    reason: str = ""
    code: str | None = None
    path: str | None = None
    profile: str | None = None
    revision: int = 0
    sha: str = ""


@dataclass(frozen=True, slots=True)
class Excused:
    """Tool output that passed only by waivers. Its logs are gone by the time that one is withdrawn."""

    sha: str
    waivers: tuple[tuple[str, str | None], ...]
    """The code and path of each."""

    @classmethod
    def by(cls, waivers: Iterable[Waiver], sha: str) -> "Excused":
        return cls(sha, tuple(dict.fromkeys((waiver.code, waiver.path) for waiver in waivers)))

    def still_holds(self, waivers: Sequence[Waiver]) -> bool:
        return all(any(waiver.applies_to(*needed) for waiver in waivers) for needed in self.waivers)


@dataclass(frozen=True, slots=True)
class State:
    kind: Kind | None = None
    """What this name checks; None until it has judged a commit."""
    revision: int = 0
    """Rises with each attempt and event, which orders the lineage and tells the newest copy."""
    history: History = field(default_factory=History)
    decisions: Decisions = field(default_factory=Decisions)
    drafts: dict[str, int] = field(default_factory=dict)
    """The last draft number used in each lineage folder."""
    unsaved: tuple[Event, ...] = ()
    """Events that the lineage does not have yet."""
    labelled: bool = False
    handed_off: bool = False
    failed_run: int | None = None
    """The workflow run to repeat once a command has changed the verdict."""
    workflow: str = ""
    """The workflow or job whose logs the history is about."""
    also_failed: dict[str, str] = field(default_factory=dict)
    """Other workflows and jobs under this name, and the commit on which each has failed."""
    past: Past = field(default_factory=Past)
    excused: Excused | None = None
    failed_tests: tuple[FailedTest, ...] = ()
    """Those that have failed on the newest commit."""
    flakes: tuple[Flake, ...] = ()
    not_own: str = ""
    """The last commit that failed only for reasons that were not its author's."""

    def with_event(self, event: Event, sha: str) -> "State":
        event = replace(event, revision=self.revision + 1, sha=sha)
        return replace(self, revision=event.revision, unsaved=(*self.unsaved, event))

    def with_decisions(self, decisions: Decisions) -> "State":
        """Take on newer decisions. A reset that this name has not seen clears its history."""
        own = self.decisions
        newest = decisions if decisions.last_comment > own.last_comment else own
        state = replace(self, decisions=replace(newest, resets=max(own.resets, decisions.resets)))
        if decisions.resets <= own.resets:
            return state
        return replace(state, history=self.history.reset(), handed_off=False)

    def reset(self, by: str, reason: str, sha: str) -> "State":
        state = self.with_decisions(replace(self.decisions, resets=self.decisions.resets + 1))
        reset_by = tuple(dict.fromkeys(filter(None, (*self.decisions.reset_by, by))))
        state = replace(state, decisions=replace(state.decisions, reset_by=reset_by))
        return state.with_event(Event("reset", by, reason), sha)

    def with_history(self, history: History, sha: str) -> "State":
        """Take on the history that the breaker gave for commit `sha`."""
        if history == self.history:
            return self
        state = replace(self, history=history, handed_off=self.handed_off and history.is_open)
        if history == History():
            return state.with_event(Event("pass"), sha)
        return replace(state, revision=self.revision + 1)

    def with_failure_of_others(self, categories: Iterable[str], sha: str) -> "State":
        """It is no attempt, but the lineage counts it, once for each commit."""
        event = Event("not-own", reason=" ".join(sorted(set(categories))))
        return self if self.not_own == sha else replace(self.with_event(event, sha), not_own=sha)

    def excuse_at(self, sha: str) -> Excused | None:
        """None unless the waivers are known to cover every error that commit `sha` failed with."""
        if self.history.head != sha or not self.history.attempts:
            return None
        newest, waivers = self.history.attempts[-1], self.decisions.waivers
        used = [next((w for w in waivers if w.applies_to(m.code, m.place)), None) for m in newest.marks]
        return Excused.by(filter(None, used), sha) if newest.has_every_place and all(used) else None

    def merged_with(self, saved: "State") -> "State":
        """Catch up with the lineage, which is ahead when a run ended before it wrote the comment."""
        drafts = self.drafts | {name: max(n, self.drafts.get(name, 0)) for name, n in saved.drafts.items()}
        if saved.revision < self.revision:
            unsaved = tuple(event for event in self.unsaved if event.revision > saved.revision)
            return replace(self, drafts=drafts, unsaved=unsaved).with_decisions(saved.decisions)
        if saved.revision == self.revision and saved.decisions.resets >= self.decisions.resets:
            decided = self.with_decisions(saved.decisions)
            return replace(decided, history=saved.history, drafts=drafts, unsaved=())
        # The label and the hand-off are written after the lineage, so only the comment knows of them.
        handed_off = self.handed_off and saved.history.is_open
        merged = replace(saved, drafts=drafts, labelled=self.labelled, handed_off=handed_off)
        return merged.with_decisions(self.decisions)
