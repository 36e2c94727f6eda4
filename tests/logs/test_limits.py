"""What the user is told at each limit on reading a log. None turns an error into a pass."""

import json

import pytest

from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import Category, Severity
from lld_guard.logs.findings import collection
from tests.support.jobs import job
from tests.support.logs import errors, result

FULL_DISK = "cp: No space left on device"


def tsc(count):
    return "".join(f"a.ts({line},1): error TS1: no\n  because\n" for line in range(1, count + 1))


def test_a_flood_in_a_step_that_passed_is_no_error(monkeypatch):
    monkeypatch.setitem(collection.LIMITS, Severity.ERROR, 3)
    summary = result(job(("tsc || true", tsc(5), 0)))
    assert {finding.severity for finding in summary.findings} == {Severity.WARNING}
    assert summary.notes == (
        "The log is too large to list whole: 2 more warnings were counted and left out.",
    )


def test_details_that_there_is_no_room_for_are_said_to_be_left_out(monkeypatch):
    monkeypatch.setitem(collection._MOST_CHARACTERS, Severity.ERROR, 400)
    first, *_, last = errors(tsc(15))
    assert (first.detail, last.detail) == ("because", "… no room for details, among so many failures")


def test_of_many_failed_steps_the_authors_is_not_lost_among_outages():
    said = [FULL_DISK] * 4 + ["error: the logo is too wide"] + [FULL_DISK] * 5
    log = "".join(f'{line}\nThe command "./ci" exited with 1.\n' for line in said)
    assert [error.message for error in errors(log) if not error.category] == ["error: the logo is too wide"]


def test_failed_jobs_past_the_limit_are_counted_and_not_excused(monkeypatch):
    monkeypatch.setattr("lld_guard.logs.sources._MOST_UNEXPLAINED", 2)
    lines = job(("./ci", FULL_DISK, 1)).splitlines(True)
    outage, rest = errors("".join(f"leg {leg}\tWork\t{line}" for leg in range(5) for line in lines))
    assert outage.category is Category.INFRASTRUCTURE
    assert (rest.category, rest.message) == (None, "At least 3 more errors did not fit in this list.")


def test_a_long_log_that_passes_by_its_words_alone_says_so():
    log = "the logo is too wide\n" + "visited another page of the shop\n" * 50_000
    (note,) = result(log).notes
    assert "Give the exit code" in note
    assert result(log, failed=False).notes == result(log, failed=True).notes == ()


def sarif(level):
    noise = [{"ruleId": "mild", "message": {"text": "x" * 100_000}}] * 40
    rules = [{"id": "grave", "defaultConfiguration": {"level": level}}]
    results = [*noise, {"ruleId": "grave", "message": {"text": "no"}}]
    return json.dumps({"runs": [{"results": results, "tool": {"driver": {"rules": rules}}}]}, indent=1)


def test_sarif_results_that_could_not_wait_for_their_rules_never_pass():
    with pytest.raises(CouldNotCheckError, match="before the rules that give their levels"):
        result(sarif("error"))
    assert errors(sarif("note")) == []


def test_a_go_package_fails_though_too_many_tests_ran_to_keep_its_output():
    def event(action, **more):
        return json.dumps({"Time": "t", "Action": action, "Package": "shop", **more}, separators=",:") + "\n"

    running = "".join(event("output", Test=f"Test{number}", Output="waiting\n") for number in range(501))
    assert errors(running + event("output", Output="panic: no\n") + event("fail"))


def test_every_line_of_a_long_list_is_an_error():
    reasons = "".join(f"  - path {number} has no responses\n" for number in range(500))
    assert len(errors(f"Swagger schema validation failed.\n{reasons}")) == 500


def test_a_task_past_the_limit_on_labels_keeps_its_errors():
    tasks = "".join(f"p{number}:build: done\n" for number in range(600))
    assert [error.code for error in errors(f"{tasks}web:build: {tsc(1)}")] == ["TS1"]


@pytest.mark.parametrize(
    "log",
    [
        "<testsuite>" + "".join(f'<testcase name="t{n}"><failure/></testcase>' for n in range(1100)),
        "".join(f"--- FAIL: Test{n} (0.00s)\n    a_test.go:1: {'x' * 3000}\n" for n in range(1100)),
    ],
    ids=["junit", "go"],
)
def test_failures_that_a_parser_has_no_room_to_hold_back_are_reported_at_once(log):
    assert len(errors(log)) == 1100
