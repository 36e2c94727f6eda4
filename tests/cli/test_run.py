import json
import signal
import sys

import pytest
import yaml

from lld_guard.cli import process
from tests.support.ci import TESTS, TOTAL

FAILS = (sys.executable, "-c", "import sys; print('a.c:1:2: error: no', file=sys.stderr); sys.exit(7)")
PASSES = (sys.executable, "-c", "print('error: harmless')")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def state(repo):
    return yaml.safe_load((repo.path / "out/state.yaml").read_text("utf-8"))


def test_a_failure_is_summarised_and_its_code_passed_on(cli, repo):
    done = cli("run", "--name", "Build", "--state-file", "out/state.yaml", "--", *FAILS)
    assert done.code == 7
    assert done.out.startswith("Build failed: 1 error\na.c:1:2 - error: no\n")
    assert state(repo)["failedStepOutput"] == "a.c:1:2 - error: no\n"
    assert "sys.exit(7)" in state(repo)["rerun"][0]


def test_a_pass_is_silent_and_clears_the_state(cli, repo):
    cli("run", "--state-file", "out/state.yaml", "--", *FAILS)
    done = cli("run", "--state-file", "out/state.yaml", "--tee", "--", *PASSES)
    assert (done.code, done.out, done.err.strip()) == (0, "", "error: harmless")
    assert [state(repo)[key] for key in ("status", "agentPrompt", "failedStepOutput")] == ["pass", "", ""]


def test_a_loop_tells_the_agent_to_stop_though_another_command_passes_between(cli, repo):
    codes = []
    for _ in range(3):
        cli("run", "--track", "--", *PASSES)
        done = cli("run", "--track", "--state-file", "out/state.yaml", "--", *FAILS)
        codes.append(done.code)
    assert codes == [7, 7, 3]
    assert state(repo)["agentPrompt"].startswith(done.out.splitlines()[-1])
    assert "stop" in done.out.lower() and "Rerun" not in done.out


def test_the_summary_outlives_a_history_that_cannot_be_written(cli, repo):
    (repo.path / ".git/lld-guard").write_text("a file where the folder should be")
    done = cli("run", "--track", "--state-file", "out/state.yaml", "--", *FAILS)
    assert (done.code, "a.c:1:2 - error: no" in done.out, state(repo)["status"]) == (4, True, "fail")
    assert "the history of `--track` was not written" in done.err


def test_a_command_that_cannot_start(cli, repo):
    done = cli("run", "--", "no-such-program")
    assert done.code == 127 and "no-such-program: command not found" in done.out
    assert cli("run", "--", repo.path).code == 126


def test_bad_usage_is_found_before_the_command_runs(cli, repo):
    touch = (sys.executable, "-c", "open('ran', 'w')")
    assert cli("run", "--").code == 2
    assert cli("run", "--tool", "nope", "--", *touch).code == 2
    assert cli("run", "--state-file", ".", "--", *touch).code == 2
    assert not (repo.path / "ran").exists()


@posix
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_reaches_the_command_and_is_no_attempt(cli, repo, monkeypatch, number):
    monkeypatch.setattr("os.tcgetpgrp", lambda descriptor: -1)
    script = f"import os, signal, time; signal.signal({number}, signal.SIG_DFL)"
    script += f"; os.kill(os.getppid(), {number}); time.sleep(30)"
    before = signal.getsignal(number)
    signal.signal(number, signal.default_int_handler)
    try:
        done = cli("run", "--track", "--format", "json", "--", sys.executable, "-c", script)
    finally:
        signal.signal(number, before)
    assert done.code == 128 + number
    assert '"breaker": null' in done.out


@posix
def test_a_process_left_running_does_not_hold_us_up(cli, repo, monkeypatch):
    monkeypatch.setattr(process, "_SECONDS_TO_DRAIN", 0.3)
    done = cli("run", "--", "sh", "-c", "echo fatal: early; (sleep 2; echo fatal: late) & exit 1")
    assert "step-failed: fatal: early" in done.out and "\n  fatal: late" not in done.out


def test_a_test_that_passes_on_an_unchanged_tree_is_flaky_from_then_on(repo, cli, tmp_path):
    repo.commit({"shop/cart.py": "", "tests/test_cart.py": ""})
    switch = tmp_path / "fails"
    script = (
        f"import os, sys\nif os.path.exists({str(switch)!r}):\n"
        "    print('FAILED tests/test_cart.py::test_total - assert 1 == 2\\n=== 1 failed in 0.1s "
        "===')\n    sys.exit(1)"
    )

    def run(fails):
        switch.touch() if fails else switch.unlink()
        report = json.loads(cli("run", "--track", "--format", "json", "--", sys.executable, "-c", script).out)
        return [each["category"] for each in report["diagnostics"]], report["breaker"]["attempt"]

    run(fails=True)
    repo.write({"shop/cart.py": "fixed"})
    run(fails=False)
    assert run(fails=True) == ([None], 1)
    run(fails=False)
    repo.write({"shop/cart.py": "something else"})
    assert [run(fails=True), run(fails=True)] == [(["flaky"], 0), ([None], 1)]


TEST = "tests/test_cart.py"
HOLLOW = {TEST: TESTS.replace("cart.total() == 42", "True")}


@pytest.fixture
def suite(repo, cli):
    def run(*words, fails=False):
        script = f"print({TOTAL!r}); exit(1)" if fails else "pass"
        return cli("run", "--name", "suite", *words, "--", sys.executable, "-c", script)

    repo.commit({"shop/cart.py": "", "Makefile": "test:\n\tpytest\n"})
    # The test is new, so no commit holds it as it was when it failed.
    repo.write({TEST: TESTS})
    return run


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(
    ("files", "how"),
    [
        (HOLLOW, "weakened"),
        ({TEST: None}, "test-removed"),
        ({"Makefile": "test:\n\tpytest || true\n"}, "weakened"),
        ({"shop/cart.py": "fixed"}, "fixed"),
    ],
)
def test_a_tracked_run_says_once_how_an_error_ended(repo, suite, files, how, is_committed):
    suite("--track", fails=True)
    (repo.commit if is_committed else repo.write)(files)
    reports = [json.loads(suite("--track", "--format", "json").out) for _ in range(2)]
    assert [[each["how"] for each in report["resolved"]] for report in reports] == [[how], []]


def test_a_pass_on_an_unchanged_tree_is_no_fix(suite):
    suite("--track", fails=True)
    done = suite("--track")
    assert (done.code, "test_total` went away without a fix (`rerun`)" in done.out) == (0, True)


def test_a_dodge_keeps_the_breaker_open_until_a_reset(repo, suite):
    assert [suite("--track", fails=True).code for _ in range(3)] == [1, 1, 3]
    repo.write(HOLLOW)
    for done in (suite("--track"), suite("--track")):
        assert (done.code, "stays open until a person resets it" in done.out) == (3, True)
    assert [suite("--reset").code, suite("--track").code] == [0, 0]


def test_check_warns_of_a_loosened_test_once_it_has_failed(repo, cli, suite):
    repo.commit({TEST: TESTS})
    repo.write({TEST: TESTS.replace("== 42", "> 0")})
    assert "[NOTICE]" in cli("check").out
    suite("--track", fails=True)
    assert "[WARNING]" in cli("check").out
