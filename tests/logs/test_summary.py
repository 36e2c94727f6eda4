import gzip
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lld_guard.config.settings import LogSettings
from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.findings import Severity
from lld_guard.logs.findings import collection
from lld_guard.logs.input.reading import BLOCK
from lld_guard.logs.results import Source
from lld_guard.logs.summary import summarize
from tests.support.jobs import job
from tests.support.logs import FIXTURES, brief, errors, fixture, result

TSC = "src/é.ts(4,1): error TS2304: Cannot find name 'x'.\n"
FOUND = [("src/é.ts", 4, "TS2304", "Cannot find name 'x'.")]
TOKEN = "ghp_" + "a1" * 18
TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\nKeyError: 1\n'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", ""])
def test_encodings_and_line_ends(encoding, ending):
    (error,) = errors(TSC.replace("é", "e").replace("'x'", "'é'").replace("\n", ending).encode(encoding))
    assert (error.file, error.line, error.code) == ("src/e.ts", 4, "TS2304")
    has_mark = encoding in ("utf-8-sig", "utf-16", "utf-32")
    assert error.message == f"Cannot find name '{'é' if has_mark else chr(0xFFFD)}'."


@pytest.mark.parametrize(
    "prefix",
    [
        "test\tRun tsc\t2026-03-01T10:11:12.0197167Z ",
        "[2026-03-01T10:11:12.019Z] ",
        "#12 3.456 ",
        "[CI/test]   | ",
        "10:11:12 ",
        "    ",
        "@shop/web:typecheck: ",
        "50%\r",
        "50%\x1b[2K\x1b[1G\x1b]8;;file:///a\x07",
    ],
)
def test_what_wraps_a_line_is_removed(prefix):
    assert brief(prefix + TSC) == FOUND


