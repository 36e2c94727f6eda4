"""`stats` over a large lineage, against only loading its JSON: python -m benchmarks.stats [RECORDS]

The records are the demo's (three failed pushes with three errors each, and a pass), once per pull request.
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import Command, side_by_side
from lld_guard import demo
from lld_guard.git import commands as git
from lld_guard.lineage.layout import ACTIVE_FOLDER, LINEAGE_BRANCH

RUNS = 3
LOAD = """
import json, pathlib
print(sum(bool(json.loads(path.read_bytes())) for path in pathlib.Path("docs").rglob("*.json")), "loaded")
"""
COMMITTER = {"GIT_CONFIG_NOSYSTEM": "1"} | {
    f"GIT_{role}_{key}": "benchmark" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")
}


def write_lineage(folder: Path, wanted: int) -> int:
    """In the work tree and on the branch. Gives the number of records."""
    with tempfile.TemporaryDirectory() as scratch:
        files = {Path(name): text for push in demo.play(Path(scratch)) for name, text in push.files.items()}
    records = {path.name: json.loads(text) for path, text in files.items() if path.suffix == ".json"}
    pulls = range(1, wanted // len(records) + 1)
    for pull in pulls:
        home = folder / ACTIVE_FOLDER / f"{pull}-lld"
        home.mkdir(parents=True)
        for name, record in records.items():
            text = json.dumps(record | {"pull": pull}, indent=2).replace("settings", f"settings{pull % 500}")
            (home / name).write_text(text, "utf-8")
    git.run(folder, "init", "--quiet", "--template=", "--initial-branch", LINEAGE_BRANCH)
    git.run(folder, "add", "--all")
    git.run(folder, "-c", "gc.auto=0", "commit", "--quiet", "--message", "Records", environment=COMMITTER)
    git.run(folder, "repack", "-adq")  # As a fetch leaves it.
    return len(pulls) * len(records)


def main(wanted: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        records = write_lineage(folder, wanted)
        stats, proof = [sys.executable, "-m", "lld_guard", "stats"], f"{records:,} records"
        commands = {
            "json.loads of each file": Command([sys.executable, "-c", LOAD], folder, 0, f"{records} loaded"),
            "stats, from the folder": Command([*stats, "docs/lineage"], folder, 0, proof),
            "stats, from the branch": Command([*stats, LINEAGE_BRANCH], folder, 0, proof),
        }
        costs = side_by_side(list(commands.values()), RUNS)
    print(f"{proof}, median of {RUNS}")
    for name, cost in zip(commands, costs, strict=True):
        print(
            f"{name}: {cost.seconds:.2f} s, {cost.seconds / costs[0].seconds:.1f}x, {cost.mebibytes:.0f} MiB"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
