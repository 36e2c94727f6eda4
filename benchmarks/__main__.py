"""Measure lld-guard beside reference programs, on inputs made here, and print a Markdown table.

Needs git, and for the comparison with markdownlint-cli2 either that program or npm, which installs it
in a temporary folder. The cold start needs PyPI. Exits with 1 if a goal is missed.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from benchmarks import cold_start, inputs
from benchmarks.measure import Command, Cost, side_by_side

MARKDOWNLINT = "markdownlint-cli2@0.24.1"
LLD_GUARD = (sys.executable, "-m", "lld_guard")
REGEX_LOOP = """\
import re, sys
search = re.compile("error|FAILED").search
with open(sys.argv[1], encoding="utf-8", errors="replace") as log:
    print(sum(1 for line in log if search(line)), "matches")
"""
COLD_START = "cold-start"
USUAL_TREE = 2_000
# Ten times the input may take this many times as long and still count as linear growth.
LINEAR = 11


@dataclass(frozen=True)
class Row:
    work: str
    cost: Cost
    beside: str
    reference: Cost
    max_ratio: float
    max_mebibytes: float | None = None

    @property
    def ratio(self) -> float:
        return self.cost.seconds / self.reference.seconds

    @property
    def met(self) -> bool:
        return self.ratio <= self.max_ratio and self.cost.mebibytes < (self.max_mebibytes or float("inf"))

    def __str__(self) -> str:
        goal = f"ratio ≤ {self.max_ratio:g}" + (
            f", under {self.max_mebibytes} MiB" if self.max_mebibytes else ""
        )
        ours, theirs = (
            f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB" for cost in (self.cost, self.reference)
        )
        met = "yes" if self.met else "**no**"
        return f"| {self.work} | {ours} | {self.beside} | {theirs} | {self.ratio:.2f} | {goal} | {met} |"


def check(root: Path, folder: str, count: int) -> Command:
    return Command([*LLD_GUARD, "check", folder], root, 1, f" in {count:,} design")


def summarize(log: Path) -> Command:
    return Command([*LLD_GUARD, "summarize", log], log.parent, 1, inputs.LAST_FAILURE)


@contextmanager
def compiled_bytecode() -> Iterator[None]:
    """As after an install by pip, so that no measured run pays for compiling."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        mock.patch.dict(os.environ, PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=scratch),
    ):
        root = inputs.repository(Path(scratch, "repository"), 100)
        folder, log = inputs.designs(root, "docs/lld", 1, 100), inputs.log(root / "ci.log", 1)
        side_by_side([check(root, folder, 1), summarize(log)], runs=1)
        yield


def markdownlint(scratch: Path) -> str:
    if found := shutil.which("markdownlint-cli2"):
        return found
    if not (npm := shutil.which("npm")):
        raise SystemExit("Install markdownlint-cli2 or npm, or name only the other benchmarks.")
    subprocess.run(
        [npm, "install", "--silent", "--ignore-scripts", "--prefix", scratch, MARKDOWNLINT], check=True
    )
    return str(scratch / "node_modules/.bin/markdownlint-cli2")


def lint(scratch: Path, runs: int) -> Iterator[Row]:
    program = markdownlint(scratch)
    root = inputs.repository(scratch / "repository", USUAL_TREE)
    alone, crowded = (inputs.designs(root, f"docs/lld/{count}", count, USUAL_TREE) for count in (1, 150))
    for work, path, count, goal in (
        ("one 20 KB LLD", f"{alone}/LLD-001.md", 1, 0.75),
        ("one LLD beside 149 changed ones", f"{crowded}/LLD-075.md", 1, 1.2),
        ("150 LLDs", crowded, 150, 0.8),
    ):
        reference = Command([program, path + "/*.md" * (count > 1)], root, 1, f"Linting: {count} file")
        ours, theirs = side_by_side([check(root, path, count), reference], runs)
        yield Row(f"`check`, {work}", ours, "markdownlint-cli2", theirs, goal)
    path = inputs.plan(root, "docs/plans", 100, USUAL_TREE)
    reference = Command([program, path], root, 1, "Linting: 1 file")
    ours, theirs = side_by_side([check(root, path, 1), reference], runs)
    yield Row("`check`, one plan of 100 claims", ours, "markdownlint-cli2", theirs, 1.0)


def code(scratch: Path, runs: int) -> Iterator[Row]:
    root = inputs.repository(scratch / "repository", USUAL_TREE)
    inputs.modules(root, 300)
    plans = [inputs.plan_with_code(root, blocks, files) for blocks, files in ((0, 0), (50, 30), (500, 300))]
    none, some, many = side_by_side([check(root, plan, 1) for plan in plans], runs)
    yield Row("`check`, 50 code blocks that touch 30 files", some, "no code block", none, 2)
    yield Row("`check`, 500 code blocks that touch 300 files", many, "50 code blocks", some, 10)


def many(scratch: Path, runs: int) -> Iterator[Row]:
    root = inputs.repository(scratch / "repository", USUAL_TREE)
    commands = [check(root, inputs.designs(root, f"docs/lld/{n}", n, USUAL_TREE), n) for n in (1500, 150)]
    large, small = side_by_side(commands, runs)
    yield Row("`check`, 1,500 LLDs", large, "150 LLDs", small, LINEAR, 300)


