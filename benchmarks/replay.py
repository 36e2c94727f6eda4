"""What `replay --each` costs: python -m benchmarks.replay [RUNS]

Exits with 1 if it does not grow linearly with the number of changes.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import inputs
from benchmarks.__main__ import LINEAR, LLD_GUARD, USUAL_TREE, Row, compiled_bytecode
from benchmarks.measure import Command, side_by_side


def history(folder: Path, changes: int) -> Path:
    """Of ten changes, one adds a plan with a wrong path, one ticks its task, and eight change only code."""
    root = inputs.repository(folder, USUAL_TREE)
    stream = []
    for number in range(changes):
        source = inputs.source_path(number // 10 * 10 + 1)
        plan = f"- [{'x' if number % 10 else ' '}] Update `{source}`\n\n- Modify: `src/unheard/of.py`\n"
        files = (
            {inputs.source_path(number): f"def step_{number}():\n    return {number}\n"}
            if number % 10
            else {}
        )
        files |= {f"docs/plans/plan-{number // 10}.md": plan} if number % 10 < 2 else {}
        stream.append("commit refs/heads/main\ncommitter Benchmark <benchmark@example.com> 0 +0000\ndata 0\n")
        stream.append("" if number else "from refs/heads/main^0\n")
        stream += (f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input="".join(stream).encode(), check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)
    return root


def main(scratch: Path, runs: int) -> bool:
    root = history(scratch / "repository", 500)
    commands = [
        Command([*LLD_GUARD, "replay", "--each", f"HEAD~{n}..HEAD"], root, 0, f"a plan: {n // 10} blocked")
        for n in (500, 50)
    ]
    large, small = side_by_side(commands, runs)
    print(row := Row("`replay --each`, 500 changes", large, "50 changes", small, LINEAR, 300))
    return not row.met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, compiled_bytecode():
        sys.exit(main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 3))
