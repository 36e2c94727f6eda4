import pytest

from lld_guard.config.settings import LogSettings
from lld_guard.findings import Category, Severity
from lld_guard.logs.input.reading import BLOCK
from lld_guard.logs.results import Ending, Source
from lld_guard.logs.summary import summarize
from tests.support.jobs import job
from tests.support.logs import brief, errors, result

TSC = "src/a.ts(4,1): error TS2304: Cannot find name 'x'.\n"
CAUSE = "the theme is missing\n"
TIDYING = "error: nothing to remove\n"
LOGS = {
    "github": job(("tsc || true", TSC, 0), ("./ci", CAUSE, 2), ("docker compose down", TIDYING, 1)),
    "azure": (
        f"##[section]Starting: lint\n{TSC}##[section]Finishing: lint\n##[section]Starting: ./ci\n{CAUSE}"
        f"##[error]Bash exited with code '2'.\n##[section]Starting: Finalize Job\n{TIDYING}"
    ),
    "travis": (
        f'travis_time:start:a1\r\x1b[0K$ tsc\n{TSC}The command "tsc" exited with 0.\n'
        f'travis_time:start:a2\r\x1b[0K$ ./ci\n{CAUSE}The command "./ci" exited with 2.\n'
        f"travis_time:start:a3\r\x1b[0K$ ./tidy\n{TIDYING}Done. Your build exited with 1.\n"
    ),
    "gitlab": (
        f"Running with gitlab-runner 17.0.0\n$ tsc || true\n{TSC}$ ./ci\n{CAUSE}"
        f"section_end:17:step_script\r\x1b[0K\nRunning after_script\n$ ./tidy\n{TIDYING}"
        "ERROR: Job failed: exit code 2\n"
    ),
    "jenkins": (
        f"[Pipeline] sh\n+ tsc\n{TSC}[Pipeline] sh\n+ ./ci\n{CAUSE}[Pipeline] }}\n"
        f"[Pipeline] {{ (Declarative: Post Actions)\n[Pipeline] sh\n+ ./tidy\n{TIDYING}"
        "ERROR: script returned exit code 2\nFinished: FAILURE\n"
    ),
    "circleci": (
        f"#!/bin/bash -eo pipefail\ntsc || true\n{TSC}CircleCI received exit code 0\n"
        f"#!/bin/bash -eo pipefail\n./ci\n{CAUSE}Exited with code exit status 2\n{TIDYING}"
    ),
}


def of_host(log, **known):
    found = summarize([Source("job", [log.encode()], **known)], LogSettings(), failed=True).findings
    return [finding for finding in found if finding.severity is Severity.ERROR]


@pytest.mark.parametrize("failed", [None, True])
@pytest.mark.parametrize("system", LOGS)
def test_only_the_failed_step_gives_errors_and_is_named(system, failed):
    assert brief(LOGS[system], failed=failed) == [(None, None, "step-failed", CAUSE.strip())]
    assert result(LOGS[system], failed=failed).step == "./ci"


def test_a_marker_may_lie_across_two_blocks():
    log = LOGS["github"]
    for offset in range(0, len(log), 37):
        padding = f"2026-03-01T10:11:12.0197167Z ##[group]Set up\n{'.' * (BLOCK - offset - 46)}\n"
        assert [error.message for error in errors(padding + log)] == [CAUSE.strip()]


def test_a_step_of_a_composite_action_has_its_own_name():
    inner = "##[start-action display={0};id=a]\n##[group]Run {1}\n{1}\nshell: bash\n##[endgroup]\n"
    log = (
        f"##[group]Run ./ci-action\nwith:\n  a: b\n##[endgroup]\n{inner.format('Types', 'tsc')}{TSC}"
        "##[error]Process completed with exit code 2.\n"
        "##[end-action id=a;outcome=failure;conclusion=success]\n"
        f"{inner.format('Build the site', './ci')}{CAUSE}##[error]Process completed with exit code 1.\n"
    )
    assert (result(log).step, result(log).command) == ("Build the site", "./ci")
    assert [error.message for error in errors(log)] == [CAUSE.strip()]


def test_an_earlier_step_that_failed_stays_in_sight_as_a_warning():
    error, warning = result(job(("tsc", TSC, 2), ("./ci", CAUSE, 1))).findings
    assert (error.message, warning.code, warning.severity) == (CAUSE.strip(), "other-step-failed", "warning")
    assert "src/a.ts:4" in warning.detail


