"""Forms and corners that the fixtures lack."""

import textwrap

import pytest

from tests.support.logs import brief, errors, fixture, result


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (
            "src/a.ts:10:5: error no-unused-vars 'x' is never used @typescript-eslint/no-unused-vars",
            ("src/a.ts", 10, "no-unused-vars", "'x' is never used"),
        ),
        (
            "src/a.ts:3:1: error Unexpected console statement no-console",
            ("src/a.ts", 3, "no-console", "Unexpected console statement"),
        ),
        ("src\\a b.ts(1,2): error TS1005: ';' expected.", ("src/a b.ts", 1, "TS1005", "';' expected.")),
        ("node_modules/x/a.d.ts(1,2): error TS1005: bad", ("node_modules/x/a.d.ts", 1, "TS1005", "bad")),
        ("api.yaml:\n\nError: not a row", (None, None, "step-failed", "Error: not a row")),
        ("App.swift:4:9: error: no such module", ("App.swift", 4, "error", "no such module")),
        ("a.ipynb:cell 2:3:1: F821 Undefined name `x`", ("a.ipynb", 3, "F821", "Undefined name `x`")),
        ("error[E0463]: can't find crate for `core`", (None, None, "E0463", "can't find crate for `core`")),
        ("thread 'main' panicked at 'no till', src/main.rs:2:5", ("src/main.rs", 2, "panic", "no till")),
        ("FAILED t/test_a.py::test_x - KeyError: 'a'", ("t/test_a.py", None, "KeyError", "'a'")),
        (
            "not ok 1 adds\n# (in test file t/a.bats, line 4)\n#   `false' failed",
            ("t/a.bats", 4, "test-failed", "`false' failed"),
        ),
        ("::error file=a%2Cb.py,line=2::100%25 wrong", ("a,b.py", 2, "error", "100% wrong")),
    ],
)
def test_one_failure(log, expected):
    assert brief(log) == [expected]


def test_plain_error_lines_are_a_validators_only_in_a_step_named_for_one():
    log = "Error: paths is missing in api/openapi.yaml:3\nerror: servers is empty\n"
    assert [error.tool for error in errors(log)] == ["unknown"]
    assert brief(log, step="OpenAPI validation") == [
        ("api/openapi.yaml", 3, "error", "paths is missing in api/openapi.yaml:3"),
        (None, None, "error", "servers is empty"),
    ]


def test_the_steps_name_settles_which_linter_wrote_a_line():
    log = "a.py:1:1: E999 invalid thing\n"
    assert [result(log, step=step).tools for step in ("Lint", "Run ruff")] == [("flake8",), ("ruff",)]


def test_go_reports_the_complaint_and_not_a_later_log_line():
    log = "--- FAIL: TestA (0.00s)\n    a_test.go:5: got 1, want 2\n    a_test.go:9: cleaning up\nFAIL\n"
    (error,) = errors(log)
    assert (error.line, error.detail) == (5, "line 9: cleaning up")


def test_go_json_holds_build_errors_and_may_be_cut_off():
    log = '{"ImportPath":"x","Action":"build-output","Output":"a.go:1:2: undefined: x\\n"}\n{"Time":"1","Act'
    assert brief(log) == [("a.go", 1, "error", "undefined: x")]


def test_output_of_a_passing_rust_test_is_no_failure():
    log = """\
        running 1 test
        successes:

        ---- fine stdout ----
        thread 'fine' panicked at src/lib.rs:1:1:
        expected

        test result: ok. 1 passed; 0 failed
    """
    assert errors(textwrap.dedent(log)) == []


@pytest.mark.parametrize(
    ("name", "cut_at", "tests"),
    [
        ("cargo-test", b"failures:", 3),
        ("pytest-param", b"=== FAILURES", 4),
        ("pytest-param", b"=== short test", 4),
        ("playwright-list", b"  2 failed", 2),
        ("node-spec", b"failing tests:", 2),
        ("go-packages", b"FAIL\n", 4),
    ],
)
def test_a_run_that_was_cut_off_still_names_its_failing_tests(name, cut_at, tests):
    assert len([error for error in errors(fixture(name).partition(cut_at)[0]) if error.test]) == tests


@pytest.mark.parametrize(
    "log",
    [
        "=== FAILURES ===\n" + "".join(f"___ test_{n} ___\nE   assert {'x' * 3000}\n" for n in range(1100)),
        "".join(f"--- FAIL: Test{n} (0s)\n    a_test.go:1: {'x' * 3000}\n" for n in range(1100)),
        "".join(f"  {n}) a.spec.ts:1:1 › t{n}\n    {'x' * 3000}\n" for n in range(1100)),
    ],
    ids=["pytest", "go", "playwright"],
)
def test_failures_that_cannot_all_wait_for_the_closing_lines_are_reported_at_once(log):
    assert len(errors(log)) == 1100


def test_rerun_commands_quote_what_a_log_says():
    log = "FAIL -a $(x).test.js\n  ● it's; `y`\n\n    boom\n"
    assert result(log).rerun == ("npx jest './-a $(x).test.js' -t 'it'\"'\"'s; `y`'",)


def test_too_many_tests_rerun_their_files():
    log = "".join(f"FAILED t/test_a.py::test_{n} - boom\n" for n in range(11))
    assert result(log).rerun == ("pytest t/test_a.py",)


def test_no_break_spaces_from_a_web_page():
    log = fixture("eslint-stylish")
    assert errors(log.replace(b" ", "\xa0".encode())) == errors(log)


def test_the_cause_of_a_javascript_error_is_kept_but_is_not_its_place():
    stack = "    Error: outer\n      at f (a.js:1:1)\n    Caused by: Error: inner\n      at g (b.js:2:2)\n"
    (error,) = errors(f"  ● saves\n\n{stack}")
    assert (error.file, error.detail) == ("a.js", "Caused by: Error: inner")


def test_jest_cases_that_share_a_title_each_count_once():
    report = "  ● adds\n\n    got {}\n\n      at f (a.test.js:{}:1)\n\n"
    block = "FAIL a.test.js\n" + report.format(1, 2) + report.format(5, 2) + report.format("hook", 9)
    found = errors(f"{block}Summary of all failing tests\n{block}")
    assert [(f.message, f.detail) for f in found] == [("got 1", ""), ("got 5", "also at line 9: got hook")]
