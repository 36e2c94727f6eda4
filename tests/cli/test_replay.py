import json

import pytest

from tests.support.bot import GOOD, missing
from tests.support.designs import SHOP


@pytest.fixture
def commits(repo):
    repo.commit(dict.fromkeys(SHOP, ""))
    repo.git("switch", "-qc", "topic")
    return [repo.commit(files, "Try ##[error] @you") for files in (missing("a"), {}, {}, GOOD)]


def test_each_commit_is_a_push_and_nothing_is_written(repo, commits, cli):
    before = sorted(repo.path.rglob("*"))
    result = cli("replay", "main..HEAD", "--format", "json")
    report = json.loads(result.out)
    assert (result.code, report["version"]) == (0, 1)
    statuses = ["fail", "fail", "needs-human", "pass"]
    assert [(push["sha"], push["status"]) for push in report["pushes"]] == list(
        zip(commits, statuses, strict=True)
    )
    assert sorted(repo.path.rglob("*")) == before


def test_text_says_what_the_bot_would_have_done_and_exits_as_the_last_push(commits, cli):
    result = cli("replay", "main..topic~1")
    assert result.code == 3
    for words in ("[ERROR]", "breaker open (repetition)", "added the label needs-human", "draft003"):
        assert words in result.out
    assert "##[" not in result.out


def test_markdown_shows_the_comments(commits, cli):
    text = cli("replay", "main..", "--format", "markdown").out
    assert "a person needs to decide" in text
    assert "lld-guard:state" not in text


def test_merging_the_base_is_no_attempt(repo, commits, cli):
    repo.commit(missing("b"))
    repo.git("switch", "-q", "main")
    repo.commit({"shop/new.py": "x"})
    repo.git("switch", "-q", "topic")
    repo.git("merge", "-q", "--no-edit", "main")
    pushes = json.loads(cli("replay", "main..HEAD", "--format", "json").out)["pushes"]
    assert [push["breaker"]["attempt"] for push in pushes[-2:]] == [1, 1]


def test_a_push_that_cannot_be_checked_is_an_error(repo, commits, cli):
    repo.git("switch", "-q", "--orphan", "unrelated")
    repo.commit(GOOD)
    result = cli("replay", "main..HEAD")
    assert (result.code, "share no history" in result.out) == (4, True)


@pytest.mark.parametrize(
    ("span", "code", "words"),
    [("main", 2, "BASE..HEAD"), ("nowhere..HEAD", 4, "nowhere"), ("HEAD..HEAD", 0, "no commits")],
)
def test_odd_ranges(commits, cli, span, code, words):
    result = cli("replay", span)
    assert (result.code, words in result.out + result.err) == (code, True)


