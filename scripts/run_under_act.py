"""Runs action.yml under act against the fake GitHub: failing pushes up to the label, then the fix.
Then the workflow that `init` writes, and the README's, each with a push and a command.

The workspace is full of files that would hijack a careless bootstrap. Needs Linux, act, unshare and ip.
The wheels are downloaded first; act and the fake then run in a network namespace that has only loopback.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from lld_guard.starter.files import DEFAULT_ACTION
from scripts.lint_workflows import YAML_BLOCK
from tests.support.fake_github.github import FakeGitHub
from tests.support.fake_github.serving import on_loopback
from tests.support.repo import Repo
from tests.support.workspace import hostile_files

ROOT = Path(__file__).resolve().parents[1]
WORKFLOW = """\
on: pull_request
jobs:
  designs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: test -f pip.py && env | grep -E '^(PATH|PYTHON|UV_|PIP_|VIRTUAL_ENV)' | sort > "$RESULTS/before"
      - id: guard
        uses: org/lld-guard@v1
      - if: always()
        run: |
          env | grep -E '^(PATH|PYTHON|UV_|PIP_|VIRTUAL_ENV)' | sort > "$RESULTS/after"
          echo "$OUTPUTS" > "$RESULTS/outputs"
          cp "$REPORT" "$RESULTS/report"
        env:
          OUTPUTS: ${{ toJSON(steps.guard.outputs) }}
          REPORT: ${{ steps.guard.outputs.report }}
"""
VERDICTS = ("lld-guard", "lld-guard/gate")
LLD_PATH = "docs/lld/LLD-007.md"
LLD = """\
# 7 - Retry uploads

## Files Changed

