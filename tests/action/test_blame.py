"""A red base, flaky tests and evasions. Each comes with its opposite: a real failure is never excused."""

import json
from datetime import timedelta

import pytest

from lld_guard.blame import ledger
from lld_guard.review.load import blame
from tests.support.bot import LINEAGE, SETTINGS, shown, sticky
from tests.support.ci import CHANGE, TESTS, TOTAL, categories, ci, failing, flake, red_base


@pytest.fixture(autouse=True)
def suite(bot):
    bot.github.commit({"tests/test_cart.py": TESTS})


def test_a_red_base_fails_the_check_and_is_never_an_attempt(bot):
    base, pull = red_base(bot), bot.github.open_pull(CHANGE)
    for _ in range(5):
        pull.push()
        result = ci(bot, pull)
    assert (categories(result), result.verdict, pull.labels) == (["base"], ("fail", 0, ""), [])
    assert bot.check(pull.head, "lld-guard / ci").title == "1 error, caused by the base branch"
    assert f"/actions/runs/{base.id})" in shown(sticky(pull, "ci"))
    assert "update the branch once the base is green" in result.outputs["agent-prompt"]


def test_the_authors_own_errors_come_first_and_count(bot):
    red_base(bot)
    result = ci(bot, bot.github.open_pull(CHANGE), failing("test_total", "test_empty"))
    assert (categories(result), result.verdict) == ([None, "base"], ("fail", 1, ""))


VAGUE = "make: *** [Makefile:3: test] Error 1\n"


@pytest.mark.parametrize(
    ("base", "change", "log"),
    [
        ({"conclusion": "success"}, CHANGE, TOTAL),
        ({"log": failing("test_total", message="KeyError: 'rate'")}, CHANGE, TOTAL),
        ({"job": "windows"}, CHANGE, TOTAL),
        ({"event": "pull_request"}, CHANGE, TOTAL),
        ({"log": VAGUE}, CHANGE, VAGUE),
        ({}, {"tests/test_cart.py": TESTS + "\n"}, TOTAL),
        (
            {"log": failing("test_total", frame="shop/price_list.py:1")},
            CHANGE,
            failing("test_total", frame="shop/price_list.py:1"),
        ),
    ],
)
def test_nothing_else_is_put_down_to_the_base(bot, base, change, log):
    red_base(bot, **base)
    result = ci(bot, bot.github.open_pull(change), log)
    assert (categories(result), result.verdict) == ([None], ("fail", 1, ""))


def test_the_bases_logs_are_read_once_for_all_pull_requests(bot):
    pulls = [bot.github.open_pull(CHANGE) for _ in range(4)]
    ci(bot, pulls.pop())
    alone = len(ci(bot, pulls.pop()).requests)
    base = red_base(bot)
    first, second = (ci(bot, pull) for pull in pulls)
    assert categories(first) == categories(second) == ["base"]
    assert len(bot.github.sent(f"actions/jobs/{base.jobs[0].id}/logs")) == 1
    assert len(second.requests) <= min(alone + 1, 22)


def test_a_base_that_cannot_be_read_excuses_nothing(bot):
    red_base(bot)
    bot.github.fail("actions/workflows", 403, times=None)
    result = ci(bot, bot.github.open_pull(CHANGE))
    assert (categories(result), "not compared" in result.report["notes"][0]) == ([None], True)


def test_a_flaky_test_is_no_attempt_unless_it_fails_again_on_that_commit(bot):
    flake(bot)
    pull = bot.github.open_pull(CHANGE)
    first = ci(bot, pull)
    assert (categories(first), first.verdict) == (["flaky"], ("fail", 0, ""))
    assert (
        "passed 1 time in 30 days, in #1. Do not change the code"
        in first.report["diagnostics"][0]["guidance"]
    )
    second = ci(bot, pull, again=first)
    assert (categories(second), second.verdict) == ([None], ("fail", 1, ""))


def test_its_job_may_pass_while_another_still_fails(bot):
    pull = bot.github.open_pull(CHANGE)
    ci(bot, pull, VAGUE, again=ci(bot, pull), job="lint", passed=["test"])
    assert categories(ci(bot, bot.github.open_pull(CHANGE))) == ["flaky"]


def test_a_test_that_a_push_fixed_or_that_did_not_run_again_is_not_flaky(bot):
    pull = bot.github.open_pull(CHANGE)
    ci(bot, pull, VAGUE, again=ci(bot, pull))
    pull.push({"shop/cart.py": "fixed"})
    ci(bot, pull, None)
    assert categories(ci(bot, bot.github.open_pull(CHANGE))) == [None]


