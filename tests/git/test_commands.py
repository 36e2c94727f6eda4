import pytest

from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.git import commands as git
from lld_guard.git.base import find_base

ODD_NAMES = ["a b.md", "-rf", "résumé, 2.md", "[x].md", "日本/語.md"]


def test_root_and_git_directory_are_found_from_a_subfolder(repo):
    repo.commit({"a/b/c.txt": ""})
    assert git.find_root(repo.path / "a/b") == repo.path.resolve()
    assert git.git_directory(repo.path) == repo.path.resolve() / ".git"


def test_a_linked_worktree_has_its_own_root_and_state(repo, tmp_path):
    repo.commit({"a": ""})
    repo.git("worktree", "add", "-q", "-b", "other", str(tmp_path / "linked"))
    assert git.find_root(tmp_path / "linked") == (tmp_path / "linked").resolve()
    assert git.git_directory(tmp_path / "linked").name == "linked"
    assert git.current_branch(tmp_path / "linked") == "other"


def test_a_plain_directory_has_no_root(tmp_path):
    assert git.find_root(tmp_path) is None


def test_a_missing_directory_is_an_error(tmp_path):
    with pytest.raises(CouldNotCheckError, match="does not exist"):
        git.find_root(tmp_path / "gone")


def test_a_checkout_that_git_cannot_read_is_not_a_plain_directory(repo):
    (repo.path / ".git/config").write_text("[broken")
    with pytest.raises(CouldNotCheckError, match="bad config"):
        git.find_root(repo.path)


def test_without_git_only_a_checkout_is_an_error(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert git.find_root(tmp_path) is None
    with pytest.raises(CouldNotCheckError, match="install it"):
        git.find_root(repo.path)


def test_odd_names_arrive_whole(repo):
    repo.write(dict.fromkeys(ODD_NAMES, ""))
    assert sorted(git.untracked_files(repo.path)) == sorted(ODD_NAMES)
    sha = repo.commit()
    assert sorted(git.tracked_files(repo.path)) == sorted(git.tree(repo.path, sha)) == sorted(ODD_NAMES)


def test_an_empty_repository(repo):
    assert git.current_branch(repo.path) == "main"
    assert git.tracked_files(repo.path) == []
    assert git.find_commit(repo.path, "HEAD") is None
    assert find_base(repo.path, None).tip is None


def test_a_detached_head_has_no_branch(repo):
    repo.git("checkout", "-q", repo.commit())
    assert git.current_branch(repo.path) == ""


@pytest.mark.parametrize("revision", ["--output=x", "-h", "", "^main", "a\0b"])
def test_what_is_no_revision_never_reaches_git(repo, revision):
    repo.commit()
    with pytest.raises(UsageError, match="not a revision"):
        git.resolve(repo.path, revision)


def test_an_unknown_revision_is_named_with_its_remote_twin(repo):
    sha = repo.commit()
    with pytest.raises(CouldNotCheckError, match=r"`release` does not exist.*fetch it"):
        git.resolve(repo.path, "release")
    repo.git("update-ref", "refs/remotes/origin/release", sha)
    with pytest.raises(CouldNotCheckError, match="did you mean `origin/release`"):
        git.resolve(repo.path, "release")


def test_a_tag_resolves_to_its_commit(repo):
    sha = repo.commit()
    repo.git("tag", "-a", "-m", "One", "v1")
    assert git.resolve(repo.path, "v1") == sha


def test_the_remote_knows_the_default_branch_best(repo):
    sha = repo.commit()
    assert find_base(repo.path, None).name == "main"
    repo.git("update-ref", "refs/remotes/origin/master", sha)
    assert find_base(repo.path, None).name == "origin/master"
    repo.git("update-ref", "refs/remotes/origin/develop", sha)
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")
    assert find_base(repo.path, None).name == "origin/develop"
    repo.git("update-ref", "-d", "refs/remotes/origin/develop")
    assert find_base(repo.path, None).name == "origin/master"


def test_a_range_leaves_out_what_a_merge_brought_in(repo):
    base = repo.commit()
    repo.git("switch", "-qc", "side")
    repo.commit({"theirs": ""})
    repo.git("switch", "-q", "main")
    mine = repo.commit({"mine": ""})
    repo.git("merge", "-q", "--no-edit", "side")
    assert git.commits_between(repo.path, base, "HEAD") == [mine, repo.git("rev-parse", "HEAD")]


def test_blobs_are_read_byte_for_byte(repo):
    files = {"empty": b"", "lines": b"a\n\n0123 blob 4\n", "binary": bytes(range(256))}
    tree = git.tree(repo.path, repo.commit(files))
    ids = [entry.blob for entry in tree.values()]
    assert git.blobs(repo.path, ids) == {tree[path].blob: content for path, content in files.items()}
    assert sorted(git.blob_sizes(repo.path, ids).values()) == [0, 15, 256]


def test_a_missing_object_is_an_error(repo):
    with pytest.raises(CouldNotCheckError, match="is missing"):
        git.blobs(repo.path, ["1" * 40])
