"""Makes a finding of output that no parser explains."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from lld_guard.findings import Finding, LogLines, Severity, fingerprint
from lld_guard.logs.findings import infrastructure, ranking, vocabulary
from lld_guard.logs.findings.collection import Collection
from lld_guard.logs.findings.fingerprints import steady
from lld_guard.logs.findings.outcome import THRESHOLD
from lld_guard.logs.findings.paths import Paths, is_library_frame
from lld_guard.logs.findings.ranking import ChosenLine
from lld_guard.logs.findings.step_output import StepOutput
from lld_guard.logs.findings.wording import MAX_MESSAGE, safe_text
from lld_guard.logs.input.cleaning import cut_line
from lld_guard.logs.input.positions import Positions
from lld_guard.logs.input.steps import Step
from lld_guard.logs.results import UNEXPLAINED, UNKNOWN_TOOL
from lld_guard.logs.scan.parser import Place
from lld_guard.patterns import regex
from lld_guard.wording import shorten

_GAP = "…"
_REPEATED_MESSAGE = 80
_PLACE_WITHIN = 30
_CONTEXT_LINES = 40
_BUILD_SECONDS = regex(r"^\d+\.\d{3} ")
_FIGURE = regex(r"(?<![\w.])\d+(?:\.\d+)?")


class Excerpt:
    """The lines of a step's output that best explain its failure, redacted."""

    def __init__(
        self,
        text: str,
        output: StepOutput,
        paths: Paths,
        budget: int = ranking.USUAL_BYTES,
        is_known: Callable[[str], bool] | None = None,
    ) -> None:
        self._step, self._positions, self._paths = output.step, output.positions, paths
        self._written = text.split("\n")
        self._lines = _without_clock([cut_line(line) for line in safe_text(text, paths).split("\n")])
        self._marked = {safe_text(line, paths) for line in self._step.marked}
        self.chosen, self.ending = ranking.choose(self._lines, self._marked, budget, is_known)

    def unreported_lines(self, is_known: Callable[[str], bool]) -> str:
        """The chosen lines that add to what a parser has reported; nothing if they are only its context."""
        new = [
            line for line in self.chosen if not is_known(line.text) and not vocabulary.is_filler(line.text)
        ]
        new = [line for line in new if not self._is_under_frame(line)]
        is_telling = any(line.weight >= vocabulary.TELLING for line in new)
        return textwrap.dedent("\n".join(line.text for line in new)) if is_telling else ""

    def text(self, without: ChosenLine | None = None) -> str:
        """`without` is shown above the excerpt, so only enough of it stays to show where it stood."""
        shown: list[str] = []
        for before, line in zip([None, *self.chosen], self.chosen, strict=False):
            between = self._lines[before.number + 1 : line.number] if before and shown else []
            if len(between) > _PLACE_WITHIN or not all(map(vocabulary.is_noise, between)):
                shown.append(_GAP)
            if line != without or len(line.text) > MAX_MESSAGE:
                shown.append(line.text)
            elif before and line != self.chosen[-1]:
                shown.append(shorten(line.text, _REPEATED_MESSAGE))
        return textwrap.dedent("\n".join(shown))

    def finding(self, cause: ChosenLine | None = None) -> Finding:
        cause = cause or ranking.headline(self.chosen, self._lines, self._marked)
        if cause is None:
            exited = f"Exited with code {self._step.exit_code}" if self._step.exit_code else "Failed"
            unexplained = self.titled(f"{exited}, and the output does not say why.")
            return replace(unexplained, guidance="Run the step's command again, and have it print more.")
        place = next(iter(self._paths.choose(list(self._places(cause)))), Place(""))
        finding = Finding(
            UNEXPLAINED,
            Severity.ERROR,
            shorten(_BUILD_SECONDS.sub("", cause.text.strip()), MAX_MESSAGE),
            fingerprint(UNEXPLAINED, *sorted(self._identity(cause))),
            file=place.file or None,
            line=place.line,
            column=place.column if place.line else None,
            tool=UNKNOWN_TOOL,
            detail=self.text(without=cause),
            shortfall=_shortfall(cause.text),
            log=self._place_in_log(cause),
        )
        context = "\n".join([self._step.command, *self._lines[-_CONTEXT_LINES:], *self.ending])
        return infrastructure.of_ending(finding, self.ending, [line.text for line in self.chosen], context)

    def titled(self, message: str, code: str = UNEXPLAINED) -> Finding:
        """For a failure that the output does not state. Where the output ends differs from run to run."""
        message = shorten(safe_text(message, self._paths), MAX_MESSAGE)
        identity = fingerprint(code, _without_numbers(message), steady(self._step.command))
        place = self._place_in_log(self.chosen[-1]) if self.chosen else None
        return Finding(
            code, Severity.ERROR, message, identity, tool=UNKNOWN_TOOL, detail=self.text(), log=place
        )

    def _place_in_log(self, first: ChosenLine) -> LogLines | None:
        return self._positions.of_excerpt(self._written[first.number], self._written[self.chosen[-1].number])

    def _is_under_frame(self, line: ChosenLine) -> bool:
        """Python prints a frame's source under it."""
        return line.number > 0 and self._lines[line.number - 1].startswith('  File "')

    def _places(self, cause: ChosenLine) -> Iterator[Place]:
        """The line's own location, or else those of the stack trace under it."""
        for index, line in enumerate(self._lines[cause.number :][:_PLACE_WITHIN]):
            is_frame = vocabulary.FRAME.match(line) or line.lstrip().startswith(("--> ", "on "))
            if index and line and not line[0].isspace():
                return
            if (not index or (is_frame and not is_library_frame(line))) and (
                match := vocabulary.LOCATION.search(line)
            ):
                yield Place.of(match)

    def _identity(self, cause: ChosenLine) -> set[str]:
        """The cause, the other lines that are as plain, and what explains each."""
        least = min(cause.weight, vocabulary.STRONG) or float("inf")
        lines = {cause.text}
        for before, line in zip([None, *self.chosen], self.chosen, strict=False):
            follows_cause = before and before.text in lines and before.weight and _explains(line, before)
            if line.weight >= least or follows_cause:
                lines.add(line.text)
        return set(map(_without_numbers, lines))


