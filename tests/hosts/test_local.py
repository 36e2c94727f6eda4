import pytest

from lld_guard.errors import CouldNotCheckError
from lld_guard.git import history as git_history
from lld_guard.hosts.local import LocalHost
from lld_guard.hosts.protocol import BranchMovedError, CheckRun, Comparison, HostError, Suggestion
from lld_guard.repo.proposal import Change

LONG = "".join(f"line {number}\n" for number in range(30))


@pytest.fixture
def base(repo):
    sha = repo.commit({"a.txt": "one\ntwo\n", "old.txt": LONG, "gone.txt": "x\n"}, "Start")
    repo.git("switch", "-qc", "feature")
    return sha


@pytest.fixture
def host(repo, base):
    return LocalHost(repo.path, "main", "feature", "Closes 12")


def test_a_push_moves_the_head(repo, base, host):
    sha = repo.commit({"b.txt": "x"}, "Add b\n\nBecause.")
    pull = host.push(sha)
    assert (pull.number, pull.head, pull.changed_files, pull.body) == (1, sha, 1, "Closes 12")
    assert (pull.base_branch, pull.head_branch, pull.created_at) == (
        "main",
        "feature",
        "2026-01-02T00:00:00Z",
    )
    commit = host.commit(sha)
    assert (commit.parents, commit.message, commit.paths) == ((base,), "Add b\n\nBecause.", ("b.txt",))
    assert host.commit(base).paths == ("a.txt", "gone.txt", "old.txt")


@pytest.mark.parametrize("paths_named", [0, 60])
def test_changes_carry_their_own_patches(repo, host, monkeypatch, paths_named):
    monkeypatch.setattr(git_history, "MAX_PATHS_NAMED", paths_named)
    host.push(repo.commit({"a.txt": "one\n2\n", "gone.txt": None, "[b].bin": b"\0\1"}))
    host.push(repo.commit({"old.txt": None, "né w.txt": LONG + "diff --git a b\n"}))
    assert host.changes(1) == [
        Change("[b].bin", "add"),
        Change("a.txt", "modify", patch="@@ -1,2 +1,2 @@\n one\n-two\n+2"),
        Change("gone.txt", "delete", patch="@@ -1 +0,0 @@\n-x"),
        Change(
            "né w.txt",
            "rename",
            "old.txt",
            "@@ -28,3 +28,4 @@ line 26\n line 27\n line 28\n line 29\n+diff --git a b",
        ),
    ]
    assert {"old.txt", "né w.txt"} == set(host.commit(host.pull(1).head).paths)


def test_a_tree_made_from_another_equals_one_read_whole(repo, base, host):
    repo.write({"a.txt": None, "a.txt/inner": "now a folder", "gone.txt": None, "old.txt": "short"})
    repo.git("add", "-A")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    repo.git("commit", "-qm", "Reshape")
    sha = repo.git("rev-parse", "HEAD")
    assert host.tree(base)["a.txt"].kind == "file"
    assert host.tree(sha) == LocalHost(repo.path, "main").tree(sha)
    assert {path: entry.kind for path, entry in host.tree(sha).items()} == {
        "a.txt/inner": "file",
        "old.txt": "file",
        "vendor": "submodule",
    }
    assert [host.file(sha, path) for path in ("old.txt", "vendor", "gone.txt")] == [b"short", None, None]


def test_compare_gives_the_tip_and_the_fork_point(repo, base):
    head = repo.commit({"b": "x"})
    repo.git("switch", "-q", "main")
    tip = repo.commit({"c": "x"})
    host = LocalHost(repo.path, "main")
    assert host.compare("main", head) == host.compare(tip, head) == Comparison(tip, base)
    repo.git("switch", "-q", "--orphan", "unrelated")
    with pytest.raises(HostError, match="share no history"):
        host.push(repo.commit({"d": "x"}, "Alone"))


