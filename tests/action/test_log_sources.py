"""Jobs that end without a plain failure, and lines that were reported on the test merge commit."""

import pytest

from lld_guard.action.merged_lines import CheckoutWatcher
from tests.support.bot import shown, sticky

TIME_LIMIT = "The job has exceeded the maximum execution time of 30m0s"
OURS = "const a = 1;\nconst b = 2;\nconst n: number = 'x';\n"
THEIRS = "// new\n// on the base\n"


def tsc(line, path="src/a.ts"):
    return f"{path}({line},7): error TS2322: Type 'string' is not assignable.\n"


def after(bot, run):
    return bot.run(bot.github.events.workflow_run(run), name="ci")


def places(run):
    return [
        (each["file"], each.get("line")) for each in run.report["diagnostics"] if each["severity"] == "error"
    ]


@pytest.fixture
def pull(bot):
    bot.github.commit({"src/a.ts": "const a = 1;\nconst b = 2;\n"})
    return bot.github.open_pull({"src/a.ts": OURS, "src/own.ts": OURS})


@pytest.mark.parametrize("gone", ["logs", "log-host"])
def test_a_log_that_is_gone_costs_only_its_own_job(bot, pull, gone):
    run = bot.github.add_run(pull)
    run.add_job("lint", "unread")
    run.add_job("types", tsc(3))
    bot.github.fail(gone, 404)
    assert sorted(after(bot, run).codes) == ["TS2322", "step-failed"]
    assert "GitHub no longer has the log of the job `lint`." in shown(sticky(pull, "ci"))


def test_a_job_past_its_time_limit_counts_and_shows_the_limit_and_its_last_lines(bot, pull):
    run = bot.github.add_run(pull, conclusion="cancelled")
    log = "##[group]Run make test\n##[endgroup]\nwaiting for the till\n##[error]The operation was canceled.\n"
    run.add_job("test", log, "cancelled", annotations=[TIME_LIMIT], minutes=30)
    run.add_job("sibling", log, "cancelled")
    result = after(bot, run)
    assert (result.codes, result.verdict) == (["job-timed-out"], ("fail", 1, ""))
    assert all(words in shown(sticky(pull, "ci")) for words in ("30m0s", "waiting for the till"))


def test_a_job_that_never_started_is_the_infrastructure_s_fault(bot, pull):
    run = bot.github.add_run(pull)
    run.add_job("test", None, "cancelled", None, ["The job was not acquired by Runner of type hosted"])
    result = after(bot, run)
    assert [each["category"] for each in result.report["diagnostics"]] == ["infrastructure"]
    assert (bot.check(pull.head, "lld-guard / ci").conclusion, bot.github.sent("logs")) == ("failure", [])
    assert "is empty" not in shown(sticky(pull, "ci"))


def test_a_run_cancelled_by_a_newer_push_says_nothing(bot, pull):
    run = bot.github.add_run(pull, conclusion="cancelled")
    run.add_job("lint", tsc(3))
    run.add_job(
        "test", "", "cancelled", annotations=["Canceling since a higher priority waiting request exists"]
    )
    result = after(bot, run)
    assert (result.outputs["status"], result.writes, len(result.requests) <= 2) == ("skipped", [], True)


@pytest.mark.parametrize(("workspace", "line"), [(THEIRS + OURS, 3), (None, None)], ids=["checkout", "none"])
def test_lines_in_a_workspace_are_mapped_to_the_head_or_dropped(bot, pull, workspace, line):
    bot.github.commit({"src/a.ts": THEIRS + "const a = 1;\nconst b = 2;\n"})
    files = {"build.log": tsc(5) + tsc(3, "src/own.ts")} | ({"src/a.ts": workspace} if workspace else {})
    run = bot.review(pull, files=files, logs="build.log")
    assert places(run) == [("src/a.ts", line), ("src/own.ts", 3)]


@pytest.mark.parametrize(
    ("checkout", "reported", "expected"),
    [
        ("{merge:.7} Merge {head} into {base}", 5, 3),
        ("{merge:.7} Merge {head} into {base}", 1, None),
        ("{head:.7} Change", 3, 3),
        ("1234567 Merge {head} into {base}", 5, None),
        ("1234567 Another repository", 5, None),
    ],
    ids=["merge", "a line of the base", "head", "merge is gone", "unknown"],
)
def test_lines_in_a_job_s_log_go_by_the_commit_that_it_checked_out(bot, pull, checkout, reported, expected):
    base = bot.github.commit({"src/a.ts": THEIRS + "const a = 1;\nconst b = 2;\n"})
    merge = bot.github.make_commit([base, pull.head], {"src/a.ts": THEIRS + OURS}, "Merge")
    run = bot.github.add_run(pull)
    run.add_job(
        "types", f"HEAD is now at {checkout.format(merge=merge, head=pull.head, base=base)}\n{tsc(reported)}"
    )
    assert places(after(bot, run)) == [("src/a.ts", expected)]


def test_a_push_was_tested_on_its_own_commit(bot, pull):
    bot.github.commit({"src/a.ts": THEIRS})
    run = bot.github.add_run(pull, event="push")
    run.add_job("types", tsc(3))
    assert places(after(bot, run)) == [("src/a.ts", 3)]


def test_the_checkout_is_found_across_chunks():
    watcher, log = (
        CheckoutWatcher("a" * 40),
        f"HEAD is now at 1234567 Merge {'a' * 40} into {'b' * 40}\n".encode(),
    )
    assert b"".join(watcher.watch(log[at : at + 9] for at in range(0, len(log), 9))) == log
    assert watcher.commit == "1234567"
