"""GitHub's limits on requests, lists and sizes."""

import pytest

from tests.support.bot import GOOD, LINEAGE, SETTINGS, missing, ours, shown, sticky
from tests.support.designs import LLD, lld, row
from tests.support.rendering import Rendered


def test_request_budgets_hold_in_the_dearest_case(bot):
    bot.github.commit({SETTINGS: "lineage: branch\n"} | GOOD)
    bot.open(missing("a"))
    with_certain_fix = {LLD: lld(row("shop/coupons/rules.py", "Add"))}
    pulls = [
        bot.github.open_pull(files)
        for files in (with_certain_fix, {LLD: GOOD[LLD] + "\nMore.\n"}, {"x.txt": ""})
    ]
    bot.github.commit({"shop/moved_on.py": "x"})
    counts = [len(bot.review(pull).requests) for pull in pulls]
    assert all(count <= budget for count, budget in zip(counts, [19, 12, 8], strict=True)), counts
    assert (len(pulls[0].reviews), bot.github.sleeps) == (1, [])


def test_later_pushes_stay_within_their_budget(bot):
    bot.github.commit({SETTINGS: "lineage: branch\n"} | GOOD)
    with_certain_fix = {LLD: lld(row("shop/coupons/rules.py", "Add"))}
    pull, _ = bot.open(with_certain_fix)
    counts = []
    for files in (None, None, None, missing("a"), GOOD, None):
        bot.github.commit({"shop/moved_on.py": str(len(counts))})
        counts.append(len(bot.push(pull, files).requests))
    assert max(counts) <= 25, counts


@pytest.mark.parametrize("listed", [3000, 300])
def test_a_design_far_down_the_file_list_is_checked(bot, listed):
    bot.github.max_pull_files = listed
    _, run = bot.open(
        {f"a/{number:03}.txt": "x" for number in range(349)} | missing("a") | {"Makefile": None}
    )
    assert run.codes == ["path-missing"]


def test_a_truncated_tree_is_walked(bot):
    bot.github.max_tree_entries = 6
    assert bot.open({LLD: lld(row("shop/billing/invoice.py"), row("tools/nothing.sh"))})[1].codes == [
        "path-missing"
    ]


def designs(count):
    text = missing("a")[LLD].replace("41 - ", "")
    return {f"docs/lld/LLD-{number}.md": f"{text}\n{number}\n" for number in range(1, count + 1)}


def test_two_hundred_designs_take_few_requests(bot):
    pull, run = bot.open(designs(200))
    assert (len(run.codes), len(bot.lineage())) == (200, 400)
    assert len(run.requests) <= 30
    assert len(sticky(pull).body.encode()) <= 60_000


def test_more_designs_are_refused_clearly(bot):
    pull, run = bot.open(designs(201))
    assert (run.code, bot.check(pull.head).conclusion) == (4, "failure")
    assert "201 designs" in bot.check(pull.head).summary


@pytest.mark.parametrize("count", [0, 50, 51, 120])
def test_one_check_run_has_each_annotation_once(bot, count):
    bot.open(missing(*range(count)) if count else GOOD)
    (check,) = bot.github.check_runs
    assert [annotation["start_line"] for annotation in check.annotations] == list(range(7, 7 + count))


def test_five_thousand_findings_fit_everywhere(bot):
    log = "".join(
        f"src/{n}.ts(1,1): error TS2304: Cannot find name '{n}{'語😀' * 40}'.\n" for n in range(5000)
    )
    pull = bot.github.open_pull({"x.txt": ""})
    run = bot.review(pull, files={"tsc.log": log}, logs="tsc.log")
    check = bot.check(pull.head, "lld-guard / ci")
    assert (len(run.codes), len(check.annotations)) == (5000, 2000)
    for text, limit in ((sticky(pull, "ci").body, 60_000), (check.summary, 65_535), (run.summary, 1 << 20)):
        assert len(text.encode()) <= limit
        assert "more" in Rendered(text).prose
    assert "The first 2,000 of 5,000 findings are annotated." in check.summary
    assert "and 4990 more" in sticky(pull, "ci").body


