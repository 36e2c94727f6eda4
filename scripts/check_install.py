"""Installs the last commit outside the checkout, from a built wheel and from a git URL, and runs the demo."""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def new_environment(folder):
    venv.create(folder, with_pip=True)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def check_demo(programs, source):
    run(programs.parent, programs / "pip", "install", source)
    output = run(programs.parent, programs / "lld-guard", "demo")
    if missing := [
        words for words in ("path-missing", "needs-human", "validation-errors") if words not in output
    ]:
        sys.exit(f"The demo from {source} does not show {missing}:\n{output}")
    print(f"The demo runs from {source}")


def main(scratch):
    url = f"git+{ROOT.as_uri()}"
    programs = new_environment(scratch / "from-wheel")
    run(scratch, programs / "pip", "wheel", "--no-deps", "--wheel-dir", "dist", url)
    check_demo(programs, next(scratch.glob("dist/*.whl")))
    check_demo(new_environment(scratch / "from-git"), url)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
