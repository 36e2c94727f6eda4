"""Explains a failed step: by what the parsers found, by its own lines, and by how it ended."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

from lld_guard.findings import Category, Finding, Severity
from lld_guard.logs.findings import infrastructure, outcome
from lld_guard.logs.findings.collection import Collection
from lld_guard.logs.findings.fallback import Excerpt
from lld_guard.logs.findings.paths import Paths
from lld_guard.logs.findings.step_output import CLOSING_TEXT, StepOutput
from lld_guard.logs.findings.wording import safe_text
from lld_guard.logs.input.steps import Step
from lld_guard.logs.results import INTERRUPTED, TIMED_OUT
from lld_guard.logs.scan.parser import Failure
from lld_guard.patterns import regex

_TIME_LIMIT = regex(
    r"(?i)timed out|timeout|time limit|maximum (?:execution )?time|no output|took longer than"
)
_NOT_THE_AUTHORS = regex(
    r"(?i)cancel|aborted by|\brunner\b|system failure|hearing from|not started|never started"
)
# A runner that fails to start or to answer may time out too, which says nothing of the job's own time.
_RUNNER_FAILED = regex(
    r"system failure|hearing from|(?:not|never) started|awaiting a runner|The (?:\S+ )?runner\b"
)
_SIGNALS = {"134": "an abort", "137": "a kill, often for lack of memory", "139": "a segmentation fault"}
# Many tools write these forms, so the parser has probably understood only a part of the failure.
_GENERIC_TOOLS = ("compiler", "annotations", "python", "node")
_CLOSING_BYTES = 300
_CLOSING_ADVICE = 2000
"""More characters than this after a build tool's last word, and the step has carried on."""
_CLOSING_LINES, _FATAL_WITHIN = 80, 40
_COMPARED_FINDINGS = 200


@dataclass(frozen=True, slots=True, eq=False)
class Explanation:
    output: StepOutput
    findings: tuple[Finding, ...] = ()
    """Errors beside those that the parsers found."""
    last_lines: str = ""
    """Errors near the step's end that no parser reported, and that may or may not be another failure."""

    @property
    def errors(self) -> list[Finding]:
        parsed = (kept.finding for kept in self.output.found if kept.finding.severity is Severity.ERROR)
        return [*parsed, *self.findings]


def explain(output: StepOutput, paths: Paths) -> Explanation:
    step = output.step
    if step.stopped:
        return Explanation(output, (_stopped(output, paths),))
    if output.closing and not output.parsed_until and output.has_only_logged_errors:
        return _around_closing(output, output.closing, paths)
    if output.found.has_errors:
        return Explanation(output) if output.is_report and not step.failed else _after_parsed(output, paths)
    text = output.evidence.text()
    excerpt = Excerpt(text, output, paths)
    if not excerpt.chosen and (before := Excerpt(output.before, output, paths, 2 * _CLOSING_BYTES).text()):
        # A step that checks another's output, as `grep -q` does, has nothing to say itself.
        detail = f"The step before it ended with:\n{before}"
        ended = f"exited with code {step.exit_code}" if step.exit_code else "failed"
        silent = replace(excerpt.finding(), message=f"The step {ended} without a word.", detail=detail)
        return Explanation(output, (silent,))
    if output.is_unfinished() and not outcome.shows_failure(text):
        signal = _signal(step)
        said = (
            f"The run never finished: {signal}." if signal else "The output ends before the run has finished."
        )
        if signal or not step.failed:
            return Explanation(output, (excerpt.titled(said),))
    return Explanation(output, (excerpt.finding(),))


def is_interruption(reason: str) -> bool:
    """Whether the host's words on a job say that it was ended from outside."""
    return bool(_TIME_LIMIT.search(reason) or _NOT_THE_AUTHORS.search(reason)) and reason.startswith("The ")


def _stopped(output: StepOutput, paths: Paths) -> Finding:
    reason = output.step.stopped
    excerpt = Excerpt(output.evidence.text(output.parsed_until), output, paths)
    if _TIME_LIMIT.search(reason) and not _RUNNER_FAILED.search(reason):
        guidance = "Find what hangs or is slow after the last lines. If nothing is, ask for a longer limit."
        return replace(excerpt.titled(reason, TIMED_OUT), guidance=guidance)
    finding = excerpt.titled(reason, INTERRUPTED)
    if any(map(infrastructure.shows_broken_code, excerpt.ending)):
        return finding
    if _NOT_THE_AUTHORS.search(reason) and not re.search(r"(?i)manifest|image.*not found", reason):
        return replace(finding, category=Category.INFRASTRUCTURE, guidance=infrastructure.RUN_AGAIN)
    return infrastructure.of_ending(finding, [reason], [], reason)


