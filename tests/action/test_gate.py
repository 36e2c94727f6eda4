"""The main job: a design on a pull request."""

import json

import pytest

from tests.support.bot import GOOD, LINEAGE, SETTINGS, VERDICT, missing, ours, shown, sticky
from tests.support.designs import FIRST_ROW, LLD, lld, row


def test_a_failing_design_gets_a_comment_a_check_and_lineage(bot):
    pull, run = bot.open(missing("a", "b"))

    assert (run.code, run.verdict) == (1, ("fail", 1, ""))
    assert (run.outputs["errors"], run.outputs["warnings"], run.outputs["breaker"]) == ("2", "0", "closed")
    assert f"/blob/{pull.head}/{LLD}?plain=1#L{FIRST_ROW})" in sticky(pull).body
    check = bot.check(pull.head)
    assert (check.conclusion, check.title) == ("failure", "2 errors")
    assert [(a["path"], a["start_line"]) for a in check.annotations] == [
        (LLD, FIRST_ROW),
        (LLD, FIRST_ROW + 1),
    ]
    stem = f"41-lld/validation-errors-draft001-{pull.head[:7]}"
    assert set(bot.lineage()) == {f"{stem}.md", f"{stem}.json"}
    assert len(bot.github.messages(LINEAGE)) == 1
    assert run.outputs["lineage"].endswith(f"/blob/{LINEAGE}/docs/lineage/active/{stem}.md")
    for text in (run.summary, run.outputs["agent-prompt"], run.log, *bot.lineage().values()):
        assert "shop/a_unheard_of.py" in text
    record = json.loads(bot.lineage()[f"{stem}.json"])
    assert (record["version"], record["kind"], record["pull"], record["draft"]) == (1, "attempt", 1, 1)
    assert record["diagnostics"] == run.report["diagnostics"]


def test_the_comment_shows_five_errors_and_counts_the_rest(bot):
    pull, run = bot.open(missing(*"abcdefghij"))
    text, _, prompt = shown(sticky(pull)).partition("<details>")
    assert "shop/e_unheard_of.py" in text
    assert "shop/f_unheard_of.py" not in text
    assert "shop/j_unheard_of.py" in prompt
    assert "and 5 more" in text
    assert "shop/j_unheard_of.py" in bot.check(pull.head).summary
    assert len(run.codes) == 10


def test_a_design_that_never_failed_gets_only_a_check(bot):
    pull, run = bot.open(GOOD)
    assert (run.code, run.verdict, run.outputs["agent-prompt"]) == (0, ("pass", 0, ""), "")
    assert run.writes == VERDICT
    assert bot.check(pull.head).conclusion == "success"


def test_a_pull_request_without_designs_passes(bot):
    pull, run = bot.open({"shop/cart.py": "changed"})
    assert (run.code, run.outputs["status"], run.writes) == (0, "skipped", VERDICT)
    assert bot.check(pull.head).conclusion == "success"


def test_a_fix_leaves_nothing_stale(bot):
    pull, _ = bot.open(missing("a"))
    run = bot.push(pull, GOOD)
    assert run.verdict == ("pass", 0, "")
    assert "\n" not in shown(sticky(pull))
    assert "unheard" not in sticky(pull).body
    assert f"41-lld/pass-pr-1-002-{pull.head[:7]}.json" in bot.lineage()
    assert bot.review(pull).writes == VERDICT


def test_a_deleted_design_is_skipped_and_clears_the_failure(bot):
    pull, _ = bot.open(missing("a"))
    run = bot.push(pull, {LLD: None})
    assert (run.outputs["status"], run.report["resolved"][0]["how"]) == ("skipped", "document-removed")


def test_a_path_exists_if_the_base_tip_has_it_or_the_pull_request_adds_it(bot):
    pull = bot.github.open_pull({LLD: lld(row("shop/late.py"), row("shop/mine.py")), "shop/mine.py": "x"})
    bot.github.commit({"shop/late.py": "y"})
    assert bot.review(pull).codes == []


@pytest.mark.parametrize("base_moves", [False, True])
@pytest.mark.parametrize("path", [LLD, "docs/lld/done/LLD-041.md"])
def test_errors_that_a_design_already_had_do_not_block(bot, path, base_moves):
    old = missing("a")[LLD]
    bot.github.commit({LLD: old})
    pull = bot.github.open_pull({LLD: None} | {path: old + "\nA remark.\n"})
    if base_moves:
        bot.github.commit({"shop/other.py": "x"})
    run = bot.review(pull)
    assert (run.code, [d["severity"] for d in run.report["diagnostics"]]) == (0, ["notice"])


