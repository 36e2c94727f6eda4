import pytest
import yaml

from lld_guard.checker.settings import check_settings
from lld_guard.config.loading import load_settings
from lld_guard.config.settings import Settings

WORKFLOWS = ".github/workflows"
SETTINGS = ".github/lld-guard.yml"
CHECKOUT = "{uses: actions/checkout@v4}"
JOBS = f"\njobs: {{test: {{steps: [{CHECKOUT}, {{run: make test}}]}}}}"
DESIGN = "# Plan\n\n## Files Changed\n\n| File | Change Type |\n|---|---|\n| `{}` | Modify |\n"


def workflow(repo, name):
    return yaml.load((repo.path / WORKFLOWS / name).read_text(encoding="utf-8"), yaml.BaseLoader)


def job(repo, name):
    (only,) = workflow(repo, name)["jobs"].values()
    return only


def written(repo):
    return repo.git("ls-files", "--others").splitlines()


def test_an_empty_repository_gets_a_workflow_and_the_default_settings(repo, cli):
    result = cli("init")
    assert (result.code, written(repo)) == (0, [SETTINGS, f"{WORKFLOWS}/lld-guard.yml"])
    assert "Found no design yet" in result.out
    assert load_settings(None, repo.path, check_settings) == Settings()
    assert yaml.safe_load((repo.path / SETTINGS).read_text()) is None
    assert "require the status `lld-guard/gate`" in result.out
    assert result.out.endswith("`lld-guard replay --each HEAD~50..HEAD`\n")


def test_the_workflow_cannot_leave_a_required_check_waiting(repo, cli):
    cli("init")
    document, only = workflow(repo, "lld-guard.yml"), job(repo, "lld-guard.yml")
    assert list(document["on"]) == ["pull_request", "issue_comment", "merge_group"]
    assert list(document["on"]["pull_request"]) == ["types"]
    assert only["if"].startswith("github.event_name != 'issue_comment' ||")
    assert only["name"] != "lld-guard"
    assert only["steps"] == [{"uses": "org/lld-guard@v1"}]
    assert document["permissions"] == {}
    assert only["permissions"] == dict.fromkeys(
        ("checks", "contents", "issues", "pull-requests", "statuses"), "write"
    )


def test_nothing_is_overwritten(repo, cli):
    mine = {SETTINGS: "lineage: pr\n", f"{WORKFLOWS}/lld-guard.yml": "mine: [unfinished"}
    repo.commit(mine)
    result = cli("init")
    assert (result.code, result.out.count("Kept"), repo.git("status", "--porcelain")) == (0, 2, "")
    assert "Passed over .github/workflows/lld-guard.yml" in result.out


def test_a_dry_run_writes_nothing(repo, cli):
    assert cli("init", "--dry-run", "--forks").out.count("Would write") == 3
    assert written(repo) == []


def test_a_second_run_adds_only_what_is_new(repo, cli, monkeypatch):
    repo.commit({f"{WORKFLOWS}/test.yml": "on: pull_request" + JOBS, "src/a.py": ""})
    monkeypatch.chdir(repo.path / "src")
    cli("init")
    printed = cli("init", "--forks").out
    assert (printed.count("Kept"), printed.count("Wrote")) == (3, 1)
    assert workflow(repo, "lld-guard-forks.yml")["on"]["workflow_run"]["workflows"] == ["LLD Guard"]


def test_a_workflow_that_already_does_the_job_stands_for_ours(repo, cli):
    text = "name: Designs\non: [pull_request]\njobs:\n  a:\n    steps: [{uses: acme/lld-guard@v1}]\n"
    repo.commit({f"{WORKFLOWS}/designs.yml": text})
    assert f"Kept {WORKFLOWS}/designs.yml" in cli("init", "--forks").out
    assert written(repo) == [SETTINGS, f"{WORKFLOWS}/lld-guard-forks.yml"]
    assert workflow(repo, "lld-guard-forks.yml")["on"]["workflow_run"]["workflows"] == ["Designs"]


def test_only_workflows_that_run_on_pull_requests_are_summarised(repo, cli):
    repo.commit(
        {
            f"{WORKFLOWS}/test.yml": "name: 'Tests: \"all\"'\non: {push: , pull_request: }" + JOBS,
            f"{WORKFLOWS}/release.yml": "name: Release\non: [push]" + JOBS,
            f"{WORKFLOWS}/blank.yml": "",
        }
    )
    assert "lld-guard-ci" not in cli("init", "--no-ci").out
    cli("init")
    assert workflow(repo, "lld-guard-ci.yml")["on"]["workflow_run"]["workflows"] == ['Tests: "all"']
    assert job(repo, "lld-guard-ci.yml")["steps"] == [{"uses": "org/lld-guard@v1", "with": {"name": "ci"}}]
    assert job(repo, "lld-guard-ci.yml")["permissions"]["actions"] == "read"


