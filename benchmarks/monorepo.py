"""The action in a repository whose tree GitHub truncates: python -m benchmarks.monorepo [FILES]

Real processes against the fake GitHub on loopback. Times include the fake's own, and are given as a ratio
to the same push in a repository of 2,000 files. Exits with 1 if a request budget is missed.
"""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import Command, side_by_side
from tests.support.designs import LLD, lld, row
from tests.support.fake_github.github import FakeGitHub
from tests.support.fake_github.serving import on_loopback
from tests.support.fake_github.store import FOLDER, Node

SMALL = 2_000
PACKAGE = {f"src/part{part}/module{module}.py": "" for part in range(5) for module in range(20)}
ROWS = [row(f"packages/p{package}/src/part{part}/module1.py") for package in range(20) for part in range(2)]
# Each push with its files, its exit code and its budget of requests.
PUSHES = {
    "no LLD": ({"packages/p1/src/part1/module1.py": "x = 1\n"}, 0, 12),
    "a passing LLD of 40 rows": ({LLD: lld(*ROWS)}, 0, 40),
    "a failing LLD of 41 rows": ({LLD: lld(*ROWS, row("packages/p3/src/part9/absent.py"))}, 1, 40),
}


def measure(folder: Path, files: int) -> list[tuple[int, float]]:
    """The requests and the seconds of each push."""
    github = FakeGitHub(folder / "github")
    package = Node(FOLDER, github.store.write_tree(None, PACKAGE))
    packages = {f"packages/p{number}": package for number in range(files // len(PACKAGE))}
    github.commit(packages | {".github/lld-guard.yml": "lineage: branch\n"})
    results = []
    with on_loopback(github):
        for changes, exit_code, _ in PUSHES.values():
            variables = github.environment(github.events.pull_request(github.open_pull(changes)), folder)
            words = ["env", *map("=".join, variables.items()), sys.executable, "-m", "lld_guard", "action"]
            github.requests.clear()
            [cost] = side_by_side([Command(words, folder, exit_code, "")], runs=1)
            results.append((len(github.requests), cost.seconds))
    return results


def main(files: int) -> bool:
    os.environ["no_proxy"] = "127.0.0.1"
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        results = zip(PUSHES.items(), measure(Path(small), SMALL), measure(Path(large), files), strict=True)
    print(f"| Push | Requests, {SMALL:,} files | Requests, {files:,} files | Budget | Time |\n{'|---' * 5}|")
    is_missed = False
    for (name, (_, _, budget)), (usual, usual_seconds), (requests, seconds) in results:
        print(
            f"| {name} | {usual} | {requests} | {budget} | {seconds:.1f} s, {seconds / usual_seconds:.1f}x |"
        )
        is_missed |= requests > budget
    return is_missed


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 300_000))
