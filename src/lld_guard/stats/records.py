"""Reads the lineage's files, which anyone may have written, and puts each history's steps in order."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field, StrictInt, TypeAdapter

from lld_guard.blame import ledger
from lld_guard.breaker.history import Reason
from lld_guard.findings import Severity
from lld_guard.lineage.records import VERSION
from lld_guard.patterns import regex
from lld_guard.repo.tree import name_in, parent_of
from lld_guard.state.model import EventKind, Flake

Count = Annotated[StrictInt, Field(ge=0, lt=1 << 53)]
_DRAFT_NAME = regex(r"(?:^|/)validation-errors-draft\d+-(\w+)\.json$")
_EVENT_NAME = regex(rf"(?:^|/)(?:{'|'.join(get_args(EventKind))})-(?:pr|local)-[^/]+$")

Place = int | str
"""A pull request's number, or a local branch."""


class Skip(StrEnum):
    """Why a file does not count."""

    DAMAGED = "damaged"
    FOREIGN = "foreign"
    NEWER = "newer"
    UNREADABLE = "unreadable"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    code: str
    severity: Severity
    fingerprint: str
    file: str | None = None
    tool: str | None = None
    path: str | None = None
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Breaker:
    attempt: Count
    reason: Reason | None


@dataclass(frozen=True, slots=True)
class Log:
    bytes: Count


@dataclass(frozen=True, slots=True)
class _Header:
    name: str
    pull: Count | None
    branch: str | None
    revision: Count
    sha: str


@dataclass(frozen=True, slots=True)
class AttemptRecord(_Header):
    """The part of a failed attempt that one folder holds."""

    kind: Literal["attempt"]
    draft: Count
    fail_on: Literal["error", "warning"]
    breaker: Breaker
    diagnostics: tuple[Diagnostic, ...]
    log: Log | None = None
    summary_bytes: Count | None = None


@dataclass(frozen=True, slots=True)
class EventRecord(_Header):
    kind: EventKind
    reason: str = ""
    code: str | None = None
    path: str | None = None


Record = AttemptRecord | EventRecord
_RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="kind")])


def parse(path: str, content: bytes | None) -> Record | Skip:
    """A record is known by its content. The name only tells a damaged one from another tool's file."""
    if content is None:
        return Skip.UNREADABLE
    with suppress(ValueError, RecursionError):
        # Pydantic's own parser refuses the escapes that stand for a path which is not UTF-8.
        value = json.loads(content)
        version = value.get("version") if isinstance(value, dict) else None
        if type(version) is int:
            if version == VERSION:
                return _RECORD.validate_python(value)
            if version > VERSION and (_has_our_name(path) or {"revision", "pull"} <= value.keys()):
                return Skip.NEWER
    return Skip.DAMAGED if _has_our_name(path) else Skip.FOREIGN


def draft_sha(path: str) -> str | None:
    """The short SHA in the name of a draft's record."""
    match = _DRAFT_NAME.search(path)
    return match[1] if match else None


def _has_our_name(path: str) -> bool:
    return bool(draft_sha(path) or _EVENT_NAME.search(path))


class Part(NamedTuple):
    folder: str
    draft: int


class FailedPush:
    def __init__(self, record: AttemptRecord) -> None:
        """`record` is any of its parts, for what they all have in common."""
        self.record = record
        self.revision, self.sha, self.number = record.revision, record.sha, record.breaker.attempt
        self.errors: dict[str, tuple[Diagnostic, Part]] = {}
        """What blocked, by fingerprint."""
        self.tolerated: set[str] = set()
        """The fingerprints of what did not block."""
        self.folders: set[str] = set()

    def add_part(self, record: AttemptRecord, folder: str) -> None:
        self.folders.add(folder)
        for diagnostic in record.diagnostics:
            if diagnostic.severity in (Severity.ERROR, record.fail_on):
                self.errors[diagnostic.fingerprint] = (diagnostic, Part(folder, record.draft))
            else:
                self.tolerated.add(diagnostic.fingerprint)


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
            step.add_part(record, folder)
    lineage.records = len(seen)
    for (place, name, *_), step in sorted(steps.items(), key=lambda item: item[0][2:]):
        lineage.histories.setdefault(place, {}).setdefault(name, []).append(step)
    return lineage
