"""Splits a job's log into its steps, and takes out the runner's own lines."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lld_guard.logs.input import markers
from lld_guard.logs.input.cleaning import cut_line
from lld_guard.logs.input.markers import Sign, StepMarker

_MARKED_LINES = 8
_STARTS = (Sign.COMMAND, Sign.ACTION, Sign.CLEANUP)
_LINES_AFTER_LAST_ERROR = 12
"""An action that fails says so at its end. Errors further up are annotations."""


@dataclass(slots=True)
class Step:
    """A log without markers is one step. How it ended is known only once `blocks` is spent."""

    kind: Sign | None = None
    """The marker that started it. None for output that no marker introduces."""
    command: str = ""
    """The script, or the name of the action."""
    title: str = ""
    job: int = 0
    """Counts the jobs of a log that holds several."""
    job_name: str = ""
    """Given only by a log that holds several."""
    may_be_allowed: bool = False
    """Whether its CI system goes on after a failure only when the workflow says so."""
    blocks: Iterator[str] = field(default_factory=lambda: iter(()))
    exit_code: str = ""
    stopped: str = ""
    """The runner's reason for ending it."""
    marked: deque[str] = field(default_factory=lambda: deque(maxlen=_MARKED_LINES))
    """The last lines that the runner marked as errors."""
    lines_since_marked: int = 0
    is_allowed: bool = False
    is_followed: bool = False
    """Whether another step follows, so that the runner has had its say on this one."""

    @property
    def failed(self) -> bool:
        if self.is_allowed:
            return False
        if self.stopped or self.exit_code:
            return bool(self.stopped) or self.exit_code != "0"
        reports_by_errors = self.kind in (Sign.ACTION, Sign.CLEANUP)
        return reports_by_errors and bool(self.marked) and self.lines_since_marked <= _LINES_AFTER_LAST_ERROR

    @property
    def passed(self) -> bool:
        """A step that neither passed nor failed is judged by its output."""
        has_ended = self.exit_code or self.kind is Sign.CLEANUP or (self.kind and self.is_followed)
        return bool(has_ended) and not self.failed


def steps(blocks: Iterable[str]) -> Iterator[Step]:
    blocks = iter(blocks)
    first = next(blocks, "")
    splitter = _StepSplitter(markers.recognise(first), itertools.chain([first], blocks))
    while step := splitter.upcoming:
        splitter.upcoming = None
        step.blocks = splitter.output_of(step)
        yield step


class _StepSplitter:
    def __init__(self, system: markers.CiSystem, blocks: Iterable[str]) -> None:
        self._system = system
        self._pieces = self._in_batches(markers.with_whole_markers(blocks))
        self._job, self._job_name, self._title = 0, "", ""
        self._job_has_failed = self._is_paused = self._is_parallel = False
        self.upcoming: Step | None = self._new_step(None, "")

    def _in_batches(self, blocks: Iterable[str]) -> Iterator[str | StepMarker]:
        """Each block's pieces, and an empty text at its end."""
        for block in blocks:
            yield from filter(None, self._system.split(block))
            yield ""

    def output_of(self, step: Step) -> Iterator[str]:
        pending = [f"{line}\n" for line in step.marked]
        for piece in self._pieces:
            text = piece if isinstance(piece, str) else self._obey(piece, step)
            # What follows the exit line is clean-up.
            if text and not self._is_paused and not step.exit_code:
                pending.append(text)
                step.lines_since_marked += text.count("\n") if step.marked else 0
            if pending and (self.upcoming or not piece):
                yield "".join(pending)
                pending.clear()
            if self.upcoming:
                step.is_followed = True
                return
        yield from filter(None, ["".join(pending)])

    def _obey(self, marker: StepMarker, step: Step) -> str:
        """Record what the marker says, and give the part of it that is a tool's output."""
        sign, text = marker
        if sign in _STARTS and not self._is_paused and not self._is_parallel:
            self.upcoming = self._new_step(sign, text)
        elif sign is Sign.UNSTARTED:
            self.upcoming = self._new_step(Sign.ACTION, "")
            self.upcoming.marked.append(cut_line(text))
        elif sign is Sign.EXIT or (sign is Sign.JOB_FAILED and not self._job_has_failed):
            self._end(step, text or ("0" if sign is Sign.EXIT else "1"))
        elif sign is Sign.STOP:
            step.stopped = cut_line(f"{step.stopped} {text}".strip())
            self._job_has_failed = True
        elif sign is Sign.ERROR:
            step.marked.append(cut_line(text))
            step.lines_since_marked = 0
        elif sign is Sign.JOB and (not text or text != self._job_name):
            self._job, self._job_name, self._job_has_failed = self._job + 1, text, False
            self.upcoming = self._new_step(None, "") if step.kind else None
        elif sign is Sign.TITLE:
            self._title, self._is_paused = cut_line(text).removeprefix("UNKNOWN STEP"), False
        step.is_allowed |= sign is Sign.ALLOWED
        self._is_paused |= sign is Sign.PAUSE
        self._is_parallel |= sign is Sign.PARALLEL
        return f"{text}\n" if sign in (Sign.ERROR, Sign.OUTPUT) else ""

    def _end(self, step: Step, exit_code: str) -> None:
        step.exit_code = step.exit_code or exit_code
        self._job_has_failed |= exit_code != "0"
        if self._system is markers.TRAVIS:
            # It runs the next command whatever happened, and a saved log may have lost the start markers.
            self.upcoming = self._new_step(None, "")

    def _new_step(self, kind: Sign | None, script: str) -> Step:
        # GitHub gives the script's first line as the group's name, and then the whole script.
        lines = [line.strip() for line in script.split("\n") if line.strip()]
        lines = lines[1:] if lines[1:] and lines[0] in lines[1:] else lines
        title, self._title = self._title, ""
        return Step(
            kind, cut_line("\n".join(lines)), title, self._job, self._job_name, self._system.stops_at_failure
        )
