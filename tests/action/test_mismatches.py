"""Where GitHub differs from what one would expect, as a whole run meets it."""

import pytest

from tests.support.bot import GOOD, LINEAGE, missing, shown, sticky


@pytest.mark.parametrize("is_missed", [False, True], ids=["by its own run", "by the next push"])
def test_a_command_stamped_a_second_late_is_obeyed(bot, is_missed):
    pull, _ = bot.open(missing("a"))
    command = pull.comment("/lld-guard waive path-missing the build makes it", lag=1)
    run = bot.push(pull) if is_missed else bot.run(bot.github.events.issue_comment(pull, command))
    assert (run.code, bot.check(pull.head).conclusion) == (0, "success")


def test_an_emoji_in_a_finding_is_escaped_in_its_annotation(bot):
    pull, run = bot.open(missing("🙂"))
    (annotation,) = bot.check(pull.head).annotations
    assert (run.code, r"shop/\U0001f642_unheard_of.py" in annotation["message"]) == (1, True)
    assert "shop/🙂_unheard_of.py" in shown(sticky(pull))


def test_a_branch_named_lld_guard_is_named_and_the_record_follows_once_it_is_gone(bot):
    bot.github.commit({}, "lld-guard")
    pull, run = bot.open(missing("a"))
    assert (run.code, bot.github.tip(LINEAGE), bot.github.sleeps) == (1, None, [])
    for text in (shown(sticky(pull)), run.log):
        assert "there is a branch named lld-guard; rename or delete that one" in text
    bot.github.delete_branch("lld-guard")
    bot.review(pull)
    assert len(bot.lineage()) == 2


@pytest.mark.parametrize("name", ["paths", "logs"])
@pytest.mark.parametrize("glob", ["{a,b}" * 25, r"\{a,b}" * 25, "{1..999999999}"], ids=range(3))
def test_an_input_that_would_expand_without_bound_is_refused_at_once(bot, name, glob):
    _, run = bot.open(GOOD, **{name: glob})
    assert (run.code, run.requests) == (2, [])
    assert f"the input `{name}` is refused: its braces stand for more than 1,000 globs" in run.log


def test_logs_may_be_as_many_globs_as_settings_may(bot):
    pull = bot.github.open_pull({"a.c": ""})
    files = {"999.log": "a.c:1:2: error: no\n"}
    run = bot.review(pull, files=files, logs="{1..1000}.log\nother.log")
    assert (run.code, len(run.codes)) == (1, 1)
