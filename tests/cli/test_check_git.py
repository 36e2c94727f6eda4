"""`check` in the checkouts that people really have: staged, linked, sparse, shallow, and off `develop`."""

import json
import shlex
from pathlib import Path

import pytest
import yaml

LLD = "docs/lld/LLD-012.md"
SETTINGS = ".github/lld-guard.yml"
HOOKS = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
FAILS = (1, [LLD])
PASSES = (0, [LLD])
SKIPS = (0, [])


def design(path, change="Modify"):
    return f"# 12 - Sync\n\n## Files Changed\n\n| File | Change Type |\n|---|---|\n| `{path}` | {change} |\n"


GOOD, BAD, FIXABLE = design("tools/sync.py"), design("vendor/quartz.py"), design("tools/new/a.py", "Add")


@pytest.fixture
def project(repo):
    repo.commit({"tools/sync.py": "", "docs/index.md": ""})
    repo.git("switch", "-qc", "feature")
    return repo


@pytest.fixture
def check(cli):
    def run(*words, **options):
        result = cli("check", "--format", "json", *words, **options)
        return result.code, [document["path"] for document in json.loads(result.out)["documents"]]

    return run


@pytest.fixture
def clone(project, tmp_path, monkeypatch):
    """Clones the project, and from then on `project` is the clone."""

    def run(*options):
        project.git("clone", "-q", *options, project.path.as_uri(), str(tmp_path / "clone"))
        project.path = tmp_path / "clone"
        monkeypatch.chdir(project.path)

    return run


def stage(repo, files):
    repo.write(files)
    repo.git("add", *files)


@pytest.mark.parametrize(
    ("staged", "on_disk", "verdict"), [(GOOD, BAD, PASSES), (BAD, GOOD, FAILS), (BAD, None, FAILS)]
)
@pytest.mark.parametrize("named", [(), (LLD,), ("docs",)])
def test_staged_judges_the_index_whatever_is_on_disk(project, check, staged, on_disk, verdict, named):
    stage(project, {LLD: staged})
    project.write({LLD: on_disk, "docs/lld/LLD-013.md": BAD})
    assert check("--staged", *named) == verdict


def test_an_untracked_file_does_not_exist_for_the_index(project, check, cli):
    stage(project, {LLD: BAD})
    project.write({"vendor/quartz.py": "", "docs/lld/LLD-013.md": GOOD})
    assert check("--staged") == FAILS
    assert "is not in the index" in cli("check", "--staged", "docs/lld/LLD-013.md").err
    project.git("add", "vendor")
    assert check("--staged") == PASSES


def test_staged_uses_the_staged_settings(project, check):
    stage(project, {LLD: BAD})
    project.write({SETTINGS: "paths: [plans]\n"})
    assert check("--staged") == FAILS
    project.git("add", SETTINGS)
    assert check("--staged") == SKIPS


def test_staged_works_before_the_first_commit(repo, check):
    stage(repo, {LLD: BAD, "tools/sync.py": ""})
    assert check("--staged") == FAILS


def test_a_conflict_in_the_index_is_named(project, cli):
    project.commit({LLD: GOOD})
    project.write({LLD: BAD})
    project.git("stash", "-q")
    project.commit({LLD: FIXABLE})
    with pytest.raises(Exception, match="stash"):
        project.git("stash", "pop")
    result = cli("check", "--staged")
    assert (result.code, "merge conflict" in result.err) == (4, True)


