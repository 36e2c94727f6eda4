"""The breaker on a pull request: why it opens, what counts, and how it closes."""

import pytest

from tests.support.bot import GOOD, SETTINGS, missing, ours, shown, sticky
from tests.support.designs import LLD, lld, row

MODIFIED = {LLD: lld(row("shop/coupons/rules.py"))}
ADDED = {LLD: lld(row("shop/coupons/rules.py", "Add"))}


def pushes(bot, drafts, **inputs):
    pull, first = bot.open(drafts[0], **inputs)
    return pull, [first, *(bot.push(pull, draft, **inputs) for draft in drafts[1:])]


@pytest.mark.parametrize(
    ("reason", "drafts"),
    [
        ("repetition", [missing("a")] * 3),
        ("repetition", [missing("a"), missing("a"), missing("a", "x")]),
        ("oscillation", [missing("a"), missing("b"), missing("a")]),
        ("oscillation", [missing("a"), missing("b"), missing("c"), missing("a")]),
        ("conflict", [MODIFIED, ADDED, MODIFIED]),
        ("stall", [missing(name) for name in "abcde"]),
        ("budget", [missing(*"abcdefgh"[:count]) for count in range(8, 2, -1)]),
    ],
)
def test_each_reason_opens_the_breaker(bot, reason, drafts):
    bot.github.commit({SETTINGS: "breaker:\n  budget: 6\n  notify: [octo-org/designers]\n"})
    pull, runs = pushes(bot, drafts)
    assert [run.code for run in runs] == [1] * (len(drafts) - 1) + [3]
    assert runs[-1].verdict == ("needs-human", len(drafts), reason)
    assert runs[-1].report["breaker"] == {"state": "open", "reason": reason, "attempt": len(drafts)}
    assert runs[-1].outputs["agent-prompt"].startswith("Stop and ask")
    assert pull.labels == ["needs-human"]
    assert "stop and ask" in shown(sticky(pull))
    assert [c for c in pull.comments if "@octo-org/designers" in c.body] == ours(pull, "handoff") != []


def test_shrinking_errors_raise_no_alarm(bot):
    pull, runs = pushes(bot, [missing(*"abcdefghi"), missing(*"abcdef"), missing(*"abc")])
    assert [run.outputs["breaker"] for run in runs] == ["closed"] * 3
    assert "3 gone, 3 persisting" in shown(sticky(pull))


def test_the_second_fruitless_attempt_warns_and_gives_the_text_to_paste(bot):
    pull, runs = pushes(bot, [ADDED, ADDED])
    assert "fixed nothing" not in runs[0].summary
    for text in (shown(sticky(pull)), runs[1].outputs["agent-prompt"]):
        assert "Attempt 2 fixed nothing" in text
        assert "| `shop/coupons/` | Add (Directory) |" in text


def test_errors_are_marked_new_persisting_or_back(bot):
    _, runs = pushes(bot, [missing("a", "b"), missing("b", "c"), missing("a", "b", "d")])
    assert [each["trend"] for each in runs[-1].report["diagnostics"]] == ["back", "persisting", "new"]


def test_checks_go_on_while_it_is_open_with_one_hand_off(bot):
    pull = bot.loop(missing("a", "b"))
    run = bot.push(pull, missing("b"))
    assert (run.code, run.verdict) == (3, ("needs-human", 4, "repetition"))
    (handoff,) = ours(pull, "handoff")
    assert "a_unheard" not in handoff.body
    pull.comments.remove(handoff)
    bot.push(pull)
    assert ours(pull, "handoff") == []


def test_a_rerun_is_no_attempt(bot):
    pull, _ = bot.open(missing("a"))
    for _ in range(3):
        run = bot.review(pull)
    assert (run.verdict, len(bot.lineage()), len(pull.comments)) == (("fail", 1, ""), 2, 1)


def test_returning_to_an_earlier_commit_is_an_attempt(bot):
    pull, _ = bot.open(missing("a"))
    first = pull.head
    bot.push(pull, missing("b"))
    pull.force_push(first)
    assert bot.review(pull).verdict == ("needs-human", 3, "oscillation")


@pytest.mark.parametrize("update", ["merge_base", "rebase"])
def test_following_the_base_is_no_attempt_unless_it_brings_more(bot, update):
    pull, _ = bot.open(missing("a"))
    for number in range(3):
        bot.github.commit({"shop/cart.py": f"version {number}"})
        getattr(pull, update)()
        assert bot.review(pull).verdict == ("fail", 1, "")
    bot.github.commit({"shop/cart.py": "once more"})
    getattr(pull, update)()
    assert bot.push(pull, {LLD: missing("a")[LLD] + "\nReworded.\n"}).verdict == ("fail", 2, "")


