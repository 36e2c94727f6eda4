"""Decides which of the things that parsers report in a step are failures."""

from lld_guard.findings import Severity
from lld_guard.logs.findings.collection import Collection
from lld_guard.logs.findings.paths import Paths
from lld_guard.logs.input.packages import Package
from lld_guard.logs.input.positions import Positions
from lld_guard.logs.scan.parser import BrokenReportError, Failure, Standing
from lld_guard.logs.scan.scanning import Event, Run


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
        if run is Run.AMID:
            return
        # The start of this run was inferred, so what its tests seem to have printed is kept in sight.
        self.found.absorb(self._doubted, as_warnings=run is not Run.OPENS)
        self._doubted = Collection(self._paths)
        if run is Run.OPENS:
            self.found.absorb(self._held)
        if run is not Run.RESTS:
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
        return self._doubted if self._run is Run.AMID or failure.standing is Standing.DOUBTFUL else self.found
