"""What the first release stored, as it wrote it: a design that looped on two errors, one of them waived."""

import json
from datetime import date
from pathlib import Path

import pytest

from lld_guard.blame import ledger
from lld_guard.lineage.layout import LINEAGE_BRANCH
from tests.support.bot import Bot, missing, ours, shown, sticky
from tests.support.ci import CHANGE, TESTS, categories, ci, failing, red_base
from tests.support.designs import LLD, SHOP, lld, row

SAMPLES = Path(__file__).parent / "released"
COMMENTS, LINEAGE = (
    json.loads((SAMPLES / f"{name}.json").read_text("utf-8")) for name in ("comments", "lineage")
)


@pytest.fixture
def bot(github, cli, tmp_path):
    github.commit(dict.fromkeys(SHOP, ""))
    return Bot(github, cli, tmp_path)


@pytest.fixture(params=["comments", "lineage", "both"])
def pull(request, bot):
    pull = bot.github.open_pull(missing("a", "b"))
    pull.label("needs-human")
    if request.param != "lineage":
        for body in COMMENTS:
            pull.comment(body, bot.github.login)
    if request.param != "comments":
        bot.github.commit(LINEAGE["files"], LINEAGE_BRANCH, LINEAGE["message"])
    return pull


def test_the_history_and_the_waiver_go_on(bot, pull):
    run = bot.push(pull)
    assert (run.verdict, run.codes) == (("needs-human", 4, "repetition"), ["path-missing"])
    assert "it comes with another change" in shown(sticky(pull))
    assert (len(ours(pull, "handoff")), any("draft004" in path for path in bot.lineage())) == (1, True)


def test_its_errors_are_followed_to_their_end(bot, pull):
    run = bot.push(pull, {LLD: lld(row("shop/a_unheard_of.py", "Add"), row("shop/b_unheard_of.py"))})
    assert ([each["how"] for each in run.report["resolved"]], pull.labels) == (["made-add", "waived"], [])


def test_its_design_cannot_be_taken_away(bot, pull):
    assert bot.push(pull, {LLD: None}).codes == ["design-removed"]


def test_stats_reads_its_records(cli, repo):
    for path, text in LINEAGE["files"].items():
        (repo.path / path).parent.mkdir(parents=True, exist_ok=True)
        (repo.path / path).write_text(text, "utf-8")
    done = cli("stats")
    assert (done.code, "path-missing" in done.out, "3 failed pushes" in done.out) == (0, True, True), done.out


SECOND = json.loads((SAMPLES / "second.json").read_text("utf-8"))
"""From the second release: a design and a test that each failed twice, and one local attempt."""


@pytest.mark.parametrize("store", ["comments", "files"])
def test_the_second_releases_histories_go_on(bot, store):
    pull = bot.github.open_pull(missing("a"))
    for body in SECOND["comments"] if store == "comments" else ():
        pull.comment(body, bot.github.login)
    if store == "files":
        for name in ("design", "ci"):
            record = max(
                path
                for path in SECOND["files"]
                if path.endswith(".json") and (name == "ci") == ("-ci/" in path)
            )
            trailers = f"Pull-Request: 1\nCheck: {name}\nRevision: 2\nRecord: {record}"
            bot.github.commit(SECOND["files"], LINEAGE_BRANCH, f"Record\n\n{trailers}")
    pull.push({"shop/cart.py": "changed"})
    run = bot.github.add_run(pull)
    run.add_job("test", "FAILED tests/test_cart.py::test_total - assert 1 == 2\n=== 1 failed in 0.1s ===\n")
    assert bot.run(bot.github.events.workflow_run(run), name="ci").verdict == ("needs-human", 3, "repetition")
    assert bot.review(pull).verdict == ("needs-human", 3, "repetition")


def test_the_second_releases_records_and_local_state_open(cli, repo):
    repo.commit({"shop/cart.py": ""})
    repo.write(SECOND["files"] | {f".git/lld-guard/{name}": text for name, text in SECOND["local"].items()})
    assert "4 failed pushes" in cli("stats").out
    repo.write(missing("a"))
    assert json.loads(cli("check", "--track", "--format", "json").out)["breaker"]["attempt"] == 2


THIRD = json.loads((SAMPLES / "third.json").read_text("utf-8"))
"""From the third release: `test_total` has flaked, the base fails `test_empty`, and a head failed both."""


@pytest.fixture
def known_failures(bot, monkeypatch):
    monkeypatch.setattr(
        "lld_guard.review.load.blame.today", lambda: date.fromisoformat(THIRD["known"]["flakes"][0]["day"])
    )
    bot.github.commit({"tests/test_cart.py": TESTS})
    bot.github.commit({ledger.PATH: json.dumps(THIRD["known"])}, LINEAGE_BRANCH)
    red_base(bot, failing("test_empty"), id=107)


def test_the_third_releases_known_failures_still_match_and_are_kept(bot, known_failures):
    result = ci(bot, bot.github.open_pull(CHANGE), failing("test_total", "test_empty"))
    assert categories(result) == ["flaky", "base"]
    assert [each["fingerprint"] for each in result.report["diagnostics"]] == THIRD["fingerprints"]
    now = json.loads(bot.github.files(LINEAGE_BRANCH)[ledger.PATH])
    assert all(THIRD["known"][part][0].items() <= now[part][0].items() for part in ("flakes", "red_bases"))


def test_a_flake_that_the_third_release_excused_is_the_authors_on_the_next_head(bot, known_failures):
    pull = bot.github.open_pull(CHANGE)
    pull.comment(THIRD["comment"], bot.github.login)
    pull.push()
    assert categories(ci(bot, pull, failing("test_total", "test_empty"))) == [None, "base"]
