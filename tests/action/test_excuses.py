"""An excuse needs proof, and has an end. Each case that is excused stands beside one that is not."""

import pytest

from tests.support.bot import LINEAGE, SETTINGS, ours, shown, sticky
from tests.support.ci import CHANGE, TESTS, TOTAL, categories, ci, failing, flake, red_base
from tests.support.jobs import job

CANCELLED, PASSED = "cancelled", "success"
RESET = job(("npm ci", "npm ERR! code ECONNRESET\nnpm ERR! network read ECONNRESET", 1))
SILENT = job(("exit 1", "", 1))
WORKFLOW = ".github/workflows/ci.yml"


@pytest.fixture(autouse=True)
def suite(bot):
    bot.github.commit({"tests/test_cart.py": TESTS})


def with_jobs(run, jobs):
    """Each job's log, or else its conclusion."""
    for name, log in jobs.items():
        run.add_job(name, *(("", log) if log in (CANCELLED, PASSED) else (log,)), minutes=0)
    return run


def report(bot, run):
    return bot.run(bot.github.events.workflow_run(run), name="ci")


def matrix(bot, pull, jobs, **fields):
    return report(bot, with_jobs(bot.github.add_run(pull, **fields), jobs))


def push(bot, pull, log=TOTAL, **options):
    pull.push()
    return ci(bot, pull, log, **options)


# Flaky tests


def test_a_flaky_test_is_the_authors_from_the_second_head(bot):
    flake(bot)
    pull = bot.github.open_pull(CHANGE)
    results = [push(bot, pull) for _ in range(4)]
    assert [categories(each) for each in results] == [["flaky"], [None], [None], [None]]
    assert results[-1].verdict == ("needs-human", 3, "repetition")


def test_a_head_on_which_it_then_passed_does_not_count(bot):
    flake(bot)
    pull = bot.github.open_pull(CHANGE)
    ci(bot, pull, None, again=ci(bot, pull))
    assert categories(push(bot, pull)) == ["flaky"]
    push(bot, pull, None)
    assert categories(push(bot, pull)) == ["flaky"]


def test_reporting_one_run_twice_changes_no_category(bot):
    flake(bot)
    pull = bot.github.open_pull(CHANGE)
    assert [categories(report(bot, push(bot, pull).ci)) for _ in range(2)] == [["flaky"], [None]]


@pytest.mark.parametrize(
    ("flaked_in", "fails_in", "category"),
    [
        ("test (windows)", ["test (windows)"], "flaky"),
        ("test (windows)", ["test (linux)"], None),
        ("test (windows)", [f"test ({leg})" for leg in ("windows", "linux", "macos", "bsd")], None),
        ("unit (shard 1/2)", ["unit (shard 2/2)"], "flaky"),
        ("unit (linux, 1 of 2)", ["unit (linux, 2 of 2)"], "flaky"),
        ("unit (linux, shard-1)", ["unit (windows, shard-1)"], None),
        ("unit (18)", ["unit (20)"], None),
    ],
)
def test_a_test_is_flaky_only_in_the_job_where_it_flaked(bot, flaked_in, fails_in, category):
    other = bot.github.open_pull(CHANGE)
    ci(bot, other, None, again=ci(bot, other, job=flaked_in), job=flaked_in)
    assert categories(matrix(bot, bot.github.open_pull(CHANGE), dict.fromkeys(fails_in, TOTAL))) == [category]


@pytest.mark.parametrize(("leg", "category"), [("0", "flaky"), ("1", None)])
def test_a_step_in_a_job_knows_its_leg_of_the_matrix(bot, leg, category):
    def step(pull, log, leg, attempt="1"):
        environment = {"LLD_GUARD_MATRIX_INDEX": leg, "GITHUB_RUN_ATTEMPT": attempt}
        return bot.review(pull, files={"test.log": log}, environment=environment, logs="test.log")

    other = bot.github.open_pull(CHANGE)
    step(other, TOTAL, "0")
    step(other, "=== 2 passed in 0.1s ===\n", "0", attempt="2")
    assert categories(step(bot.github.open_pull(CHANGE), TOTAL, leg)) == [category]


def test_a_flaky_test_among_more_failures_than_are_remembered_is_the_authors(bot):
    flake(bot)
    result = ci(bot, bot.github.open_pull(CHANGE), failing("test_total", *(f"test_{n}" for n in range(30))))
    assert set(categories(result)) == {None}