def _without_clock(lines: list[str]) -> list[str]:
    """A time marks a line as merely logged, unless nearly every line of the ending has one."""
    ending = [line for line in lines[-_CONTEXT_LINES:] if line]
    has_clock = sum(bool(vocabulary.CLOCK.match(line)) for line in ending) > 0.75 * len(ending)
    return [vocabulary.CLOCK.sub("", line) for line in lines] if has_clock else lines


def _explains(line: ChosenLine, before: ChosenLine) -> bool:
    said = vocabulary.unlabelled(line.text)
    if line.number - before.number > 2 or vocabulary.FRAME.match(said) or vocabulary.is_generic(said):
        return False
    return line.weight >= vocabulary.TELLING or said[:1].isspace() or before.text.endswith(":")


def _without_numbers(line: str) -> str:
    """Of an unknown tool's numbers, only those in names and compared values are trusted to stay the same."""
    line = steady(re.sub(r"^\s*\d+\) ", "", line))
    is_comparison = re.search(r"(?i)expected|assert", line) and not THRESHOLD.search(line)
    return line if is_comparison else _FIGURE.sub("#", line)


def _shortfall(line: str) -> float | None:
    """The distance between the two figures of a line about a missed threshold."""
    figures: Sequence[str] = _FIGURE.findall(line) if THRESHOLD.search(line) else ()
    return round(abs(float(figures[0]) - float(figures[1])), 6) if len(figures) == 2 else None


def silent(paths: Paths) -> Finding:
    """For a failure that left nothing to read."""
    return Excerpt("", StepOutput(Step(), Collection(paths), Positions("")), paths).finding()
