"""What reading a change for weakened checks costs: python -m benchmarks.weakened [RUNS]

Exits with 1 if it does not grow linearly, or makes a stop with no plan more than a quarter longer.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import inputs
from benchmarks.__main__ import LINEAR, LLD_GUARD, USUAL_TREE, Row, compiled_bytecode
from benchmarks.measure import Command, side_by_side

TEST = "def test_{0}():\n    cart = Cart(items={0})\n    assert cart.total() == {1}\n\n\n"
SKIP = "@pytest.mark.skip\n"


def changed_tests(folder: Path, files: int) -> Path:
    """Each file has 20 tests, of which the change alters four and adds one."""
    root = inputs.repository(folder, USUAL_TREE)
    (root / "README.md").touch()
    for is_changed in (False, True):
        for file in range(files):
            numbers = range(file * 100, file * 100 + 20 + is_changed)
            text = "".join(TEST.format(n, n + (is_changed and n % 5 == 0)) for n in numbers)
            (root / f"tests/test_{file}.py").write_text(text)
        if not is_changed:
            git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
            for words in (["add", "."], ["commit", "-qm", "Add tests"]):
                subprocess.run([*git, *words], cwd=root, check=True)
    return root


def skip_one(root: Path) -> Path:
    path = root / "tests/test_0.py"
    path.write_text(SKIP + path.read_text())
    return root


def main(scratch: Path, runs: int) -> bool:
    roots = (skip_one(changed_tests(scratch / str(files), files)) for files in (3000, 300))
    large, small = side_by_side(
        [Command([*LLD_GUARD, "check"], each, 0, "1 warning") for each in roots], runs
    )

    payload = scratch / "stop.json"
    payload.write_text(json.dumps({"hook_event_name": "Stop"}))
    code, prose = changed_tests(scratch / "code", 10), changed_tests(scratch / "prose", 0)
    (prose / "README.md").write_text("Documentation is not read for weakened checks.\n")
    hook = [*LLD_GUARD, "hook", "claude"]
    # Silence proves nothing, so the hook must first send the agent back. It does so only once.
    side_by_side([Command(hook, skip_one(code), 0, "check-weakened", payload)], runs=1)
    read, unread = side_by_side([Command(hook, each, 0, "", payload) for each in (code, prose)], 5 * runs)

    rows = [
        Row("`check`, 3,000 changed test files", large, "300 files", small, LINEAR),
        Row("`hook`, a stop with 10 changed test files and no plan", read, "a changed README", unread, 1.25),
    ]
    print(*rows, sep="\n")
    return not all(row.met for row in rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, compiled_bytecode():
        sys.exit(main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 3))
