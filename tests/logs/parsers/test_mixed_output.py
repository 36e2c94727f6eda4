"""What tests print, beside what other tools report; and tests that share a title."""

import pytest

from lld_guard.findings import Severity
from tests.support.logs import brief, errors, result

TSC = "a.ts(1,1): error TS1: bad\n"
RUNS = {
    "jest": ("PASS a.test.js\n", "Test Suites: 1 passed, 1 total\n"),
    "jest under npm": ("> jest --ci\n\n", "PASS a.test.js\nTest Suites: 1 passed, 1 total\n"),
    "mocha": ("\n  cart\n", "    ✔ adds\n\n  1 passing (4ms)\n"),
    "ava": ("\n  ✔ adds\n", "\n  1 test passed\n"),
    "node": ("✔ adds (1.5ms)\n", "ℹ tests 1\nℹ fail 0\n"),
    "go": ("=== RUN   TestA\n", "--- PASS: TestA (0.00s)\nPASS\nok  \ta\t0.1s\n"),
    "pytest -q": ("..\n", ".\n3 passed in 0.1s\n"),
}
each_runner = pytest.mark.parametrize(("start", "end"), RUNS.values(), ids=RUNS)


@each_runner
def test_a_compiler_line_amid_a_passing_run_is_only_a_warning(start, end):
    assert [(f.file, f.severity) for f in result(start + TSC + end).findings] == [("a.ts", Severity.WARNING)]


@each_runner
def test_a_compiler_before_or_after_a_passing_run_still_fails(start, end):
    for log in (TSC + start + end, start + end + TSC.rstrip()):
        assert brief(log) == [("a.ts", 1, "TS1", "bad")]


@each_runner
def test_a_run_that_never_ends_excuses_nothing(start, end):
    assert brief(start + TSC) == [("a.ts", 1, "TS1", "bad")]


def test_a_c_error_before_a_run_is_real_if_it_quotes_the_source():
    error, run = "a.c:1:1: error: bad\n", ".\n1 passed in 0.1s\n"
    assert errors(error + run) == []
    assert brief(f"{error}    1 | x\n      | ^\n{run}") == brief(error) == [("a.c", 1, "error", "bad")]


def test_go_build_errors_and_panics_outlast_another_packages_passing_tests():
    start, end = RUNS["go"]
    build = "# b [b.test]\nb/b.go:1:1: one\nb/b.go:2:1: two\n"
    panic = "panic: three\n\ngoroutine 1 [running]:\nc.init()\n\tc/c.go:3 +0x1\nFAIL\tc\t0.1s\n"
    assert [error.message for error in errors(start + build + end + panic + start + end)] == [
        "one",
        "two",
        "three",
    ]


@pytest.mark.parametrize(("failed", "lines"), [(1, [5]), (2, [5, 20])])
@pytest.mark.parametrize(
    ("head", "report", "total"),
    [
        ("FAIL a.test.js\n", "  ● adds\n\n    no\n\n      at f (a.test.js:{}:1)\n\n", "Tests:   {} failed\n"),
        (
            "⎯⎯⎯ Failed Tests 2 ⎯⎯⎯\n",
            " FAIL  a.test.js > adds\nError: no\n ❯ a.test.js:{}:1\n⎯⎯[1/2]⎯\n",
            "  Tests  {} failed\n",
        ),
    ],
    ids=["jest", "vitest"],
)
def test_the_total_says_whether_two_reports_are_two_tests(head, report, total, failed, lines):
    log = head + report.format(5) + report.format(20) + total.format(failed)
    assert [error.line for error in errors(log)] == lines


def test_a_librarys_frame_does_not_make_a_second_report_another_test():
    first = "  ● adds\n\n    no\n\n      at f (a.test.js:5:9)\n\n"
    second = "  ● adds\n\n    late\n\n    > 5 | test('adds')\n      6 | test('next')\n\n"
    second += "      at g (node_modules/j/i.js:900:1)\n      at f (a.test.js:5:1)\n"
    assert [error.detail for error in errors(f"FAIL a.test.js\n{first}{second}")] == ["also at line 5: late"]


def test_a_printed_compiler_line_does_not_swallow_the_failing_test_after_it():
    log = f"\n{TSC}  ✘ [fail]: adds\n  ─\n\n  adds\n\n  a.js:3\n\n  Difference\n\n  ─\n\n  1 test failed\n"
    assert brief(log) == [("a.js", 3, "test-failed", "Difference")]
