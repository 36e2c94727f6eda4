"""Decides which of the things that parsers report in a step are failures."""

from collections.abc import Iterable

from lld_guard.findings import Severity
from lld_guard.logs.collection import Collection
from lld_guard.logs.parser import Failure, Standing, UnreadableError
from lld_guard.logs.paths import Paths
from lld_guard.logs.scanning import Event, Run


class Tally:
    """The failures of one step. Those that may be mere output wait until the context is known."""

    def __init__(self, paths: Paths, runners: set[str]) -> None:
        self.found = Collection(paths)
        self.unreadable = ""
        self._paths = paths
        self._runners = runners
        self._held = Collection(paths)
        self._echoes = Collection(paths)
        self._stubs = Collection(paths)
        self._in_run = False

    def take(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Failure):
                self._collection_for(event).add(event)
            elif isinstance(event, UnreadableError):
                self.unreadable = self.unreadable or str(event)
            else:
                self._in_run = event is Run.OPENS
                if self._in_run:
                    self.found.absorb(self._held)
                self._held = Collection(self._paths)

    def finish(self, passed: bool) -> Collection:
        if not self.found.dropped[Severity.ERROR]:
            self._stubs.forget({entry.finding.test for entry in self.found})
            self.found.absorb(self._stubs)
        if not any(entry.target for entry in self.found):
            self.found.absorb(self._echoes)
        if not passed:
            self.found.absorb(self._held)
        return self.found

    def _collection_for(self, failure: Failure) -> Collection:
        if failure.standing is Standing.ECHO:
            return self._echoes
        if failure.standing is Standing.STUB:
            return self._stubs
        if failure.standing is Standing.LOGGED:
            return self._held
        printed_by_a_test = self._in_run and not failure.test and failure.tool not in self._runners
        return self._held if printed_by_a_test else self.found
