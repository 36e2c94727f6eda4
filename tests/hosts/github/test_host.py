import pytest

from lld_guard.hosts.protocol import HostError, RefusedError, Suggestion
from lld_guard.repo.proposal import Change
from lld_guard.repo.pull import Comment, Pull
from tests.support.fake_github.store import Symlink


def test_urls_are_safe_in_a_link(host):
    assert host.url("blob", "a/b#", "é (1) [x]<y>.md") == (
        "https://github.test/o/r/blob/a/b%23/%C3%A9%20%281%29%20%5Bx%5D%3Cy%3E.md"
    )
    assert host.url("commit", "abc") == "https://github.test/o/r/commit/abc"


def test_pull(github, host, pull):
    pull.label("bug")
    assert host.pull(1) == Pull(
        1, pull.head, "main", "feature-1", "", {"bug"}, 1, "2026-01-02T00:00:03Z", author="agent"
    )
    pull.state, pull.body = "closed", "Text"
    now = host.pull(1)
    assert (now.is_open, now.body) == (False, "Text")


def test_a_fork_stays_one_when_it_is_deleted(github, host):
    pull = github.open_pull({"a": ""}, fork="outsider", author=None)
    assert host.pull(1).is_fork
    pull.delete_fork()
    assert host.pull(1).is_fork


def test_find_pulls_matches_repository_branch_and_sha(github, host):
    github.open_pull({"a": "ours"}, branch="fix")
    theirs = github.open_pull({"a": "theirs"}, branch="fix", fork="outsider")
    assert host.find_pulls("outsider/R", "fix", theirs.head) == [host.pull(2)]
    assert host.find_pulls("outsider/other", "fix", theirs.head) == []
    assert host.find_pulls("outsider/r", "fix", github.tip("fix")) == []
    theirs.state = "closed"
    assert host.find_pulls("outsider/r", "fix", theirs.head) == []


def test_changes(github, host):
    github.commit({"gone": "gone\n", "kind": "kind\n", "old": "moved\n"})
    files = {
        "README.md": "new\n",
        "bin": b"\0",
        "gone": None,
        "kind": Symlink("x"),
        "old": None,
        "é": "moved\n",
    }
    assert host.changes(github.open_pull(files).number) == [
        Change("README.md", "modify", patch="@@ -1 +1 @@\n-# Example\n+new"),
        Change("bin", "add"),
        Change("gone", "delete", patch="@@ -1 +0,0 @@\n-gone"),
        Change("kind", "modify"),
        Change("é", "rename", "old"),
    ]


def test_changes_stop_where_github_cuts_the_list(github, host):
    github.open_pull({f"f{index}": "" for index in range(3_001)})
    assert (len(host.changes(1)), len(github.requests), host.pull(1).changed_files) == (3_000, 30, 3_001)


def test_comments_page(github, host, pull):
    for index in range(200):
        pull.comment(str(index))
    assert [comment.body for comment in host.comments(1)] == [str(index) for index in range(200)]
    assert len(github.requests) == 2


def test_the_life_of_a_comment(host, pull):
    pull.comment("From nobody", by=None)
    comment = host.add_comment(1, "First")
    host.edit_comment(comment.id, "Second 🙂")
    host.acknowledge(comment.id)
    deleted, ours = host.comments(1)
    assert (deleted.author, deleted.is_bot, deleted.is_edited) == ("", False, False)
    assert ours == Comment(comment.id, "github-actions[bot]", "Second 🙂", True, True)
    assert pull.comments[1].reactions == ["eyes"]
    host.delete_comment(comment.id)
    host.delete_comment(comment.id)
    assert pull.bot_comments == []


@pytest.mark.parametrize(
    ("locked", "body", "reason"),
    [(True, "Text", "locked"), (False, "x" * 65_537, "too long")],
    ids=["locked", "long"],
)
def test_refusals_that_no_permission_would_lift(host, pull, locked, body, reason):
    pull.locked = locked
    with pytest.raises(RefusedError, match=reason) as caught:
        host.add_comment(1, body)
    assert caught.value.permission is None