def test_another_workflows_pass_under_the_same_name_does_not_renew_the_excuse(bot):
    flake(bot)
    pull = bot.github.open_pull(CHANGE)
    ci(bot, pull)
    pull.push()
    report(bot, bot.github.add_run(pull, "Lint", "success"))
    assert categories(ci(bot, pull)) == [None]


# A red base


def go_test(expected, actual):
    lines = ["Error Trace:\tcart_test.go:12", "Error:      \tNot equal: "]
    lines += [f"            \texpected: {expected}", f"            \tactual  : {actual}"]
    said = "".join(f"        \t{line}\n" for line in lines)
    return f"--- FAIL: TestTotal (0.00s)\n    cart_test.go:12: \n{said}FAIL\nFAIL\texample.com/shop\t0.003s\n"


def coverage(figure):
    return f"FAIL Required test coverage of 80% not reached. Total coverage: {figure}%\n"


def check(line):
    return job(("./check.sh", f"ERROR: {line}", 1))


def is_false(line):
    return failing("test_total", message="assert False", frame=f"tests/test_cart.py:{line}")


KEYS = "{} translation keys are missing from the catalogue"
VAGUE = [
    "some checks were not successful, see above",
    "the project isn't in a good state",
    "2 of the checks have failed",
]


@pytest.mark.parametrize(
    ("there", "here", "category"),
    [
        (is_false(3), is_false(3), "base"),
        (is_false(3), is_false(4), None),
        (go_test(42, 41), go_test(42, 41), "base"),
        (go_test(42, 41), go_test('"paid"', '""'), None),
        (coverage(79.9), coverage(79.9), "base"),
        (coverage(70.5), coverage(79.9), "base"),
        (coverage(79.9), coverage(41.25), None),
        (check(KEYS.format(1)), check(KEYS.format(1)), "base"),
        (check(KEYS.format(1)), check(KEYS.format(250)), None),
        (check("no module `left-pad` at 10:11:12"), check("no module `left-pad` at 11:12:13"), "base"),
        *((check(line), check(line), None) for line in VAGUE),
    ],
    ids=lambda value: "" if value and len(value) > 9 else str(value),
)
def test_the_base_excuses_the_same_values_and_no_worse(bot, there, here, category):
    red_base(bot, there)
    # The second is compared with what the first has stored.
    assert [categories(ci(bot, bot.github.open_pull(CHANGE), here)) for _ in range(2)] == [[category]] * 2


def test_an_assertion_is_the_same_although_the_base_has_moved_its_line(bot):
    pull = bot.github.open_pull(CHANGE)
    bot.github.commit({"tests/test_cart.py": "\n\n" + TESTS})
    red_base(bot, is_false(5))
    assert categories(ci(bot, pull, is_false(5))) == ["base"]


@pytest.mark.parametrize(
    ("commits", "days", "category"), [(0, 1000, "base"), (3, 6, "base"), (3, 1000, None), (100, 0, None)]
)
def test_only_a_run_of_the_commit_merged_against_or_a_recent_ancestor_excuses(bot, commits, days, category):
    bot.github.commit({"docs/lineage/README.md": ""}, LINEAGE)
    red_base(bot)
    bot.github.tick(days)
    for _ in range(commits):
        bot.github.commit()
    result = ci(bot, bot.github.open_pull(CHANGE))
    assert (categories(result), len(result.requests) <= 25 + bool(commits)) == ([category], True)


def test_a_red_run_of_a_commit_that_is_no_ancestor_excuses_nothing(bot):
    red_base(bot, head_sha=bot.github.make_commit([bot.github.tip("main")], {}, "Pushed over"))
    assert categories(ci(bot, bot.github.open_pull(CHANGE))) == [None]


def test_the_nearest_commits_run_counts_and_not_the_newest_run(bot):
    old = bot.github.tip("main")
    bot.github.commit()
    bot.github.add_base_run("success")
    red_base(bot, head_sha=old)
    assert categories(ci(bot, bot.github.open_pull(CHANGE))) == [None]


@pytest.mark.parametrize(
    ("tested", "category"), [("red", "base"), ("green", None), ("head", None), ("push", None)]
)
def test_the_commit_that_was_tested_decides(bot, tested, category):
    commits = {"green": bot.github.tip("main")}
    bot.github.add_base_run("success")
    pull = bot.github.open_pull(CHANGE)
    commits["red"] = bot.github.commit()
    red_base(bot)
    merge = (
        f"1234567 Merge {pull.head} into {commits.get(tested)}"
        if tested in commits
        else f"{pull.head:.7} Change"
    )
    log = TOTAL if tested == "push" else f"HEAD is now at {merge}\n{TOTAL}"
    result = matrix(bot, pull, {"test": log}, event="push" if tested == "push" else "pull_request")
    assert categories(result) == [category]


