"""What is known of one step once its output has been read."""

from collections import deque
from dataclasses import dataclass, field, replace

from lld_guard.findings import Finding, Severity
from lld_guard.logs.findings import outcome
from lld_guard.logs.findings.collection import Collection
from lld_guard.logs.findings.evidence import Evidence
from lld_guard.logs.input.positions import Positions
from lld_guard.logs.input.steps import Step
from lld_guard.logs.scan.parser import Failure, Standing
from lld_guard.logs.scan.scanning import Event, Run

CLOSING_TEXT = 1 << 16
_BEFORE_TOTALS = 400
_MOST_TEST_RUNS = 200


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
            if event is Run.CLOSES and self.run in (Run.OPENS, Run.AMID):
                self.test_runs.append(range(self.run_start, position))
            self.has_inferred_run |= event is Run.AMID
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
