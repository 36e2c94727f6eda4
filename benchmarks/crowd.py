"""Many runs commit to the lineage branch at once: python -m benchmarks.crowd [pulls] [matrix]

Real processes, with their real waits, against the fake GitHub on loopback. The fake is made to answer slowly,
since a race is lost between reading the branch and writing to it. The start is the worst there is: the branch
does not exist, and no run may write before all have read that. Exits with 1 if a goal is missed.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lld_guard.lineage.layout import LINEAGE_BRANCH
from tests.support.bot import missing
from tests.support.fake_github.github import FakeGitHub
from tests.support.fake_github.records import Pull
from tests.support.fake_github.serving import on_loopback

READ_SECONDS, WRITE_SECONDS = 0.2, 0.8
LOG = "src/a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.\n"
START_SECONDS = 600
# On a few cores, the first run waits longer for the last one to start than it would for an answer.
PATIENT_ACTION = f"""\
from lld_guard.cli.main import main
from lld_guard.hosts.github import client
client.TIMEOUT_SECONDS = {START_SECONDS}
raise SystemExit(main(["action"]))
"""

Runs = list[tuple[Pull, dict[str, str]]]


class SlowGitHub(FakeGitHub):
    """Each run has a token of its own, by which its requests are counted."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.counts: Counter[str] = Counter()
        self._start = threading.Barrier(1)
        self.began = 0.0

    def hold_writes(self, runs: int) -> None:
        """Until this many runs have sent one."""

        def begin() -> None:
            self.began = time.monotonic()

        self._start = threading.Barrier(runs, begin, START_SECONDS)

    def handle(self, method, url, headers, body):
        with self._lock:
            self.counts[headers["Authorization"]] += 1
        is_write = method != "GET" and not body.startswith(b'{"query": "query')
        if is_write and not self.began:
            self._start.wait()
        time.sleep(WRITE_SECONDS if is_write else READ_SECONDS)
        return super().handle(method, url, dict(headers) | {"Authorization": f"token {self.token}"}, body)


def pulls(github: FakeGitHub) -> Runs:
    return [(github.open_pull(missing("a", path=f"docs/lld/LLD-{n:03}.md")), {}) for n in range(1, 17)]


def matrix(github: FakeGitHub) -> Runs:
    pull = github.open_pull({"src/a.ts": "const n: number = 'x';\n"})
    shared = {"INPUT_LOGS": "build.log", "INPUT_OUTCOME": "failure", "GITHUB_JOB": "test"}
    return [(pull, shared | {"INPUT_NAME": f"test {n}", "LLD_GUARD_MATRIX_INDEX": str(n)}) for n in range(40)]


@dataclass(frozen=True)
class Crowd:
    title: str
    runs: Callable[[FakeGitHub], Runs]
    max_each: float = float("inf")
    max_together: float = float("inf")


CROWDS = {
    "pulls": Crowd("16 pull requests fail at once", pulls, max_each=35),
    "matrix": Crowd("A matrix of 40 named jobs fails", matrix, max_together=999),
}


def start(github: FakeGitHub, folder: Path, pull: Pull, inputs: dict[str, str]) -> subprocess.Popen:
    variables = github.environment(github.events.pull_request(pull), folder) | inputs
    variables |= {"INPUT_TOKEN": f"ghs_{folder.name}", "no_proxy": "127.0.0.1"}
    (folder / "workspace/build.log").write_text(LOG)
    command = [sys.executable, "-c", PATIENT_ACTION]
    return subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.DEVNULL)


def measure(folder: Path, crowd: Crowd) -> bool:
    """Prints its row, and gives whether it met its goals."""
    github = SlowGitHub(folder / "github")
    github.commit({".github/lld-guard.yml": "lineage: branch\n"})
    runs = crowd.runs(github)
    github.hold_writes(len(runs))
    with on_loopback(github):
        processes = [start(github, folder / f"run{n}", *run) for n, run in enumerate(runs)]
        codes = {process.wait() for process in processes}
        seconds = time.monotonic() - github.began
    records = sum(path.endswith(".md") and "draft" in path for path in github.files(LINEAGE_BRANCH))
    comments = sum(len(pull.bot_comments) for pull in github.pulls.values())
    statuses = len({(each.sha, each.context) for each in github.statuses if each.state == "failure"})
    most, together = max(github.counts.values()), github.counts.total()
    is_whole = codes == {1} and records == comments == statuses == len(runs)
    is_met = is_whole and most <= crowd.max_each and together <= crowd.max_together
    met = "yes" if is_met else "**no**"
    print(f"| {crowd.title} | {records} | {most} | {together} | {seconds:.0f} s | {met} |", flush=True)
    return is_met


def main(names: list[str]) -> int | str:
    if set(names) - set(CROWDS):
        return f"The crowds are {', '.join(CROWDS)}."
    print(f"| Case | Records | Most requests of a run | All requests | Last run ends | Met |\n{'|---' * 6}|")
    results = []
    for name in names or CROWDS:
        with tempfile.TemporaryDirectory() as folder:
            results.append(measure(Path(folder), CROWDS[name]))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
