"""Takes each source through decoding, cleaning and scanning, step by step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lld_guard.config.logs import LogPattern
from lld_guard.findings import Finding
from lld_guard.logs.findings import fallback
from lld_guard.logs.findings.collection import Collection
from lld_guard.logs.findings.fallback import Witness
from lld_guard.logs.findings.paths import Paths
from lld_guard.logs.findings.tally import Tally
from lld_guard.logs.input.cleaning import clean
from lld_guard.logs.input.reading import Text
from lld_guard.logs.input.steps import Step, steps
from lld_guard.logs.results import Source
from lld_guard.logs.scan import patterns
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.scanning import Scanner

_REPORT_TOOLS = ("junit", "sarif")
_REPORT_SUFFIXES = (".xml", ".sarif", ".json")
_EMPTY_LIST = len("\ufeff[]\r\n".encode())
_MOST_UNEXPLAINED = 5
_COUNTED_PAST_LIMIT = 4_000_000
"""Characters. Once no more errors can be kept, parsing adds only to a count, and it is the slow part."""


@dataclass(slots=True)
class Reading:
    """What is known of a source, apart from the parsers' findings."""

    name: str
    suspect: Finding
    """The best account of a failure, should the caller know of one that the output does not show."""
    size: int = 0
    has_errors: bool = False
    unreadable: str = ""
    abandoned: bool = False
    """Whether the end of a step went unparsed, as it had far more errors than can be kept."""
    unexplained: list[Finding] = field(default_factory=list)
    """One for each step that plainly failed, though no parser found an error in it."""


class Reader:
    def __init__(
        self, paths: Paths, scanner: Scanner, own: Sequence[LogPattern], tool: str, step: str
    ) -> None:
        self.found = Collection(paths)
        self._paths = paths
        self._scanner = scanner
        self._patterns = own
        self._tool = tool
        self._step = step

    def read(self, source: Source) -> Reading:
        text, reading = Text(source), Reading(source.name, fallback.silent(self._paths))
        suspect, recognised = Witness(Step()), False
        for step in steps(map(clean, text)):
            witness, tally = Witness(step), Tally(self._paths, self._scanner.runners)
            cursor = Cursor(self._watched(witness, tally, reading), f"{self._tool} {self._step} {step.name}")
            tally.take(self._scanner.events(cursor))
            found = tally.finish(step.passed)
            self.found.absorb(found)
            recognised |= cursor.recognised
            reading.has_errors |= found.has_errors
            if not reading.abandoned:
                reading.unreadable = reading.unreadable or tally.unreadable
            if found.has_errors or witness.is_blank or (cursor.streamed and not step.exit_code):
                continue
            if step.exit_code and len(reading.unexplained) < _MOST_UNEXPLAINED:
                reading.unexplained.append(witness.finding(self._paths))
            elif witness.suspicion >= suspect.suspicion:
                suspect = witness
        reading.size = text.size
        if not reading.has_errors and not reading.unexplained:
            self._conclude(reading, text, suspect, recognised)
        return reading

    def _conclude(self, reading: Reading, text: Text, suspect: Witness, recognised: bool) -> None:
        if text.binary and not recognised:
            reading.unreadable = f"it is {text.binary}"
            return
        reading.suspect = suspect.finding(self._paths)
        name = reading.name.lower()
        is_report = self._tool in _REPORT_TOOLS or name.endswith(_REPORT_SUFFIXES)
        if reading.unreadable:
            return
        if suspect.plainly_failed():
            reading.unexplained.append(reading.suspect)
        elif is_report and not recognised and not (name.endswith(".json") and 0 < text.size <= _EMPTY_LIST):
            reading.unreadable = "it holds no report in a known format" if text.size else "it is empty"

    def _watched(self, witness: Witness, tally: Tally, reading: Reading) -> Iterator[str]:
        past_limit = 0
        for block in witness.step.blocks:
            if tally.overflowed:
                past_limit += len(block)
            if past_limit > _COUNTED_PAST_LIMIT:
                reading.abandoned = True
                continue
            witness.watch(block)
            if self._patterns:
                for failure in patterns.matches(self._patterns, block):
                    tally.found.add(failure)
            yield block