@pytest.mark.parametrize(
    ("listed", "codes"), [(("Run tsc",), ["TS2304"]), (("Types", "Site"), ["TS2304", "step-failed"])]
)
def test_the_host_settles_which_steps_failed(listed, codes):
    found = of_host(job(("tsc", TSC, 2), ("./ci", CAUSE, 1)), failed_steps=listed)
    assert [error.code for error in found] == codes


def test_an_outage_in_a_later_step_does_not_excuse_an_earlier_failure():
    found = errors(job(("tsc", TSC, 2), ("./ci", "cp: No space left on device", 1)))
    assert [error.category for error in found] == [None, Category.INFRASTRUCTURE]


def test_each_job_of_a_run_is_judged_alone():
    def named(name, log):
        return "".join(f"{name}\tWork\t{line}" for line in log.splitlines(True))

    log = named("types", job(("tsc", TSC, 2))) + named("site", job(("./ci", CAUSE, 1)))
    assert [error.code for error in errors(log)] == ["TS2304", "step-failed"]


def test_the_exit_line_is_no_error_of_its_own():
    assert [error.code for error in errors(TSC + "::error::Process completed with exit code 1.\n")] == [
        "TS2304"
    ]


def test_a_long_script_is_named_by_its_work():
    script = f"set -e\nexport PLACE={'x' * 100}\nmake site"
    log = f"##[group]Run set -e\n{script}\nshell: bash\n##[endgroup]\n"
    assert result(log + "##[error]Process completed with exit code 1.").step == "make site"


STOPPED = job(("./ci", "waiting for the lock\n##[error]The operation was canceled.", 0))


def test_a_job_past_its_limit_is_the_authors_and_shows_the_limit_and_the_last_lines():
    (error,) = of_host(STOPPED, ending=Ending.TIMED_OUT, reason="The limit is 10m0s.")
    assert (error.code, error.category, error.detail) == ("job-timed-out", None, "waiting for the lock")
    assert "10m0s" in error.message


@pytest.mark.parametrize(
    ("log", "known", "said"),
    [
        (STOPPED, {}, "canceled"),
        ("", {"ending": Ending.NEVER_STARTED}, "never started"),
        ("", {"reason": "The hosted runner lost communication with the server."}, "lost communication"),
        ("$ ./ci\nERROR: Job failed (system failure): pod was evicted\n", {}, "evicted"),
        (
            "ERROR: Job failed (system failure): prepare environment: waiting for pod running: "
            "timed out waiting for pod to start\n",
            {},
            "waiting for pod",
        ),
        (
            "",
            {
                "ending": Ending.TIMED_OUT,
                "reason": "The job has exceeded the maximum execution time while awaiting a runner for 24h",
            },
            "awaiting a runner",
        ),
        ("", {"reason": "The hosted runner encountered an error: the request timed out"}, "an error"),
    ],
)
def test_a_job_that_was_stopped_from_outside_is_the_infrastructures(log, known, said):
    (error,) = of_host(log, **known)
    assert (error.code, error.category) == ("job-interrupted", Category.INFRASTRUCTURE)
    assert said in error.message


def test_a_mistyped_runner_image_is_the_authors():
    (error,) = of_host("ERROR: Job failed (system failure): pulling nodde:20: manifest unknown\n")
    assert error.category is None


def test_a_cancellation_does_not_excuse_the_errors_before_it():
    found = errors(job(("tsc", f"{TSC}##[error]The operation was canceled.", 0)))
    assert [error.category for error in found] == [None, Category.INFRASTRUCTURE]


def test_a_cancellation_does_not_excuse_a_failed_test_that_no_parser_knows():
    (error,) = errors(job(("./ci", "  ✗ rounds half up\n##[error]The operation was canceled.", 0)))
    assert (error.code, error.category, error.detail) == ("job-interrupted", None, "✗ rounds half up")


def test_of_many_failed_steps_none_loses_its_parsed_errors():
    log = "".join(f'{TSC.replace("(4", f"({n}")}The command "tsc" exited with 2.\n' for n in range(1, 10))
    assert sorted(error.line for error in errors(log)) == list(range(1, 10))
