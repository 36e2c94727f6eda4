"""The commit status that a branch requires, and the call for help."""

import pytest

from tests.support.bot import GOOD, SETTINGS, missing, ours

GATE = "lld-guard/gate"
LOG = {"files": {"a.log": "a.c:1:2: error: no\n"}, "logs": "a.log"}


def gate(bot, sha, context=GATE):
    return bot.github.merge_box(sha).get(context)


def test_the_status_stays_in_the_merge_box_when_the_workflow_runs_again(bot):
    pull, _ = bot.open(GOOD)
    bot.run(bot.github.events.pull_request(pull, "edited"))
    assert bot.github.merge_box(pull.head) == {GATE: "success"}
    assert bot.github.statuses[-1].target_url.endswith(str(bot.check(pull.head).id))


def test_a_command_sets_it(bot):
    pull, _ = bot.open(missing("a"))
    assert gate(bot, pull.head) == "failure"
    bot.say(pull, "/lld-guard waive path-missing it comes later")
    assert gate(bot, pull.head) == "success"


def test_another_name_has_its_own_which_a_waiver_reaches(bot):
    pull = bot.github.open_pull({"a.c": ""})
    (code,) = bot.review(pull, name="build", **LOG).codes
    assert gate(bot, pull.head, f"{GATE}/build") == "failure"
    bot.say(pull, f"/lld-guard waive {code} known")
    assert gate(bot, pull.head, f"{GATE}/build") == "success"


def test_our_own_commit_on_the_pull_request_gets_every_name_s_status(bot):
    pull = bot.github.open_pull(missing("a"))
    bot.review(pull, lineage="off", **LOG)
    bot.review(pull, lineage="pr")
    assert [gate(bot, pull.head, context) for context in (GATE, f"{GATE}/ci")] == ["failure"] * 2


def test_it_goes_red_even_if_the_check_run_cannot(bot):
    pull, _ = bot.open(missing("a"))
    bot.say(pull, "/lld-guard waive path-missing it comes later")
    bot.github.fail("POST check-runs", times=None)
    bot.say(pull, "/lld-guard unwaive path-missing")
    assert gate(bot, pull.head) == "failure"


def test_what_could_not_be_checked_is_an_error(bot):
    bot.github.commit({SETTINGS: "profile: [\n"})
    pull, _ = bot.open(GOOD)
    assert gate(bot, pull.head) == "error"


def test_a_token_that_may_not_set_a_status_gets_one_warning(bot):
    bot.github.use_first_release_permissions()
    pull, run = bot.open(missing("a"), lineage="pr")
    assert (run.code, run.log.count("statuses: write"), "::warning" in run.log) == (1, 1, True)
    assert bot.check(pull.head).conclusion == "failure"


@pytest.mark.parametrize("command", ["help", "explain path-missing"])
def test_a_question_during_an_outage_leaves_the_verdict_alone(bot, command):
    pull, _ = bot.open(GOOD)
    bot.github.fail("GET git/trees", times=None)
    run = bot.say(pull, f"/lld-guard {command}", by="visitor")
    assert (run.code, run.writes, gate(bot, pull.head)) == (4, [], "success")


def test_a_label_that_may_not_be_created_does_not_stop_the_call(bot):
    bot.github.use_first_release_permissions()
    pull = bot.loop()
    run = bot.push(pull)
    assert (run.verdict[0], pull.labels) == ("needs-human", [])
    assert "issues: write" in run.log
    assert "issues: write" in ours(pull, "handoff")[0].body


@pytest.mark.parametrize(
    ("notify", "app", "is_said"),
    [("[org/team]", False, True), ("[org/team, octocat]", False, False), ("[org/team]", True, False)],
)
def test_a_call_that_notifies_nobody_says_so(bot, notify, app, is_said):
    bot.github.commit({SETTINGS: f"breaker:\n  notify: {notify}\n"})
    if app:
        bot.github.use_app("guard")
    assert ("names only teams" in bot.open(GOOD)[1].log) == is_said
    assert ("names only teams" in ours(bot.loop(), "handoff")[0].body) == is_said


def test_two_names_that_open_and_close_at_once_leave_the_label_right(bot):
    pull = bot.loop()
    for _ in range(2):
        pull.push()
        bot.review(pull, **LOG)
    pull.push(GOOD)
    # The log's run sees the label, so adds none. Then the design's run, which saw it closed, removes it.
    bot.github.before("DELETE issues/.*/labels", lambda: bot.review(pull, **LOG))
    assert bot.review(pull).code == 0
    assert (pull.labels, len(ours(pull, "handoff"))) == (["needs-human"], 1)


def test_two_names_that_close_at_once_take_the_label_off(bot):
    pull = bot.loop()
    for _ in range(3):
        pull.push()
        bot.review(pull, **LOG)
    pull.push(GOOD)
    bot.github.before("POST check-runs", lambda: bot.review(pull, **LOG, outcome="success"))
    bot.review(pull)
    assert pull.labels == []
