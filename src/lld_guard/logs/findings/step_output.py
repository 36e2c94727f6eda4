"""What is known of one step once its output has been read."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from lld_guard.findings import Finding, Severity
from lld_guard.logs.findings import outcome
from lld_guard.logs.findings.collection import Collection
from lld_guard.logs.input.positions import Positions
from lld_guard.logs.input.steps import Step
from lld_guard.logs.scan.parser import Failure, Standing
from lld_guard.logs.scan.scanning import Event, Run
from lld_guard.patterns import regex

_RECENT = 1 << 20
_PASSAGES = 20
_BEFORE, _AFTER = 200, 1500
# All but the end of a large log is searched only for these. The first letter is tested before the choice.
_ALARM = regex(
    r"\n[ \t]*+(?=[BCEFKSefgmnp\[✖✗✘❌])(?:[Ee]rror\b|ERROR\b|[Ff]atal\b|FATAL\b|FAIL|Failed |Failure|E: "
    r"|panic:|\[(?:ERROR|FATAL|FAIL|error)\]|npm (?:ERR!|error)|BUILD FAIL|CMake Error|Segmentation fault"
    r"|Killed\n|g?make(?:\[\d+\])?: \*\*\*|Exception in thread|not ok \d|[✖✗✘❌])"
)

CLOSING_TEXT = 1 << 16
_BEFORE_TOTALS = 400
_MOST_TEST_RUNS = 200


class Evidence:
    """The last million characters whole, and of what came before, the first and last alarming passages."""

    def __init__(self) -> None:
        self.size = 0
        self.start = ""
        """The first few characters, which tell a report from a log."""
        self._recent: deque[str] = deque()
        self._recent_size = 0
        self._first: list[str] = []
        self._last: deque[str] = deque(maxlen=_PASSAGES)

    @property
    def is_cut(self) -> bool:
        return self.size > self._recent_size

    def add(self, block: str) -> None:
        self.size += len(block)
        self.start = self.start or block.lstrip()[:_BEFORE]
        self._recent.append(block)
        self._recent_size += len(block)
        while self._recent_size - len(self._recent[0]) >= _RECENT:
            self._recent_size -= len(self._recent[0])
            self._keep_alarm(self._recent.popleft())

    def text(self, since: int = 0) -> str:
        """What is kept of the output, or of the part after the first `since` characters."""
        recent = "".join(self._recent)
        if since:
            return recent[max(0, len(recent) - (self.size - since)) :]
        return "".join([*self._first, *self._last, recent])

    def end(self) -> str:
        """The last few whole lines."""
        last = self._recent[-1] if self._recent else ""
        return last[-_AFTER:].partition("\n")[2] if len(last) > _AFTER else last

    def text_without(self, spans: Iterable[range]) -> str:
        """What is kept, less these stretches of the output, which are in order."""
        text, parts, position = self.text(), [], 0
        shift = self.size - len(text)
        for span in spans:
            parts.append(text[position : max(0, span.start - shift)])
            position = max(0, span.stop - shift)
        return "".join([*parts, text[position:]])

    def _keep_alarm(self, block: str) -> None:
        alarm = _ALARM.search("\n" + block)
        position = alarm.start() if alarm else block.find(" FAILED")
        if position >= 0:
            start = block.rfind("\n", 0, max(0, position - _BEFORE)) + 1
            end = block.find("\n", position + _AFTER) + 1 or len(block)
            (self._first if len(self._first) < _PASSAGES else self._last).append(block[start:end])


@dataclass(slots=True)
class StepOutput:
    """What reading a step has found."""

    step: Step
    found: Collection
    positions: Positions
    job: str = ""
    """The name of its job, if there may be others."""
    before: str = ""
    """The end of what the step before it printed."""
    evidence: Evidence = field(default_factory=Evidence)
    parsed_until: int = 0
    """Where in the output the last error that a parser found ends."""
    has_only_logged_errors: bool = True
    """Whether each parsed error is of a kind that programs also print and then carry on."""
    run: Run = Run.CLOSES
    """The last sign of a test run."""
    run_start: int = 0
    has_inferred_run: bool = False
    is_report: bool = False
    test_runs: deque[range] = field(default_factory=lambda: deque(maxlen=_MOST_TEST_RUNS))
    """Where in the output the last test runs lie, up to their totals."""
    closing: Failure | None = None
    """The last thing that a build tool said as it gave up."""
    closed_at: int = 0

    def note(self, event: Event, position: int) -> None:
        """Remember where in the output a parser saw something."""
        if isinstance(event, Failure) and event.standing in (Standing.CLOSING, Standing.POINTER):
            self.closing, self.closed_at = event, position
        elif isinstance(event, Failure) and event.standing is Standing.RETRIED:
            # The failed attempts have printed words of failure, which the retry has undone.
            self.test_runs.clear()
            self.test_runs.append(range(position))
        elif isinstance(event, Failure) and event.severity is Severity.ERROR:
            self.parsed_until = position
            self.has_only_logged_errors &= event.standing in (Standing.LOGGED, Standing.DOUBTFUL)
        elif isinstance(event, Run):
            if event is Run.CLOSES and self.run in (Run.OPENS, Run.RUNNING):
                self.test_runs.append(range(self.run_start, position))
            self.has_inferred_run |= event is Run.RUNNING
            self.run, self.run_start = event, position

    def with_job(self, finding: Finding) -> Finding:
        return replace(finding, jobs=(self.job,)) if self.job else finding

    def is_unfinished(self) -> bool:
        text = self.evidence.text(self.run_start if self.run is Run.OPENS else 0)
        return not self.is_report and outcome.is_unfinished(text[-CLOSING_TEXT:], self.run)

    def ran_tests(self) -> bool | None:
        """Totals come last, so a long output is searched whole only if its last ones count no test."""
        text = self.evidence.text()
        at_end = outcome.ran_tests(text[-CLOSING_TEXT:])
        return outcome.ran_tests(text) if at_end is False else at_end

    def shows_failure(self) -> bool:
        """For a step whose outcome the runner has not given. A report is the last word on its own."""
        if self.found.has_errors or self.is_report:
            return self.found.has_errors
        if self.step.marked and self.step.lines_since_marked <= 1:
            return True
        # Tests print any words, but a coverage gate speaks just before their totals.
        if self.test_runs and outcome.THRESHOLD.search(self.evidence.text()[-_BEFORE_TOTALS:]):
            return True
        # What was taken for the start of a run may be that of another runner, which has its own totals.
        if self.has_inferred_run and outcome.FAILING_TOTALS.search(self.evidence.text()):
            return True
        return outcome.shows_failure(self.evidence.text_without(self.test_runs)) or self.is_unfinished()
