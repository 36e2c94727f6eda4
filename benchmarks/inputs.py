"""Makes the repositories, designs and logs that are measured. The same seed gives the same bytes."""

import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

LLD_BYTES = 20_000
LAST_FAILURE = "test_refund_rounds_down"
_VOCABULARY = (
    "account batch cache client config cursor event export filter gateway index invoice ledger loader metric "
    "order parser policy queue record report router schema session source store stream token upload worker"
)
_WORDS = _VOCABULARY.split()


def source_path(number: int) -> str:
    """A different path for each number, with 25 files in a folder."""
    folder, count = number // 25, len(_WORDS)
    package, module, version = _WORDS[folder % count], _WORDS[folder // count % count], folder // count**2
    return f"src/{package}/{module}_v{version}/{_WORDS[number % 25]}_{_WORDS[folder * 7 % count]}.py"


def repository(folder: Path, files: int) -> Path:
    """A checkout of empty source files, on `main`."""
    folder.mkdir()
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
    with tempfile.TemporaryFile() as stream:
        stream.write(b"blob\nmark :1\ndata 0\ncommit refs/heads/main\n")
        stream.write(b"committer Benchmark <benchmark@example.com> 0 +0000\ndata 0\n")
        stream.write(b"M 100644 :1 tests/conftest.py\n")
        stream.writelines(f"M 100644 :1 {source_path(number)}\n".encode() for number in range(files))
        stream.seek(0)
        subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, stdin=stream, check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=folder, check=True)
    return folder


def designs(root: Path, folder: str, count: int, files: int, missing: int = 1) -> str:
    """Each names ten of the repository's `files`, and `missing` paths that are near misses or far off.

    As real ones do, they also cite each other, and files that several of them speak of and none creates.
    """
    (root / folder).mkdir(parents=True)
    for issue in range(1, count + 1):
        (root / folder / f"LLD-{issue:03}.md").write_text(_design(issue, files, missing), encoding="utf-8")
    return folder


def _design(issue: int, files: int, missing: int) -> str:
    chance = random.Random(issue)

    def words(count: int) -> str:
        return " ".join(chance.choices(_WORDS, k=count))

    def sentence() -> str:
        return f"The {words(5)} is **{words(1)}** once `{words(1)}` has its {words(6)}."

    paths = [source_path(number) for number in chance.sample(range(files), 10 + missing)]
    paths[10:] = [_spoil(path, issue + index) for index, path in enumerate(paths[10:])]
    functions = [f"load_{word}" for word in chance.sample(_WORDS, 8)]
    numbers = range(1, 13)
    lines = [f"# {issue} - Feature: {words(4)}", "", "## 1. Context and Goal", "", sentence(), ""]
    lines += ["## 2. Proposed Changes", "", "### 2.1 Files Changed", ""]
    lines += ["| File | Change Type | Description |", "|---|---|---|"]
    lines += [f"| `{path}` | Modify | {words(8)} |" for path in paths]
    lines += [
        f"| `tests/test_{issue}.py` | Add | {words(8)} |",
        "",
        "### 2.2 Function Signatures",
        "",
        "```python",
    ]
    lines += [
        f'def {name}(path: str, limit: int = 0) -> list[str]:\n    """{words(9)}."""\n' for name in functions
    ]
    lines += ["```", "", "## 3. Requirements", "", *(f"{n}. REQ-{n}: {sentence()}" for n in numbers), ""]
    lines += ["## 4. Test Scenarios", "", "| ID | Scenario | Input | Expected Output |", "|---|---|---|---|"]
    lines += [f"| T{n:02}0 | {words(6)} (REQ-{n}) | `{words(2)}` | Returns {n} |" for n in numbers]
    lines += ["", "## 5. Risks and Mitigations", "", "| Risk | Impact | Mitigation |", "|---|---|---|"]
    lines += [f"| {words(7)} | Low | `{name}()` checks the {words(4)} |" for name in functions]
    lines += ["", "## 6. Definition of Done", "", *(f"- [ ] `{path}` is reviewed" for path in paths[:10]), ""]
    while sum(map(len, lines)) + len(lines) < LLD_BYTES - 600:
        lines += [f"## Notes on the {words(3)}", "", f"{sentence()} {sentence()}", ""]
        cited, other = f"tools/run_{chance.choice(_WORDS)}.py", f"LLD-{chance.randint(1, 150):03}.md"
        lines += [f"See `{cited}` and [the design]({other}), and update `{cited}` to match.", ""]
        lines += [*(f"- {words(9)}" for _ in range(4)), "", "| Option | Change | Cost |", "|---|---|---|"]
        lines += [*(f"| {words(2)} | {words(5)} | {words(5)} |" for _ in range(4)), ""]
    return "\n".join(lines)


