"""A run in which no test ran passes with a warning."""

import sys

import pytest

from lld_guard.config.settings import LogSettings
from lld_guard.logs.results import Source
from lld_guard.logs.summary import summarize
from tests.support.logs import result

CARGO = "running {0} tests\n\ntest result: ok. {1} passed; 0 failed; {2} ignored; finished in 0.00s\n"
SKIPPED = '<testcase name="a">\n  <skipped/>\n</testcase>'
# For each runner: a run without a test, and the nearest one with a test.
RUNS = [
    ("===== 13 skipped in 0.1s =====", "===== 1 passed, 12 skipped in 0.1s ====="),
    ("13 skipped, 2 warnings in 0.1s", "12 skipped, 1 xfailed in 0.1s"),
    ("===== no tests ran in 0.1s =====", "===== 1 passed in 0.1s ====="),
    ("Ran 0 tests in 0.000s\n\nOK", "Ran 10 tests in 0.000s\n\nOK"),
    ("Ran 3 tests in 0.000s\n\nOK (skipped=3)", "Ran 13 tests in 0.000s\n\nOK (skipped=3)"),
    ("Tests:       2 skipped, 2 total", "Tests:       1 skipped, 1 passed, 2 total"),
    ("No tests found, exiting with code 0", "Tests:       1 passed, 1 total"),
    ("      Tests  2 skipped (2)", "      Tests  1 passed | 1 skipped (2)"),
    ("No test files found, exiting with code 0", " Test Files  1 passed (1)"),
    ("  0 passing (2ms)", "  10 passing (2ms)"),
    ("0 specs, 0 failures", "10 specs, 0 failures"),
    ("# tests 0\n# pass 0\n# fail 0", "# tests 1\n# pass 1\n# fail 0"),
    ("3 examples, 0 failures, 3 pending", "13 examples, 0 failures, 3 pending"),
    ("ok  \tshop/cart\t0.010s [no tests to run]", "ok  \tshop/cart\t0.010s"),
    ("?   \tshop/till\t[no test files]", "ok  \tshop/cart\t(cached)"),
    ("DONE 0 tests in 0.792s", "DONE 3 tests, 1 skipped in 0.792s"),
    (CARGO.format(2, 0, 2), CARGO.format(2, 1, 1)),
    ("Summary [ 0.004s] 0 tests run: 0 passed, 3 skipped", "Summary [ 0.004s] 1 test run: 1 passed"),
    ("[INFO] No tests to run.", "[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0"),
    ("Tests run: 2, Failures: 0, Errors: 0, Skipped: 2", "Tests run: 2, Failures: 0, Errors: 0, Skipped: 1"),
    ("No tests executed!", "OK (1 test, 1 assertion)"),
    ("No tests were found!!!", "100% tests passed, 0 tests failed out of 3"),
    ('<testsuite tests="0"/>', '<testsuites><testsuite tests="0"/><testcase name="a"/></testsuites>'),
    (f"<testsuite>{SKIPPED}</testsuite>", f'<testsuite><testcase name="b"/>{SKIPPED}</testsuite>'),
    ('<test-run total="0" passed="0"/>', '<test-run total="1" passed="1"/>'),
    ('{"numFailedTestSuites":0,"numPassedTests":0}', '{"numFailedTestSuites":0,"numPassedTests":1}'),
]


def codes(*logs):
    sources = [Source(f"log {number}", [log.encode()]) for number, log in enumerate(logs)]
    return [(f.severity, f.code) for f in summarize(sources, LogSettings(), failed=False).findings]


@pytest.mark.parametrize(("none", "some"), RUNS)
def test_any_runner(none, some):
    assert codes(none) == [("warning", "no-tests")]
    assert codes(some) == codes(none, some) == codes(f"{some}\n{none}") == []


@pytest.mark.parametrize("log", ["All checks passed!", "3 files skipped", "ok=3 changed=0 skipped=3"])
def test_a_tool_that_runs_no_tests_is_not_warned(log):
    assert codes(log) == []


def test_a_test_long_before_the_last_totals_counts():
    assert codes(CARGO.format(1, 1, 0) + "Compiling\n" * 20_000 + CARGO.format(0, 0, 0)) == []


def test_a_failed_run_needs_no_such_warning():
    assert [each.severity for each in result("  0 passing (2ms)\n", failed=True).findings] == ["error"]


def test_run_says_so_though_the_command_passed(repo, cli):
    printed = cli("run", "--", sys.executable, "-c", "print('===== 13 skipped in 0.1s =====')")
    assert printed.code == 0
    assert "warning no-tests: No test ran" in printed.out