| File | Change Type | Description |
|---|---|---|
| `{path}` | Modify | Retry on a timeout |
"""
# The path that each push names, then the outputs status and breaker, and the labels.
PUSHES = [
    ("src/uploads.py", "fail", "closed", []),
    ("src/uploads.py", "fail", "closed", []),
    ("src/uploads.py", "needs-human", "open", ["needs-human"]),
    ("src/upload.py", "pass", "closed", []),
]


def act(scratch, github, event, workflow="t.yml"):
    """The flags keep act from fetching notices, asking gh for a token, and opening a cache server."""
    (scratch / "event.json").write_bytes(event.encode())
    variables = {
        "GITHUB_REPOSITORY": github.repository,
        "GITHUB_API_URL": github.api_url,
        "GITHUB_GRAPHQL_URL": github.graphql_url,
        "GITHUB_SERVER_URL": github.server_url,
        "PIP_NO_INDEX": 1,
        "PIP_FIND_LINKS": scratch / "wheels",
        "UV_OFFLINE": 1,
        "UV_FIND_LINKS": scratch / "wheels",
        "PYTHONPATH": ".",
        "RESULTS": scratch / "results",
    }
    command = [
        *("act", event.name, "-W", f".github/workflows/{workflow}", "-e", scratch / "event.json"),
        *("-P", "ubuntu-latest=-self-hosted", "--no-cache-server", "--container-daemon-socket", "-"),
        *(
            "-s",
            f"GITHUB_TOKEN={github.token}",
            "--local-repository",
            f"{DEFAULT_ACTION}={scratch / 'action'}",
        ),
        *(f"--env={name}={value}" for name, value in variables.items()),
    ]
    environment = {
        # The wheels were downloaded for this Python, so it has to be the first that the action finds.
        "PATH": f"{Path(sys.base_prefix, 'bin')}:{os.environ['PATH']}",
        "HOME": str(scratch / "home"),
        "ACT_DISABLE_VERSION_CHECK": "1",
        "DOCKER_HOST": f"unix://{scratch}/none.sock",
    }
    shutil.rmtree(scratch / "results", ignore_errors=True)
    (scratch / "results").mkdir()
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run(command, cwd=scratch / "workspace", env=environment, timeout=300, **streams)
    (scratch / "act.log").write_text(done.stdout)
    return done


def as_a_new_user(scratch, github, workspace):
    newcomer = Repo(scratch / "newcomer")
    subprocess.run(
        [sys.executable, "-m", "lld_guard", "init"], cwd=newcomer.path, check=True, capture_output=True
    )
    workflows = {
        "init.yml": ((newcomer.path / ".github/workflows/lld-guard.yml").read_text(), "Thanks.\n"),
        "readme.yml": (YAML_BLOCK.search((ROOT / "README.md").read_text("utf-8"))[1], ""),
    }
    github.commit({".github/lld-guard.yml": (newcomer.path / ".github/lld-guard.yml").read_text()})
    for name, (text, preamble) in workflows.items():
        workspace.commit({f".github/workflows/{name}": text})
        # act leaves `permissions:` to GitHub, so the fake is told of them.
        [job] = yaml.safe_load(text)["jobs"].values()
        github.permissions = job["permissions"]
        pull = github.open_pull({LLD_PATH: LLD.format(path="src/uploads.py")})
        assert act(scratch, github, github.events.pull_request(pull), name).returncode
        assert len(pull.bot_comments) == 1
        assert github.merge_box(pull.head) == dict.fromkeys(VERDICTS, "failure")
        command = pull.comment(f"{preamble}/lld-guard waive path-missing it is generated")
        assert not act(scratch, github, github.events.issue_comment(pull, command), name).returncode
        assert github.merge_box(pull.head) == dict.fromkeys(VERDICTS, "success")
        print(f"{name}: a push fails, and a waiver passes it")


def isolated(scratch):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"}
    workspace = Repo(scratch / "workspace")
    workspace.commit({".github/workflows/t.yml": WORKFLOW, **hostile_files(scratch / "hijacked")})
    github = FakeGitHub(scratch / "github")
    github.commit({"src/upload.py": ""})
    pull = github.open_pull()
    results = scratch / "results"
    with on_loopback(github):
        for number, (path, status, breaker, labels) in enumerate(PUSHES, 1):
            pull.push({LLD_PATH: LLD.format(path=path)})
            github.requests.clear()
            done = act(scratch, github, github.events.pull_request(pull))
            outputs = json.loads((results / "outputs").read_text())
            assert (outputs["status"], outputs["breaker"], pull.labels) == (status, breaker, labels), outputs
            assert (done.returncode == 0) == (status == "pass")
            assert json.loads((results / "report").read_text())["status"] == status
            assert status == "pass" or (outputs["attempt"], outputs["errors"]) == (str(number), "1"), outputs
            check = github.check_runs[-1]
            assert (check.sha, check.conclusion) == (pull.head, "success" if status == "pass" else "failure")
            assert (results / "before").read_text() == (results / "after").read_text()
            assert not (scratch / "hijacked").exists()
            print(f"push {number}: {status}, labels {labels}, {len(github.requests)} requests")
        assert len(pull.bot_comments) == 2, "the report and the hand-off"
        drafts = [
            path for path in github.files("lld-guard/lineage") if "draft" in path and path.endswith(".md")
        ]
        assert len(drafts) == 3, drafts
        print("Two comments, three drafts in the lineage, the job's environment unchanged, no hijack.")
        as_a_new_user(scratch, github, workspace)


def main(scratch):
    if missing := [program for program in ("act", "unshare", "ip") if not shutil.which(program)]:
        sys.exit(f"Not on PATH: {', '.join(missing)}. See docs/development.md.")
    for name in ("bootstrap", "src", "templates"):
        shutil.copytree(ROOT / name, scratch / "action" / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "action.yml", scratch / "action")
    download = [Path(sys.base_prefix, "bin/python3"), "-m", "pip", "download", "-qq", "--no-deps"]
    locks = ["-r", ROOT / "bootstrap/uv.txt", "-r", ROOT / "bootstrap/requirements.txt"]
    subprocess.run([*download, "--only-binary", ":all:", "--dest", scratch / "wheels", *locks], check=True)
    unshare = ["unshare", "-n"] if os.geteuid() == 0 else ["unshare", "-rn"]
    code = subprocess.run([*unshare, sys.executable, "-m", __spec__.name, scratch], cwd=ROOT).returncode
    if code and (scratch / "act.log").exists():
        print((scratch / "act.log").read_text())
    return code


if __name__ == "__main__":
    if sys.argv[1:]:
        isolated(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as temporary:
            sys.exit(main(Path(temporary)))
