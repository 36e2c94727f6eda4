from contextlib import nullcontext

import pytest

from lld_guard.hosts.protocol import BranchMovedError, Comparison, HostError, RefusedError
from lld_guard.repo.pull import Commit

BRANCH = "lld-guard/lineage"


@pytest.fixture(params=["orphan", "child"])
def parent(request, github, host):
    commit = host.commit(github.commit({"old": "0"}, BRANCH)) if request.param == "child" else None
    github.requests.clear()
    return commit


def test_compare_gives_the_tip_and_the_fork_point(github, host):
    start = github.commit({}, "release/1#é")
    pull = github.open_pull({"a": "a"}, base="release/1#é")
    tip = github.commit({"b": "b"}, "release/1#é")
    assert host.compare("release/1#é", pull.head) == Comparison(tip, start)
    merged = pull.merge_base()
    assert host.compare(tip, merged) == Comparison(tip, tip)
    assert set(github.files(merged)) == {"a", "b"}


def test_commit_names_both_sides_of_a_rename(github, host):
    before = github.tip("main")
    sha = github.commit({"README.md": None, "docs/README.md": "# Example\n"}, message="Move\n\nWhy.")
    tree = github.repo.git("rev-parse", "main^{tree}")
    paths = ("docs/README.md", "README.md")
    assert host.commit(sha) == Commit(sha, tree, (before,), "Move\n\nWhy.", "2026-01-02T00:00:02Z", paths)


def test_paths_are_unknown_where_the_list_is_cut(github, host):
    assert host.commit(github.commit({f"f{index}": "" for index in range(301)})).paths is None


def test_log_fetches_a_page_only_when_asked(github, host):
    shas = [github.commit({}, BRANCH) for _ in range(120)]
    pages = host.log(BRANCH)
    first = next(pages)
    assert (len(first), len(github.requests)) == (100, 1)
    assert [commit.sha for page in (first, *pages) for commit in page] == shas[::-1]


def test_log_of_an_unknown_branch_or_an_empty_repository(github, host):
    assert list(host.log(BRANCH)) == []
    github.delete_branch("main")
    assert list(host.log("main")) == []
    assert [request.status for request in github.requests] == [404, 409]


def test_a_log_that_breaks_off_is_an_error(github, host):
    for _ in range(101):
        github.commit()
    github.fail(2, 404)
    with pytest.raises(HostError):
        list(host.log("main"))


def test_add_commit_is_three_writes_and_keeps_other_files(github, host, parent):
    sha = host.add_commit(BRANCH, parent, {"a/b.md": "é", "a.json": "{}"}, "Record")
    assert len(github.requests) == len(github.writes) == 3
    assert github.files(BRANCH) == {"a/b.md": "é", "a.json": "{}"} | ({"old": "0"} if parent else {})
    assert github.repo.git("rev-list", BRANCH).split() == [sha, *([parent.sha] if parent else [])]
    github.repo.git("fsck", "--strict")


def test_a_lost_race(github, host, parent):
    github.before("git/refs", lambda: github.commit({"theirs": ""}, BRANCH))
    with pytest.raises(BranchMovedError):
        host.add_commit(BRANCH, parent, {"ours": ""}, "Record")
    assert "theirs" in github.files(BRANCH)


def test_a_deleted_branch_has_moved(github, host):
    parent = host.commit(github.commit({}, BRANCH))
    github.delete_branch(BRANCH)
    with pytest.raises(BranchMovedError):
        host.add_commit(BRANCH, parent, {"ours": ""}, "Record")


def test_a_ruleset_is_no_race(github, host, parent):
    github.protected = ["*"]
    with pytest.raises(RefusedError, match="rule violations") as caught:
        host.add_commit(BRANCH, parent, {"ours": ""}, "Record")
    assert caught.value.permission is None


def test_a_refused_ref_is_not_looked_at_again(github, host, parent):
    github.before("git/refs", github.read_only)
    with pytest.raises(RefusedError) as caught:
        host.add_commit(BRANCH, parent, {"ours": ""}, "Record")
    assert (caught.value.permission, len(github.requests)) == ("contents: write", 3)


def test_a_ref_that_moved_although_the_answer_was_lost(github, host, parent):
    github.fail("git/refs", None, after=True)
    assert host.add_commit(BRANCH, parent, {"ours": ""}, "Record") == github.tip(BRANCH)
    assert len(github.writes) == 3


@pytest.mark.parametrize("has_landed", [True, False])
def test_a_lost_answer_and_then_another_run_s_commit(github, host, parent, has_landed):
    github.fail("git/refs", after=has_landed)
    github.before("GET git/ref/", lambda: github.commit({"theirs": ""}, BRANCH))
    with nullcontext() if has_landed else pytest.raises(BranchMovedError):
        host.add_commit(BRANCH, parent or host.commit(github.commit({}, BRANCH)), {"ours": ""}, "Record")
    assert ("ours" in github.files(BRANCH), "theirs" in github.files(BRANCH)) == (has_landed, True)


def test_a_lost_answer_while_another_run_starts_the_branch(github, host):
    github.fail("git/refs")
    github.before("GET git/ref/", lambda: github.commit({"theirs": ""}, BRANCH))
    with pytest.raises(BranchMovedError):
        host.add_commit(BRANCH, None, {"ours": ""}, "Record")


def test_a_branch_that_is_in_the_way_is_named(github, host):
    github.commit({}, "lld-guard")
    with pytest.raises(RefusedError, match="a branch named lld-guard; rename or delete"):
        host.add_commit(BRANCH, None, {"ours": ""}, "Record")


@pytest.mark.parametrize(("ahead", "behind"), [(0, 0), (1, 150), (150, 1)])
def test_a_diff_too_large_to_compare_still_has_a_fork_point(github, host, pull, ahead, behind):
    github.commit()
    pull.merge_base()
    for _ in range(ahead):
        pull.push()
    for _ in range(behind):
        github.commit()
    expected = host.compare("main", pull.head)
    github.is_diff_too_large = True
    assert host.compare("main", pull.head) == expected


def test_histories_that_never_meet(github, host):
    github.is_diff_too_large = True
    with pytest.raises(HostError, match="none in common"):
        host.compare("main", github.commit({}, "orphan"))