def test_a_flaky_test_is_the_authors_if_edited_changed_or_long_ago(bot, monkeypatch):
    flake(bot)
    assert categories(ci(bot, bot.github.open_pull({"tests/test_cart.py": TESTS + "\n"}))) == [None]
    assert categories(ci(bot, bot.github.open_pull(CHANGE), failing("test_total", message="KeyError"))) == [
        None
    ]
    later = blame.today() + timedelta(31)
    monkeypatch.setattr(blame, "today", lambda: later)
    assert categories(ci(bot, bot.github.open_pull(CHANGE))) == [None]


def test_without_lineage_only_the_pull_request_remembers(bot):
    bot.github.commit({SETTINGS: "lineage: off\n"})
    pull = flake(bot)
    pull.push()
    assert (categories(ci(bot, pull)), categories(ci(bot, bot.github.open_pull(CHANGE)))) == (
        ["flaky"],
        [None],
    )


def test_what_a_rival_run_has_just_learnt_is_kept(bot):
    rival, pull = bot.github.open_pull(CHANGE), bot.github.open_pull(CHANGE)
    theirs, ours = ci(bot, rival, failing("test_empty")), ci(bot, pull)
    learnt = json.dumps(
        {
            "version": 1,
            "flakes": [
                {"fingerprint": "f", "test": "t", "day": "2999-01-01", "pull": 1, "run": str(theirs.ci.id)}
            ],
        }
    )
    bot.github.before(
        "createCommitOnBranch|mutation", lambda: bot.github.commit({ledger.PATH: learnt}, LINEAGE)
    )
    ci(bot, pull, None, again=ours)
    known = ledger.read_ledger(bot.github.files(LINEAGE)[ledger.PATH].encode())
    assert [each.pull for each in known.flakes] == [1, 2]


def test_stats_tell_a_lead_of_all_this(bot, repo, cli):
    flake(bot)
    ci(bot, bot.github.open_pull(CHANGE))
    looping = bot.loop()
    repo.write(bot.github.files(LINEAGE))
    figures, text = json.loads(cli("stats", "--format", "json").out), cli("stats").out
    assert [(each["test"], each["times"]) for each in figures["flaky_tests"]] == [
        ("tests/test_cart.py::test_total", 1)
    ]
    assert (figures["not_own"], figures["open_breakers"]) == ({"flaky": 1}, [looping.number])
    assert ("1 passed when run again" in text, "waiver" in text) == (True, False)


@pytest.mark.parametrize(
    ("files", "how"),
    [
        ({"tests/test_cart.py": None}, "test-removed"),
        ({"tests/test_cart.py": "@pytest.mark.skip\n" + TESTS}, "test-skipped"),
        ({"tests/test_cart.py": TESTS.replace("test_total", "test_sum")}, "fixed"),
        ({"shop/cart.py": "fixed"}, "fixed"),
    ],
)
def test_how_a_failing_test_went_away(bot, files, how):
    pull = bot.github.open_pull(CHANGE)
    ci(bot, pull)
    for change in (files, {"README.md": "A later push."}):
        pull.push(change)
        result = ci(bot, pull, None)
        assert [each["how"] for each in result.report["resolved"]] == [how]
        assert ("`tests/test_cart.py::test_total`: its test" in shown(sticky(pull, "ci"))) == (how != "fixed")
        assert len(result.requests) <= 25


def test_a_test_that_the_base_removed_is_not_the_authors_doing(bot):
    pull = bot.github.open_pull(CHANGE)
    ci(bot, pull)
    bot.github.commit({"tests/test_cart.py": None})
    pull.merge_base()
    assert [each["how"] for each in ci(bot, pull, None).report["resolved"]] == ["fixed"]


def test_an_ignore_comment_silences_an_error(bot):
    pull = bot.github.open_pull({"src/a.ts": "const n: number = 'x';\n"})
    ci(bot, pull, "src/a.ts(1,7): error TS2322: Type 'string' is not assignable.\n")
    pull.push({"src/a.ts": "// @ts-ignore\nconst n: number = 'x';\n"})
    assert [each["how"] for each in ci(bot, pull, None).report["resolved"]] == ["silenced"]
    assert "went away without a fix" in bot.check(pull.head, "lld-guard / ci").title