def test_a_merge_touches_what_it_brings_in(repo, host):
    repo.commit({"mine": "x"})
    repo.git("switch", "-q", "main")
    repo.commit({"theirs": "y"})
    repo.git("switch", "-q", "feature")
    repo.git("merge", "-q", "--no-edit", "main")
    commit = host.commit(repo.git("rev-parse", "HEAD"))
    assert (len(commit.parents), commit.paths) == (2, ("theirs",))


def test_the_log_comes_in_pages(repo, base, host, monkeypatch):
    monkeypatch.setattr(git_history, "PAGE", 2)
    first, second = repo.commit(message="First"), repo.commit(message="Second")
    host.push(second)
    for ref in ("feature", second):
        assert [[commit.sha for commit in page] for page in host.log(ref)] == [[second, first], [base]]


def test_an_orphan_branch_lives_in_memory_only(repo, host):
    host.push(repo.commit({"b": "x"}))
    repo.git("branch", "trail")
    objects = repo.git("count-objects")
    assert list(host.log("trail")) == []

    first = host.add_commit("trail", None, {"1.md": "one", "2.md": "two"}, "First")
    second = host.add_commit("trail", host.commit(first), {"2.md": "zwei"}, "Second")

    assert [commit.sha for page in host.log("trail") for commit in page] == [second, first]
    assert (host.file(first, "2.md"), host.file(second, "2.md")) == (b"two", b"zwei")
    assert sorted(host.tree(second)) == ["1.md", "2.md"]
    assert repo.git("count-objects") == objects
    for stale in (None, host.commit(first)):
        with pytest.raises(BranchMovedError):
            host.add_commit("trail", stale, {"3.md": ""}, "Late")


def test_a_commit_on_the_pull_request_moves_its_head(repo, base, host):
    pushed = host.push(repo.commit({"b": "x"})).head
    ours = host.add_commit("feature", host.commit(pushed), {"record.md": "r", "a.txt": "new"}, "Record")
    assert host.pull(1).head == ours
    assert host.compare("main", ours) == Comparison(base, base)
    assert {c.path: c.kind for c in host.changes(1)} == {"b": "add", "record.md": "add", "a.txt": "modify"}
    assert (host.file(ours, "b"), host.file(ours, "record.md")) == (b"x", b"r")
    assert [commit.sha for page in host.log(ours) for commit in page] == [ours, pushed, base]


def test_comments_labels_checks_and_reviews_are_kept(repo, host):
    sha = host.push(repo.commit()).head
    kept, dropped = host.add_comment(1, "one"), host.add_comment(1, "two")
    host.edit_comment(kept.id, "edited")
    host.delete_comment(dropped.id)
    assert [(c.body, host.is_self(c.author)) for c in host.comments(1)] == [("edited", True)]
    with pytest.raises(HostError, match="no comment"):
        host.edit_comment(dropped.id, "late")

    host.add_label(1, "a")
    host.add_label(1, "b")
    host.remove_label(1, "a")
    assert (host.pull(1).labels, host.label_remover(1, "a"), host.can_write("me")) == ({"b"}, None, True)

    check = CheckRun("lld-guard", sha, True, "Passed", "")
    host.add_check_run(check)
    host.add_review(1, sha, "Fixes", [Suggestion("a", 1, 1, "first"), Suggestion("a", 2, 2, "second")])
    host.delete_review_comment(host.review_comments(1)[0].id)
    assert [comment.body for comment in host.review_comments(1)] == ["second"]
    assert (host.check_runs, len(host.reviews)) == ([check], 1)


def test_an_address_is_safe_in_a_link(host):
    assert host.url("blob", "abc", "a (1) é.md") == "blob/abc/a%20%281%29%20%C3%A9.md"
    assert host.url("commit", "abc") == "commit/abc"


def test_misuse_is_named(repo, host):
    with pytest.raises(HostError, match="nothing has been pushed"):
        host.pull(1)
    with pytest.raises(HostError, match="no pull request 2"):
        host.pull(2)
    with pytest.raises(CouldNotCheckError, match="`nowhere` does not exist"):
        LocalHost(repo.path, "nowhere")
