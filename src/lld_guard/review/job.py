"""What a review is asked to do."""

from dataclasses import dataclass

from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, LineageMode, Settings
from lld_guard.lineage.layout import DESIGN_NAME
from lld_guard.repo.pull import Comment, Pull
from lld_guard.report.model import FailOn
from lld_guard.review.rivals import Reporter
from lld_guard.state.model import State

CHECK_NAME = "lld-guard"


@dataclass(frozen=True, slots=True)
class Job:
    sha: str
    """The commit that the run was started for."""
    name: str = DESIGN_NAME
    config: str = DEFAULT_SETTINGS_PATH
    paths: tuple[str, ...] = ()
    lineage: LineageMode | None = None
    fail_on: FailOn = "error"
    manual_url: str = ""
    settings: Settings | None = None
    """In place of the base branch's, to preview them."""
    is_for_logs: bool = False
    """Whether it summarises tool output. If not, it checks the designs."""
    source: str = ""
    """The workflow, or the job of a workflow, whose logs are summarised."""
    reporter: Reporter | None = None
    """Tells this run of the source from its other runs and attempts."""
    run_id: int | None = None
    """The workflow run that turns red if this review fails."""
    comment: Comment | None = None
    """The comment that started the run, as it was first written."""
    unlabeled: tuple[str, str] | None = None
    """The label whose removal started the run, and who removed it."""
    base: str | None = None
    """Given for a commit that is no pull request's head, as in a merge queue: what to compare it with."""
    overwritten_with: State | None = None
    """What this run has just published for an older commit, perhaps over a newer push's result."""

    def leaves_alone(self, pull: Pull) -> bool:
        """A closed pull request keeps its verdict: its base has moved on, and may hold its own changes."""
        return not pull.is_open and self.base is None


def check_name(name: str) -> str:
    return CHECK_NAME if name == DESIGN_NAME else f"{CHECK_NAME} / {name}"


class OvertakenError(Exception):
    """A push or another run came between our reading and our writing."""