def test_it_needs_git(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("replay", "a..b").code == 4


def test_the_demo_shows_a_loop_a_suggestion_the_fix_and_drift(repo, cli, monkeypatch):
    # As inside a git hook, where these would point every git command at the user's repository.
    monkeypatch.setenv("GIT_DIR", str(repo.path / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.path / ".git/index"))
    result = cli("demo")
    story = [
        "fail: 3 errors",
        "```suggestion",
        "draft001",
        "fixed nothing",
        "added the label",
        "removed the label",
        "signature-drift",
    ]
    assert (result.code, [result.out.index(words) for words in story[3:]]) == (
        0,
        sorted(result.out.index(w) for w in story[3:]),
    )
    assert all(words in result.out for words in story)
    assert not (repo.path / ".git/index").exists()


def test_settings_are_previewed_on_real_history(repo, cli, tmp_path):
    base = repo.commit({"shop/cart.py": ""})
    repo.commit({"notes/coupons.md": "- Modify: `shop/ghost.py`"})
    assert "add `--config FILE`" in cli("replay", f"{base}..HEAD").err
    settings = tmp_path / "new.yml"
    settings.write_text("paths: [designs/]")
    assert "No file that matches `designs/`" in cli("replay", f"{base}..HEAD", "--config", str(settings)).err
    settings.write_text("paths: [notes/]")
    result = cli("replay", f"{base}..HEAD", "--config", str(settings))
    assert (result.code, "path-missing" in result.out) == (1, True)


TASKS = "docs/plans/coupons.md"
TEST = "def test_total():\n    assert total() == 4\n"


def each(cli, span="HEAD~50..HEAD"):
    result = cli("replay", "--each", span, "--format", "json")
    assert result.code == 0
    return [
        (push["status"], [found["code"] for found in push["diagnostics"] if found["severity"] != "notice"])
        for push in json.loads(result.out)["pushes"]
    ]


@pytest.fixture
def merged(repo):
    tasks = "- [ ] Create `shop/coupon.py`\n- [ ] Create `shop/tax.py`\n- [ ] Think it over\n"
    repo.commit({"shop/cart.py": "", "tests/test_cart.py": TEST, TASKS: tasks})
    return [
        repo.commit({"docs/plans/wrong.md": "- Modify: `shop/ghost.py`\n"}, "Plan ##[error] @you"),
        repo.commit({"shop/cart.py": "total = 4\n"}),
        repo.commit({"shop/coupon.py": "RATE = 1\n", TASKS: tasks.replace("[ ]", "[x]")}),
        repo.commit({"tests/test_cart.py": f"@pytest.mark.skip\n{TEST}"}),
    ]


def test_each_change_is_its_own_pull_request_and_nothing_is_written(repo, merged, cli):
    before = {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}
    codes = [codes for _, codes in each(cli, "HEAD~4..HEAD")]
    assert codes == [["path-missing"], [], ["task-undone"], ["check-weakened"]]
    assert {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")} == before


def test_each_prints_a_line_for_each_remark_and_then_the_totals(merged, cli):
    result = cli("replay", "--each", "HEAD~4..")
    blocked, undone, weakened, _, *totals = result.out.splitlines()
    assert (result.code, "##[" in result.out) == (0, False)
    assert blocked.startswith(f"{merged[0][:7]} blocked Plan")
    assert "path-missing in `docs/plans/wrong.md:1`: `shop/ghost.py` does not exist" in blocked
    assert [line.split()[:2] for line in (undone, weakened)] == [[sha[:7], "warned"] for sha in merged[2:]]
    assert totals == [
        "4 changes, 2 with a plan: 1 blocked, 2 with only warnings.",
        "Ticks: 1 shown, 1 undone, 1 unverified. (The code matches the task, contradicts it, or does "
        "neither.)",
        "Weakened checks: in 1 change.",
        "Rules that spoke most, by changes: `path-missing` 1, `task-undone` 1, `check-weakened` 1.",
    ]
    assert "`@you`" in cli("replay", "--each", "HEAD~4..", "--format", "markdown").out


def test_each_shows_one_finding_of_a_change_unless_asked_for_all(repo, cli):
    repo.commit({"shop/cart.py": ""})
    repo.commit({TASKS: "- Modify: `shop/ghost.py`\n- Modify: `shop/phantom.py`\n"})
    one, both = (cli("replay", "--each", "HEAD~1..", *words).out for words in ([], ["--all"]))
    assert ("(and 1 more" in one, "phantom" in one, "phantom" in both) == (True, False, True)


def test_each_counts_notices_of_weakened_checks_and_shows_them_on_request(repo, cli):
    repo.commit({"tests/test_cart.py": TEST})
    sha = repo.commit({"tests/test_cart.py": "LIMIT = 5\n"})
    short, whole = (cli("replay", "--each", "HEAD~1..", *words).out for words in ([], ["--all"]))
    assert "Weakened checks: in 0 changes. --all also shows the notices of 1 other." in short
    assert (sha[:7] in short, whole.split()[:2]) == (False, [sha[:7], "passed"])
    assert "check-weakened (notice) in `tests/test_cart.py" in whole


def test_a_merge_is_one_change_with_the_name_of_its_branch(repo, cli):
    repo.commit({"shop/cart.py": "", "specs/002-tax/plan.md": "- Create: `shop/tax.py`\n"})
    repo.git("switch", "-qc", "002-tax")
    repo.commit({TASKS: "- Modify: `shop/ghost.py`\n"})
    repo.commit({TASKS: None, "shop/tax.py": "RATE = 19\n"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge pull request #7 from acme/002-tax", "002-tax")
    (push,) = json.loads(cli("replay", "--each", "HEAD~1..HEAD", "--format", "json").out)["pushes"]
    assert (push["status"], [row["path"] for row in push["plan"]]) == ("pass", ["shop/tax.py"])


def test_each_uses_the_settings_of_the_checkout(repo, cli):
    repo.commit({"shop/cart.py": ""})
    repo.commit({"notes/coupons.md": "- Modify: `shop/ghost.py`"})
    assert "No file that matches the default `paths`" in cli("replay", "--each", "HEAD~1..").err
    repo.write({".github/lld-guard.yml": "paths: [notes/]"})
    assert each(cli, "HEAD~1..") == [("fail", ["path-missing"])]


def test_a_range_may_start_before_the_first_commit(merged, cli):
    assert [status for status, _ in each(cli)[:2]] == ["error", "fail"]
    assert "not checked" in cli("replay", "--each", "HEAD~50..HEAD").out.splitlines()[0]
    assert cli("replay", "--each", "nowhere~50..HEAD").code == 4


def test_the_edge_of_a_shallow_clone_is_not_taken_for_a_change(repo, merged, cli, tmp_path, monkeypatch):
    repo.git("clone", "-q", "--depth=2", repo.path.as_uri(), str(tmp_path / "shallow"))
    monkeypatch.chdir(tmp_path / "shallow")
    assert [(status == "error", codes) for status, codes in each(cli)] == [
        (True, []),
        (False, ["check-weakened"]),
    ]


def test_a_missing_object_stops_only_the_change_that_needs_it(repo, merged, cli):
    blob = repo.git("rev-parse", "HEAD:docs/plans/wrong.md")
    lost = repo.path / ".git/objects" / blob[:2] / blob[2:]
    lost.chmod(0o600)
    lost.unlink()
    assert [status == "error" for status, _ in each(cli, "HEAD~4..")] == [True, False, False, False]


def test_a_design_that_is_too_large_is_refused(repo, cli):
    repo.commit({"shop/cart.py": ""})
    repo.commit({TASKS: "word " * 300_000})
    assert each(cli, "HEAD~1..") == [("fail", ["document-unreadable"])]