def test_a_bloated_template_is_cut_with_its_fences_closed(bot):
    bloat = "<details>\n\n```\n{% for n in range(90000) %}語😀語😀\n{% endfor %}```\n\n</details>"
    templates = {f"t/{name}.md.j2": bloat for name in ("comment", "summary", "lineage")}
    bot.github.commit({SETTINGS: "templates: t\n"} | templates)
    pull, run = bot.open(missing("a", "b"))
    for text, limit in (
        (sticky(pull).body, 60_000),
        (bot.check(pull.head).summary, 65_535),
        (run.summary, 1 << 20),
    ):
        assert len(text.encode()) <= limit
        assert Rendered(text).open == []
        assert "2 findings in all" in Rendered(text).prose
    assert bot.push(pull, lineage="off").outputs["attempt"] == "2"


def notes(run):
    return " ".join(run.report["notes"])


def test_templates_past_the_limit_are_named(bot):
    bot.github.commit({SETTINGS: "templates: t"} | {f"t/part{n}.j2": "" for n in range(31)})
    assert "Only the first 30 templates in `t` were read." in notes(bot.open(GOOD)[1])


def test_a_template_past_its_size_is_named(bot):
    bot.github.commit({SETTINGS: "templates: t", "t/comment.md.j2": "x" * (2 << 20)})
    assert "`t/comment.md.j2` was not read (too-large)" in notes(bot.open(GOOD)[1])


def test_a_history_that_cannot_be_searched_is_named_and_the_error_stays(bot):
    bot.github.fail("POST graphql", 403, times=None)
    _, run = bot.open(missing("a"))
    assert (run.codes, "not looked up in the history" in notes(run)) == (["path-missing"], True)


def test_a_lineage_too_long_to_search_is_named(bot, monkeypatch):
    monkeypatch.setattr("lld_guard.review.lookups._MAX_LINEAGE_PAGES", 1)
    pull, _ = bot.open(missing("a"))
    pull.comments.clear()
    for _ in range(100):
        bot.github.commit({}, LINEAGE)
    run = bot.push(pull)
    assert (run.verdict, "too long to search whole" in notes(run)) == (("fail", 1, ""), True)


def test_a_full_lineage_is_named(bot, monkeypatch):
    monkeypatch.setattr("lld_guard.lineage.records.MAX_DRAFTS", 1)
    pull, _ = bot.open(missing("a"))
    assert "The lineage keeps only the first" in notes(bot.push(pull))


def test_suggestions_past_the_limit_are_named(bot):
    pull, _ = bot.open({LLD: lld(*(row(f"shop/new{n}/rules.py", "Add") for n in range(11)))})
    assert (len(pull.review_comments), "At most 10 fixes" in shown(sticky(pull))) == (10, True)


def test_no_number_of_comments_holds_up_a_decision(bot):
    pull, _ = bot.open(missing("a"))
    bot.say(pull, "/lld-guard waive path-missing why")
    for _ in range(45):
        pull.comment("/lld-guard reset", by="visitor")
    pull.comment("/lld-guard unwaive path-missing")
    run = bot.review(pull)
    assert (run.codes, len(ours(pull, "reply"))) == (["path-missing"], 19)
    assert "only the newest 20 comments were answered" in notes(run)


@pytest.mark.parametrize(
    ("count", "said"),
    [(4, "Only the first 3 answers are shown"), (26, "Only the first 25 commands were read")],
)
def test_a_comment_with_too_many_commands_is_told_so(bot, count, said):
    pull, _ = bot.open(GOOD)
    bot.say(pull, "\n".join(f"/lld-guard unknown{n}" for n in range(count)))
    assert said in ours(pull, "reply")[0].body


@pytest.mark.parametrize(("errors", "rows"), [(201, 0), (1, 500)])
def test_errors_and_rows_past_what_is_followed_are_named(bot, errors, rows):
    listed = [row(f"shop/{n}_unheard_of.py") for n in range(errors)]
    _, run = bot.open({LLD: lld(*listed, *(row(f"shop/new{n}.py", "Add") for n in range(rows)))})
    assert "too many errors or rows to follow" in notes(run)


def test_a_design_cannot_be_deleted_because_the_state_was_too_large(bot, monkeypatch):
    monkeypatch.setattr("lld_guard.state.codec.MAX_ENCODED", 900)
    passing = {f"docs/lld/LLD-{n}.md": GOOD[LLD].replace("41 - ", "") for n in range(1, 30)}
    pull = bot.loop(passing | missing(*range(40), path="docs/lld/z/LLD-041.md"), lineage="off")
    run = bot.push(pull, {"docs/lld/z/LLD-041.md": None}, lineage="off")
    assert (run.codes, "too many errors" in notes(run)) == (["design-removed"], True)


