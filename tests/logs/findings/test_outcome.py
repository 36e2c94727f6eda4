"""With no exit code, output that tells of a failure never passes."""

import json
import random

import pytest

from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import Severity
from lld_guard.logs.findings import collection
from tests.support.jobs import invented, job
from tests.support.logs import FIXTURES, errors, result

TSC = "src/a.ts(4,1): error TS2304: Cannot find name 'x'.\n"
COVERAGE = (
    "FAIL Required test coverage of 90% not reached. Total coverage: {}.00%\n=== 2 passed in 0.1s ===\n"
)
REPORTED = FIXTURES / "reported"
# Their words do not show a failure: it takes the exit code.
SAID_NOWHERE = {"stale-generated-code", "codespell", "shellcheck", "bundler"}
# These only complain, as programs also do that then carry on, so a later success makes them pass.
WITHOUT_VERDICT = {"python-chained.log", "terraform", "link-checker", "stamped-lines", "wrapped-exceptions"}
WITHOUT_VERDICT |= {"usage-after-the-error", "ghc"}
FAILING = {
    **{
        case["log"]: (REPORTED / case["log"]).read_text("utf-8")
        for case in map(json.loads, (REPORTED / "failures.jsonl").read_text("utf-8").splitlines())
        if "gha" not in case["log"] and any(each["severity"] == "error" for each in case["failures"])
    },
    **{case.id: case.values[0] for case in invented("unknown-tools") if case.id not in SAID_NOWHERE},
    "coverage": COVERAGE.format(70),
    "image": "ERROR build: failed to solve the image\n",
    "killed": "./ci: line 3:  4121 Killed                  ./site build\n",
}
NEUTRAL = ["", "Done in 3.1s.", "Downloading left-pad-1.3.0.tgz", "warning: the cache is cold"]
HARMLESS = [
    *NEUTRAL,
    "Successfully installed shop-1.0",
    "Uploaded the report successfully",
    "All checks passed!",
    "Found 0 errors.",
    "=== 12 passed in 0.31s ===",
    "ok  \tacme.dev/shop/cart\t0.01s",
    "BUILD SUCCESSFUL in 2s",
]
PREFIXES = [
    "",
    "2026-03-01T10:11:12.0197167Z ",
    "web:test: ",
    "apps/web test: ",
    "[0] ",
    "web-1  | ",
    "#9 1.234 ",
]
PREFIXES += ["[10:11:12] ", "\x1b[31m", "    "]
RUNS = {
    "pytest": "=== test session starts ===\ncollected 9 items\n\na.py ....  [ 44%]\nb.py ...",
    "pytest-quiet": "........................ [ 30%]\n........................ [ 60%]\n.......",
    "go": "=== RUN   TestA\n--- PASS: TestA (0.00s)\n=== RUN   TestB\n--- PASS: TestB (0.00s)\n",
    "jest": "PASS src/a.test.ts\nPASS src/b.test.ts\nPASS src/c.test.ts\n",
    "cargo": "running 3 tests\ntest cart::adds ... ok\ntest cart::empties ... ok\n",
    "maven": "[INFO] Scanning for projects...\n[INFO] Building shop 1.0\n[INFO] Running shop.CartTest\n",
    "gradle": "> Task :compileJava\n> Task :classes\n> Task :test\n",
    "unittest": "test_a (t.A.test_a) ... ok\ntest_b (t.A.test_b) ... ok\n",
    "tap": "TAP version 13\nok 1 - adds\nok 2 - empties\n",
}


def passes(log):
    try:
        return not errors(log)
    except CouldNotCheckError:
        return False


def disguised(log, chance, later=HARMLESS):
    before, after = (chance.choices(lines, k=chance.randrange(4)) for lines in (HARMLESS, later))
    prefix = chance.choice(PREFIXES)
    return "".join(f"{prefix}{line}\n" for line in [*before, *log.splitlines(), *after])


@pytest.mark.parametrize("name", FAILING)
def test_added_lines_and_prefixes_never_make_a_failure_pass(name):
    assert not passes(FAILING[name])
    chance = random.Random(name)
    for _ in range(8):
        log = disguised(FAILING[name], chance, NEUTRAL if name in WITHOUT_VERDICT else HARMLESS)
        assert not passes(log), repr(log[-200:])


@pytest.mark.parametrize("name", RUNS)
def test_a_run_that_is_cut_off_never_passes(name):
    run, chance = RUNS[name], random.Random(name)
    for _ in range(25):
        cut = run[: chance.randint(run.index("\n"), len(run))]
        prefix = chance.choice(PREFIXES)
        log = "".join(f"{prefix}{line}\n" for line in [chance.choice(HARMLESS), *cut.splitlines()])
        assert not passes(log), repr(log)


def test_harmless_lines_pass_with_any_prefix():
    chance = random.Random(0)
    for _ in range(60):
        log = disguised("", chance)
        assert passes(log), log


def test_a_run_that_never_finished_says_so():
    assert "before the run has finished" in errors(RUNS["pytest"])[0].message
    assert "a kill" in errors(job(("pytest", RUNS["pytest"], 137)))[0].message


def test_a_figure_that_nears_its_threshold_is_one_failure_with_less_to_go():
    found = [errors(COVERAGE.format(figure))[0] for figure in (70, 75, 80)]
    assert [error.shortfall for error in found] == [20, 15, 10]
    assert len({error.fingerprint for error in found}) == 1
    assert "90" in found[0].message and "70" in found[0].message


@pytest.mark.parametrize(
    ("ending", "code", "said"),
    [
        ("Segmentation fault (core dumped)\n", 139, "Segmentation fault"),
        ("fatal: not a git repository\n", 128, "not a git repository"),
        (
            "==7==ERROR: AddressSanitizer: heap-use-after-free\n" + "  0x10: fa fa\n" * 90,
            1,
            "AddressSanitizer",
        ),
        ("the bundle exceeds its size budget\n", 1, "size budget"),
        ("bundling\n", 137, "a kill"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_the_step_died_of_is_an_error_beside_the_parsed_ones(ending, code, said):
    parsed, death = errors(job(("./ci", TSC + ending, code)))
    assert parsed.code == "TS2304" != death.code
    assert said in death.message


def test_a_crash_past_the_cap_is_still_found(monkeypatch):
    monkeypatch.setitem(collection.LIMITS, Severity.ERROR, 2)
    log = "".join(TSC.replace("(4", f"({line}") for line in range(1, 9)) + "Segmentation fault\n"
    assert [error.code for error in errors(log)][2:] == ["step-failed", "too-many-errors"]


def test_other_errors_near_the_end_are_shown_but_not_counted():
    summary = result(job(("./ci", f"{TSC}Error: the theme is missing\n", 1)))
    assert (len(summary.findings), summary.last_lines) == (1, "Error: the theme is missing")


@pytest.mark.parametrize("name", ["results.trx", "results.txt", "log"])
@pytest.mark.parametrize("report", ['<?xml version="1.0"?>\n<Outcomes broken="3"/>', '{"broken": 3}'])
def test_an_unknown_report_never_passes(name, report):
    with pytest.raises(CouldNotCheckError, match="no report in a known format"):
        result(report, name=name)
