"""Takes each source through decoding, cleaning and scanning, step by step."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from lld_guard.config.settings import LogPattern
from lld_guard.findings import Finding, Severity
from lld_guard.logs.findings import blame, explanation
from lld_guard.logs.findings.collection import Collection, Tally
from lld_guard.logs.findings.explanation import explain
from lld_guard.logs.findings.paths import Paths
from lld_guard.logs.findings.step_output import StepOutput
from lld_guard.logs.input.cleaning import clean, unindented
from lld_guard.logs.input.markers import Sign
from lld_guard.logs.input.packages import Package, by_package
from lld_guard.logs.input.positions import Positions
from lld_guard.logs.input.reading import Text
from lld_guard.logs.input.steps import Step, steps
from lld_guard.logs.results import Ending, Source
from lld_guard.logs.scan import patterns
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.scanning import Scanner
from lld_guard.patterns import regex

_REPORT_TOOLS = ("junit", "sarif")
_REPORT_SUFFIXES = (".xml", ".sarif", ".json", ".trx")
_XML_DOCUMENT = regex(r"<\?xml|<[A-Za-z][\w:.-]*(?: +[\w:]+=|/?>\s*(?:<|$))")
_JSON_DOCUMENT = regex(r'(?:\[\s*)?\{\s*"')
_MOST_STEPS = 6
"""Of a job's failed steps, the first and the last few are weighed against each other. The rest are blamed."""
_MOST_UNEXPLAINED = 1000
_COUNTED_PAST_LIMIT = 4_000_000
"""Characters. Once no more errors can be kept, parsing adds only to a count, and it is the slow part."""
_ENDINGS = {
    Ending.TIMED_OUT: "The job ran past its time limit.",
    Ending.NEVER_STARTED: "The job never started.",
    Ending.CANCELLED: "The job was cancelled.",
}


@dataclass(slots=True)
class SourceReading:
    """What is known of a source, apart from the parsers' findings."""

    name: str
    size: int = 0
    has_errors: bool = False
    unreadable: str = ""
    abandoned: bool = False
    """Whether the end of a step went unparsed, as it had far more errors than can be kept."""
    is_skimmed: bool = False
    """Whether a step was judged by its words, of which not all were kept."""
    is_recognised: bool = False
    """Whether any parser has found something of its own."""
    unexplained: list[Finding] = field(default_factory=list)
    """What failed beside the errors that the parsers found."""
    suspect: Finding | None = None
    """The best account of a failure that the caller knows of, and the output does not show."""
    failed_steps: list[Step] = field(default_factory=list)
    last_lines: str = ""
    ran_tests: set[bool | None] = field(default_factory=set)
    """For each step whether it did, or None if it does not say."""


