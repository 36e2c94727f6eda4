"""Tool output on a pull request, from files and from a finished run's jobs."""

import re

import pytest

from lld_guard.findings import Severity
from lld_guard.logs.findings import collection
from lld_guard.redact import MASK
from lld_guard.review.lookups import read_conversation
from tests.support.bot import VERDICT, missing, ours, shown, sticky

TSC = "> shop@1.0.0 build\n> tsc\n\nsrc/a.ts(2,7): error TS2322: Type 'string' is not assignable.\n"
SOURCE = {"packages/web/src/a.ts": "// one\nconst n: number = 'x';\n"}


@pytest.fixture
def pull(bot):
    return bot.github.open_pull(SOURCE)


def logged(bot, pull, log=TSC, **inputs):
    return bot.review(pull, files={"out/build.log": log}, **{"logs": "out/*.log"} | inputs)


def finished(bot, pull, logs=(TSC,), conclusion="failure", workflow="CI", **inputs):
    run = bot.github.add_run(
        pull, name=workflow, conclusion=conclusion, path=f".github/workflows/{workflow}.yml"
    )
    for number, log in enumerate(logs):
        stamped = log and "".join(f"2026-01-02T03:04:05.0000000Z {line}\n" for line in log.splitlines())
        run.add_job(f"job {number}", stamped)
    return bot.run(bot.github.events.workflow_run(run), **{"name": "ci"} | inputs)


def test_a_log_gets_its_own_comment_check_and_lineage(bot, pull):
    run = logged(bot, pull, working_directory="packages/web", outcome="failure")
    assert (run.code, run.verdict) == (1, ("fail", 1, ""))
    check = bot.check(pull.head, "lld-guard / ci")
    assert [(a["path"], a["start_line"]) for a in check.annotations] == [("packages/web/src/a.ts", 2)]
    assert "const n: number" in check.summary
    assert "packages/web/src/a.ts:2:7" in shown(sticky(pull, "ci"))
    assert f"pr-1-ci/validation-errors-draft001-{pull.head[:7]}.md" in bot.lineage()


@pytest.mark.parametrize(
    ("log", "outcome", "status"),
    [
        (TSC, "", "fail"),
        (TSC, "success", "pass"),
        ("all good\n", "", "pass"),
        ("all good\n", "137", "fail"),
        ("", "failure", "fail"),
        (TSC, "cancelled", "skipped"),
    ],
)
def test_the_outcome_decides_where_it_is_given(bot, pull, log, outcome, status):
    assert logged(bot, pull, log, outcome=outcome).outputs["status"] == status


def test_no_matching_log_is_never_a_pass(bot, pull):
    run = logged(bot, pull, logs="absent/*.log", outcome="success")
    assert (run.code, bot.check(pull.head, "lld-guard / ci").conclusion) == (4, "failure")
    assert "absent/*.log" in run.log


def test_on_a_push_event_the_log_is_summarised_without_a_pull_request(bot, pull):
    sha = bot.github.tip("main")
    run = logged(bot, pull, environment={"GITHUB_EVENT_NAME": "push", "GITHUB_SHA": sha})
    assert (run.code, run.writes, bot.check(sha, "lld-guard / ci").conclusion) == (
        1,
        VERDICT,
        "failure",
    )


def test_a_finished_run_is_read_from_its_jobs_until_it_loops_and_goes_green(bot, pull):
    for _ in range(3):
        pull.push()
        run = finished(bot, pull)
    assert (run.code, run.verdict, pull.labels) == (0, ("needs-human", 3, "repetition"), ["needs-human"])
    assert run.report["diagnostics"][0]["file"] == "packages/web/src/a.ts"
    assert all("authorization" not in map(str.lower, r.headers) for r in bot.github.sent("log-host"))
    pull.push({"packages/web/src/a.ts": "const n = 1;\n"})
    assert finished(bot, pull, conclusion="cancelled").writes == []
    assert finished(bot, pull, logs=(), conclusion="success").verdict == ("pass", 0, "")
    assert (pull.labels, "\n" in shown(sticky(pull, "ci"))) == ([], False)


