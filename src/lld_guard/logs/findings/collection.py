"""Holds findings in bounded memory, each once."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import NamedTuple

from lld_guard.findings import Finding, Severity
from lld_guard.logs.findings.paths import Paths
from lld_guard.logs.findings.wording import MAX_DETAIL_LINES, MAX_MESSAGE, to_finding
from lld_guard.logs.input.positions import Positions
from lld_guard.logs.parsers.shared.retries import flaky
from lld_guard.logs.scan.parser import Failure, Target

LIMITS = {Severity.ERROR: 10_000, Severity.WARNING: 2_000, Severity.NOTICE: 1_000}
# Counted in characters, which take up to four bytes each and are copied for every output.
_ROOM = {severity: 160 * limit for severity, limit in LIMITS.items()}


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
            finding = replace(finding, log=positions.of_report(failure.woken_by, words))
        suite = self._paths.for_command(failure.suite)
        target = Target(suite, finding.test) if (suite or finding.test) and len(suite) < MAX_MESSAGE else None
        return Kept(finding, target)

    def _is_full(self, severity: Severity) -> bool:
        return self._counts[severity] >= LIMITS[severity] or self._sizes[severity] > _ROOM[severity]

    def _store(self, key: int, entry: Kept) -> None:
        finding = entry.finding
        if finding.detail and self._sizes[finding.severity] > _ROOM[finding.severity] // 2:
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