def _around_closing(output: StepOutput, closing: Failure, paths: Paths) -> Explanation:
    """A build tool's last word must not hide the lines that led to it, nor an outage that they show."""
    text = output.evidence.text()
    finding = Excerpt(text, output, paths).finding()
    if output.found.has_errors and not finding.category:
        after = len(output.evidence.text(output.closed_at))
        lines = text[: len(text) - after] if after < _CLOSING_ADVICE else text
        is_known, said = _known_from(output.found), "\n".join([closing.message, *closing.detail])
        rest = Excerpt(
            lines, output, paths, 2 * _CLOSING_BYTES, lambda line: is_known(line) or line[-30:] in said
        )
        return Explanation(output, last_lines=rest.unreported_lines(is_known))
    output.found = Collection(paths)
    if not finding.file and (places := paths.choose(closing.places)):
        finding = replace(finding, file=safe_text(places[0].file, paths), line=places[0].line)
    return Explanation(output, (finding,))


def _after_parsed(output: StepOutput, paths: Paths) -> Explanation:
    """A step may print errors that a parser knows, and then die of something else."""
    step, is_known = output.step, _known_from(output.found)
    later = output.evidence.text(output.parsed_until)
    has_carried_on = output.has_only_logged_errors and step.failed
    if has_carried_on and Excerpt(later, output, paths, is_known=is_known).chosen:
        return Explanation(output, (Excerpt(later, output, paths).finding(),))
    parsed = Explanation(output).errors
    if all(error.category for error in parsed):
        excerpt = Excerpt(later, output, paths)
        if infrastructure.survived_outage([line for line in excerpt.ending if not is_known(line)]):
            return Explanation(output, (excerpt.finding(),))
    last = [line for line in later[-CLOSING_TEXT:].split("\n") if line.strip()]
    # Further up, a runner's tests may have printed any words.
    last = last[-_FATAL_WITHIN:] if any(error.test for error in parsed) else last
    if fatal := next((line for line in last if outcome.is_fatal(line) and not is_known(line)), None):
        ending = "\n".join(last[last.index(fatal) :][:_FATAL_WITHIN])
        excerpt = Excerpt(ending, output, paths, _CLOSING_BYTES)
        return Explanation(output, (excerpt.finding(excerpt.chosen[0] if excerpt.chosen else None),))
    is_crash_reported = any(outcome.is_fatal(kept.finding.message) for kept in output.found)
    if (signal := _signal(step)) and not is_crash_reported:
        excerpt = Excerpt(later, output, paths, _CLOSING_BYTES)
        return Explanation(output, (excerpt.titled(f"The step ended with {signal}."),))
    if not step.failed:
        return Explanation(output)
    if all(error.tool in _GENERIC_TOOLS for error in parsed):
        excerpt = Excerpt(output.evidence.text(), output, paths, 2 * _CLOSING_BYTES)
        return Explanation(output, last_lines=excerpt.unreported_lines(is_known))
    end = "\n".join(output.evidence.text()[-CLOSING_TEXT:].split("\n")[-_CLOSING_LINES:])
    # The more output follows the parsed errors, the likelier it is that the step died of something else.
    budget = _CLOSING_BYTES * (2 if len(later) > len(end) else 1)
    return Explanation(
        output, last_lines=Excerpt(end, output, paths, budget, is_known).unreported_lines(is_known)
    )


def _signal(step: Step) -> str:
    return f"exit code {step.exit_code}, {_SIGNALS[step.exit_code]}" if step.exit_code in _SIGNALS else ""


def _known_from(found: Collection) -> Callable[[str], bool]:
    """A test for lines that repeat what the parsers have reported, as a runner's closing list does."""
    words = set()
    for finding, _ in islice(found, _COMPARED_FINDINGS):
        if finding.severity is Severity.ERROR:
            test = re.split(r"::| [›>] |[.#](?=\w+\W*$)", finding.test or "")[-1]
            file = (finding.file or "").rpartition("/")[2]
            place = f"{file}:{finding.line}" if finding.line else file
            words |= {
                finding.message[:60],
                test[:60],
                place,
                f"FAIL {finding.file}",
                f") {re.split(' [›>] ', finding.test or '')[0]}",  # A numbered list gives the suite first.
                *map(str.strip, finding.detail.split("\n")),
            }
    known = [word for word in words if len(word) > 5]
    return lambda line: any(word in line for word in known)