@pytest.mark.parametrize(
    "name", ["pytest-default", "sarif-ruff", "eslint-stylish", "ruff-full", "go-verbose"]
)
def test_a_block_may_end_anywhere(name):
    log = fixture(name)
    for offset in (0, 1, 2, 45, 130, len(log) // 2):
        assert errors(b"." * (BLOCK - offset - 1) + b"\n" + log) == errors(log)


def test_the_size_of_chunks_does_not_matter():
    log = fixture("vitest-gha")
    chunks = [log[index : index + 7] for index in range(0, len(log), 7)]
    assert summarize([Source("log", chunks)], LogSettings()) == result(log)


@pytest.mark.parametrize("length", [5000, 3 * BLOCK])
def test_a_long_line_is_cut_and_hides_nothing(length):
    found = errors("y" * length + "\na.ts(1,1): error TS1: " + "x " * length + "\n" + TSC)
    assert [len(error.message) for error in found] == [400, 21]


def test_an_empty_log():
    assert result("").notes == ("`log` is empty.",)
    assert errors("") == []
    assert [error.message for error in errors("", failed=True)] == [
        "Failed, and the output does not say why."
    ]
    assert len(summarize([], LogSettings(), failed=True).findings) == 1


@pytest.mark.parametrize(
    ("data", "reason"),
    [(random.Random(1).randbytes(9000), "binary"), (bytes(9000), "binary"), (gzip.compress(b"x"), "gzip")],
    ids=["random", "zeros", "gzip"],
)
def test_binary_input_never_passes(data, reason):
    with pytest.raises(CouldNotCheckError, match=reason):
        result(data)
    assert len(errors(data, failed=True)) == 1


def test_raw_bytes_in_a_log_do_not_hide_its_failure():
    assert brief(bytes(range(256)) + b"\n" + TSC.encode()) == FOUND


def test_a_step_that_passed_has_no_errors_and_nothing_to_rerun():
    passed = result(fixture("jest-plain"), failed=False)
    assert {finding.severity for finding in passed.findings} == {Severity.WARNING}
    assert passed.rerun == ()


@pytest.mark.parametrize(("one_step", "messages"), [(False, ["b: all quiet"]), (True, [])])
def test_each_failed_job_gets_an_error_but_the_files_of_one_step_share_theirs(one_step, messages):
    sources = [Source("a", [TSC.encode()]), Source("b", [b"all quiet\n"]), Source("c", [TSC.encode()])]
    found = summarize(sources, LogSettings(), failed=True, one_step=one_step).findings
    assert [finding.message for finding in found] == ["Cannot find name 'x'.", *messages]


def test_what_tests_print_is_no_failure_but_what_comes_before_and_after_is():
    run = f"=== test session starts ===\n{TRACEBACK}{TSC}=== 1 passed in 0.1s ===\n"
    assert errors(run) == []
    assert [error.code for error in errors(TRACEBACK + run + TSC)] == ["KeyError", "TS2304"]


def test_only_failed_steps_of_a_job_are_blamed():
    log = job(("echo 'error: x'", f"{TRACEBACK}error: harmless", 0), ("./deploy", "quota is used up", 7))
    assert brief(log) == [(None, None, "step-failed", "quota is used up")]
    assert errors(job(("./setup", f"{TRACEBACK}error: harmless", 0))) == []


def test_a_step_in_unknown_words_does_not_hide_behind_another():
    found = errors(job(("tsc", TSC, 2), ("./deploy", "", 7)))
    assert [error.message for error in found] == ["Exited with code 7, and the output does not say why."]


def test_an_action_fails_through_its_error_marks():
    log = (
        "##[group]Run o/r@v1\nwith:\n  a: b\n##[endgroup]\nLogged in successfully\n##[error]No such bucket\n"
    )
    assert brief(log + "Post job cleanup.\n[command]git version\n") == [
        (None, None, "step-failed", "No such bucket")
    ]


def test_a_scripts_own_group_is_output():
    assert brief(f"##[group]Run the compiler\n{TSC}##[endgroup]\n") == FOUND


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("building\nld: cannot open x\nmake: *** [all] Error 1\n", "ld: cannot open x"),
        ("sh: 1: tsc: not found\n", "sh: 1: tsc: not found"),
        ("Running\n12 examples, 2 failures\n", "12 examples, 2 failures"),
        (
            "npm error code E404\nnpm error 404 Not Found\nnpm error A complete log is here\n",
            "npm error 404 Not Found",
        ),
        ("fatal: no remote\n" + "tidying\n" * 40_000, "fatal: no remote"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unknown_tool_that_plainly_fails(log, message):
    assert [error.message for error in errors(log)] == [message]


@pytest.mark.parametrize(
    "log",
    [
        "ERROR: resolver conflict\nSuccessfully installed x\n",
        "compiled src/error.c\n0 errors\n",
        "✓ reports 3 errors\n",
        "added 2 error handlers\n",
        "10.0.0.1:80: error: retrying\n5 tests passed\n",
    ],
)
def test_the_word_error_is_no_failure(log):
    assert errors(log) == []


def test_an_unknown_failure_has_a_steady_fingerprint():
    def of(cause, number):
        return errors(f"step {number}\nERROR: {cause} after {number}s, id {number}\n")[0].fingerprint

    assert of("disk full", 3) == of("disk full", 41) != of("no route", 3)


def test_a_flood_is_counted_and_warnings_never_crowd_out_errors(monkeypatch):
    monkeypatch.setattr(collection, "LIMITS", dict.fromkeys(Severity, 5))
    lines = [f"a.c:{n}:1: {level}: x\n" for level in ("warning", "error") for n in range(1, 21)]
    flood = result("".join(lines))
    assert [finding.severity for finding in flood.findings] == ["warning"] * 5 + ["error"] * 6
    assert flood.findings[-1].message == "At least 15 more errors did not fit in this list."
    assert "15 more warnings and 15 more errors" in flood.notes[0]


def test_a_long_diff_keeps_the_lines_that_differ():
    same = "      same,\n" * 50
    (error,) = errors(f"  ● a\n\n    expect(a).toEqual(b)\n{same}    - 1\n    + 2\n{same}")
    assert error.detail.splitlines()[-3:] == ["- 1", "+ 2", "… 91 more lines"]


@pytest.mark.parametrize("padding", [0, 370, 385, 3950, 3965])
def test_no_part_of_a_secret_survives_a_cut(padding):
    for start in ("a.ts(1,1): error TS1:", "fatal:", "FAILED a.py::t - "):
        assert "ghp_" not in repr(result(f"{start} {'x' * padding} {TOKEN} and more\n", step=TOKEN))


def test_context_is_read_once_and_only_from_tracked_files():
    asked = []
    key = "-----BEGIN PRIVATE KEY-----\n" + "QUJD" * 16 + "\n-----END PRIVATE KEY-----\n"

    def read_files(paths):
        asked.append(list(paths))
        return {"src/é.ts": f"{key}bad\r\nlast\n".encode(), "b.ts": b"\0"}

    log = f"{TSC}.env(1,1): error TS1: a\n../x.ts(1,1): error TS1: b\nb.ts(1,1): error TS1: c\n"
    found = errors(log, tracked=["src/é.ts", "b.ts"], read_files=read_files, context=2)
    assert asked == [["b.ts", "src/é.ts"]]
    assert [error.excerpt for error in found] == [((2, ""), (3, ""), (4, "bad"), (5, "last")), (), (), ()]


def test_the_users_guidance_comes_first():
    log = "a.js:1:1: x [Error/@typescript-eslint/no-unused-vars]\na.js:2:1: y [Error/semi]\n"
    assert "prefix it" in errors(log)[0].guidance
    custom = {"guidance": {"eslint": "Run make fix.", "semi": "Add\nit."}}
    assert [error.guidance for error in errors(log, settings=custom)] == ["Run make fix.", "Add it."]


def test_one_tool_can_be_forced():
    assert result(fixture("multi-tsc-eslint"), tool="eslint").tools == ("eslint",)
    with pytest.raises(UsageError, match="Did you mean `pytest`"):
        result("", tool="pytst")


LINES = sorted(
    {line for log in FIXTURES.glob("forms/*.log") for line in log.read_bytes().splitlines(True)[:60]}
)


@given(st.lists(st.sampled_from(LINES) | st.binary(max_size=8), max_size=40))
def test_any_jumble_that_failed_has_an_error(lines):
    found = errors(b"".join(lines), failed=True)
    assert found
    assert all(error.message and error.tool and "\x1b" not in error.message + error.detail for error in found)


@pytest.mark.parametrize(
    ("opening", "failure"),
    [
        ("", "a.ts({},1): error TS1: no\n"),
        ("<testsuite>", '<testcase name="t{}"><failure message="no"/></testcase>\n'),
    ],
)
def test_a_flood_of_errors_is_read_to_its_end_but_not_parsed(monkeypatch, opening, failure):
    monkeypatch.setitem(collection.LIMITS, Severity.ERROR, 3)
    monkeypatch.setattr("lld_guard.logs.sources._COUNTED_PAST_LIMIT", 0)
    total = 3 * BLOCK // len(failure)
    log = opening + "".join(map(failure.format, range(1, total)))
    summary = result(log)
    (note,) = summary.notes
    assert (len(summary.findings), summary.log_bytes) == (4, len(log))
    assert note.endswith("counted and left out, and the rest was not parsed.")
    assert int(note.partition(": ")[2].split()[0].replace(",", "")) < total * 0.7


def test_a_flood_of_warnings_does_not_hide_a_later_error(monkeypatch):
    monkeypatch.setitem(collection.LIMITS, Severity.WARNING, 3)
    monkeypatch.setattr("lld_guard.logs.sources._COUNTED_PAST_LIMIT", 0)
    warnings = "".join(f"a.c:{line}:1: warning: {'unused ' * 100}\n" for line in range(1, 600))
    assert brief(warnings + TSC) == FOUND


def test_a_go_module_with_a_long_name_is_placed_by_the_tracked_files():
    log = "--- FAIL: TestA (0.00s)\n    a_test.go:6: got 1\nFAIL\nFAIL\texample.com/acme/hotel/room\t0.1s\n"
    assert brief(log, tracked=["room/a_test.go", "bill/a_test.go"])[0][:2] == ("room/a_test.go", 6)
