"""`check --track`: the breaker before the push."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from lld_guard.config.settings import Settings
from lld_guard.lineage import tracker
from lld_guard.lineage.layout import Origin
from tests.support.bot import GOOD, SETTINGS, missing
from tests.support.designs import SHOP
from tests.support.reports import design_report, finding


@pytest.fixture
def track(repo, cli):
    repo.commit(dict.fromkeys(SHOP, ""))
    repo.write(missing("a"))

    def run(*flags):
        result = cli("check", "--track", "--format", "json", *flags)
        return result.code, json.loads(result.out)

    return run


def records(repo):
    return sorted(path.name[:26] for path in repo.path.glob("docs/lineage/active/41-lld/*.json"))


def history_file(repo):
    (path,) = repo.path.glob(".git/lld-guard/*.json")
    return path


def test_a_local_loop_opens_the_breaker_until_a_reset_or_a_pass(repo, track, cli):
    assert [track()[0] for _ in range(4)] == [1, 1, 3, 3]
    assert all(map(cli("check", "--track").out.__contains__, ("Stop and ask", "--reset")))
    code, report = track("--reset")
    assert (code, report["breaker"]) == (1, {"state": "closed", "reason": None, "attempt": 0})
    code, report = track()
    assert (code, report["breaker"]["attempt"]) == (1, 1)
    assert "a_unheard_of" in (repo.path / report["lineage"]).read_text("utf-8")
    repo.write(GOOD)
    assert track()[0] == 0
    assert [name[:5] for name in records(repo)] == ["pass-", "reset"] + ["valid"] * 6


def test_without_the_flag_nothing_is_kept(repo, track, cli):
    assert json.loads(cli("check", "--format", "json").out)["breaker"] is None
    assert (records(repo), list(repo.path.glob(".git/lld-guard"))) == ([], [])


def test_history_is_per_branch_and_no_record_is_overwritten(repo, track):
    track(), track()
    repo.git("switch", "-qc", "other/topic")
    assert track()[1]["breaker"]["attempt"] == 1
    assert records(repo) == [f"validation-errors-draft00{number}" for number in (1, 2, 3)]


def test_with_lineage_off_the_work_tree_is_untouched(repo, track):
    repo.commit({SETTINGS: "lineage: off\n"})
    repo.write(missing("b"))
    before = repo.git("status", "--porcelain", "--ignored")
    assert [track()[0] for _ in range(3)] == [1, 1, 3]
    assert repo.git("status", "--porcelain", "--ignored") == before


def test_a_damaged_history_starts_afresh_and_a_newer_one_is_left_alone(repo, track):
    track()
    history_file(repo).write_text("{")
    code, report = track()
    assert (code, report["breaker"]["attempt"], "damaged" in report["notes"][0]) == (1, 1, True)
    history_file(repo).write_text('{"state": "v2:x"}')
    code, report = track()
    assert (code, report["breaker"], history_file(repo).read_text()) == (1, None, '{"state": "v2:x"}')


def test_records_are_not_written_through_a_link(repo, track, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.path / "docs/lineage").symlink_to(tmp_path / "outside", target_is_directory=True)
    code, report = track()
    assert (code, list((tmp_path / "outside").iterdir())) == (1, [])
    assert "Lineage was not saved" in report["notes"][0]


def test_runs_at_the_same_time_each_count_once(repo):
    def run(_):
        each = tracker.Tracker(
            repo.path, repo.path / ".git/state.json", Origin("design", branch="main"), "0" * 40
        )
        return each.track(design_report(finding()), Settings(), reset=False).verdict.attempt

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(run, range(6))) == [1, 2, 3, 4, 5, 6]


def test_a_lock_that_is_never_released_is_an_error(repo, track, monkeypatch):
    track()
    monkeypatch.setattr("lld_guard.files._LOCK_SECONDS", 0)
    with FileLock(history_file(repo).with_name("lock")):
        assert track()[0] == 4


def test_it_needs_git(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli("check", "--track")
    assert (result.code, "no git repository" in result.err) == (2, True)


def test_a_local_outage_spends_the_budget_at_each_run(repo, cli):
    repo.commit({SETTINGS: "breaker: {budget: 3}"})
    outage = "print('npm ERR! code ECONNRESET\\nnpm ERR! network read ECONNRESET'); raise SystemExit(1)"
    results = [cli("run", "--track", "--", sys.executable, "-c", outage) for _ in range(3)]
    assert [each.code for each in results] == [1, 1, 3]
    assert "caused by the infrastructure" in results[-1].out


def test_a_note_says_when_no_more_drafts_are_kept(repo, track, monkeypatch):
    monkeypatch.setattr("lld_guard.lineage.records.MAX_DRAFTS", 1)
    assert track()[1]["notes"] == []
    assert "The lineage keeps only the first" in track()[1]["notes"][0]
