"""Whatever happens around `unwaive`, the earlier pass does not quietly stand."""

import pytest

from tests.support.bot import missing

UNWAIVE = "/lld-guard unwaive path-missing"


@pytest.fixture
def pull(bot):
    pull, _ = bot.open(missing("a"))
    bot.say(pull, "/lld-guard waive path-missing it comes later")
    assert gate(bot, pull) == "success"
    return pull


def gate(bot, pull):
    return bot.github.merge_box(pull.head)["lld-guard/gate"]


def test_it_comes_while_another_run_publishes_the_pass(bot, pull):
    bot.github.before("POST check-runs", lambda: bot.say(pull, UNWAIVE))
    bot.review(pull)
    assert gate(bot, pull) == "failure"


def test_it_comes_behind_many_questions(bot, pull):
    for _ in range(25):
        pull.comment("/lld-guard help", "stranger")
    bot.say(pull, UNWAIVE)
    assert gate(bot, pull) == "failure"


def test_github_refuses_the_status(bot, pull):
    bot.github.fail("POST statuses", 422, times=None)
    assert bot.say(pull, UNWAIVE).code == 4


def test_we_crash(bot, pull, monkeypatch):
    monkeypatch.setattr("lld_guard.review.run.decide", lambda _: 1 / 0)
    monkeypatch.delenv("LLD_GUARD_DEBUG")
    run = bot.say(pull, UNWAIVE)
    assert (run.code, run.outputs["status"], gate(bot, pull)) == (4, "error", "error")
