"""All that was read for one review. `load` makes it, `decide` takes it, and a test can build it by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from lld_guard.blame.base import RedBase
from lld_guard.blame.ledger import Ledger
from lld_guard.blame.places import Edits
from lld_guard.breaker.history import Attempt
from lld_guard.config.settings import Settings
from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import Finding, How, quote
from lld_guard.lineage.index import Listing
from lld_guard.lineage.layout import DESIGN_NAME
from lld_guard.lld.profiles import profile_names
from lld_guard.logs.results import LogResult
from lld_guard.repo.proposal import Change
from lld_guard.repo.pull import Pull
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from lld_guard.results import DesignResult
from lld_guard.review.conversation import Conversation, Sticky
from lld_guard.review.job import Job
from lld_guard.review.rivals import Result
from lld_guard.state.model import Decisions, State, Trial


@dataclass(frozen=True, slots=True)
class Policy:
    """The trunk's settings and templates."""

    settings: Settings = field(default_factory=Settings)
    pages: Pages = field(default_factory=Pages)

    @property
    def profiles(self) -> list[str]:
        return list(profile_names(self.settings))


@dataclass(frozen=True, slots=True)
class Memory:
    """What earlier runs left on the pull request and in the lineage."""

    state: State = field(default_factory=State)
    conversation: Conversation = field(default_factory=Conversation)
    sticky: Sticky | None = None
    siblings: tuple[Sticky, ...] = ()
    """The comments of the other names."""
    lineage: Listing | None = None
    """None if lineage is off or could not be read."""
    lineage_error: CouldNotCheckError | None = None
    committed: Attempt | None = None
    """The newest attempt that the pull request's own branch has a record of."""
    is_newer: bool = False
    """Whether a later release keeps this history, so that we must leave it alone."""

    def states(self, own: State) -> list[State]:
        """The state of every name: `own`, and then the others as its decisions leave them."""
        return [own, *(each.state.with_decisions(own.decisions) for each in self.siblings if each.state)]

    @property
    def notes(self) -> list[str]:
        note = ""
        if self.is_newer:
            note = "A newer lld-guard keeps this pull request's history, so it is left alone. Please upgrade."
        elif self.sticky and not self.sticky.state:
            remedy = "was rebuilt from the lineage" if self.state.revision else "starts afresh"
            note = f"The history in our comment was damaged, and {remedy}."
        elif self.lineage and self.lineage.is_cut:
            note = "The lineage is too long to search whole, so any older history of this one starts afresh."
        return [note] if note else []


@dataclass(frozen=True, slots=True)
class Snapshot:
    job: Job
    pull: Pull | None = None
    head: str | None = None
    """The pull request's head, skipping commits of lineage alone. None if the job is for another commit."""
    context: Context = field(default_factory=Context)
    policy: Policy = field(default_factory=Policy)
    memory: Memory = field(default_factory=Memory)
    changes: Sequence[Change] = ()
    designs: Mapping[str | None, DesignResult] = field(default_factory=dict)
    """What the rules found, under each profile that may apply. None stands for no chosen profile."""
    log: LogResult | None = None
    notes: tuple[str, ...] = ()
    """On what was left unread."""
    can_write: Mapping[str, bool] = field(default_factory=dict)
    """For those who gave a command that takes write access, unless it could not be checked."""
    label_remover: str | None = None
    """Who took our label off, if they have write access."""
    earlier_results: tuple[Result, ...] = ()
    """What was published for tool output under this name on this commit, oldest first."""
    failed_jobs: Mapping[str, int] = field(default_factory=dict)
    """How many jobs' failures stand on the head, for each name whose tool output a waiver may pass."""
    notices: tuple[str, ...] = ()
    """For whoever keeps the workflow and the settings. They go only to the job's log and the hand-off."""
    only_follows_base: bool = False
    """Whether the head is the last failing commit with the base merged in, and nothing more."""
    today: date = date.min
    ledger: Ledger | None = None
    """None if lineage is off, or it was not needed or could not be read."""
    red_base: RedBase | None = None
    endings: Mapping[str, How] = field(default_factory=dict)
    """By fingerprint, for each earlier error of a tool that was looked into: how it has ended."""

    @property
    def edits(self) -> Edits:
        return Edits([path for change in self.changes for path in change.paths])

    @property
    def trial(self) -> Trial | None:
        by, job = self.job.reporter, self.job.source
        return Trial(self.head, f"{by.source}-{by.run_id}", by.attempt, job) if by and self.head else None

    @property
    def lacks_logs(self) -> bool:
        """A comment's run has no logs. Were it to check designs under that name, it would hide failed CI."""
        job, kind = self.job, self.memory.state.kind
        is_design = job.name == DESIGN_NAME or bool(job.paths) or kind == "design"
        return job.comment is not None and (job.is_for_logs or kind == "logs" or not is_design)

    @property
    def findings(self) -> list[Finding]:
        """Of the log, or of the designs under any profile, before waivers."""
        results = [self.log] if self.log else self.designs.values()
        return [each for result in results for each in result.findings]

    def is_author(self, login: str) -> bool:
        return self.pull is not None and bool(login) and login.casefold() == self.pull.author.casefold()

    def may_excuse(self, login: str) -> bool:
        """Whether the settings let this person waive, choose a profile or reset here."""
        return self.policy.settings.allow.self_waive or not self.is_author(login)

    def design(self, profile: str | None) -> DesignResult:
        return self.designs[profile if profile in self.policy.profiles else None]

    def report(self, decisions: Decisions, *also: Finding) -> Report:
        """The findings as these decisions leave them."""
        result = self.log or self.design(decisions.profile)
        result = replace(result, findings=(*also, *result.findings))
        report = Report.of(result, decisions.waivers, self.job.fail_on)
        if report.design and (profile := decisions.profile) and profile not in self.policy.profiles:
            report = report.with_notes(f"The settings no longer have the profile {quote(profile)}.")
        return report.with_notes(*self.notes, *self._notes_on_author(decisions))

    def _notes_on_author(self, decisions: Decisions) -> list[str]:
        deciders = {
            "waived errors": [waiver.by for waiver in decisions.waivers],
            "chosen the profile": [decisions.profile_by],
            "reset the breaker": decisions.reset_by,
        }
        deeds = " and ".join(deed for deed, logins in deciders.items() if any(map(self.is_author, logins)))
        author = quote(self.pull.author) if self.pull else ""
        return [f"The pull request's own author, {author}, has {deeds}."] if deeds else []