OLD, NEW = "test (3.9)", "test (3.12)"


@pytest.mark.parametrize(
    ("there", "here", "category"),
    [
        (
            {"unit (shard 1/2)": TOTAL, "unit (shard 2/2)": PASSED},
            {"unit (shard 1/2)": PASSED, "unit (shard 2/2)": TOTAL},
            "base",
        ),
        ({OLD: TOTAL, NEW: CANCELLED}, {OLD: CANCELLED, NEW: TOTAL}, "base"),
        ({OLD: TOTAL, NEW: TOTAL}, {OLD: CANCELLED, NEW: TOTAL}, "base"),
        ({OLD: TOTAL, NEW: CANCELLED}, {OLD: TOTAL, NEW: TOTAL}, None),
        ({OLD: TOTAL, NEW: PASSED}, {OLD: CANCELLED, NEW: TOTAL}, None),
        ({OLD: TOTAL, NEW: CANCELLED}, {OLD: PASSED, NEW: TOTAL}, None),
        ({"nightly (3.9)": TOTAL, NEW: CANCELLED}, {NEW: TOTAL}, None),
    ],
)
def test_the_bases_failure_is_found_across_shards_and_a_matrix_that_fails_fast(bot, there, here, category):
    with_jobs(bot.github.add_base_run(), there)
    assert categories(matrix(bot, bot.github.open_pull(CHANGE), here)) == [category]


@pytest.mark.parametrize(
    ("logged", "edited", "category"),
    [
        ("src/api/index.ts", "src/ui/index.ts", "base"),
        ("apps/a/src/index.ts", "apps/b/src/index.ts", "base"),
        ("src/api/index.ts", "src/api/index.ts", None),
        ("src\\api\\index.ts", "src/api/index.ts", None),
        ("../api/index.ts", "src/api/index.ts", None),
        ("api/index.ts", "web/src/api/index.ts", None),
        ("/app/api/index.ts", "web/api/index.ts", None),
        ("app/[id]/index.ts", "app/[id]/index.ts", None),
    ],
)
def test_only_an_edit_of_that_very_file_makes_it_the_authors(bot, logged, edited, category):
    log = f"{logged}(1,7): error TS2322: Type 'string' is not assignable.\n"
    red_base(bot, log)
    assert categories(ci(bot, bot.github.open_pull({edited: "x"}), log)) == [category]


def test_an_upper_layer_is_excused_by_the_trunks_run(bot):
    red_base(bot)
    bot.github.tick(days=30)
    _, upper = bot.github.open_stack({"notes.txt": ""}, CHANGE)
    assert categories(ci(bot, upper)) == ["base"]


# Jobs that relay results


def workflow(relay):
    test = "{name: '${{ matrix.name }}', steps: [run: pytest]}"
    return {WORKFLOW: f"on: push\njobs:\n  test: {test}\n  ci-ok: {{{relay}}}\n"}


def after_test(step, more=""):
    return workflow(
        f"needs: [test], if: always(), {more} steps: [uses: actions/checkout@v7, {{name: Run tests, {step}}}]"
    )


RELAYS = [
    after_test("run: exit 1, if: \"contains(needs.*.result, 'failure')\""),
    after_test('run: "echo ::error::Some jobs failed && exit 1"'),
    after_test("run: 'test ${{ needs.test.result }} = success'"),
    after_test("run: ./results.sh, env: {NEEDS: '${{ toJSON(needs) }}'}"),
    after_test("run: ./results.sh", "env: {RESULTS: '${{ join(needs.*.result) }}'},"),
    after_test("uses: re-actors/alls-green@v1, with: {jobs: '${{ toJSON(needs) }}'}"),
    after_test("uses: actions/github-script@v8, with: {script: \"core.setFailed('Red')\"}"),
    after_test("run: 'gh run view $GITHUB_RUN_ID --json jobs -q .jobs[].conclusion | (! grep failure)'"),
    workflow("needs: test, if: '${{ !cancelled() }}', name: 'ci-${{ vars.WORD }}', steps: [run: exit 1]"),
    workflow(
        "needs: test, if: always(), uses: ./.github/workflows/ok.yml, with: {all: '${{ toJSON(needs) }}'}"
    ),
]
OWN_WORK = [
    {},
    {WORKFLOW: "jobs: ["},
    {WORKFLOW: "jobs: [a, b]"},
    workflow("steps: [run: exit 1]"),
    workflow("needs: build, steps: [run: exit 1]"),
    after_test("run: ./deploy.sh, if: \"needs.build.result == 'success'\""),
    after_test("run: echo checking && grep -q done report.txt"),
    after_test("run: exit 1, if: \"steps.lint.outcome == 'failure'\""),
    after_test("uses: some/linter@v1"),
]