def test_staged_needs_git(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    assert "not a git repository" in cli("check", "--staged").err


def test_staged_fixes_go_to_the_disk_and_the_index_still_fails(project, cli, check):
    stage(project, {LLD: FIXABLE})
    result = cli("check", "--staged", "--fix")
    assert (result.code, "git add" in result.out) == (1, True)
    project.git("add", LLD)
    assert check("--staged") == PASSES


def test_a_staged_fix_leaves_a_file_with_unstaged_changes_alone(project, cli):
    stage(project, {LLD: FIXABLE})
    project.write({LLD: "\n" + FIXABLE})
    assert "has unstaged changes" in cli("check", "--staged", "--fix").out
    assert Path(LLD).read_text() == "\n" + FIXABLE


@pytest.mark.parametrize("options", [(), ("--depth=1",)])
def test_the_pre_commit_hook_checks_every_design_when_nothing_is_staged(project, clone, check, options):
    project.commit({LLD: BAD})
    project.commit({"tools/other.py": ""})
    clone(*options)
    (hook,) = yaml.safe_load(HOOKS.read_text())
    assert check(*shlex.split(hook["entry"])[2:]) == FAILS


def test_pre_commit_with_a_range_checks_only_that_range(project, check, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", project.commit({"docs/lld/LLD-001.md": BAD}))
    project.commit({LLD: GOOD})
    assert check("--staged") == PASSES


def test_init_keeps_the_settings_that_a_sparse_checkout_leaves_out(project, cli):
    project.commit({SETTINGS: "paths: [plans]\n"})
    project.git("sparse-checkout", "set", "tools")
    assert f"Kept {SETTINGS}" in cli("init").out


def test_rewording_a_commit_is_not_blocked_by_an_old_design(repo, check, monkeypatch):
    repo.commit({LLD: BAD, "tools/sync.py": ""})
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    assert check("--staged") == SKIPS


@pytest.mark.parametrize("words", [(), ("--staged",)])
def test_a_hook_in_a_subfolder_of_a_linked_worktree(project, check, tmp_path, monkeypatch, words):
    project.git("worktree", "add", "-q", "-b", "other", str(tmp_path / "linked"))
    project.path = tmp_path / "linked"
    stage(project, {LLD: BAD})
    monkeypatch.setenv("GIT_DIR", project.git("rev-parse", "--absolute-git-dir"))
    monkeypatch.chdir(project.path / "tools")
    assert check(*words) == FAILS


def test_a_git_directory_kept_elsewhere_is_honoured(project, check, tmp_path, monkeypatch):
    project.commit({LLD: BAD})
    (project.path / ".git").rename(tmp_path / "store")
    monkeypatch.chdir(project.path / "tools")
    monkeypatch.setenv("GIT_DIR", "../../store")
    monkeypatch.setenv("GIT_WORK_TREE", "..")
    assert check() == FAILS


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
@pytest.mark.parametrize("named", [(), ("plans/a.md",), ("plans",), ("--staged",)])
def test_what_a_sparse_checkout_leaves_out_is_read_from_git(project, check, index, named):
    project.commit({SETTINGS: "paths: [plans]\n", "plans/a.md": BAD})
    project.git("sparse-checkout", "set", "--cone", index, "tools")
    project.write({"tools/sync.py": None, "tools/new.py": "x"})
    assert not Path("plans").exists()
    assert check(*named) == (1, ["plans/a.md"])


def test_a_fix_says_how_to_get_a_file_onto_the_disk(project, cli):
    project.commit({LLD: FIXABLE})
    project.git("sparse-checkout", "set", "tools")
    assert "git sparse-checkout add" in cli("check", "--fix").err


@pytest.mark.parametrize("name", ["develop", "stable"])
def test_the_only_other_branch_is_the_base(project, check, name):
    project.git("branch", "-m", "main", name)
    project.commit({LLD: BAD})
    assert check() == FAILS


def test_a_branch_off_develop_is_compared_with_develop_though_main_exists(project, check):
    project.git("switch", "-qc", "develop")
    project.commit({"tools/sync.py": None, "docs/lld/LLD-001.md": BAD})
    project.git("switch", "-qC", "feature")
    project.commit({LLD: GOOD})
    assert check() == FAILS
    project.git("switch", "-qc", "hotfix", "main")
    project.commit({LLD: GOOD})
    assert check() == PASSES


def test_the_target_that_ci_names_is_the_base(project, check, monkeypatch):
    project.commit({"docs/lld/LLD-001.md": BAD})
    project.git("branch", "release")
    project.commit({LLD: GOOD})
    monkeypatch.setenv("GITHUB_BASE_REF", "release")
    assert check() == PASSES


def test_among_unusual_branches_the_base_must_be_named(project, cli, check):
    project.git("branch", "-m", "main", "stable")
    project.git("branch", "beta")
    project.commit({LLD: BAD})
    result = cli("check")
    assert (result.code, "`--base beta`" in result.err) == (4, True)
    assert check("--base", "stable") == check(LLD) == FAILS


@pytest.mark.parametrize("remote", [False, True])
def test_a_lone_branch_that_was_never_pushed_is_compared_with_head(project, check, remote):
    project.git("branch", "-D", "main")
    if remote:
        project.git("remote", "add", "origin", "../nowhere")
    project.commit({"docs/lld/LLD-001.md": BAD})
    project.write({LLD: GOOD})
    assert check() == PASSES


@pytest.mark.parametrize("detached", [False, True])
def test_a_shallow_clone_without_its_base_is_not_skipped(project, clone, cli, detached):
    project.commit({LLD: BAD})
    clone("--depth=1")
    if detached:
        project.git("remote", "set-head", "origin", "--delete")
        project.git("switch", "-q", "--detach")
        project.git("branch", "-D", "feature")
    result = cli("check")
    assert (result.code, "git fetch" in result.err, "--base" in result.err) == (4, True, True)
    assert "`HEAD` was taken for the base" in cli("check", LLD).out


def test_a_shallow_clone_whose_head_names_the_base_as_a_parent_is_enough(project, clone, check):
    project.commit({LLD: BAD})
    clone("--depth=1", "--no-single-branch")
    assert check() == FAILS


def test_a_shallow_clone_without_the_fork_point_says_how_to_get_it(project, clone, cli):
    project.commit({LLD: BAD})
    project.commit({"tools/other.py": ""})
    clone("--depth=1", "--no-single-branch")
    result = cli("check")
    assert (result.code, "--unshallow" in result.err) == (4, True)
    named = cli("check", "--base", "origin/main")
    assert (named.code, "share no history" in named.out) == (1, True)


def test_a_draft_is_judged_in_place_of_the_file(project, check, monkeypatch):
    assert check("-", "--stdin-filename", LLD, stdin=BAD.encode("utf-16")) == FAILS
    assert not Path(LLD).exists()
    project.write({LLD: BAD})
    monkeypatch.chdir("docs")
    assert check("-", "--stdin-filename", "lld/LLD-012.md", stdin=GOOD.encode()) == PASSES


@pytest.mark.parametrize("draft", [b"", b"x" * 20_000_000], ids=["empty", "huge"])
def test_an_empty_or_huge_draft_fails(project, check, draft):
    assert check("-", "--stdin-filename", LLD, stdin=draft) == FAILS


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-"], "needs --stdin-filename"),
        (["--stdin-filename", LLD], "names what `-` reads"),
        (["-", "--stdin-filename", "docs"], "is a directory"),
        (["-", "--stdin-filename", LLD, "--fix"], "cannot rewrite standard input"),
    ],
)
def test_a_draft_with_the_wrong_flags_is_refused(project, cli, words, cause):
    result = cli("check", *words)
    assert (result.code, cause in result.err) == (2, True)


def test_a_file_that_the_clone_lacks_does_not_cost_the_rest_of_the_diff(repo, cli):
    test = "def test_total():\n    assert total() == 1\n"
    repo.commit({"tests/test_cart.py": test})
    repo.commit({"large[1].bin": "Too large to clone", "tests/test_cart.py": f"@pytest.mark.skip\n{test}"})
    blob = repo.git("rev-parse", "HEAD:large[1].bin").strip()
    repo.git("update-index", "--skip-worktree", "large[1].bin")
    (repo.path / "large[1].bin").unlink()
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    for words in (("check", "--base", "HEAD~1"), ("replay", "--each", "HEAD~1..")):
        result = cli(*words)
        assert (result.code, "The test `test_total` is now skipped" in result.out) == (0, True)