@dataclass(frozen=True, slots=True)
class SourceReader:
    paths: Paths
    scanner: Scanner
    patterns: Sequence[LogPattern]
    tool: str
    step: str
    failed: bool | None
    found: Collection
    has_several: bool

    def read(self, source: Source) -> SourceReading:
        text, reading, positions = Text(source), SourceReading(source.name), Positions(source.name)
        passed = Collection(self.paths)
        likeliest = StepOutput(Step(), Collection(self.paths), positions, source.name * source.is_job)
        blocks = unindented(map(clean, positions.watching(text)))
        for _, job in groupby(steps(blocks), key=lambda step: step.job):
            open_steps: list[StepOutput] = []
            before = ""
            for output in (self._read_step(step, reading, positions) for step in job):
                is_job = source.is_job or (self.has_several and output.step.kind)
                output.job = output.step.job_name or (source.name if is_job else "")
                output.before, before = before, output.evidence.end() if output.step.passed else ""
                likeliest = max(output, likeliest, key=_likelihood)
                if output.step.passed:
                    passed.absorb(output.found, as_warnings=True)
                else:
                    open_steps.append(output)
                if len(open_steps) > _MOST_STEPS:
                    self._judge_job([open_steps.pop(_MOST_STEPS // 2)], Source("", ()), reading)
            self._judge_job(open_steps, source, reading)
        reading.size = text.size
        if not reading.has_errors:
            self._conclude(reading, source, likeliest, text.binary)
        if not reading.has_errors:
            self.found.absorb(passed)
        return reading

    def _judge_job(self, outputs: Sequence[StepOutput], source: Source, reading: SourceReading) -> None:
        failed = [output for output in outputs if output.step.failed]
        if reason := _reason(source):
            # The host's word is about the step that was running, which is the last that did not pass.
            last = next((each for each in reversed(outputs) if each.step.kind is not Sign.CLEANUP), None)
            if last and (last.step.stopped or (last.step.kind and not last.step.exit_code)):
                last.step.stopped = reason
                failed = [output for output in outputs if output.step.failed]
        if not failed and not reason and self.failed is not False:
            failed = [output for output in outputs if output.shows_failure()]
            reading.is_skimmed |= any(not each.is_report and each.evidence.is_cut for each in outputs)
        for output in outputs if not failed else ():
            self.found.absorb(output.found, job=output.job)
        self._blame(failed, source, reading)

    def _blame(self, failed: Sequence[StepOutput], source: Source, reading: SourceReading) -> None:
        if len(reading.unexplained) >= _MOST_UNEXPLAINED:
            self.found.dropped[Severity.ERROR] += len(failed)
            return
        explanations = [explain(output, self.paths) for output in failed]
        blamed = blame.blamed(explanations, source.failed_steps)
        for each in blamed:
            self.found.absorb(each.output.found, job=each.output.job)
            reading.has_errors = True
            reading.last_lines = each.last_lines
            reading.failed_steps = [*reading.failed_steps, each.output.step][:_MOST_STEPS]
            reading.unexplained += map(each.output.with_job, each.findings)
        reading.unexplained += [blame.as_warning(e, self.paths) for e in explanations if e not in blamed]

    def _conclude(self, reading: SourceReading, source: Source, likeliest: StepOutput, binary: str) -> None:
        """For a source in which no step has plainly failed."""
        likeliest.step.stopped = _reason(source)
        if binary and not reading.is_recognised:
            reading.unreadable = f"it is {binary}"
        elif likeliest.step.stopped or (self.failed and likeliest.found.has_errors):
            self._blame([likeliest], source, reading)
        else:
            if self.failed:
                reading.suspect = likeliest.with_job(explain(likeliest, self.paths).findings[0])
                reading.failed_steps = [likeliest.step]
            if not reading.unreadable and self._is_unknown_report(reading, likeliest):
                reading.unreadable = "it holds no report in a known format" if reading.size else "it is empty"

    def _is_unknown_report(self, reading: SourceReading, output: StepOutput) -> bool:
        start = output.evidence.start
        if _XML_DOCUMENT.match(start):
            return not output.is_report
        if reading.is_recognised or start.strip() == "[]":
            return False
        # Several objects, each on a line of its own, are a program's log.
        is_json = _JSON_DOCUMENT.match(start) and not re.search(r"\}\n+[^\s\]}]", output.evidence.text())
        return bool(is_json) or self.tool in _REPORT_TOOLS or reading.name.lower().endswith(_REPORT_SUFFIXES)

    def _read_step(self, step: Step, reading: SourceReading, positions: Positions) -> StepOutput:
        tally = Tally(self.paths, self.scanner.runners, positions)
        output = StepOutput(step, tally.found, positions)
        hint = f"{self.tool} {self.step} {step.title} {step.command.partition(chr(10))[0]}"
        for package, pieces in groupby(by_package(step.blocks), key=lambda piece: piece[0]):
            blocks = self._watched((text for _, text in pieces), package, output, tally, reading)
            cursor = Cursor(blocks, hint, has_passed=self.failed is False)
            for event in self.scanner.events(cursor):
                output.note(event, output.evidence.size - cursor.unread)
                tally.take(event, package)
            reading.is_recognised |= cursor.recognised
            output.is_report |= cursor.streamed
        # A step that was stopped from outside had carried on after the errors that it logged.
        tally.finish(carried_on=step.passed or bool(step.stopped))
        if not output.found.has_errors:
            output.parsed_until = 0
            reading.ran_tests.add(None if self.failed else output.ran_tests())
        if not reading.abandoned and not step.passed:
            reading.unreadable = reading.unreadable or tally.unreadable
        return output

    def _watched(
        self,
        blocks: Iterable[str],
        package: Package,
        output: StepOutput,
        tally: Tally,
        reading: SourceReading,
    ) -> Iterator[str]:
        for block in blocks:
            output.evidence.add(block)
            if tally.overflowed:
                tally.past_limit += len(block)
            if tally.past_limit > _COUNTED_PAST_LIMIT:
                reading.abandoned = True
                continue
            for failure in patterns.matches(self.patterns, block) if self.patterns else ():
                output.has_only_logged_errors &= failure.severity is not Severity.ERROR
                tally.take(failure, package)
            yield block


def _reason(source: Source) -> str:
    """How the host says that the job ended, unless it simply failed."""
    if source.ending:
        return f"{_ENDINGS[source.ending]} {source.reason}".strip()
    return source.reason if explanation.is_interruption(source.reason) else ""


def _likelihood(output: StepOutput) -> tuple[bool, ...]:
    """Ranks the steps of a job that is known to have failed, though its log does not say where."""
    step = output.step
    is_work = step.kind is not Sign.CLEANUP and bool(output.evidence.start or step.command)
    return is_work, bool(step.kind) and not step.passed, bool(step.marked), output.found.has_errors
