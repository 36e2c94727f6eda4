"""Decides which of the things that parsers report are failures, and holds each once, in bounded memory."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import NamedTuple

from lld_guard.findings import Finding, Severity
from lld_guard.logs.findings.paths import Paths
from lld_guard.logs.findings.wording import MAX_DETAIL_LINES, MAX_MESSAGE, to_finding
from lld_guard.logs.input.packages import Package
from lld_guard.logs.input.positions import Positions
from lld_guard.logs.parsers.shared.retries import flaky
from lld_guard.logs.scan.parser import BrokenReportError, Failure, Standing, Target
from lld_guard.logs.scan.scanning import Event, Run

LIMITS = {Severity.ERROR: 10_000, Severity.WARNING: 2_000, Severity.NOTICE: 1_000}
# Counted in characters, which take up to four bytes each and are copied for every output.
_MOST_CHARACTERS = {severity: 160 * limit for severity, limit in LIMITS.items()}


class Kept(NamedTuple):
    finding: Finding
    target: Target | None = None


class Collection:
    def __init__(self, paths: Paths) -> None:
        self.dropped: Counter[Severity] = Counter()
        self._paths = paths
        self._entries: dict[int, Kept] = {}
        self._counts: Counter[Severity] = Counter()
        self._sizes: Counter[Severity] = Counter()

    def __iter__(self) -> Iterator[Kept]:
        return iter(self._entries.values())

    @property
    def has_errors(self) -> bool:
        return self._counts[Severity.ERROR] > 0

    def add(self, failure: Failure, positions: Positions | None = None) -> None:
        said = (failure.severity, failure.test, failure.code, failure.message)
        own = (failure.tool, failure.identity)
        key = hash(own if failure.identity else (*said, *failure.places, *failure.detail))
        earlier = self._entries.get(key)
        if earlier is None and self._is_full(failure.severity):
            self.dropped[failure.severity] += 1
        elif earlier is None:
            self._store(key, self._entry(failure, positions))
        elif failure.identity:
            self._entries[key] = _merged(earlier, to_finding(failure, self._paths))

    def forget(self, tests: Container[str | None]) -> None:
        self._entries = {
            key: entry for key, entry in self._entries.items() if entry.finding.test not in tests
        }

    def mark_flaky(self, tests: Container[str | None]) -> None:
        for key, (finding, _) in self._entries.items():
            if finding.test in tests and finding.severity is Severity.ERROR:
                self._entries[key] = Kept(flaky(replace(finding, category=None)))
                self._counts[Severity.ERROR] -= 1

    def absorb(self, other: "Collection", *, as_warnings: bool = False, job: str = "") -> None:
        """Take over another's findings. One that several jobs or reports share is kept once."""
        for severity, count in other.dropped.items():
            self.dropped[Severity.WARNING if as_warnings and severity is Severity.ERROR else severity] += (
                count
            )
        for finding, target in other:
            finding = replace(finding, jobs=(job,)) if job else finding
            demoted = as_warnings and finding.severity is Severity.ERROR
            entry = Kept(replace(finding, severity=Severity.WARNING) if demoted else finding, target)
            key = hash((finding.fingerprint, finding.file, finding.line, finding.column, finding.detail))
            if known := self._entries.get(key):
                jobs = tuple(dict.fromkeys((*known.finding.jobs, *finding.jobs)))
                self._entries[key] = known._replace(finding=replace(known.finding, jobs=jobs))
            elif self._is_full(entry.finding.severity):
                self.dropped[entry.finding.severity] += 1
            else:
                self._store(key, entry)

    def _entry(self, failure: Failure, positions: Positions | None) -> Kept:
        finding = to_finding(failure, self._paths)
        if positions and failure.severity is Severity.ERROR:
            words = [failure.message, *filter(str.strip, failure.detail[:MAX_DETAIL_LINES])]
            finding = replace(finding, log=positions.of_report(failure.trigger_line, words))
        suite = self._paths.for_command(failure.suite)
        target = Target(suite, finding.test) if (suite or finding.test) and len(suite) < MAX_MESSAGE else None
        return Kept(finding, target)

    def _is_full(self, severity: Severity) -> bool:
        return (
            self._counts[severity] >= LIMITS[severity] or self._sizes[severity] > _MOST_CHARACTERS[severity]
        )

    def _store(self, key: int, entry: Kept) -> None:
        finding = entry.finding
        if finding.detail and self._sizes[finding.severity] > _MOST_CHARACTERS[finding.severity] // 2:
            finding = replace(finding, detail="… no room for details, among so many failures")
        self._entries[key] = entry._replace(finding=finding)
        self._counts[finding.severity] += 1
        texts = (finding.message, finding.detail, finding.file, finding.test, finding.code)
        self._sizes[finding.severity] += sum(len(text or "") for text in texts)