def plan(root: Path, folder: str, claims: int, files: int) -> str:
    """One plan whose claims take turns in five forms. One in a hundred is false."""
    chance = random.Random(claims)
    lines = ["# Implementation plan"]
    for number in range(claims):
        path = source_path(chance.randrange(files))
        if number % 100 == 0:
            path = _spoil(path, number // 100)
        if number % 10 == 0:
            lines.append(f"## Task {number // 10 + 1}: {' '.join(chance.choices(_WORDS, k=3))}")
        forms = (
            f"- Modify: `{path}:10-20`",
            f"- Create: `{path[:-3]}_{number}.py`",
            f"- [ ] T{number:04} [P] Add the {chance.choice(_WORDS)} to {path}",
            f"Extend `{path.split('/', 2)[2]}` with a {chance.choice(_WORDS)}.",
            f"### [MODIFY] [{path}](file:///home/me/project/{path})",
        )
        lines.append(forms[number % len(forms)])
    (root / folder).mkdir(parents=True)
    (root / folder / "plan.md").write_text("\n\n".join(lines), encoding="utf-8")
    return f"{folder}/plan.md"


def modules(root: Path, count: int) -> None:
    """Commits Python and TypeScript modules of forty functions each."""
    (root / "app").mkdir()
    (root / "app/__init__.py").touch()
    forms = {
        "py": "def step_{}(cart, rate=0):\n    return cart.total * rate\n",
        "ts": "export function step_{}(cart: Cart) {{\n  return cart.total;\n}}\n",
    }
    for number in range(count):
        ending = "ts" if number % 2 else "py"
        (root / f"app/module_{number}.{ending}").write_text("\n".join(map(forms[ending].format, range(40))))
    author = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    subprocess.run(["git", "add", "app"], cwd=root, check=True)
    subprocess.run(["git", *author, "commit", "-qm", "Add modules"], cwd=root, check=True)


def plan_with_code(root: Path, blocks: int, files: int) -> str:
    """It has one wrong path, and each block imports and calls a function of `modules`."""
    lines = ["# Plan", "", "- Modify: `app/ghost.py`", ""]
    for number in range(blocks):
        module, name = number % files, f"step_{number % 40}"
        python = f"```python\nfrom app.module_{module} import {name}\n\nassert {name}(cart, rate=2) == 4\n```"
        script = f'```ts\nimport {{ {name} }} from "./module_{module}";\n\nexpect({name}(cart)).toBe(4);\n```'
        ending, block = ("ts", script) if module % 2 else ("py", python)
        lines += [f"## Task {number}", "", f"Create `app/check_{number}.{ending}`:", "", block, ""]
    (root / f"plan-{blocks}.md").write_text("\n".join(lines))
    return f"plan-{blocks}.md"


def task_lists(root: Path, folder: str, count: int, files: int) -> str:
    """Plans of twenty tasks at every stage. One in ten has a false tick."""
    (root / folder).mkdir(parents=True)
    for number in range(count):
        chance = random.Random(number)
        paths = [source_path(each) for each in chance.sample(range(files), 20)]
        paths[0] = paths[0] if number % 10 != 1 else _spoil(paths[0], number)
        tasks = (
            f"- [{'x' if n < number % 21 else ' '}] Update `{path}` for the coupons"
            for n, path in enumerate(paths)
        )
        (root / folder / f"plan-{number}.md").write_text("\n".join([f"# Plan {number}", "", *tasks, ""]))
    return folder


def _spoil(path: str, kind: int) -> str:
    """A wrong prefix, a typo, another extension, or an invention."""
    return (f"scripts/{path[4:]}", f"{path[:-4]}.py", f"{path[:-3]}.ts", f"src/unheard/of_{kind}.py")[
        kind % 4
    ]


def log(path: Path, size: int) -> Path:
    """A build and a long pytest run, with one failure at the very end."""
    chance = random.Random(0)
    block = "".join(line for _ in range(200) for line in _noise(chance)).encode()
    with path.open("wb") as file:
        file.write(b"=" * 29 + b" test session starts " + b"=" * 30 + b"\n")
        while file.tell() < size:
            file.write(block)
        file.write(_FAILURE.encode())
    return path


def _noise(chance: random.Random) -> Iterator[str]:
    one, two, number = chance.choice(_WORDS), chance.choice(_WORDS), chance.randrange(10_000)
    yield f"2026-01-02 10:{number % 60:02}:07,{number % 1000:03} INFO {one}.{two}: stored {number}\n"
    yield f"Downloading {one}_{two}-1.{number % 40}.0-py3-none-any.whl ({number} kB)\n"
    for case in (*chance.sample(_WORDS, 7), "error"):
        yield f"tests/{one}/test_{two}.py::test_{one}_handles_{case}[{number}] PASSED [{number % 100:>3}%]\n"


_FAILURE = f"""\
tests/test_billing.py::{LAST_FAILURE} FAILED [100%]

=================================== FAILURES ===================================
___________________________ {LAST_FAILURE} ____________________________

    def {LAST_FAILURE}():
>       assert refund(199) == 99
E       assert 100 == 99

tests/test_billing.py:8: AssertionError
=========================== short test summary info ============================
FAILED tests/test_billing.py::{LAST_FAILURE} - assert 100 == 99
====================== 1 failed, 90000 passed in 612.00s =======================
"""
