import pytest

from lld_guard.hosts.github import runs
from lld_guard.hosts.protocol import HostError, RefusedError
from lld_guard.logs.results import Ending
from tests.support.fake_github.serving import on_loopback

LOG = b"\xef\xbb\xbf" + b"a line of output\n" * 10_000


@pytest.fixture
def run(github, pull):
    return github.add_run(pull)


def failed_jobs(host, run_id, attempt):
    return [job for job in host.ended_jobs(run_id, attempt) if job.has_failed]


def test_the_runs_that_tested_the_branch_itself(github, host):
    github.add_base_run("success")
    failed = github.add_base_run()
    github.add_base_run("cancelled")
    github.add_base_run("success", event="pull_request")
    github.add_base_run("success", branch="main", path=".github/workflows/other.yml")
    newest, oldest = host.finished_runs(".github/workflows/ci.yml", "main")
    assert (newest.id, newest.sha, newest.has_failed, oldest.has_failed) == (
        failed.id,
        github.tip("main"),
        True,
        False,
    )
    assert host.finished_runs(".github/workflows/new.yml", "main") == []


def test_failed_jobs_of_one_attempt(host, run):
    run.add_job("earlier attempt")
    run.fields["run_attempt"] = 2
    for index in range(100):
        run.add_job(f"fine {index}", conclusion="success")
    run.add_job("cancelled", conclusion="cancelled")
    failed = run.add_job("test", step="pytest")
    run.add_job("slow", conclusion="timed_out", step="build")
    run.add_job("lost runner", step="")
    found = failed_jobs(host, run.id, 2)
    assert [(job.name, job.failed_steps) for job in found] == [
        ("test", ("pytest",)),
        ("slow", ("build",)),
        ("lost runner", ()),
    ]
    assert found[0].id == failed.id


@pytest.mark.parametrize(
    ("conclusion", "step", "reason", "ending"),
    [
        ("cancelled", "test", "The job has exceeded the maximum execution time of 5m0s", Ending.TIMED_OUT),
        (
            "cancelled",
            None,
            "The job has exceeded the maximum execution time while awaiting a runner",
            Ending.NEVER_STARTED,
        ),
        ("cancelled", None, "The job was not acquired by Runner of type hosted", Ending.NEVER_STARTED),
        (
            "failure",
            None,
            "The job was not started because the spending limit is reached.",
            Ending.NEVER_STARTED,
        ),
        ("failure", "", "The hosted runner lost communication with the server.", None),
    ],
)
def test_how_a_job_ended_is_read_from_its_annotations(host, run, conclusion, step, reason, ending):
    run.add_job("test", conclusion=conclusion, step=step, annotations=["A warning.", reason])
    assert [(job.ending, job.reason) for job in failed_jobs(host, run.id, 1)] == [(ending, reason)]


def test_a_job_with_no_steps_never_started_though_its_annotations_are_closed_to_us(github, host, run):
    github.permissions["checks"] = "none"
    run.add_job("test", None, step=None)
    assert [job.ending for job in failed_jobs(host, run.id, 1)] == [Ending.NEVER_STARTED]


@pytest.mark.parametrize(
    ("reason", "budget"),
    [("Canceling since a higher priority waiting request exists", 2), ("A sibling failed.", 11)],
)
def test_many_cancelled_jobs_cost_few_requests(github, host, run, reason, budget):
    for index in range(40):
        run.add_job(str(index), conclusion="cancelled", annotations=[reason])
    assert failed_jobs(host, run.id, 1) == []
    assert len(github.requests) <= budget


def test_the_job_that_ran_longest_is_asked_about_first(host, run):
    for index in range(40):
        run.add_job(str(index), conclusion="cancelled")
    run.add_job(
        "slow", conclusion="cancelled", annotations=["It has exceeded the maximum execution time"], minutes=9
    )
    assert [job.name for job in failed_jobs(host, run.id, 1)] == ["slow"]


def test_a_log_is_streamed_from_a_host_that_gets_no_credentials(github, host, run, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login name password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    github.fail("log-host", 503)
    github.fail("log-host", None)
    chunks = list(host.job_log(run.add_job("test", LOG).id))
    assert (b"".join(chunks), len(chunks)) == (LOG, 3)
    assert ["authorization" in request.headers for request in github.requests] == [True, False, False, False]


def test_an_expired_log(host, run):
    with pytest.raises(RefusedError, match="410"):
        list(host.job_log(run.add_job("test", None).id))


@pytest.mark.parametrize("status", [403, 500, None])
def test_errors_leave_out_the_signed_address(github, host, run, status):
    github.fail("log-host", status, times=None)
    with pytest.raises(HostError, match="log of job") as caught:
        list(host.job_log(run.add_job("test").id))
    assert "sig=" not in str(caught.value)


@pytest.mark.parametrize("headers", [{}, {"Location": "http://logs.test/log-host/1"}])
def test_a_redirect_to_nowhere_secure_is_not_followed(github, host, headers):
    github.fail("logs", 302, headers=headers, times=None)
    with pytest.raises(HostError, match=r"no secure address|malformed"):
        list(host.job_log(1))


@pytest.mark.parametrize(("limit", "value"), [("MAX_LOG_BYTES", 100_000), ("MAX_LOG_SECONDS", -1)])
def test_a_log_past_a_bound_is_an_error(host, run, monkeypatch, limit, value):
    monkeypatch.setattr(runs, limit, value)
    with pytest.raises(HostError, match="or took too long"):
        list(host.job_log(run.add_job("test", LOG).id))


@pytest.mark.parametrize("sent", [10, 100_000])
def test_a_log_that_breaks_off_is_read_on_from_there(github, run, sent):
    github.fail("log-host", 200, body=LOG[:sent], headers={"Content-Length": len(LOG)})
    with on_loopback(github):
        assert b"".join(github.host().job_log(run.add_job("test", LOG).id)) == LOG


def test_a_log_that_always_breaks_off_is_an_error(github, run):
    github.fail("log-host", 200, body=LOG, headers={"Content-Length": len(LOG) + 1}, times=None)
    with on_loopback(github), pytest.raises(HostError, match="the rest of the log"):
        list(github.host().job_log(run.add_job("test").id))


def test_rerun(host, run):
    host.rerun_failed_jobs(run.id)
    run.fields["status"] = "in_progress"
    with pytest.raises(RefusedError, match="already running") as caught:
        host.rerun_failed_jobs(run.id)
    assert (run.reruns, caught.value.permission) == (1, None)