@pytest.mark.parametrize(
    ("role", "expected"),
    [("admin", True), ("maintain", True), ("write", True), ("triage", False), ("read", False), (None, False)],
)
def test_can_write(github, host, role, expected):
    github.roles["octocat"] = role
    assert [host.can_write("octocat"), host.can_write("octocat"), host.can_write("")] == [
        expected,
        expected,
        False,
    ]
    assert len(github.requests) == 1


def test_an_outage_says_nothing_about_access(github, host):
    github.fail("collaborators", times=None)
    with pytest.raises(HostError):
        host.can_write("maintainer")


@pytest.mark.parametrize(("creates_labels", "requests"), [(True, 1), (False, 3)])
def test_a_label_that_does_not_exist_yet(github, host, pull, creates_labels, requests):
    github.creates_labels = creates_labels
    host.add_label(1, "needs/human é")
    assert (pull.labels, len(github.requests)) == (["needs/human é"], requests)
    host.remove_label(1, "needs/human é")
    host.remove_label(1, "needs/human é")
    assert pull.labels == []


@pytest.mark.parametrize(
    ("exists", "scope", "expected"),
    [(False, "issues", "issues: write"), (True, "pull-requests", "pull-requests: write")],
)
def test_a_refused_label_names_the_permission_that_is_missing(github, host, pull, exists, scope, expected):
    github.labels |= {"needs/human"} if exists else set()
    github.permissions[scope] = "read"
    with pytest.raises(RefusedError, match=expected) as caught:
        host.add_label(1, "needs/human")
    assert caught.value.permission == expected


def test_a_label_that_exists_needs_no_permission_for_issues(github, host, pull):
    github.use_first_release_permissions()
    github.labels.add("stop")
    host.add_label(1, "stop")
    assert pull.labels == ["stop"]


def test_a_comment_stamped_a_second_late_is_not_edited(host, pull):
    pull.comment("Late", lag=1)
    pull.comment("Changed").edit("Again")
    assert [comment.is_edited for comment in host.comments(1)] == [False, True]


def test_a_diff_that_is_too_large_lists_no_changes(github, host, pull):
    github.is_diff_too_large = True
    assert not host.changes(1)


def test_a_label_that_someone_else_creates_first(github, host, pull):
    github.creates_labels = False
    github.before("POST labels", lambda: github.labels.add("stop"))
    host.add_label(1, "stop")
    assert pull.labels == ["stop"]


@pytest.mark.parametrize(("by", "expected"), [("octocat", "octocat"), ("tidy[bot]", None)])
def test_label_remover(host, pull, by, expected):
    assert host.label_remover(1, "stop") is None
    for index in range(101):
        pull.label(f"other-{index}")
    pull.label("Stop")
    pull.unlabel("Stop", by=by)
    pull.unlabel("other-0")
    assert host.label_remover(1, "stop") == expected
    pull.label("Stop")
    assert host.label_remover(1, "stop") is None


def test_a_removal_by_nobody(github, host):
    github.fail("events", 200, body=[{"event": "unlabeled", "actor": None, "label": {"name": "stop"}}])
    assert host.label_remover(1, "stop") is None


def test_review_suggestions(host, pull):
    host.add_review(
        1, pull.head, "Fixes", [Suggestion("docs/a.md", 1, 1, "A"), Suggestion("docs/a.md", 2, 3, "B")]
    )
    assert [(c.place.get("start_line"), c.place["line"]) for c in pull.review_comments] == [(None, 1), (2, 3)]
    assert [comment.body for comment in host.review_comments(1)] == ["A", "B"]
    first = pull.review_comments[0].id
    for _ in range(2):
        host.delete_review_comment(first)
    assert [comment.body for comment in pull.review_comments] == ["B"]


def test_one_line_outside_the_diff_fails_the_whole_review(host, pull):
    with pytest.raises(RefusedError, match="Line could not be resolved"):
        host.add_review(1, pull.head, "Fixes", [Suggestion("docs/a.md", n, n, "A") for n in (3, 4)])
    assert pull.review_comments == []


def test_enterprise_server(github, pull):
    github.use_enterprise_server()
    host = github.host()
    assert host.pull(1).head == pull.head
    assert host.is_self("github-actions[bot]")
    assert [(request.url, request.status) for request in github.requests] == [
        ("https://git.example.test/api/v3/repos/o/r/pulls/1", 200),
        ("https://git.example.test/api/graphql", 200),
    ]
