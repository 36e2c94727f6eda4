"""A tree that GitHub truncates, and a diff that it will not compute."""

import pytest

from tests.support.bot import GOOD, SETTINGS, missing, shown, sticky
from tests.support.designs import LLD, lld, row


@pytest.fixture
def large(bot):
    bot.github.commit(
        {f"packages/p{n}/src/index.ts": "" for n in range(60)} | {SETTINGS: "lineage: branch\n"}
    )
    bot.github.max_tree_entries = 20


def test_no_design_costs_few_requests(bot, large):
    _, run = bot.open({"packages/p1/src/index.ts": "new"})
    assert (run.code, run.outputs["status"]) == (0, "skipped")
    assert len(run.requests) <= 12


def test_a_design_is_judged_by_the_folders_that_it_names(bot, large):
    rows = [row(f"packages/p{n}/src/index.ts") for n in range(50)]
    pull, run = bot.open({LLD: lld(*rows, row("packages/p55/src/indx.ts"))})
    assert (run.code, run.codes) == (1, ["path-missing"])
    assert "packages/p55/src/index.ts" in shown(sticky(pull))
    assert len(run.requests) <= 40
    fixed = bot.push(pull, {LLD: lld(*rows)})
    assert (fixed.code, len(fixed.requests) <= 40) == (0, True)


def test_settings_and_templates_are_found(bot, large):
    override = "{% block footer %}Ask the platform team.{% endblock %}"
    bot.github.commit(
        {SETTINGS: "templates: tools/guard/texts\n", "tools/guard/texts/comment.md.j2": override}
    )
    pull, _ = bot.open(missing("a"))
    assert "Ask the platform team." in shown(sticky(pull))


def test_a_merge_queue_compares_only_the_folders_that_differ(bot, large):
    run = bot.run(bot.github.events.merge_group(bot.github.open_pull(missing("a"))))
    assert (run.codes, len(run.requests) <= 40) == (["path-missing"], True)


def test_a_log_is_summarised(bot, large):
    pull = bot.github.open_pull({"packages/p1/src/index.ts": "new"})
    bot.review(
        pull, files={"a.log": "packages/p1/src/index.ts(1,1): error TS2304: No such name.\n"}, logs="a.log"
    )
    assert [note["path"] for note in bot.github.check_runs[-1].annotations] == ["packages/p1/src/index.ts"]


@pytest.mark.parametrize("entries", [20, 100_000])
@pytest.mark.parametrize(("files", "status"), [(GOOD, "pass"), (missing("a"), "fail")])
def test_a_diff_too_large_for_github_is_taken_from_the_trees(bot, large, files, status, entries):
    bot.github.max_tree_entries, bot.github.is_diff_too_large = entries, True
    pull = bot.github.open_pull(files)
    bot.github.commit(missing("b", path="docs/lld/LLD-900.md"))
    run = bot.review(pull)
    assert (run.outputs["status"], "LLD-900" in run.summary) == (status, False)
