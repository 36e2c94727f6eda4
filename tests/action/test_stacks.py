"""Stacked pull requests: the rules come from the trunk, and the diff is the layer's own."""

import pytest

from tests.support.bot import SETTINGS, shown, sticky
from tests.support.designs import PLAN

GHOST = {PLAN: "- Modify: `shop/ghost.py`"}
RULE_OFF = {SETTINGS: 'rules: {path-missing: "off"}'}
MERGED = {SETTINGS: 'require-design: {paths: ["shop/**"], merged: true}'}
CART_PLAN = {PLAN: "- [ ] Modify: `shop/cart.py`\n- [ ] Modify: `shop/price_list.py`\n"}
CART = {"shop/cart.py": "x = 1\n"}
EVENTS = {
    "pull_request": lambda github, pull: github.events.pull_request(pull),
    "pull_request_target": lambda github, pull: github.events.pull_request(pull, name="pull_request_target"),
    "issue_comment": lambda github, pull: github.events.issue_comment(
        pull, pull.comment("/lld-guard recheck")
    ),
    "workflow_run": lambda github, pull: github.events.workflow_run(github.add_run(pull)),
    "merge_group": lambda github, pull: github.events.merge_group(pull),
}


@pytest.fixture(params=EVENTS)
def review(request, bot):
    return lambda pull: bot.run(EVENTS[request.param](bot.github, pull))


def test_a_lower_layer_cannot_switch_off_a_rule(bot, review):
    _, upper = bot.github.open_stack(RULE_OFF, GHOST)
    assert review(upper).codes == ["path-missing"]


def test_the_trunks_newest_settings_apply(bot, review):
    _, upper = bot.github.open_stack(CART, GHOST)
    bot.github.commit(RULE_OFF)
    assert review(upper).verdict == ("pass", 0, "")


def test_the_lower_layers_files_exist_and_its_designs_are_not_judged(bot, review):
    lower = {"shop/ghost.py": "", "docs/plans/lower.md": "- Modify: `shop/nowhere.py`"}
    run = review(bot.github.open_stack(lower, GHOST)[1])
    assert (run.codes, [each["path"] for each in run.report["documents"]]) == ([], [PLAN])


def test_a_design_is_merged_only_once_the_trunk_has_it(bot, review):
    bot.github.commit(MERGED)
    _, upper = bot.github.open_stack(CART_PLAN, CART, body=f"Implements {PLAN}")
    (error,) = [each for each in review(upper).report["diagnostics"] if each["severity"] == "error"]
    assert (error["code"], error["message"].endswith("is not merged yet.")) == ("design-missing", True)
    bot.github.commit(CART_PLAN)
    assert review(upper).codes == []


def test_a_lower_layer_may_tick_a_merged_design_but_not_widen_it(bot):
    bot.github.commit(MERGED | CART_PLAN)
    ticked = {PLAN: CART_PLAN[PLAN].replace("[ ]", "[x]", 1)} | CART
    widened = {PLAN: CART_PLAN[PLAN] + "- [ ] Modify: `shop/billing/invoice.py`\n"}
    stacks = [(ticked, {"shop/price_list.py": "x"}), (widened, {"shop/billing/invoice.py": "x"})]
    uppers = [bot.github.open_stack(*layers, body=f"Implements {PLAN}")[1] for layers in stacks]
    assert [bot.review(upper).codes for upper in uppers] == [[], ["design-missing"]]


def test_templates_come_from_the_trunk(bot):
    bot.github.commit({SETTINGS: "templates: t", "t/comment.md.j2": "From the trunk"})
    _, upper = bot.github.open_stack({"t/comment.md.j2": "From below"}, GHOST)
    bot.review(upper)
    assert shown(sticky(upper)) == "From the trunk"


def test_a_pull_request_that_joins_a_stack_after_its_event_gets_the_trunks_rules(bot):
    _, upper = bot.github.open_stack(RULE_OFF, GHOST)
    event = bot.github.events.pull_request(upper, "opened")
    event.payload["pull_request"]["stack"] = None
    assert bot.run(event).codes == ["path-missing"]


def test_a_queued_pull_requests_own_settings_do_not_summarise_its_ci(bot):
    pull = bot.github.open_pull({SETTINGS: "logs: {guidance: {TS2304: Unmerged advice}}"})
    group = bot.github.events.merge_group(pull).payload["merge_group"]
    run = bot.github.add_run(
        pull, event="merge_group", head_sha=group["head_sha"], head_branch=group["head_ref"]
    )
    run.add_job("build", "a.ts(1,1): error TS2304: Cannot find name 'x'.\n")
    (error,) = bot.run(bot.github.events.workflow_run(run), name="ci").report["diagnostics"]
    assert (error["code"], "Unmerged" in error["guidance"]) == ("TS2304", False)


def test_only_an_upper_layer_pays_for_the_trunk(bot):
    lower, upper = bot.github.open_stack({"a.txt": ""}, {"b.txt": ""})
    alone, bottom, top = (
        len(bot.review(p).requests) for p in (bot.github.open_pull({"c.txt": ""}), lower, upper)
    )
    assert (bottom, top) == (alone, alone + 2)