@pytest.mark.parametrize(
    ("name", "text", "is_watched"),
    [
        ("a.yml", "on: {pull_request: {types: [opened, synchronize, closed]}}" + JOBS, True),
        ("a.yml", "on: pull_request\njobs: {all: {uses: ./.github/workflows/tests.yml}}", True),
        ("a.yml", "on: {pull_request: {types: [closed]}}" + JOBS, False),
        ("a.yml", "on: {pull_request: {types: opened}}" + JOBS, False),
        ("a.yml", "on: pull_request" + JOBS.replace(CHECKOUT, "{uses: acme/semantic-title@v5}"), False),
        ("a.yml", "on: pull_request" + JOBS.replace("make test", "'lint ${{ pull_request.title }}'"), False),
        (
            "a.yml",
            "on: pull_request" + JOBS.replace("}]", "}, {uses: anthropics/claude-code-action}]"),
            False,
        ),
        (
            "copilot-setup-steps.yml",
            "on: pull_request" + JOBS.replace("test:", "copilot-setup-steps:"),
            False,
        ),
        ("triage.lock.yml", "on: pull_request" + JOBS, False),
    ],
)
def test_only_workflows_that_check_the_code_are_summarised(repo, cli, name, text, is_watched):
    repo.commit({f"{WORKFLOWS}/{name}": text})
    out = cli("init").out
    assert ("Passed over" in out, f"{WORKFLOWS}/lld-guard-ci.yml" in written(repo)) == (False, is_watched)


def test_each_of_several_workflows_has_a_history_of_its_own(repo, cli):
    names = {"ci.yaml": "name: C++\n", "ci.yml": "", "it's #1.yml": "name: Lint\n"}
    repo.commit({f"{WORKFLOWS}/{file}": f"{name}on: pull_request{JOBS}" for file, name in names.items()})
    cli("init")
    watched = workflow(repo, "lld-guard-ci.yml")["on"]["workflow_run"]["workflows"]
    assert watched == [r"C\+\+", f"{WORKFLOWS}/ci.yml", "Lint"]
    assert [(step["if"], step["with"]["name"]) for step in job(repo, "lld-guard-ci.yml")["steps"]] == [
        (f"github.event.workflow.path == '{WORKFLOWS}/ci.yaml'", "ci"),
        (f"github.event.workflow.path == '{WORKFLOWS}/ci.yml'", "ci-2"),
        (f"github.event.workflow.path == '{WORKFLOWS}/it''s #1.yml'", "ci-it-s-1"),
    ]


def test_without_lineage_no_workflow_may_commit(repo, cli):
    repo.commit({f"{WORKFLOWS}/test.yml": "on: pull_request" + JOBS})
    cli("init", "--lineage", "off", "--forks")
    assert load_settings(None, repo.path, check_settings).lineage == "off"
    for name in ("lld-guard.yml", "lld-guard-forks.yml", "lld-guard-ci.yml"):
        assert job(repo, name)["permissions"]["contents"] == "read"


def test_an_action_pinned_to_a_commit_needs_no_excuse(repo, cli):
    cli("init", "--action", f"acme/tools/guard@{'a' * 40}")
    assert job(repo, "lld-guard.yml")["steps"] == [{"uses": f"acme/tools/guard@{'a' * 40}"}]
    assert "unpinned-uses" not in (repo.path / WORKFLOWS / "lld-guard.yml").read_text()
    assert f"/acme/tools/{'a' * 40}/guard/docs/settings.schema.json" in (repo.path / SETTINGS).read_text()


def test_designs_are_found_where_they_are_and_judged(repo, cli):
    repo.commit(
        {
            "src/a.py": "",
            "docs/lld/good.md": DESIGN.format("src/a.py"),
            "plans [old]/bad.md": DESIGN.format("lib/quartz.py"),
            "plans [old]/README.md": "An index.",
            "docs/stray.md": DESIGN.format("src/a.py"),
            "docs/manual.md": "# Manual",
            "docs/tangled.md": ">" * 500 + " x",
        }
    )
    result = cli("init")
    assert result.code == 0
    assert load_settings(None, repo.path, check_settings).paths == ("plans [[]old]/*.md", *Settings().paths)
    assert "Found 2 designs; 1 would fail" in result.out
    assert "if they are designs: `docs/stray.md`." in result.out
    assert cli("check", ".").code == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--action", "a/b@v1\n  run: x"], "--action must look like"),
        (["--lineage", "off"], "set `lineage` there"),
    ],
)
def test_bad_usage_writes_nothing(repo, cli, words, cause):
    repo.commit({SETTINGS: ""})
    result = cli("init", *words)
    assert (result.code, written(repo)) == (2, [])
    assert cause in result.err


def test_outside_git_it_says_what_to_do(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "run `git init` first" in cli("init").err


def test_a_folder_that_cannot_be_made_is_named(repo, cli):
    repo.write({WORKFLOWS: "a file"})
    result = cli("init")
    assert result.code == 4
    assert f"cannot write `{WORKFLOWS}/lld-guard.yml`" in result.err
