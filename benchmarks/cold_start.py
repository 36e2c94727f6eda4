"""The action's cold start against `venv` plus `pip install`: python -m benchmarks.cold_start [RUNS]

Both sides download the same dependencies with no cache, and end once the action's modules are imported.
"""

import os
import shlex
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from benchmarks.measure import Command, side_by_side

ROOT = Path(__file__).resolve().parents[1]
GOAL = 0.3
# Each round gets sources without bytecode, as a runner does.
PREPARE = """
export RUNNER_TEMP=$(mktemp -d "$PWD/run.XXXXXX") GITHUB_WORKSPACE=$PWD/workspace
export GITHUB_ACTION_PATH=$RUNNER_TEMP/action GITHUB_OUTPUT=$RUNNER_TEMP/output
cp -R action "$GITHUB_ACTION_PATH"
"""
ACTION = """
bash "$GITHUB_ACTION_PATH/bootstrap/install.sh"
python=$(cut -d= -f2- "$GITHUB_OUTPUT")
"""
USUAL = """
python3 -m venv "$RUNNER_TEMP/venv"
python=$RUNNER_TEMP/venv/bin/python
"$python" -m pip install --quiet --no-cache-dir {dependencies}
"""
START = """
cd "$GITHUB_ACTION_PATH/src"
"$python" -c 'import lld_guard.cli.action, lld_guard.hosts.github.host; print("all", "imported")'
"""


def main(runs: int) -> int:
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    os.environ["PATH"] = f"{Path(sys.base_prefix, 'bin')}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "workspace").mkdir()
        for name in ("bootstrap", "src", "templates"):
            shutil.copytree(
                ROOT / name, folder / "action" / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        commands = [
            Command(["bash", "-ec", PREPARE + install + START], folder, 0, "all imported")
            for install in (ACTION, USUAL.format(dependencies=shlex.join(dependencies)))
        ]
        action, usual = side_by_side(commands, runs)
    ratio = action.seconds / usual.seconds
    print(f"action {action.seconds:.1f} s, venv and pip {usual.seconds:.1f} s, median of {runs}")
    print(f"ratio {ratio:.2f}, goal at most {GOAL}")
    return ratio > GOAL


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 3))