def test_a_commit_that_is_gone_cannot_excuse_the_next(bot):
    pull, _ = bot.open(missing("a"))
    bot.github.fail(f"compare/.*{pull.head}", status=404)
    assert bot.push(pull).verdict == ("fail", 2, "")


def test_a_run_that_could_not_check_is_no_attempt(bot):
    pull, _ = bot.open(missing("a"))
    bot.github.fail("git/blobs", times=None)
    assert bot.push(pull).code == 4
    bot.github.clear_faults()
    assert bot.push(pull).verdict == ("fail", 2, "")


def test_history_follows_a_renamed_design(bot):
    _, runs = pushes(
        bot, [missing("a"), missing("a"), {LLD: None} | missing("a", path="docs/lld/coupons.md")]
    )
    assert runs[-1].verdict == ("needs-human", 3, "repetition")


def test_a_pass_closes_it(bot):
    pull = bot.loop()
    assert bot.push(pull, GOOD).code == 0
    assert (pull.labels, ours(pull, "handoff"), len(ours(pull, "resolved"))) == ([], [], 1)
    assert bot.push(pull, missing("a")).verdict == ("fail", 1, "")
    assert f"41-lld/validation-errors-draft004-{pull.head[:7]}.md" in bot.lineage()


@pytest.mark.parametrize(
    "close", [lambda bot, pull: bot.say(pull, "/lld-guard reset"), lambda bot, pull: bot.unlabel(pull)]
)
def test_a_writer_resets_it_by_command_or_label(bot, close):
    pull = bot.loop()
    assert close(bot, pull).verdict == ("fail", 0, "")
    assert (pull.labels, ours(pull, "handoff")) == ([], [])
    assert "stop and ask" not in shown(sticky(pull))
    assert bot.review(pull).verdict == ("fail", 0, "")
    assert [bot.push(pull).outputs["attempt"] for _ in range(3)] == ["1", "2", "3"]
    assert (pull.labels, len(ours(pull, "handoff"))) == (["needs-human"], 1)
    (record,) = [text for name, text in bot.lineage().items() if "/reset-" in name]
    assert '"by": "maintainer"' in record


def test_a_removal_whose_run_was_dropped_still_resets(bot):
    pull = bot.loop()
    pull.unlabel("needs-human")
    assert bot.push(pull).verdict == ("fail", 1, "")


@pytest.mark.parametrize("by", ["triager", "other-app[bot]"])
def test_the_label_is_put_back_if_anyone_else_removes_it(bot, by):
    bot.github.roles["triager"] = "triage"
    pull = bot.loop()
    assert bot.unlabel(pull, by).code == 3
    assert pull.labels == ["needs-human"]


def test_the_label_is_put_back_if_access_cannot_be_checked(bot):
    pull = bot.loop()
    bot.github.fail("collaborators", times=None)
    assert (bot.unlabel(pull).code, pull.labels) == (3, ["needs-human"])


def test_a_label_that_a_person_added_is_left_alone(bot):
    pull, _ = bot.open(missing("a"))
    pull.label("needs-human")
    bot.push(pull, GOOD)
    assert pull.labels == ["needs-human"]


def test_the_label_stays_while_any_name_is_open_and_a_reset_closes_all(bot):
    plans = {"name": "plans", "paths": "plans/*.md"}
    pull = bot.github.open_pull(missing("a") | missing("b", path="plans/x.md"))
    for _ in range(3):
        bot.push(pull)
        bot.review(pull, **plans)
    bot.push(pull, GOOD)
    assert (pull.labels, len(ours(pull, "handoff"))) == (["needs-human"], 1)

    bot.say(pull, "/lld-guard reset")
    assert (pull.labels, ours(pull, "handoff")) == ([], [])
    assert "was reset" in shown(sticky(pull, "plans"))
    assert bot.push(pull, **plans).verdict == ("fail", 1, "")


def test_thresholds_and_the_label_come_from_the_settings(bot):
    bot.github.commit({SETTINGS: "breaker:\n  repetition: 2\n  label: agent/stuck\n"})
    pull, runs = pushes(bot, [missing("a")] * 2)
    assert (runs[-1].code, pull.labels) == (3, ["agent/stuck"])
    bot.push(pull, GOOD)
    assert pull.labels == []


def test_following_the_base_after_a_reset_is_no_attempt(bot):
    pull = bot.loop()
    bot.say(pull, "/lld-guard reset")
    bot.github.commit({"shop/cart.py": "moved on"})
    pull.merge_base()
    assert bot.review(pull).verdict == ("fail", 0, "")


def test_a_removal_resets_even_if_our_comment_is_gone(bot):
    pull = bot.loop()
    pull.comments.remove(sticky(pull))
    pull.unlabel("needs-human")
    assert bot.push(pull).verdict == ("fail", 1, "")