@pytest.mark.parametrize("name", ["docs/lld/Café menu, v2.md", "docs/lld/a#b?c (1).md"])
def test_odd_file_names_are_annotated_at_their_real_path(bot, name):
    pull, _ = bot.open(missing("a", path=name))
    assert [a["path"] for a in bot.check(pull.head).annotations] == [name]
    assert "%20" in sticky(pull).body


def test_fail_on_warning_blocks_on_warnings(bot):
    pull, run = bot.open({LLD: lld(row("shop/cart.py", "Add"))}, fail_on="warning")
    assert run.verdict == ("fail", 1, "")
    assert "1 warning" in shown(sticky(pull))


def test_a_trial_shows_findings_and_counts_no_attempt(bot):
    pull, _ = bot.open(missing("a"), fail_on="never")
    for _ in range(3):
        run = bot.push(pull, fail_on="never")
    assert (run.code, run.verdict, run.outputs["errors"]) == (0, ("pass", 0, ""), "1")
    assert "shop/a_unheard_of.py" in shown(sticky(pull))
    assert (bot.check(pull.head).conclusion, pull.labels, bot.lineage()) == ("success", [], {})


def test_the_paths_and_config_inputs_apply(bot):
    bot.github.commit({"ci/gate.yml": "rules:\n  path-missing: warning\n"})
    pull, run = bot.open(
        missing("a", path="plans/x.md"), paths="other/*.md\nplans/*.md\n", config="./ci/gate.yml"
    )
    assert (run.code, run.outputs["warnings"]) == (0, "1")
    assert "has no `ci/typo.yml`" in bot.review(pull, config="ci/typo.yml").summary


@pytest.mark.parametrize(
    ("inputs", "named"),
    [
        ({"fail_on": "sometimes"}, "`fail-on`"),
        ({"lineage": "tag"}, "`lineage`"),
        ({"token": " "}, "`token`"),
        ({"name": "a\nb"}, "`name`"),
        ({"name": "design", "logs": "x"}, "`name`"),
        ({"outcome": "failure"}, "`outcome`"),
        ({"outcome": "bad", "logs": "x"}, "`outcome`"),
        ({"config": "../x.yml"}, "`config`"),
        ({"working_directory": "/elsewhere"}, "`working-directory`"),
    ],
)
def test_a_bad_input_is_named(bot, inputs, named):
    _, run = bot.open(GOOD, **inputs)
    assert (run.code, run.outputs["status"], run.requests) == (2, "error", [])
    assert named in run.log


def test_bad_settings_on_the_base_fail_the_check_and_name_the_key(bot):
    bot.github.commit({SETTINGS: "breaker:\n  repitition: 2\n"})
    pull, run = bot.open(GOOD)
    assert (run.code, bot.check(pull.head).conclusion, pull.comments) == (2, "failure", [])
    assert "repitition" in run.log
    assert "repetition" in bot.check(pull.head).summary


def test_outside_a_workflow_it_says_so(cli):
    result = cli("action")
    assert result.code == 2
    assert "GITHUB_EVENT_NAME is not set" in result.err


def test_two_names_keep_their_own_results(bot):
    pull = bot.github.open_pull(missing("a") | missing("b", path="plans/x.md"))
    for _ in range(2):
        pull.push()
        runs = [bot.review(pull), bot.review(pull, name="plans", paths="plans/*.md")]
    assert [run.verdict for run in runs] == [("fail", 2, "")] * 2
    assert "a_unheard" in sticky(pull).body
    assert "b_unheard" in sticky(pull, "plans").body
    assert bot.check(pull.head, "lld-guard / plans").conclusion == "failure"
    assert (len(ours(pull, "comment")), len(bot.lineage())) == (2, 8)


def test_code_is_held_against_its_design(bot):
    design = lld(row("shop/cart.py"), row("shop/price_list.py"))
    bot.github.commit(
        {LLD: design + "\n## Function Signatures\n\n```python\ndef total(cart, coupon): ...\n```\n"}
    )
    changes = {"shop/cart.py": "def total(cart):\n    pass\n", "shop/extra.py": "x = 1\n"}
    pull = bot.github.open_pull(changes, body="Closes #41")
    run = bot.review(pull)
    codes = {each["code"] for each in run.report["diagnostics"]}
    assert (run.code, codes) == (0, {"change-unplanned", "change-unmade", "signature-drift"})
    assert "| `shop/price_list.py` | modify | – | ⚠️ not made |" in bot.check(pull.head).summary
    bot.github.commit({SETTINGS: "rules:\n  change-unplanned: error\n"})
    assert bot.review(pull).codes == ["change-unplanned"]
