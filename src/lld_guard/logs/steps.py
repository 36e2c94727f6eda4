"""Splits a GitHub Actions job log into its steps, and takes out the runner's own lines."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lld_guard.logs.cursor import cut_line

_RUNNER_LINE = re.compile(r"\n(?:##\[(\w+)\]|(\[command\]|Post job cleanup\.))([^\n]*)")
_CLUES = ("##[", "[command]", "Post job cleanup.")
_EXIT = re.compile(r"Process completed with exit code (\d+)")
_MESSAGES = ("error", "warning", "notice")
_MARKED_LINES = 8


@dataclass(slots=True)
class Step:
    """Any other log is one step without a name. All but `name` is known only once `blocks` is spent."""

    name: str = ""
    blocks: Iterator[str] = field(default_factory=lambda: iter(()))
    exit_code: str = ""
    marked: deque[str] = field(default_factory=lambda: deque(maxlen=_MARKED_LINES))
    """The last lines that the runner marked as errors."""
    complete: bool = False
    """Whether another step follows, so that the runner has had its say on this one."""

    @property
    def passed(self) -> bool:
        return self.complete and not self.exit_code and not self.marked


@dataclass(frozen=True, slots=True)
class _Mark:
    kind: str
    text: str


def steps(blocks: Iterable[str]) -> Iterator[Step]:
    pieces = _pieces(blocks)
    upcoming = [Step()]

    def blocks_of(step: Step) -> Iterator[str]:
        for piece in pieces:
            if isinstance(piece, str):
                yield piece
            elif piece.kind == "step":
                step.complete = True
                upcoming.append(Step(piece.text))
                return
            elif piece.kind == "exit":
                step.exit_code = piece.text
            else:
                step.marked.append(piece.text)

    while upcoming:
        step = upcoming.pop()
        step.blocks = blocks_of(step)
        yield step


def _pieces(blocks: Iterable[str]) -> Iterator[str | _Mark]:
    in_script = False
    for block in blocks:
        if not any(clue in block for clue in _CLUES):
            in_script = False  # No script is as long as a block.
            yield block
            continue
        text, kept, position = "\n" + block, [], 1
        for match in _RUNNER_LINE.finditer(text):
            if not in_script:
                kept.append(text[position : match.start() + 1])
            position = match.end() + 1
            kind, rest = match[1], cut_line(match[3])
            # A step opens with a group that repeats its script and environment, which is not its output.
            in_script = kind == "group" and rest.startswith("Run ")
            if in_script or match[2] == "Post job cleanup.":
                yield "".join(kept)
                kept = []
                yield _Mark("step", rest.removeprefix("Run "))
            elif kind == "error" and (ended := _EXIT.match(rest)):
                yield _Mark("exit", ended[1])
            elif kind in _MESSAGES:
                kept.append(rest + "\n")
                if kind == "error":
                    yield _Mark("error", rest)
        yield "".join(kept) + ("" if in_script else text[position:])
