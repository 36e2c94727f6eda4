from contextlib import nullcontext

import pytest

from lld_guard.hosts.protocol import BranchMovedError, RefusedError

BRANCH = "lld-guard/lineage"
MOVE = "git/refs|createCommitOnBranch"


@pytest.fixture(params=["orphan", "child"])
def parent(request, github, host):
    commit = host.commit(github.commit({"old": "0"}, BRANCH)) if request.param == "child" else None
    github.requests.clear()
    return commit


def test_add_commit_is_one_write_or_three_for_an_orphan_and_keeps_other_files(github, host, parent):
    sha = host.add_commit(BRANCH, parent, {"a/b.md": "é", "a.json": "{}"}, "Record")
    assert len(github.requests) == len(github.writes) <= (1 if parent else 3)
    assert github.files(BRANCH) == {"a/b.md": "é", "a.json": "{}"} | ({"old": "0"} if parent else {})
    assert github.repo.git("rev-list", BRANCH).split() == [sha, *([parent.sha] if parent else [])]
    github.repo.git("fsck", "--strict")


def test_a_lost_race(github, host, parent):
    github.before(MOVE, lambda: github.commit({"theirs": ""}, BRANCH))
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
    github.before(MOVE, github.read_only)
    with pytest.raises(RefusedError) as caught:
        host.add_commit(BRANCH, parent, {"ours": ""}, "Record")
    assert (caught.value.permission, github.sent("GET")) == ("contents: write", [])


def test_a_ref_that_moved_although_the_answer_was_lost(github, host, parent):
    github.fail(MOVE, None, after=True)
    assert host.add_commit(BRANCH, parent, {"ours": ""}, "Record") == github.tip(BRANCH)
    assert len(github.sent(MOVE)) == 1


@pytest.mark.parametrize("has_landed", [True, False])
def test_a_lost_answer_and_then_another_run_s_commit(github, host, parent, has_landed):
    github.fail(MOVE, after=has_landed)
    github.before("GET commits", lambda: github.commit({"theirs": ""}, BRANCH))
    with nullcontext() if has_landed else pytest.raises(BranchMovedError):
        host.add_commit(BRANCH, parent, {"ours": ""}, "Record")
    assert ("ours" in github.files(BRANCH), "theirs" in github.files(BRANCH)) == (has_landed, True)


def test_a_stale_parent_costs_one_request(github, host):
    parent = host.commit(github.commit({}, BRANCH))
    github.commit({}, BRANCH)
    with pytest.raises(BranchMovedError):
        host.add_commit(BRANCH, parent, {"ours": ""}, "Record")
    assert len(github.requests) == 2


def test_a_lost_race_in_other_words_is_still_one(github, host):
    parent = host.commit(github.commit({}, BRANCH))
    github.before(MOVE, lambda: github.commit({}, BRANCH))
    github.fail(MOVE, 200, body={"errors": [{"message": "Could not lock the ref"}]})
    with pytest.raises(BranchMovedError):
        host.add_commit(BRANCH, parent, {"ours": ""}, "Record")


def test_a_branch_that_is_in_the_way_is_named(github, host):
    github.commit({}, "lld-guard")
    with pytest.raises(RefusedError, match="a branch named lld-guard; rename or delete"):
        host.add_commit(BRANCH, None, {"ours": ""}, "Record")
