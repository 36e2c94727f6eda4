"""Puts records back together: the parts of one attempt, and the steps of one history in their order."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from lld_guard.blame import ledger
from lld_guard.findings import Severity
from lld_guard.repo.tree import name_in, parent_of
from lld_guard.state.model import Flake
from lld_guard.stats.parsing import AttemptRecord, Diagnostic, EventRecord, Skip, draft_sha, parse

Place = int | str
"""A pull request's number, or a local branch."""


class Part(NamedTuple):
    folder: str
    draft: int


@dataclass(slots=True)
class FailedPush:
    record: AttemptRecord
    """Any of its parts, for what they all have in common."""
    errors: dict[str, tuple[Diagnostic, Part]] = field(default_factory=dict)
    """What blocked, by fingerprint."""
    tolerated: set[str] = field(default_factory=set)
    """The fingerprints of what did not block."""
    folders: set[str] = field(default_factory=set)

    @property
    def revision(self) -> int:
        return self.record.revision

    @property
    def sha(self) -> str:
        return self.record.sha

    @property
    def number(self) -> int:
        return self.record.breaker.attempt


Step = FailedPush | EventRecord


@dataclass(slots=True)
class Lineage:
    histories: dict[Place, dict[str, list[Step]]] = field(default_factory=dict)
    """By place and name."""
    records: int = 0
    skipped: dict[str, Skip] = field(default_factory=dict)
    lost_drafts: set[tuple[str, str]] = field(default_factory=set)
    """The folder and short SHA of each draft that was skipped."""
    flakes: list[Flake] = field(default_factory=list)


def assemble(files: Iterable[tuple[str, bytes | None]]) -> Lineage:
    lineage = Lineage()
    steps: dict[tuple[Place, str, int, str, str], Step] = {}
    seen = set()
    for path, content in files:
        if name_in(path) == ledger.NAME and (known := ledger.read_ledger(content)):
            lineage.flakes += known.flakes
            continue
        record = parse(path, content)
        folder = name_in(parent_of(path))
        if isinstance(record, Skip):
            lineage.skipped[path] = record
            if sha := draft_sha(path):
                lineage.lost_drafts.add((folder, sha))
            continue
        place = record.pull if record.pull is not None else record.branch or ""
        # A history that was lost starts its revisions again, so the commit is part of a step's name.
        key = (place, record.name, record.revision, record.kind, record.sha)
        seen.add((key, folder))
        step = steps.setdefault(key, FailedPush(record) if isinstance(record, AttemptRecord) else record)
        if isinstance(step, FailedPush) and isinstance(record, AttemptRecord):
            _add_part(step, record, Part(folder, record.draft))
    lineage.records = len(seen)
    for (place, name, *_), step in sorted(steps.items(), key=lambda item: item[0][2:]):
        lineage.histories.setdefault(place, {}).setdefault(name, []).append(step)
    return lineage


def _add_part(attempt: FailedPush, record: AttemptRecord, part: Part) -> None:
    attempt.folders.add(part.folder)
    for diagnostic in record.diagnostics:
        if diagnostic.severity in (Severity.ERROR, record.fail_on):
            attempt.errors[diagnostic.fingerprint] = (diagnostic, part)
        else:
            attempt.tolerated.add(diagnostic.fingerprint)
