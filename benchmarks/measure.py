"""Times whole processes. Needs `wait4`, so Linux or macOS."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_MAXRSS_PER_MIB = 1024**2 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    folder: Path
    exit_code: int
    prints: str
    """Proof that it did the work: a program that fails early would look fast."""
    stdin: Path = Path(os.devnull)


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    """The peak resident size of the process, or of its largest child."""


def side_by_side(commands: Sequence[Command], runs: int) -> list[Cost]:
    """Takes turns, so that a busy machine slows all alike. Gives the median time and the highest peak."""
    rounds = [[_once(command) for command in commands] for _ in range(runs)]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def _once(command: Command) -> Cost:
    with tempfile.TemporaryFile() as output, command.stdin.open("rb") as stdin:
        start = time.perf_counter()
        process = subprocess.Popen(
            command.words, cwd=command.folder, stdin=stdin, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        # A child's peak starts at this process's own, so only the two ends of a long output are read.
        size = output.seek(0, os.SEEK_END)
        printed = os.pread(output.fileno(), 4096, 0) + os.pread(output.fileno(), 4096, max(4096, size - 4096))
    if process.returncode != command.exit_code or command.prints.encode() not in printed:
        raise SystemExit(f"{command.words[0]} did not do its work:\n{printed.decode(errors='replace')}")
    return Cost(seconds, usage.ru_maxrss / _MAXRSS_PER_MIB)
