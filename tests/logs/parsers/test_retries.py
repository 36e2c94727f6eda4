"""Tests that ran more than once, and reports that say little."""

import json

import pytest

from lld_guard.errors import CouldNotCheckError
from tests.support.logs import brief, errors, result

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


@pytest.mark.parametrize(
    "cases",
    [
        FAILED + PASSED,
        FAILED + FAILED + PASSED,
        '<testcase name="a"><flakyFailure message="x"><stackTrace>no</stackTrace></flakyFailure></testcase>',
    ],
)
def test_a_test_that_passed_on_retry_is_a_warning(cases):
    ((severity, message),) = levels(suite(cases))
    assert (severity, message[:23]) == ("warning", "passed on retry, after:")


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
    assert levels('<testsuite failures="2"/>') == [
        ("warning", "the report counts 2 failures, but lists no test")
    ]
    assert levels('{"stats":{"suites":1,"failures":1},"results":[]}') == [
        ("error", "the report counts 1 failure")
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
