"""Tests that ran more than once, and reports that say little."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lld_guard.errors import CouldNotCheckError
from tests.support.logs import brief, errors, fixture, result

PASSED = '<testcase classname="Cart" name="adds"/>'
FAILED = '<testcase classname="Cart" name="adds"><failure message="no"/></testcase>'
START = {"protocolVersion": "0.1.1", "runnerVersion": None, "type": "start"}
TEST = {"type": "testStart", "test": {"id": 1, "name": "adds", "url": "test/a_test.dart", "line": 3}}
ERROR = {"type": "error", "testID": 1, "error": "no", "stackTrace": "test/a_test.dart 5:7  main"}


def levels(log):
    return [(finding.severity.value, finding.message) for finding in result(log).findings]


def suite(*cases):
    return f"<testsuite>{''.join(cases)}</testsuite>"


def dart(*events):
    return "".join(f"{json.dumps(event)}\nprinted\n" for event in (START, *events))


def ended(outcome):
    return {"type": "testDone", "testID": 1, "result": outcome}


def done(success):
    return {"type": "done", "success": success}


RETRIED = PASSED.replace(
    "/>", '><flakyFailure message="x"><stackTrace>no</stackTrace></flakyFailure></testcase>'
)


@pytest.mark.parametrize(
    ("cases", "failed"),
    [(FAILED + PASSED, False), (FAILED + FAILED + PASSED, False), (RETRIED, None), (FAILED + RETRIED, None)],
)
def test_a_test_that_passed_on_retry_is_a_warning(cases, failed):
    findings = result(suite(cases), failed=failed).findings
    assert {(each.severity, each.message[:23]) for each in findings} == {
        ("warning", "passed on retry, after:")
    }


def test_a_namesake_that_passed_is_no_retry_and_the_advice_says_how_to_settle_it():
    (error,) = errors(suite(FAILED, PASSED))
    assert "`--exit-code`" in error.guidance


def test_both_failures_of_one_case_are_shown():
    (error,) = errors(suite(FAILED.replace("</testcase>", '<failure message="late"/></testcase>')))
    assert (error.message, error.detail) == ("no", "also: late")


# The start of a failing report, a passing case of the same name, what fails, and the end.
FAILING_REPORTS = [
    ("<testsuite>", PASSED, FAILED, "</testsuite>"),
    ('<testsuite errors="2">', PASSED, "", "</testsuite>"),
    ('<testsuites failures="1"><testsuite>', PASSED, "", "</testsuite></testsuites>"),
    ('<test-run failed="1">', '<test-case name="a" result="Passed"/>', "", "</test-run>"),
    (
        "<test-run>",
        '<test-case name="a" result="Passed"/>',
        '<test-case name="a"><failure/></test-case>',
        "</test-run>",
    ),
    ('<assemblies><assembly failed="1">', '<test name="a" result="Pass"/>', "", "</assembly></assemblies>"),
    ("<assemblies>", '<test name="a" result="Pass"/>', '<test name="a"><failure/></test>', "</assemblies>"),
    ("<TestRun>", '<UnitTestResult testName="a" outcome="Passed"/>', '<Counters failed="1"/>', "</TestRun>"),
    ('{"numFailedTestSuites":0,"numFailedTests":1,"testResults":[', '{"status":"passed"},', "", "{}]}"),
    ('{"version": "1.1", "time": "1", "summary": {"errorCount": 1}, "generalDiagnostics": [', "", "", "]}"),
    ('[{"filePath":"a.js","errorCount":1,"messages":[]}', ',{"filePath":"a.js","messages":[]}', "", "]"),
]


@given(st.sampled_from(FAILING_REPORTS), st.integers(0, 3), st.integers(0, 3))
def test_passing_cases_never_make_a_failing_report_pass(report, before, after):
    start, passing, failing, end = report
    assert errors(start + passing * before + failing + passing * after + end)


@pytest.mark.parametrize(
    ("failures", "expected"), [(0, []), (2, ["the report counts 2 failures, but lists none"])]
)
def test_failsafe_s_summary(failures, expected):
    summary = f'<?xml version="1.0"?>\n<failsafe-summary>\n<failures>{failures}</failures><failureMessage/>'
    assert [error.message for error in errors(summary + "</failsafe-summary>")] == expected


def test_an_aborted_dotnet_run_fails_whatever_its_totals():
    log = "The active test run was aborted. Reason: Test host crashed\nPassed!  - Failed: 0, Passed: 3\n"
    assert levels(log) == [("error", "The active test run was aborted. Reason: Test host crashed")]


def test_cgo_s_warning_hides_no_error():
    log = "# example.com/cpu\ncpu.go:75:17: warning: unused variable\nfatal: the linker is missing\n"
    assert levels(log) == [("warning", "unused variable"), ("error", "fatal: the linker is missing")]


@pytest.mark.parametrize(
    "log",
    [
        suite(PASSED, FAILED),
        suite(FAILED, FAILED),
        suite(FAILED, PASSED.replace("Cart", "Till")),
        suite(FAILED, PASSED.replace("/>", "><skipped/></testcase>")),
        suite(FAILED, PASSED.replace("/>", ' status="notrun"/>')),
        suite(FAILED, PASSED).replace("adds", "[1] true"),
        f"<testsuites>{suite(FAILED)}{suite(PASSED)}</testsuites>",
        suite(FAILED, PASSED.replace("adds", "b")).removesuffix("</testsuite>"),
        suite('<failure message="no"/>'),
    ],
)
def test_nothing_but_a_later_pass_of_the_same_test_excuses_a_failure(log):
    assert levels(log) == [("error", "no")]


def test_a_retry_that_fails_in_other_words_keeps_both():
    assert [error.detail for error in errors(suite(FAILED, FAILED.replace('"no"', '"late"')))] == [
        "also: late"
    ]


def test_a_status_alone_fails_a_test():
    assert [error.test for error in errors(suite('<testcase name="a" status="FAILED"/>'))] == ["a"]


def test_totals_without_tests_are_pointed_out():
    assert levels('<testsuite failures="2"/>') == [("error", "the report counts 2 failures, but lists none")]
    assert levels('{"stats":{"suites":1,"failures":1},"results":[]}') == [
        ("error", "the report counts 1 failure, but lists none")
    ]


def test_dart_reports_a_failure_at_its_line_and_a_retry_as_a_warning():
    assert brief(dart(TEST, ERROR, ended("failure"), done(False))) == [
        ("test/a_test.dart", 5, "test-failed", "no")
    ]
    assert levels(dart(TEST, ERROR, ended("success"), done(True))) == [
        ("warning", "passed on retry, after: no")
    ]
    assert levels(dart(TEST, ended("success"), done(True))) == []


def test_a_dart_run_fails_by_a_late_error_its_verdict_or_its_missing_end():
    assert levels(dart(TEST, ended("success"), ERROR, done(False))) == [("error", "no")]
    assert levels(dart(done(None))) == [("error", "the test run did not succeed, but no test failed")]
    with pytest.raises(CouldNotCheckError, match="end before the test run"):
        result(dart(TEST))


def attempt(status, test, binary="shop"):
    panic = f"thread '{test}' panicked at src/{binary}.rs:6:9:\nno\n\n" if "FAIL" in status else ""
    return f"  {status} [   0.004s] {binary} {test}\n{panic}"


SUREFIRE = """\
[ERROR] {flaky} Time elapsed: 0.1 s <<< FAILURE!
java.lang.AssertionError: late
[ERROR] shop.CartTest.totals -- Time elapsed: 0.1 s <<< FAILURE!
java.lang.AssertionError: no
[INFO] Results:
[WARNING] Flakes:
[WARNING] {listed}
[ERROR]   Run 1: CartTest.settles:12 late
[INFO]   Run 2: PASS
[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Flakes: 1
"""


@pytest.mark.parametrize("failed", [None, True])
@pytest.mark.parametrize(
    "log",
    [
        fixture("nextest-retry"),
        attempt("TRY 1 FAIL", "settles") + attempt("TRY 2 PASS", "settles") + attempt("FAIL", "totals"),
        fixture("gotestsum-pkgname"),
        fixture("gotestsum-standard-verbose"),
        SUREFIRE.format(flaky="shop.CartTest.settles --", listed="shop.CartTest.settles"),
        SUREFIRE.format(flaky="settles(shop.CartTest) ", listed="shop.CartTest.settles(shop.CartTest)"),
    ],
    ids=["nextest", "nextest-mixed", "gotestsum", "gotestsum-verbose", "surefire-3", "surefire-2"],
)
def test_beside_a_real_failure_a_pass_on_retry_is_no_error(log, failed):
    found = {(each.severity, "settles" in each.test.lower()) for each in result(log, failed=failed).findings}
    assert found == {("error", False), ("warning", True)}
    assert len(errors(log, failed=failed)) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_namesake_in_another_binary_excuses_nothing(order):
    first = attempt("TRY 1 FAIL", "t") + attempt("TRY 1 FAIL", "t", "till")
    last = [attempt("TRY 2 PASS", "t"), attempt("TRY 2 FAIL", "t", "till")][::order]
    assert "src/till.rs" in {error.file for error in errors(first + "".join(last))}


def test_a_failure_after_a_pass_on_retry_stands():
    assert errors(attempt("TRY 1 FAIL", "t") + attempt("TRY 2 PASS", "t") + attempt("TRY 1 FAIL", "t"))


def test_reruns_that_were_given_up_excuse_nothing():
    aborted = b"ERROR rerun aborted because previous run had a suspected panic\n"
    assert len(errors(fixture("gotestsum-standard-verbose") + aborted)) == 2
