"""What we publish, word for word, and what others' text may do to it."""

import pytest

from tests.support.bot import GOOD, SETTINGS, missing, ours, shown, sticky
from tests.support.designs import LLD, lld, row
from tests.support.rendering import Rendered

DRAFT = {LLD: lld(row("shop/price-list.py"), row("shop/coupons/rules.py", "Add"))}
PYTEST = """\
=================================== FAILURES ===================================
__________________________________ test_total __________________________________

    def test_total():
>       assert total([2, 3]) == 6
E       assert 5 == 6
E        +  where 5 = total([2, 3])

tests/test_cart.py:1: AssertionError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_total - assert 5 == 6
============================== 1 failed in 0.02s ===============================
"""


def test_from_first_failure_to_pass(bot, golden):
    bot.github.commit({SETTINGS: "breaker:\n  notify: [octocat]\n"})
    pull, run = bot.open(DRAFT)
    assert shown(sticky(pull)) == golden(name="first")
    assert bot.check(pull.head).summary == golden(name="summary")
    assert run.outputs["agent-prompt"] == golden(name="prompt")
    assert shown(pull.review_comments[0]) == golden(name="suggestion")
    assert next(text for name, text in bot.lineage().items() if name.endswith(".md")) == golden(name="record")
    bot.push(pull)
    assert shown(sticky(pull)) == golden(name="warning")
    bot.push(pull)
    assert shown(sticky(pull)) == golden(name="open")
    assert shown(ours(pull, "handoff")[0]) == golden(name="handoff")
    bot.say(
        pull,
        "/lld-guard waive path-missing shop/price-list.py the build makes it\n/lld-guard profile scaffold",
    )
    assert shown(sticky(pull)) == golden(name="waived")
    assert shown(ours(pull, "resolved")[0]) == golden(name="resolved")


def test_a_conflict(bot, golden):
    modified, added = ({LLD: lld(row("shop/coupons/rules.py", change))} for change in ("Modify", "Add"))
    pull, _ = bot.open(added)
    bot.push(pull, modified)
    bot.push(pull, added)
    assert shown(ours(pull, "handoff")[0]) == golden


def test_tool_output(bot, golden):
    pull = bot.github.open_pull({"x.txt": ""})
    inputs = {"files": {"test.log": PYTEST}, "logs": "test.log"}
    bot.review(pull, **inputs)
    assert shown(sticky(pull, "ci")) == golden(name="comment")
    for _ in range(2):
        pull.push()
        bot.review(pull, **inputs)
    assert shown(ours(pull, "handoff")[0]) == golden(name="handoff")
    bot.say(pull, "/lld-guard reset")
    assert shown(sticky(pull, "ci")) == golden(name="reset")
    pull.push()
    bot.review(pull, **inputs)
    bot.say(pull, "/lld-guard waive AssertionError known to be flaky")
    assert shown(sticky(pull, "ci")) == golden(name="waived")
    bot.say(pull, "/lld-guard reset", name="other")
    assert shown(sticky(pull, "other")) == golden(name="recorded")


def test_a_passing_summary_with_warnings_and_a_plan(bot, golden):
    changes = {"shop/cart.py": "changed", "shop/extra.py": "x = 1"}
    pull, _ = bot.open({LLD: lld(row("shop/cart.py"), row("shop/price_list.py"))} | changes)
    assert bot.check(pull.head).summary == golden


def test_a_summary_of_what_could_not_be_checked(bot, golden):
    bot.github.commit({SETTINGS: "lineag: off\n"})
    assert bot.open(GOOD)[1].summary == golden


def test_replies(bot, golden):
    pull, _ = bot.open(GOOD)
    bot.say(pull, "/lld-guard help")
    bot.say(pull, "/lld-guard reset", by="visitor")
    bot.say(pull, "/lld-guard explain directory-order")
    answer, refusal, page = ours(pull, "reply")
    assert shown(page) == golden(name="explain")
    assert shown(answer) == golden(name="help")
    assert shown(refusal) == golden(name="refused")


def test_hostile_text_is_shown_literally_and_secrets_are_not(bot):
    secret = "ghp_" + "a1B2" * 9
    words = ["@user", "#12", "__init__", "a\\|b", "</details>", "##[error]x", secret]
    pull = bot.loop(
        missing(*words[:4]) | {"docs/lld/@team #3.md": lld(row(f"{words[4]}/{words[5]}/{secret}.py"))}
    )
    run = bot.review(pull)
    texts = [comment.body for comment in pull.comments] + [run.summary, bot.check(pull.head).summary]
    for page in map(Rendered, texts):
        assert (page.references, page.open) == ([], [])
        assert all(word in page.code for word in ("@user", "#12", "__init__", "</details>")), page.html
    everything = "\n".join([*texts, *bot.lineage().values(), run.log, *run.outputs.values(), str(run.report)])
    assert secret not in everything
    assert "##[" not in run.log


@pytest.mark.parametrize("extends", ["", '{% extends "lld-guard/comment.md.j2" %}\n'])
def test_a_template_overrides_one_block(bot, extends):
    override = extends + "{% block footer %}Ask in the wiki about {{ view.subject }}.{% endblock %}\n"
    bot.github.commit({SETTINGS: "templates: .github/texts/\n", ".github/texts/comment.md.j2": override})
    pull, _ = bot.open(missing("a", path="docs/lld/@you.md"))
    page = Rendered(sticky(pull).body)
    assert ("Ask in the wiki" in page.prose, "a_unheard_of" in page.code, page.references) == (True, True, [])
    assert "commands:" not in page.prose


@pytest.mark.parametrize(
    "broken",
    [
        "{% if %}",
        "{{ view.nothing }}",
        "{{ view.__class__.__mro__ }}",
        "{{ 1 / 0 }}",
        '{% include "../README.md" %}',
    ],
)
def test_a_broken_template_falls_back_with_a_warning(bot, broken):
    bot.github.commit({SETTINGS: "templates: t\n", "t/comment.md.j2": broken})
    pull, run = bot.open(missing("a"))
    assert (run.code, "a_unheard_of" in shown(sticky(pull))) == (1, True)
    assert "`comment.md.j2` is broken" in shown(sticky(pull))
    assert run.log.count("::warning") == 1


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({}, "no templates in `t`"),
        ({"t/comment.md.j2": "x" * 2_000_000}, "was not read"),
        ({"t/coment.md.j2": "x"}, "coment.md.j2"),
    ],
    ids=["none", "huge", "misnamed"],
)
def test_templates_that_cannot_be_used_are_named(bot, files, note):
    bot.github.commit({SETTINGS: "templates: t\n"} | files)
    assert note in bot.open(GOOD)[1].summary