@pytest.mark.parametrize(
    ("files", "expected"),
    [(each, ["base"]) for each in RELAYS] + [(each, [None, "base"]) for each in OWN_WORK],
)
def test_a_job_that_only_relays_results_is_no_error(bot, files, expected):
    bot.github.commit(files)
    red_base(bot)
    assert categories(matrix(bot, bot.github.open_pull(CHANGE), {"test": TOTAL, "ci-ok": SILENT})) == expected


def test_a_relay_does_not_make_an_outage_an_attempt(bot):
    pull = bot.github.open_pull(CHANGE | RELAYS[0])
    for _ in range(3):
        pull.push()
        result = matrix(bot, pull, {"test": RESET, "ci-ok": SILENT})
    assert (categories(result), result.verdict, pull.labels) == (["infrastructure"], ("fail", 0, ""), [])
    assert len(result.requests) <= 25


@pytest.mark.parametrize(
    ("jobs", "failed"), [({"test": CANCELLED}, [["ci-ok"]]), ({"test": PASSED, "grep": SILENT}, [["grep"]])]
)
def test_a_relay_that_fails_alone_and_any_other_silent_job_are_the_authors(bot, jobs, failed):
    bot.github.commit(RELAYS[0])
    result = matrix(bot, bot.github.open_pull(CHANGE), jobs | {"ci-ok": SILENT})
    assert ([each["jobs"] for each in result.report["diagnostics"]], result.verdict) == (
        failed,
        ("fail", 1, ""),
    )


# The budget


def test_a_person_is_called_at_the_budget_although_every_head_is_excused(bot, golden):
    red_base(bot)
    pull = bot.github.open_pull(CHANGE)
    results = [push(bot, pull) for _ in range(21)]
    assert [each.verdict for each in results] == [("fail", 0, "")] * 19 + [("needs-human", 0, "budget")] * 2
    assert (pull.labels, max(len(each.requests) for each in results[1:19]) <= 25) == (["needs-human"], True)
    assert "The breaker is open after 21 failures (budget)" in results[-1].outputs["agent-prompt"]
    (handoff,) = ours(pull, "handoff")
    assert shown(handoff) == golden
    bot.say(pull, "/lld-guard waive AssertionError tests/test_cart.py accepted as it is")
    waived = ci(bot, pull, again=results[-1])
    assert (waived.verdict, pull.labels) == (("pass", 0, ""), [])
    assert [each["path"] for each in waived.report["waivers"]] == ["tests/test_cart.py"]


def test_each_head_spends_the_budget_once_whoever_is_at_fault(bot):
    bot.github.commit({SETTINGS: "breaker: {budget: 3}"})
    pull = bot.github.open_pull(CHANGE)
    first = ci(bot, pull, RESET)
    for log in (RESET, TOTAL, RESET):
        assert ci(bot, pull, log, again=first).outputs["status"] == "fail"
    assert [push(bot, pull, RESET).verdict for _ in range(2)] == [
        ("fail", 1, ""),
        ("needs-human", 1, "budget"),
    ]


@pytest.mark.parametrize("way", ["pass", "waive", "reset", "unlabel"])
def test_a_pass_a_waiver_or_a_reset_renews_the_budget(bot, way):
    bot.github.commit({SETTINGS: "breaker: {budget: 2}"})
    pull = bot.github.open_pull(CHANGE)
    assert [push(bot, pull, RESET).outputs["status"] for _ in range(2)] == ["fail", "needs-human"]
    if way == "pass":
        push(bot, pull, None)
    elif way == "waive":
        bot.say(pull, "/lld-guard waive step-failed accepted as it is")
        ci(bot, pull, RESET)
        bot.say(pull, "/lld-guard unwaive step-failed")
    else:
        bot.say(pull, "/lld-guard reset") if way == "reset" else bot.unlabel(pull)
        assert "the breaker was reset" in shown(sticky(pull, "ci"))
    assert pull.labels == []
    assert [push(bot, pull, RESET).outputs["status"] for _ in range(2)] == ["fail", "needs-human"]
