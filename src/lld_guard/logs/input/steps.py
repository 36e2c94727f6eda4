"""Splits a GitHub Actions job log into its steps, and takes out the runner's own lines."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lld_guard.logs.input.lines import cut_line

_RUNNER_LINE = re.compile(r"\n(?:##\[(\w+)\]|(\[command\]|Post job cleanup\.))([^\n]*)")
# A step opens with a group that repeats its script and inputs. A script may open a group named "Run ..." too.
_SCRIPT = re.compile(r"(?:(?:(?!##\[).*+\n)*?(?:shell: |with:|env:)(?:(?!##\[).*+\n)*+)?##\[endgroup\]\n")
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
    for block in blocks:
        if "##[" not in block and "[command]" not in block:
            yield block
            continue
        text, kept, position = "\n" + block, [], 1
        while match := _RUNNER_LINE.search(text, position - 1):
            kept.append(text[position : match.start() + 1])
            position = match.end() + 1
            kind, rest = match[1], cut_line(match[3])
            script = _SCRIPT.match(text, position) if kind == "group" and rest.startswith("Run ") else None
            if script or match[2] == "Post job cleanup.":
                yield "".join(kept)
                yield _Mark("step", rest.removeprefix("Run "))
                kept, position = [], script.end() if script else position
            elif kind == "error" and (ended := _EXIT.match(rest)):
                yield _Mark("exit", ended[1])
            elif kind in _MESSAGES:
                kept.append(match[3] + "\n")
                if kind == "error":
                    yield _Mark("error", rest)
        yield "".join(kept) + text[position:]