def status(scratch: Path, runs: int) -> Iterator[Row]:
    root = inputs.repository(scratch / "repository", USUAL_TREE)
    commands = [
        Command(
            [*LLD_GUARD, "status", inputs.task_lists(root, f"docs/plans/{n}", n, USUAL_TREE)],
            root,
            0,
            "is ticked",
        )
        for n in (1000, 100)
    ]
    large, small = side_by_side(commands, runs)
    yield Row("`status`, 1,000 plans", large, "100 plans", small, LINEAR, 300)


def tree(scratch: Path, runs: int) -> Iterator[Row]:
    commands = []
    for files in (200_000, 20_000):
        root = inputs.repository(scratch / str(files), files)
        commands.append(check(root, inputs.designs(root, "docs/lld", 1, files, missing=50), 1))
    large, small = side_by_side(commands, runs)
    yield Row("`check`, 50 missing paths among 200,000 files", large, "20,000 files", small, LINEAR, 300)


def claims(scratch: Path, runs: int) -> Iterator[Row]:
    """On the small tree, the time that it takes to list the files cannot hide how the claims scale."""
    for files in (300_000, USUAL_TREE):
        root = inputs.repository(scratch / str(files), files)
        commands = [check(root, inputs.plan(root, f"docs/plans/{n}", n, files), 1) for n in (5000, 500)]
        large, small = side_by_side(commands, runs)
        yield Row(f"`check`, 5,000 claims among {files:,} files", large, "500 claims", small, LINEAR, 300)


def logs(scratch: Path, runs: int) -> Iterator[Row]:
    for size, name in ((10**8, "100 MB"), (10**9, "1 GB")):
        log = inputs.log(scratch / "ci.log", size)
        loop = Command([sys.executable, "-c", REGEX_LOOP, log], scratch, 0, "matches")
        ours, theirs = side_by_side([summarize(log), loop], runs)
        yield Row(f"`summarize`, {name} log", ours, "one regex search a line", theirs, 2, 100)


def hook(scratch: Path, runs: int) -> Iterator[Row]:
    root = inputs.repository(scratch / "repository", USUAL_TREE)
    design = f"{inputs.designs(root, 'docs/lld', 1, USUAL_TREE)}/LLD-001.md"
    (root / "README.md").touch()
    subprocess.run([*LLD_GUARD, "init", "--agent", "claude"], cwd=root, check=True, capture_output=True)

    def edit(name: str, prints: str) -> Command:
        payload = scratch / f"{Path(name).name}.json"
        call = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": name}}
        payload.write_text(json.dumps(call))
        return Command(
            [Path(sys.executable).with_name("lld-guard"), "hook", "claude"], root, 0, prints, payload
        )

    # Silence proves nothing, so the same command must first find a design's errors.
    side_by_side([edit(design, "path-missing")], runs=1)
    others = {"source code": inputs.source_path(0), "other Markdown": "README.md"}
    idle = Command([sys.executable, "-c", "pass"], root, 0, "")
    *costs, start = side_by_side([*(edit(name, "") for name in others.values()), idle], 10 * runs)
    for kind, cost in zip(others, costs, strict=True):
        yield Row(f"`hook`, an edit to {kind}", cost, "`python -c pass`", start, 4)
    reference = Command([markdownlint(scratch), design], root, 1, "Linting: 1 file")
    for work in ("a plan", "one of 200 changed plans"):
        ours, theirs = side_by_side([edit(design, "path-missing"), reference], runs)
        yield Row(f"`hook`, an edit to {work}", ours, "markdownlint-cli2", theirs, 1)
        for number in range(2, 201):
            shutil.copy(root / design, root / design.replace("001", f"{number:03}"))


BENCHMARKS: dict[str, Callable[[Path, int], Iterator[Row]]] = {
    benchmark.__name__: benchmark for benchmark in (lint, code, many, status, tree, claims, logs, hook)
}


def main() -> int:
    known = [*BENCHMARKS, COLD_START]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(known)} (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="how often each program runs (default: 3)")
    arguments = parser.parse_args()
    if arguments.runs < 1 or set(arguments.names) - set(known):
        parser.error(f"the benchmarks are {', '.join(known)}, and each needs at least one run")

    machine = (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    )
    print(f"{machine}, Python {platform.python_version()}; median of {arguments.runs}.\n")
    print("| Work | lld-guard | Beside | Its cost | Ratio | Goal | Met |\n|---|---|---|---|---|---|---|")
    missed = False
    names = arguments.names or known
    with compiled_bytecode():
        for name in filter(BENCHMARKS.__contains__, names):
            with tempfile.TemporaryDirectory() as scratch:
                for row in BENCHMARKS[name](Path(scratch), arguments.runs):
                    print(row, flush=True)
                    missed |= not row.met
    if COLD_START in names:
        print("\nThe action's cold start:")
        missed |= bool(cold_start.main(arguments.runs))
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
