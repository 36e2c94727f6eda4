"""What checking designs gives. Light to import: reports need these types but no parser."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from lld_guard.findings import Finding, plural


@dataclass(frozen=True, slots=True)
class RowResult:
    """A row of the file list, as the JSON report shows it."""

    line: int
    path: str | None
    change: str | None
    is_directory: bool
    strength: str = "declared"


@dataclass(frozen=True, slots=True)
class TaskCount:
    """A design's checkboxes, and how many of them are ticked."""

    total: int = 0
    done: int = 0


@dataclass(frozen=True, slots=True)
class SourceLine:
    path: str
    line: int


TickVerdict = Literal["undone", "unverified", "shown"]


@dataclass(frozen=True, slots=True)
class Tick:
    """A task that the change ticks, with the lines that bear it out, or the reason why none do."""

    line: int
    verdict: TickVerdict
    reason: str
    evidence: tuple[SourceLine, ...]
    task: str


PlanState = Literal["not-started", "in-progress", "done"]


@dataclass(frozen=True, slots=True)
class DocumentResult:
    path: str
    profile: str
    issue: int | None
    rows: tuple[RowResult, ...]
    silenced: int = 0
    tasks: TaskCount = TaskCount()
    state: PlanState = "not-started"
    ticks: tuple[Tick, ...] = ()


@dataclass(frozen=True, slots=True)
class PlanItem:
    """A line of the table of planned against done."""

    path: str
    planned: str | None
    done: str | None
    outcome: Literal["done", "unmade", "different", "unplanned"]
    instead: str | None = None
    """The file that was made or changed in place of `path`, under a near name."""


class Brief(NamedTuple):
    """What the designs touch. Each count is of paths, and the largest comes first."""

    changes: tuple[tuple[str, int], ...]
    has_groups: bool
    """Some of the paths are globs or directories."""
    deletions: tuple[str, ...]
    workflows: tuple[str, ...]
    migrations: tuple[str, ...]
    owners: tuple[tuple[str, int], ...]
    unowned: int
    """0 where there is no CODEOWNERS."""
    not_looked_up: int
    """The paths past the limit on looking for owners."""
    claims: int
    unchecked: tuple[tuple[str, tuple[str, ...]], ...]
    """Each reason with its claims' paths, which are empty where a claim has none."""
    without_claims: int
    """How many designs make no file claims."""
    left: tuple[str, ...] = ()
    waits_for: tuple[int, ...] = ()
    """The open pull requests that add files which these designs need."""
    code_blocks: int = 0
    """Those that were held against the repository's code."""
    unread: tuple[str, ...] = ()
    """The files that a limit kept from being read for them."""


@dataclass(frozen=True, slots=True)
class DesignResult:
    documents: tuple[DocumentResult, ...] = ()
    findings: tuple[Finding, ...] = ()
    plan: tuple[PlanItem, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences on what was passed over, with values marked by `quote`."""
    brief: Brief | None = None
    silenced: tuple[Finding, ...] = ()
    """What comments in the documents have silenced."""

    @property
    def ticks(self) -> list[tuple[str, Tick]]:
        """Each with its document, in the order in which they need a reviewer."""
        found = [(document.path, tick) for document in self.documents for tick in document.ticks]
        return sorted(found, key=lambda each: get_args(TickVerdict).index(each[1].verdict))

    @property
    def ticks_in_words(self) -> str:
        """As in "7 of 12 ticked; 3 new ticks shown, 1 undone, 1 unverified"; empty without tasks."""
        tasks, count = [each.tasks for each in self.documents], Counter(t.verdict for _, t in self.ticks)
        ticked, total = sum(each.done for each in tasks), sum(each.total for each in tasks)
        found = [(count[each], each) for each in ("shown", "undone", "unverified") if count[each]]
        new = ", ".join(f"{f'{n:,}' if at else plural(n, 'new tick')} {v}" for at, (n, v) in enumerate(found))
        return "; ".join(filter(None, [f"{ticked:,} of {total:,} ticked", new])) if total else ""