def test_a_pull_request_that_keeps_changing_is_an_error(bot):
    pull = bot.github.open_pull(GOOD)
    bot.github.before("GET pulls/1$", lambda: setattr(pull, "body", f"{pull.body}x"), times=None)
    run = bot.review(pull)
    assert (run.outputs["status"], "kept changing" in run.log) == ("error", True)


def test_a_head_that_an_old_commits_run_cannot_check_is_named(bot):
    pull = bot.github.open_pull(GOOD)
    old = bot.github.events.pull_request(pull)
    pull.push(designs(201))
    assert "The newest commit was not checked: This change has 202 designs" in bot.run(old).log


def test_a_label_that_rivals_keep_changing_is_named(bot):
    pull, _ = bot.open(missing("a"))
    bot.review(pull, name="other", paths=LLD)
    bot.push(pull)
    bot.github.before("GET pulls/1$", pull.labels.clear, times=None)
    assert "The label was not changed: `other runs kept changing it`" in bot.push(pull).log


def type_errors(*paths):
    return "".join(f"{path}(1,7): error TS2322: Type 'string' is not assignable.\n" for path in paths)


def after_ci(bot, pull, log):
    run = bot.github.add_run(pull, conclusion="failure" if log else "success")
    run.add_job("types", log)
    return bot.run(bot.github.events.workflow_run(run), name="ci")


@pytest.mark.parametrize("files", [{f"src/{n}.test.ts": "" for n in range(51)}, {"src/a.ts": "x" * 600_000}])
def test_a_fix_that_could_not_be_searched_whole_is_named(bot, files):
    pull = bot.github.open_pull({"src/a.ts": "const n: number = 'x';\n"})
    after_ci(bot, pull, type_errors("src/a.ts"))
    for change in (files, None):
        pull.push(change)
        assert "For 1 error that went away, not every change was searched" in notes(after_ci(bot, pull, ""))


def test_errors_of_more_commits_than_are_searched_are_named(bot):
    pull = bot.github.open_pull()
    for name in "abc":
        pull.push({f"src/{name}.ts": ""})
        after_ci(bot, pull, type_errors(f"src/{name}.ts"))
    pull.push({"src/d.ts": ""})
    assert "For 1 error that went away" in notes(after_ci(bot, pull, ""))


def test_lines_past_the_limit_are_dropped_with_a_note(bot):
    paths = [f"src/{n}.ts" for n in range(6)]
    bot.github.commit(dict.fromkeys(paths, "a\n"))
    pull = bot.github.open_pull({"x.txt": ""})
    bot.github.commit(dict.fromkeys(paths, "a\nb\n"))
    run = bot.review(pull, files=dict.fromkeys(paths, "a\nb\n") | {"log": type_errors(*paths)}, logs="log")
    assert (len(run.codes), "No lines are given in 1 file" in notes(run)) == (6, True)


def test_a_source_too_large_to_quote_is_named(bot):
    pull = bot.github.open_pull({"src/a.ts": "x\n" * (1 << 20)})
    assert "No code is shown from files over 1 MB" in notes(after_ci(bot, pull, type_errors("src/a.ts")))


def test_more_stopped_jobs_than_are_explained_are_named(bot):
    run = bot.github.add_run(bot.github.open_pull({"x.txt": ""}))
    run.add_job("types", type_errors("src/a.ts"))
    for number in range(11):
        run.add_job(f"test ({number})", conclusion="cancelled")
    result = bot.run(bot.github.events.workflow_run(run), name="ci")
    assert ("Only the 10 longest" in notes(result), len(bot.github.sent("annotations"))) == (True, 10)


def test_errors_of_the_base_past_the_limit_are_the_authors(bot, monkeypatch):
    monkeypatch.setattr("lld_guard.blame.base.MAX_ERRORS", 1)
    log = type_errors("src/a.ts", "src/b.ts")
    bot.github.add_base_run().add_job("types", log)
    run = after_ci(bot, bot.github.open_pull({"x.txt": ""}), log)
    assert (run.verdict, "errors of the base branch were compared" in notes(run)) == (("fail", 1, ""), True)
