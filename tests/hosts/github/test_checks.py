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
@pytest.mark.parametrize("after", [True, False])
@pytest.mark.parametrize("nth", [1, 2, 3])
def test_no_fault_leaves_a_run_hanging_or_repeats_an_annotation(github, host, pull, nth, after, passed):
    github.fail(nth, after=after)
    with pytest.raises(HostError):
        host.add_check_run(check(pull, 120, passed))
    assert len(github.check_runs) == (after or nth > 1)
    for run in github.check_runs:
        assert run.conclusion == ("success" if passed else "failure")
        assert len(run.annotations) == min(50 * (nth - 1 + after), 120)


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


def test_a_personal_token_is_refused_and_no_permission_would_help(github, pull):
    github.use_personal_token("octocat")
    with pytest.raises(RefusedError, match="GitHub App") as caught:
        github.host().add_check_run(check(pull, 120, passed=True))
    assert (caught.value.permission, len(github.requests)) == (None, 1)
