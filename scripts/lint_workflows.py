"""Lints action.yml and every workflow: our own, those that `init` writes, and the examples in the manual.

Each of the three linters misses faults that another finds.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lld_guard.starter.files import DEFAULT_ACTION

ROOT = Path(__file__).resolve().parents[1]
LINTERS = ("actionlint", "check-jsonschema", "zizmor")
YAML_BLOCK = re.compile(r"^```ya?ml\n(.*?)^```", re.MULTILINE | re.DOTALL)
WATCHED = (
    "name: Tests\non: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps: [run: make]\n"
)
# Examples name this action by its moving tag, as users will. Our own workflows pin every action by commit.
ZIZMOR_SETTINGS = f"""\
rules:
  unpinned-uses:
    config:
      policies:
        "{DEFAULT_ACTION.partition("@")[0]}": ref-pin
        "*": hash-pin
"""


def written_by_init(folder):
    watched = folder / ".github/workflows/tests.yml"
    watched.parent.mkdir(parents=True)
    watched.write_text(WATCHED)
    for command in (["git", "init", "-q"], [sys.executable, "-m", "lld_guard", "init", "--forks"]):
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    watched.unlink()
    return {f"init-{path.name}": path.read_text("utf-8") for path in watched.parent.iterdir()}


def examples():
    found = {f"example-{path.name}": path.read_text("utf-8") for path in ROOT.glob("docs/examples/*.yml")}
    for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")):
        for index, block in enumerate(YAML_BLOCK.findall(page.read_text("utf-8")), 1):
            found[f"{page.stem}-{index}.yml"] = block
    return {name: text for name, text in found.items() if re.search(r"^on:.*^jobs:", text, re.M | re.S)}


def main(scratch):
    if missing := [linter for linter in LINTERS if not shutil.which(linter)]:
        sys.exit(f"Not on PATH: {', '.join(missing)}. See docs/development.md.")
    project = scratch / "project"
    folder = shutil.copytree(ROOT / ".github/workflows", project / ".github/workflows")
    shutil.copy(ROOT / "action.yml", project)
    (scratch / "zizmor.yml").write_text(ZIZMOR_SETTINGS)
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    for name, text in (written_by_init(scratch / "new") | examples()).items():
        (folder / name).write_text(text, "utf-8")
    workflows = sorted(str(path.relative_to(project)) for path in folder.iterdir())
    commands = [
        ["check-jsonschema", "--builtin-schema", "vendor.github-actions", "action.yml"],
        ["check-jsonschema", "--builtin-schema", "vendor.github-workflows", *workflows],
        ["zizmor", "-q", "--offline", "--strict-collection", "--config", "../zizmor.yml", "."],
        ["actionlint"],
    ]
    failed = [command[0] for command in commands if subprocess.run(command, cwd=project).returncode]
    # actionlint checks the names of inputs and outputs only for a local action.
    for path in folder.iterdir():
        path.write_text(path.read_text("utf-8").replace(DEFAULT_ACTION, "./"), "utf-8")
    if "actionlint" not in failed and subprocess.run(["actionlint"], cwd=project).returncode:
        failed.append("actionlint")
    print(
        f"action.yml and {len(workflows)} workflows:", f"failed {', '.join(failed)}" if failed else "passed"
    )
    return bool(failed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
