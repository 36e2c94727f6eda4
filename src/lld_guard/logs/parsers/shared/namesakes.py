"""Tells tests with the same title from one test that failed in several ways, for Jest and Vitest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lld_guard.logs.scan.parser import NUMBER, Failure, MemoryBudget
from lld_guard.patterns import regex

_DECLARATION = regex(rf"\s*+(?:> *)?(?P<line>{NUMBER}) ?\|\s*+(?:it|test)[.(]")


class Namesakes:
    """A second report under a title is another test if its excerpt shows that test's start.

    Otherwise it joins the first, until the runner's total shows that each report was a test of its own.
    """

    def __init__(self) -> None:
        self._latest: dict[str, tuple[int, int | None]] = {}
        self._reports: Counter[str] = Counter()
        self._tests: set[str] = set()
        self._joined: dict[str, Failure] = {}
        self._budget = MemoryBudget()

    def start_file(self) -> None:
        """Jest lists a file again in its closing summary."""
        self._latest.clear()
        self._reports.clear()

    def identify(self, failure: Failure, title: str, body: Sequence[str], *, apart: bool = False) -> None:
        """`apart` says that this is known to be another test than the last one with its title."""
        failure.identity = title
        if not self._budget.admits(title):
            return
        self._reports[title] += 1
        report = self._reports[title]
        line = next((place.line for place in failure.places if place.file.endswith(failure.suite)), None)
        first, earlier = self._latest.get(title, (report, None))
        if apart or (earlier and line and any(earlier < start <= line for start in _declarations(body))):
            first = report
        self._latest[title] = first, line
        failure.identity = title if first == 1 else f"{title}\n{first}"
        self._tests.add(failure.identity)
        if first != report and self._budget.admits(failure.message, *failure.detail):
            self._joined[f"{title}\n{report}"] = failure

    def settle(self, failed: int) -> Iterator[Failure]:
        if len(self._tests) + len(self._joined) == failed:
            yield from (replace(failure, identity=identity) for identity, failure in self._joined.items())


def _declarations(body: Sequence[str]) -> Iterator[int]:
    return (int(match["line"]) for match in map(_DECLARATION.match, body) if match)
