"""What a review is asked to do, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field

from lld_guard.config.bot import LineageMode
from lld_guard.config.logs import LogSettings
from lld_guard.config.settings import DEFAULT_SETTINGS_PATH
from lld_guard.hosts.protocol import Comment
from lld_guard.lineage.layout import DESIGN_NAME
from lld_guard.logs.results import LogResult
from lld_guard.report.model import FailOn, Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from lld_guard.review.proposal import HostedProposal
from lld_guard.state.model import State

Summarizer = Callable[[LogSettings, HostedProposal], LogResult]


@dataclass(frozen=True, slots=True)
class Job:
    sha: str
    """The commit that the run was started for."""
    name: str = DESIGN_NAME
    config: str = DEFAULT_SETTINGS_PATH
    paths: tuple[str, ...] = ()
    lineage: LineageMode | None = None
    fail_on: FailOn = "error"
    summarize: Summarizer | None = None
    """Given for tool output. Without it, the LLDs are checked."""
    workflow: str = ""
    """The workflow whose logs are summarised."""
    run_id: int | None = None
    """The workflow run that turns red if this review fails."""
    comment: Comment | None = None
    """The comment that started the run, as it was first written."""
    unlabeled: tuple[str, str] | None = None
    """The label whose removal started the run, and who removed it."""
    mending: State | None = None
    """What this run published for an older commit, just as a push overtook it."""


@dataclass(frozen=True, slots=True)
class Outcome:
    report: Report
    context: Context = field(default_factory=Context)
    pages: Pages = field(default_factory=Pages)
    warnings: tuple[str, ...] = ()
    """What could not be written, and why. They are among the report's notes too."""
    is_published: bool = False
    """Whether a check run or a comment shows the verdict."""
    outage: str | None = None
    """Set if a write failed in a way that running again may mend."""


class OvertakenError(Exception):
    """A push or another run came between our reading and our writing."""
