"""What a verdict for each tick costs: python -m benchmarks.ticks [RUNS]

Exits with 1 if the verdicts double the time of a check, or do not grow linearly.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import inputs
from benchmarks.__main__ import LINEAR, LLD_GUARD, USUAL_TREE, Row, compiled_bytecode
from benchmarks.measure import Command, side_by_side

PLAN = "docs/plans/rules.md"
FUNCTION = (
    "def {0}(order, customer):\n    total = order.amount * customer.rate\n    return round(total)\n\n\n"
)
TASKS = (
    "Add `price_{word}()` to `shop/{word}.py`",
    "Update `shop/{word}.py` to round the total of each order",
    "Round the amount of the {word} order at the customer's rate",
    "Show the `Absent{word}Widget` to each customer",
)


def word(number: int) -> str:
    return "rule" + "".join("abcdefghij"[int(digit)] for digit in str(number))


def change(folder: Path, tasks: int, mark: str) -> Path:
    """It adds ten functions to each of three files for every task of a merged plan."""
    root = inputs.repository(folder, USUAL_TREE)
    for each in ("shop", "docs/plans"):
        (root / each).mkdir(parents=True, exist_ok=True)
    lines = (TASKS[number % len(TASKS)].format(word=word(number)) for number in range(tasks))
    plan = "# Rules\n\n" + "".join(f"- [ ] {line}\n" for line in lines)
    (root / PLAN).write_text(plan)
    files = {root / f"shop/{word(number)}.py": word(number) for number in range(3 * tasks)}
    for path in files:
        path.write_text(FUNCTION.format("old_price"))
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for words in (["add", "."], ["commit", "-qm", "Plan the rules"]):
        subprocess.run([*git, *words], cwd=root, check=True)
    for path, name in files.items():
        names = ["old_price", f"price_{name}", *(f"{name}_step_{step}" for step in range(9))]
        path.write_text("".join(map(FUNCTION.format, names)))
    (root / PLAN).write_text(plan.replace("[ ]", mark) + "\nUnder way.\n")
    return root


def main(scratch: Path, runs: int) -> bool:
    def check(tasks: int, mark: str, said: str) -> Command:
        return Command([*LLD_GUARD, "check"], change(scratch / said.replace(" ", "-"), tasks, mark), 0, said)

    commands = [
        check(100, "[ ]", "0 of 100 ticked"),
        check(100, "[x]", "100 of 100"),
        check(1000, "[x]", "1,000 of"),
    ]
    none, some, many = side_by_side(commands, runs)
    rows = [
        Row("`check`, 100 ticks and 300 files", some, "no ticks", none, 2),
        Row("`check`, 1,000 ticks and 3,000 files", many, "100 and 300", some, LINEAR),
    ]
    print(*rows, sep="\n")
    return not all(row.met for row in rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, compiled_bytecode():
        sys.exit(main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 3))