def test_each_error_of_a_matrix_names_its_jobs(bot, pull):
    run = finished(bot, pull, (TSC, TSC.replace("TS2322", "TS2345"), TSC))
    assert {each["code"]: each["jobs"] for each in run.report["diagnostics"]} == {
        "TS2322": ["job 0", "job 2"],
        "TS2345": ["job 1"],
    }
    assert "Jobs: job 0; job 2" in run.outputs["agent-prompt"]
    assert "job 1" in shown(sticky(pull, "ci"))


def test_a_green_run_of_another_workflow_clears_nothing(bot, pull):
    finished(bot, pull)
    assert finished(bot, pull, logs=(), conclusion="success", workflow="Lint").writes == []
    bot.say(pull, "/lld-guard reset")
    finished(bot, pull, logs=(), conclusion="success", workflow="Lint")
    assert bot.check(pull.head, "lld-guard / ci").conclusion == "failure"


@pytest.mark.parametrize("order", [("CI", "Lint"), ("Lint", "CI")])
def test_under_a_shared_name_the_check_is_red_while_any_workflow_is(bot, pull, order):
    finished(bot, pull)
    finished(bot, pull, ("lint gave up",), workflow="Lint")
    conclusions = []
    for workflow in order:
        finished(bot, pull, logs=(), conclusion="success", workflow=workflow)
        conclusions.append(bot.check(pull.head, "lld-guard / ci").conclusion)
    assert conclusions == ["failure", "success"]


def test_under_a_shared_name_another_workflow_s_failure_is_no_progress(bot, pull):
    for _ in range(3):
        pull.push()
        run = finished(bot, pull)
        finished(bot, pull, ("lint gave up",), workflow="Lint")
    assert run.verdict == ("needs-human", 3, "repetition")


@pytest.mark.parametrize(
    "logs", [("the frobnicator gave up after 12.5s",), (None,), ()], ids=["unknown", "expired", "no jobs"]
)
def test_a_failure_that_cannot_be_parsed_is_still_a_failure(bot, pull, logs):
    for _ in range(3):
        pull.push()
        run = finished(bot, pull, logs)
    assert run.verdict == ("needs-human", 3, "repetition")
    assert ("frobnicator" in shown(sticky(pull, "ci"))) == any(logs)


def test_logs_that_may_not_be_read_are_could_not_check(bot, pull):
    bot.github.fail("actions/jobs/.*/logs", 403, message="Resource not accessible by integration")
    run = finished(bot, pull)
    assert (run.code, "actions: read" in run.log) == (4, True)


def test_a_run_is_still_reported_after_our_own_lineage_commit(bot):
    pull = bot.github.open_pull(SOURCE | missing("a"))
    ci = bot.github.add_run(pull)
    ci.add_job("build", TSC)
    event = bot.github.events.workflow_run(ci)
    bot.review(pull, lineage="pr")
    assert bot.run(event, name="ci", lineage="pr").verdict == ("fail", 1, "")
    assert [bot.check(pull.head, name).conclusion for name in ("lld-guard", "lld-guard / ci")] == [
        "failure"
    ] * 2


def ci_loop(bot, pull, log=TSC):
    for _ in range(3):
        pull.push()
        finished(bot, pull, (log,))


@pytest.mark.parametrize("name", ["design", "ci"])
def test_accepting_a_failure_turns_its_check_green(bot, pull, name):
    many = "".join(f"src/a.ts({line},1): error TS2322: Wrong {line}.\n" for line in range(1, 121))
    ci_loop(bot, pull, many + "src/b.ts(1,1): error TS2304: Cannot find name 'Foo'.\n")
    first, second = re.findall(r"/lld-guard waive .*", ours(pull, "handoff")[0].body)
    bot.say(pull, first, name=name)
    assert (bot.check(pull.head, "lld-guard / ci").conclusion, pull.labels) == ("failure", ["needs-human"])
    assert bot.say(pull, second, name=name).code == 0
    assert (bot.check(pull.head, "lld-guard / ci").conclusion, pull.labels) == ("success", [])
    assert (ours(pull, "handoff"), "every error is waived" in shown(sticky(pull, "ci"))) == ([], True)
    assert finished(bot, pull, (many,)).outputs["status"] == "pass"


