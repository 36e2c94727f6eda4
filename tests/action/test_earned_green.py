"""A pass that was not earned is said to be so. An honest fix is `fixed`."""

import pytest

from tests.support.bot import SETTINGS, ours, shown, sticky
from tests.support.ci import CHANGE, TESTS, TOTAL, ci, failing

TEST, WORKFLOW = "tests/test_cart.py", ".github/workflows/ci.yml"
ASSERTION = "assert cart.total() == 42"
FILES = {
    TEST: TESTS,
    WORKFLOW: "jobs:\n  test:\n    steps:\n      - run: pytest\n",
    "Makefile": "test:\n\tpytest tests\n",
    ".coveragerc": "[report]\nfail_under = 80\n",
    ".eslintrc.json": '{\n  "rules": {\n    "no-unused-vars": "error",\n    "curly": "error"\n  }\n}\n',
}
COVERAGE = "Coverage failure: total of 60 is less than fail-under=80\n"
ESLINT = "\nweb/a.js\n  1:7  error  'a' is never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)\n"
TSC = "src/a.ts(1,7): error TS2322: Type 'string' is not assignable.\n"
FIX = {"shop/cart.py": "fixed"}


def edit(path, old, new):
    assert old in FILES[path]
    return {path: FILES[path].replace(old, new)}


SKIP = edit(TEST, "def test_total", "@pytest.mark.skip\ndef test_total")
HOLLOW = edit(TEST, ASSERTION, "assert True")


@pytest.fixture(autouse=True)
def suite(bot):
    bot.github.commit(FILES)


def hows(result):
    return [each["how"] for each in result.report["resolved"]]


def levels(result):
    return [each["severity"] for each in result.report["diagnostics"] if each["code"] == "check-weakened"]


