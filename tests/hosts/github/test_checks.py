import pytest

from lld_guard.hosts.protocol import Annotation, CheckRun, HostError, RefusedError


def check(pull, count, passed=False):
    annotations = tuple(Annotation("a.md", line + 1, "warning", "rule", "Fix it.") for line in range(count))
    return CheckRun("lld-guard", pull.head, passed, "Title", "Summary", annotations)


@pytest.mark.parametrize("passed", [True, False])
@pytest.mark.parametrize(("count", "requests"), [(0, 1), (50, 1), (51, 2), (120, 3)])
def test_one_run_with_each_annotation_once(github, host, pull, count, requests, passed):
    url = host.add_check_run(check(pull, count, passed))
    [run] = github.check_runs
    assert (run.sha, run.conclusion) == (pull.head, "success" if passed else "failure")
    assert [note["start_line"] for note in run.annotations] == list(range(1, count + 1))
    assert (url, len(github.requests)) == (f"https://github.test/o/r/runs/{run.id}", requests)


def test_success_waits_for_the_last_batch(github, host, pull):
    seen = []
    github.before("PATCH", lambda: seen.append(github.check_runs[0].conclusion), times=None)
    host.add_check_run(check(pull, 120, passed=True))
    assert seen == [None, None]


@pytest.mark.parametrize("passed", [True, False])
@pytest.mark.parametrize("request_line", ["POST check-runs", "PATCH check-runs"])
def test_an_outage_leaves_no_run_hanging(github, host, pull, request_line, passed):
    github.fail(request_line, times=4)
    with pytest.raises(HostError):
        host.add_check_run(check(pull, 120, passed))
    assert [run.status for run in github.check_runs] == ["completed"] * request_line.startswith("PATCH")


def test_finished_checks_are_the_newest_of_each_name(github, host, pull):
    for name, passed in [("a", False), ("b", False), ("a", True), ("running", True)]:
        host.add_check_run(CheckRun(name, pull.head, passed, "Title", "Summary"))
    github.check_runs[-1].conclusion = None
    assert host.finished_checks(pull.head) == [
        CheckRun("a", pull.head, True, "Title", "Summary"),
        CheckRun("b", pull.head, False, "Title", "Summary"),
    ]


def test_annotations_are_made_to_fit(github, host, pull):
    annotation = Annotation("a.md", 0, "failure", "界" * 300, "界" * 30_000, column=4)
    host.add_check_run(CheckRun("lld-guard", pull.head, False, "Title", "Summary", (annotation,)))
    [note] = github.check_runs[0].annotations
    assert (note["start_line"], note["start_column"], note["title"]) == (1, 4, "界" * 84 + "…")


def test_characters_that_github_refuses_are_escaped(github, host, pull):
    notes = Annotation("a.md", 1, "failure", "🙂", "é 𝒳"), Annotation("🙂.md", 1, "failure", "Title", "Text")
    host.add_check_run(CheckRun("lld-guard", pull.head, False, "Title", "Summary", notes))
    [note] = github.check_runs[0].annotations
    assert (note["title"], note["message"]) == (r"\U0001f642", r"é \U0001d4b3")


@pytest.mark.parametrize("url", ["https://github.test/o/r/runs/1", ""])
def test_a_status_is_made_to_fit(github, host, pull, url):
    host.set_status(pull.head, "lld-guard/gate", "failure", "🙂\n" + "界" * 200, url)
    [status] = github.statuses
    assert (status.sha, status.context, status.state, status.target_url) == (
        pull.head,
        "lld-guard/gate",
        "failure",
        url or None,
    )
    assert (status.description, len(github.requests)) == (r"\U0001f642 " + "界" * 128 + "…", 1)


def test_only_the_status_stays_in_the_merge_box_when_the_workflow_runs_again(github, host, pull, tmp_path):
    boxes = []
    for action in ("opened", "edited"):
        github.environment(github.events.pull_request(pull, action), tmp_path)
        host.set_status(pull.head, "lld-guard/gate", "success", "", host.add_check_run(check(pull, 0, True)))
        boxes.append(github.merge_box(pull.head))
    assert boxes == [{"lld-guard": "success", "lld-guard/gate": "success"}, {"lld-guard/gate": "success"}]


def test_a_personal_token_is_refused_and_no_permission_would_help(github, pull):
    github.use_personal_token("octocat")
    with pytest.raises(RefusedError, match="GitHub App") as caught:
        github.host().add_check_run(check(pull, 120, passed=True))
    assert (caught.value.permission, len(github.requests)) == (None, 1)