@pytest.mark.parametrize("name", ["design", "ci"])
def test_a_reset_reaches_a_name_that_summarises_logs(bot, pull, name):
    ci_loop(bot, pull)
    bot.say(pull, "/lld-guard reset", name=name)
    assert (pull.labels, "was reset" in shown(sticky(pull, "ci"))) == ([], True)
    pull.push()
    assert finished(bot, pull).verdict == ("fail", 1, "")


@pytest.mark.parametrize("lineage", ["branch", "off"])
@pytest.mark.parametrize(
    "inputs", [{}, {"logs": "*.log", "files": {"base.log": "all good"}}], ids=["jobs", "files"]
)
def test_a_comment_never_passes_tool_output_that_it_has_not_seen(bot, pull, lineage, inputs):
    finished(bot, pull, lineage=lineage)
    for _ in range(2):
        for _ in range(2):
            assert (
                bot.say(pull, "/lld-guard recheck", by="visitor", name="ci", lineage=lineage, **inputs).code
                == 0
            )
        assert bot.check(pull.head, "lld-guard / ci").conclusion == "failure"
        pull.comments.clear()


def test_the_label_stays_for_a_name_whose_comment_was_deleted(bot, pull):
    ci_loop(bot, pull)
    pull.comments.remove(sticky(pull, "ci"))
    bot.review(pull)
    assert pull.labels == ["needs-human"]


def test_the_comment_says_how_much_shorter_it_is_than_the_log(bot, pull):
    logged(bot, pull, "compiling one more module\n" * 5000 + TSC)
    text = shown(sticky(pull, "ci"))
    assert len(text.encode()) < 1301
    assert "99% shorter than the 130.1 kB log" in text


def test_repeats_are_grouped_in_the_comment_and_never_in_the_report(bot, pull):
    log = "".join(f"src/a.ts({line},1): error TS2304: Cannot find name 'Foo'.\n" for line in (1, 2, 3))
    run = logged(bot, pull, log)
    text = shown(sticky(pull, "ci")).partition("<details>")[0]
    assert (run.codes, text.count("Cannot find name 'Foo'"), "3 occurrences" in text) == (
        ["TS2304"] * 3,
        1,
        True,
    )


@pytest.mark.parametrize(
    ("ending", "left"),
    [
        ("Segmentation fault\n", "step-failed"),
        (TSC.replace("(2,", "(9,").replace("2322", "2304"), "too-many-errors"),
    ],
    ids=["a crash", "errors past the cap"],
)
def test_waiving_every_parsed_error_hides_no_other(bot, pull, monkeypatch, ending, left):
    monkeypatch.setitem(collection.LIMITS, Severity.ERROR, 1)
    assert finished(bot, pull, [TSC + ending]).codes == ["TS2322", left]
    bot.say(pull, "/lld-guard waive TS2322 the types are generated")
    assert bot.github.merge_box(pull.head)["lld-guard/gate/ci"] == "failure"
    pull.push()
    assert finished(bot, pull, [TSC + ending]).codes == [left]


@pytest.mark.parametrize(
    "line",
    ['{"password": "s3same"}', "Server=db;Pwd=s3same;", "curl -u admin:s3same db", "<secret>s3same</secret>"],
)
@pytest.mark.parametrize("form", ["src/a.ts(2,7): error TS2322: LINE\n", "fatal: LINE\n"], ids=["tsc", "raw"])
def test_a_password_reaches_no_output_and_no_record(bot, pull, form, line):
    for _ in range(3):
        pull.push()
        run = logged(bot, pull, form.replace("LINE", line), outcome="failure")
    assert (run.code, line.replace("s3same", MASK) in shown(sticky(pull, "ci"))) == (3, True)
    sent = [str(request.body) for request in bot.github.writes]
    state = repr(read_conversation(bot.github.host(), pull.number).stickies()["ci"].state)
    texts = [*sent, state, *bot.lineage().values(), run.log, run.summary, str(run.outputs), str(run.report)]
    assert [text for text in texts if "s3same" in text] == []