def _merged(earlier: Kept, later: Finding) -> Kept:
    """A test that fails in two ways, such as two soft assertions, is still one failing test."""
    first = earlier.finding
    lines = first.detail.splitlines()
    also = f"also{f' at line {later.line}' if later.line else ''}: {later.message}"
    if (later.message, later.line) == (first.message, first.line) or also in lines:
        return earlier
    if len(lines) > MAX_DETAIL_LINES:
        return earlier
    return earlier._replace(finding=replace(first, detail="\n".join([*lines, also])))


class Tally:
    """The failures of one step. Those that may be mere output wait until the context is known."""

    def __init__(self, paths: Paths, runners: set[str], positions: Positions) -> None:
        self._positions = positions
        self.found = Collection(paths)
        self.unreadable = ""
        self.past_limit = 0
        """How many characters have been read since no more errors could be kept."""
        self._paths = paths
        self._runners = runners
        self._held = Collection(paths)
        self._echoes = Collection(paths)
        self._stubs = Collection(paths)
        self._doubted = Collection(paths)
        self._retried: set[str | None] = set()
        self._run = Run.CLOSES

    @property
    def overflowed(self) -> bool:
        return bool(self.found.dropped[Severity.ERROR] or self._doubted.dropped[Severity.ERROR])

    def take(self, event: Event, package: Package) -> None:
        if isinstance(event, Failure) and event.standing is Standing.RETRIED:
            self._retried.add(event.test)
        elif isinstance(event, Failure):
            self._retried.discard(event.test)
            if package.location:
                event.places = [self._paths.in_package(place, package) for place in event.places]
            if event.standing is not Standing.POINTER:
                self._collection_for(event).add(event, self._positions)
        elif isinstance(event, BrokenReportError):
            self.unreadable = self.unreadable or str(event)
        else:
            self._enter(event)

    def finish(self, *, carried_on: bool) -> None:
        """Move what was waiting into `found`. Logged errors are dropped if the step `carried_on`."""
        self.found.absorb(self._doubted)
        if not self.found.dropped[Severity.ERROR]:
            self._stubs.forget({entry.finding.test for entry in self.found})
            self.found.absorb(self._stubs)
        if not any(entry.target for entry in self.found):
            self.found.absorb(self._echoes)
        if not carried_on:
            self.found.absorb(self._held)
        self.found.mark_flaky(self._retried)

    def _enter(self, run: Run) -> None:
        self._run = run
        if run is Run.RUNNING:
            return
        # The start of this run was inferred, so what its tests seem to have printed is kept in sight.
        self.found.absorb(self._doubted, as_warnings=run is not Run.OPENS)
        self._doubted = Collection(self._paths)
        if run is Run.OPENS:
            self.found.absorb(self._held)
        if run is not Run.GROUP_ENDS:
            self._held = Collection(self._paths)

    def _collection_for(self, failure: Failure) -> Collection:
        if failure.standing is Standing.ECHO:
            return self._echoes
        if failure.standing is Standing.STUB:
            return self._stubs
        if failure.standing in (Standing.LOGGED, Standing.CLOSING):
            return self._held
        if failure.standing is Standing.CERTAIN or failure.test or failure.tool in self._runners:
            return self.found
        if self._run is Run.OPENS:
            return self._held
        return (
            self._doubted if self._run is Run.RUNNING or failure.standing is Standing.DOUBTFUL else self.found
        )
