"""What the summary of a whole job leads with, and where it points."""

import pytest

from lld_guard.config.settings import LogSettings
from lld_guard.logs.results import Source
from lld_guard.logs.summary import summarize
from tests.support.jobs import job
from tests.support.logs import brief, errors, result

REASON = "the bucket `assets` does not exist"
PYTEST_START = "=== test session starts ===\ncollected 2 items\n\n"


@pytest.mark.parametrize(
    "output",
    [
        f"========== ERROR: DEPLOY FAILED ==========\n{REASON}",
        f"Error: E4021\n{REASON}",
        f'{{\n  "error": {{\n    "message": "{REASON}"\n  }}\n}}',
        f"ERROR: could not do the first thing, moving on\nusage: deploy [-h]\n##[error]{REASON}",
        f"error: failed to run the deploy command\n\nCaused by:\n  could not upload\n  {REASON}\n",
        f"Error loading file: deploy.js\n{REASON}\nStack:\n- deploy.js\nError: {REASON}",
    ],
)
def test_the_headline_says_what_is_wrong(output):
    assert REASON in errors(job(("./deploy", output, 1)))[0].message


def test_dart_s_errors_are_found_among_its_notes():
    notes = "".join(
        f"[boat]:    info - lib/a.dart:{n}:1 - Prefer const. - prefer_const\n" for n in range(1, 99)
    )
    error = "[boat]:   error - lib/oar.dart:7:5 - Undefined name 'x'. - undefined_identifier\n"
    flutter = "  error • Missing return • lib/sail.dart:2:1 • missing_return\n"
    assert [each[1:] for each in brief(job(("melos analyze", notes + error + notes + flutter, 1)))] == [
        (7, "undefined_identifier", "Undefined name 'x'."),
        (2, "missing_return", "Missing return"),
    ]


def test_a_byte_order_mark_in_an_old_code_page_hides_no_step():
    log = job(("make build", "built", 0), ("make test", f"fatal: {REASON}", 2))
    start = "2026-03-01T10:11:12.0197167Z ##[group]Run make test"
    assert result(log.replace(start, f"∩╗┐{start}")).step == "make test"


def test_a_failed_test_comes_before_the_coverage_that_it_lowered():
    log = (
        f"{PYTEST_START}t.py F.\nCoverage failure: total of 50 is less than fail-under=90\n"
        "===== FAILURES =====\n_____ test_a _____\nE   assert 1 == 2\nt.py:3: AssertionError\n"
        "===== tests coverage =====\n_____ coverage: platform linux, python 3.12 _____\n\nTOTAL 4 2 50%\n"
        "===== short test summary info =====\nFAILED t.py::test_a - assert 1 == 2\n=== 1 failed in 0.1s ===\n"
    )
    assert [error.test or error.code for error in errors(log)] == ["t.py::test_a", "coverage-low"]


@pytest.mark.parametrize(
    ("progress", "test"),
    [("t.py R.", None), ("t.py::test_a RERUN [50%]\nt.py::test_a PASSED", "t.py::test_a")],
)
def test_a_pass_on_pytest_s_second_try_is_a_warning(progress, test):
    (finding,) = result(f"{PYTEST_START}{progress}\n\n=== 2 passed, 1 rerun in 0.02s ===\n").findings
    assert (finding.severity, finding.code, finding.test) == ("warning", "flaky", test)


def test_the_test_that_crashed_python_is_named():
    log = (
        f"{PYTEST_START}tests/test_a.py .Fatal Python error: Segmentation fault\n\n"
        "Current thread 0x01 (most recent call first):\n"
        '  File "/usr/lib/python3.12/ctypes/a.py", line 5 in at\n'
        '  File "tests/test_a.py", line 9 in test_crash\n'
        '  File "/usr/lib/site-packages/_pytest/python.py", line 1 in pytest_pyfunc_call\n'
    )
    assert errors(job(("pytest", log, 139)))[0].test == "tests/test_a.py::test_crash"


def test_a_silent_step_shows_the_end_of_the_one_before():
    (error,) = errors(job(("./probe | tee out.log", "status: degraded", 0), ("grep -q ok out.log", "", 1)))
    assert "status: degraded" in error.detail


def test_an_action_that_does_not_exist_is_not_blamed_on_the_checkout():
    log = (
        "##[group]Run actions/checkout@v4\nwith:\n  ref: a\n##[endgroup]\nSyncing repository\n"
        "##[error]Can't find 'action.yml', 'action.yaml' or 'Dockerfile' under './setup'.\n"
        "Post job cleanup.\n"
    )
    summary = result(log)
    assert (summary.step, summary.findings[0].message[:23]) == (None, "Can't find 'action.yml'")


def test_a_refused_token_names_the_workflow_s_permissions():
    (error,) = errors(job(("gh pr comment", "HTTP 403: Resource not accessible by integration", 1)))
    assert (error.category, "`permissions:`" in error.guidance) == (None, True)


def test_a_registry_s_outage_alone_is_infrastructure():
    (error,) = errors(job(("npm ci", "npm error 503 Service Unavailable - GET https://r.acme.io/a", 1)))
    assert error.category == "infrastructure"


def test_each_error_of_a_matrix_names_its_jobs():
    outputs = {"a": "x.ts(1,1): error TS1: no", "b": "x.ts(1,1): error TS1: no", "c": f"fatal: {REASON}"}
    outputs["d"] = outputs["c"]
    sources = [Source(name, [job(("make", out, 1)).encode()], is_job=True) for name, out in outputs.items()]
    findings = summarize(sources, LogSettings(), failed=True).findings
    assert [(f.message, f.jobs) for f in findings] == [("no", ("a", "b")), (f"fatal: {REASON}", ("c", "d"))]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("padding", [0, 30_000])
def test_each_error_has_its_lines_in_the_source(line_end, padding):
    failures = "x.ts(1,1): error TS1: \x1b[31mwrong\x1b[0m type\ny.ts(1,1): error TS1: wrong type"
    log = job(("make", "10%\r50%\n" + "working\n" * padding + failures, 1)) + job(
        ("up", f"fatal: {REASON}", 1)
    )
    log = log.replace("\n", line_end).replace("Post job cleanup.", "Current runner version: '2'")
    lines = log.split("\n")
    said = [lines[error.log.start - 1] for error in errors(log)]
    assert [line[29:33] for line in said] == ["x.ts", "y.ts", "fata"]


def test_advice_that_would_say_nothing_is_left_out():
    assert errors(job(("./deploy", f"fatal: {REASON}", 1)))[0].guidance == ""