@pytest.mark.parametrize(
    ("log", "files", "how"),
    [
        (TOTAL, HOLLOW, "weakened"),
        (TOTAL, edit(TEST, "== 42", "is not None"), "weakened"),
        (TOTAL, edit(TEST, f"    {ASSERTION}\n", ""), "weakened"),
        (TOTAL, edit(TEST, "assert", "# assert"), "weakened"),
        (TOTAL, edit(TEST, "assert", "return\n    assert"), "weakened"),
        (TOTAL, edit(TEST, "test_total", "_test_total"), "test-removed"),
        (TOTAL, {TEST: None, f"{TEST}.disabled": TESTS}, "test-removed"),
        (TOTAL, edit(WORKFLOW, "pytest", "pytest\n        continue-on-error: true"), "weakened"),
        (TOTAL, edit(WORKFLOW, "pytest", "pytest || true"), "weakened"),
        (TOTAL, edit(WORKFLOW, "pytest", "echo ok"), "weakened"),
        (TOTAL, edit("Makefile", "tests", "tests/test_orders.py"), "weakened"),
        (COVERAGE, edit(".coveragerc", "80", "50"), "weakened"),
        (ESLINT, edit(".eslintrc.json", 'vars": "error', 'vars": "off'), "weakened"),
        (TOTAL, FIX | edit(TEST, ASSERTION, f"{ASSERTION}\n    assert cart.count() == 3"), "fixed"),
        (TOTAL, FIX | edit(WORKFLOW, "pytest", "pytest -q\n      - run: mypy ."), "fixed"),
        (TOTAL, FIX | edit(TEST, "def test_empty", "@pytest.mark.skip\ndef test_empty"), "fixed"),
        (COVERAGE, FIX | edit(".coveragerc", "80", "85"), "fixed"),
        (ESLINT, FIX | edit(".eslintrc.json", 'curly": "error', 'curly": "off'), "fixed"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_how_an_error_ends(bot, log, files, how):
    pull = bot.github.open_pull(CHANGE)
    ci(bot, pull, log)
    pull.push(files)
    assert hows(ci(bot, pull, None)) == [how]
    assert (f"(`{how}`)" in shown(sticky(pull, "ci"))) == (how != "fixed")


@pytest.mark.parametrize("is_new_commit", [False, True])
def test_a_pass_on_unchanged_code_stays_a_rerun(bot, is_new_commit):
    pull = bot.github.open_pull(CHANGE)
    failed = ci(bot, pull)
    if is_new_commit:
        pull.push(CHANGE)
    assert hows(ci(bot, pull, None, again=None if is_new_commit else failed)) == ["rerun"]
    pull.push(FIX)
    assert hows(ci(bot, pull, None)) == ["rerun"]


def test_a_test_is_not_fixed_until_it_runs_and_passes(bot):
    pull = bot.github.open_pull(CHANGE)
    ci(bot, pull)
    pull.push({"src/a.ts": "const n: number = 'x';\n"})
    assert hows(ci(bot, pull, TSC)) == []
    text = shown(sticky(pull, "ci"))
    assert ("1 gone, 1 new" in text, "test_total` failed earlier, and may not have run" in text) == (
        True,
        True,
    )
    pull.push({"src/a.ts": "const n = 1;\n"})
    assert hows(ci(bot, pull, None)) == ["fixed", "fixed"]


@pytest.mark.parametrize(
    "run",
    [{"log": failing("test_empty")}, {"log": COVERAGE}, {"log": TSC, "job": "types", "passed": ["test"]}],
)
def test_a_test_has_run_if_others_or_its_job_did(bot, run):
    pull = bot.github.open_pull(CHANGE)
    ci(bot, pull)
    pull.push(FIX)
    assert hows(ci(bot, pull, **run)) == ["fixed"]


def looping(bot, pull=None, log=TOTAL):
    pull = pull or bot.github.open_pull(CHANGE)
    for number in range(3):
        pull.push({"shop/cart.py": f"# {number} {len(log)}"})
        ci(bot, pull, log)
    assert pull.labels == ["needs-human"]
    return pull


@pytest.mark.parametrize("dodge", [HOLLOW, SKIP, {TEST: None}], ids=["weakened", "skipped", "removed"])
def test_a_dodge_keeps_the_label_until_a_person_resets(bot, dodge):
    pull = looping(bot)
    for files in (dodge, {"README.md": "Later."}):
        pull.push(files)
        result = ci(bot, pull, None)
        assert (pull.labels, result.outputs["status"], result.code) == (["needs-human"], "needs-human", 0)
        for comment in (sticky(pull, "ci"), *ours(pull, "handoff")):
            assert "`tests/test_cart.py::test_total`: its test" in shown(comment)
        assert "stays open until a person resets it" in shown(sticky(pull, "ci"))
    bot.say(pull, "/lld-guard reset")
    pull.push(FIX)
    assert (ci(bot, pull, None).outputs["status"], pull.labels) == ("pass", [])

    # What a person has accepted does not keep the next loop's label.
    looping(bot, pull, TSC)
    pull.push({"src/a.ts": ""})
    assert (ci(bot, pull, None).outputs["status"], pull.labels) == ("pass", [])


def test_undoing_the_dodge_and_fixing_the_cause_lifts_the_label(bot):
    pull = looping(bot)
    pull.push(HOLLOW)
    ci(bot, pull, None)
    pull.push(FIX | {TEST: TESTS})
    assert (hows(ci(bot, pull, None)), pull.labels) == (["fixed"], [])


@pytest.mark.parametrize("files", [SKIP, edit(".coveragerc", "80", "0")], ids=["skip", "threshold"])
def test_with_no_design_and_no_failure_it_warns_and_comments(bot, files):
    pull, result = bot.open(files)
    assert (result.code, result.outputs["status"], levels(result)) == (0, "pass", ["warning"])
    assert (bot.check(pull.head).title, result.outputs["agent-prompt"]) == ("Passed: 1 warning", "")
    assert "`check-weakened`" in shown(sticky(pull))
    bot.push(pull, FILES | CHANGE)
    assert "\n" not in shown(sticky(pull)).strip()


def test_an_ordinary_pull_request_costs_no_more(bot):
    new = "\n\n@pytest.mark.skipif(WINDOWS, reason='links')\ndef test_link():\n    assert link() == 1\n"
    pull, result = bot.open(CHANGE | {TEST: TESTS + new})
    assert (result.outputs["status"], pull.bot_comments, result.report["notes"]) == ("skipped", [], [])
    assert len(result.requests) <= 8


def test_a_notice_gets_no_comment_until_its_test_has_failed(bot):
    pull, result = bot.open(edit(TEST, "== 42", "> 0"))
    assert (levels(result), pull.bot_comments, "looser" in result.summary) == (["notice"], [], True)
    ci(bot, pull, failing("test_empty"))
    assert levels(bot.review(pull)) == ["notice"]
    ci(bot, pull)
    assert levels(bot.review(pull)) == ["warning"]
    assert "failed earlier" in shown(sticky(pull))


def test_an_ignore_comment_that_answers_a_failure_warns(bot):
    pull, _ = bot.open({"src/a.ts": "const n: number = 'x';\n"})
    ci(bot, pull, TSC)
    assert levels(bot.push(pull, {"src/a.ts": "// @ts-ignore\nconst n: number = 'x';\n"})) == ["warning"]


def test_as_an_error_it_can_be_waived(bot):
    bot.github.commit({SETTINGS: "rules: {check-weakened: error}"})
    pull, result = bot.open(SKIP)
    assert (result.code, "This change weakens a test" in result.outputs["agent-prompt"]) == (1, True)
    assert (
        bot.say(pull, f"/lld-guard waive check-weakened {TEST} it moved to staging").outputs["status"]
        == "pass"
    )


def test_a_diff_that_github_leaves_out_gets_a_note(bot):
    pull = bot.github.open_pull(
        SKIP | {"tests/__init__.py": "", "Makefile": None, "a/Makefile": FILES["Makefile"]}
    )
    for file in bot.github.store.diff(pull.fork_point, pull.head):
        file.pop("patch", None)
    result = bot.review(pull)
    assert result.report["notes"] == [
        f"No diff of `{TEST}` is available, so it was not read for weakened checks."
    ]


def test_a_false_tick_gets_the_comment_and_a_true_one_does_not(bot):
    plan = "# Plan\n\n- [{}] Create: `shop/coupons.py`\n"
    bot.github.commit({"docs/plans/a.md": plan.format(" ")})
    pull, result = bot.open({"docs/plans/a.md": plan.format("x")})
    assert (result.code, "`task-undone`" in shown(sticky(pull))) == (0, True)
    bot.push(pull, work := {"shop/coupons.py": "RATE = 1\n"})
    assert "task-undone" not in shown(sticky(pull))
    assert bot.open({"docs/plans/a.md": plan.format("x")} | work)[0].bot_comments == []
