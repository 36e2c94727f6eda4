import os
from pathlib import Path

import pytest

from lld_guard.errors import CouldNotCheckError
from lld_guard.git.worktree import open_worktree
from lld_guard.repo.proposal import Change, Unread, lines_of
from tests.support.repo import Repo

LONG = "".join(f"line {number}\n" for number in range(30))
needs_symlinks = pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege on Windows")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "index"}


def test_changes_are_committed_staged_unstaged_and_untracked(repo):
    repo.commit({".gitignore": "*.log\n", "edited": "1", "gone": "2", "touched": "3"})
    repo.git("switch", "-qc", "feature/12-sync")
    repo.commit({"committed": "4"})
    repo.write({"staged": "5"})
    repo.git("add", "staged")
    repo.write({"edited": "6", "gone": None, "new/untracked": "7", "ignored.log": "8"})
    os.utime(repo.path / "touched", (1, 1))

    worktree = open_worktree(repo.path / "new")

    assert [(change.path, change.kind) for change in worktree.changes] == [
        ("committed", "add"),
        ("edited", "modify"),
        ("gone", "delete"),
        ("new/untracked", "add"),
        ("staged", "add"),
    ]
    assert worktree.paths() == [".gitignore", "committed", "edited", "new/untracked", "staged", "touched"]
    assert (worktree.branch, worktree.base_name, worktree.notes) == ("feature/12-sync", "main", [])


def test_the_base_is_its_tip_but_changes_start_at_the_fork_point(repo):
    repo.commit({"shared": "at the fork", "dropped-later": "x"})
    repo.git("branch", "feature")
    repo.commit({"shared": "on main", "added-later": "y", "dropped-later": None})
    repo.git("switch", "-q", "feature")
    repo.write({"shared": "mine"})

    worktree = open_worktree(repo.path)

    assert sorted(worktree.base) == ["added-later", "shared"]
    assert worktree.changes == [Change("shared", "modify")]
    assert worktree.paths() == ["dropped-later", "shared"]
    assert worktree.read(["shared"], 99) == {"shared": b"mine"}
    assert worktree.read_before(["shared", "added-later"], 99) == {
        "shared": b"at the fork",
        "added-later": Unread("absent"),
    }


@pytest.mark.parametrize("staged", [False, True])
def test_a_move_is_a_rename_and_the_repository_is_left_alone(repo, staged):
    repo.commit({"active/[1].md": LONG})
    repo.write({"active/[1].md": None, "done/[1].md": LONG + "more\n", "other": "x"})
    if staged:
        repo.git("add", "-A")
    status, stored = repo.git("status", "--porcelain"), snapshot(repo.path)

    worktree = open_worktree(repo.path)

    assert worktree.changes == [Change("done/[1].md", "rename", "active/[1].md"), Change("other", "add")]
    assert worktree.paths() == ["done/[1].md", "other"]
    assert (repo.git("status", "--porcelain"), snapshot(repo.path)) == (status, stored)


def test_what_a_sparse_checkout_leaves_out_is_not_deleted(repo):
    repo.commit({"docs/a.md": LONG, "src/b.py": "x"})
    repo.git("sparse-checkout", "set", "docs")
    repo.write({"docs/a.md": None, "done/a.md": LONG})
    assert not (repo.path / "src").exists()
    assert open_worktree(repo.path).changes == [Change("done/a.md", "rename", "docs/a.md")]


def test_a_file_dropped_from_the_index_only_is_still_there(repo):
    repo.commit({"a": LONG})
    repo.git("rm", "-q", "--cached", "a")
    assert open_worktree(repo.path).changes == []


def test_a_repository_inside_is_one_path_that_is_never_entered(repo):
    repo.commit({"gone": "x"})
    repo.write({"gone": None})
    Repo(repo.path / "inner").write({"LLD-001.md": "x"})
    worktree = open_worktree(repo.path)
    assert worktree.paths() == ["inner"]
    assert worktree.read(["inner"], 9) == {"inner": Unread("submodule")}


def test_with_no_commit_yet_everything_is_added(repo):
    repo.write({"a": "1", "b": "2"})
    repo.git("add", "a")
    worktree = open_worktree(repo.path)
    assert (worktree.base, worktree.changes) == ({}, [Change("a", "add"), Change("b", "add")])
    assert worktree.read_before(["a"], 9) == {"a": Unread("absent")}


def test_a_staged_file_that_was_removed_again_is_not_added(repo):
    repo.write({"a": "1"})
    repo.git("add", "a")
    repo.write({"a": None})
    assert open_worktree(repo.path).changes == []


def test_with_no_default_branch_the_base_is_head(repo):
    repo.git("switch", "-qc", "stable")
    repo.commit({"a": "1"})
    repo.write({"b": "2"})
    worktree = open_worktree(repo.path)
    assert (worktree.base_name, list(worktree.base), worktree.changes) == (
        "HEAD",
        ["a"],
        [Change("b", "add")],
    )


def test_outside_git_the_directory_is_the_tree(tmp_path):
    for name in ("src/a.py", "node_modules/x/LLD-001.md", "env/pyvenv.cfg", "env/lib/b.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")
    worktree = open_worktree(tmp_path)
    assert (worktree.paths(), worktree.changes, worktree.base_name) == (["src/a.py"], (), None)
    assert worktree.read_before(["src/a.py"], 9) == {"src/a.py": Unread("absent")}
    with pytest.raises(CouldNotCheckError, match="not a git repository"):
        open_worktree(tmp_path, "main")


def test_size_limits_hold_on_both_sides(repo):
    repo.commit({"fits": "1234", "big": "12345"})
    worktree = open_worktree(repo.path)
    expected = {"fits": b"1234", "big": Unread("too-large")}
    assert worktree.read(expected, 4) == worktree.read_before(expected, 4) == expected


def test_no_path_leads_out_of_the_working_tree(repo, tmp_path):
    repo.commit({"folder/a": "x"})
    (tmp_path / "outside").write_text("not ours")
    paths = ["../outside", str(tmp_path / "outside"), ".git/HEAD", "folder", "folder/a/b", "a\0b", "x" * 9000]
    assert open_worktree(repo.path).read(paths, 99) == dict.fromkeys(paths, Unread("absent"))


@needs_symlinks
def test_symlinks_are_never_followed(repo, tmp_path):
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain/a").write_text("not ours")
    (tmp_path / "plain/loop").symlink_to(tmp_path / "plain")
    (repo.path / "file").symlink_to(tmp_path / "plain/a")
    (repo.path / "folder").symlink_to(tmp_path / "plain")
    repo.commit()
    worktree = open_worktree(repo.path)
    assert worktree.read(["file", "folder/a"], 99) == {
        "file": Unread("symlink"),
        "folder/a": Unread("symlink"),
    }
    assert worktree.read_before(["file"], 99) == {"file": Unread("symlink")}
    assert {path: entry.kind for path, entry in open_worktree(tmp_path / "plain").base.items()} == {
        "a": "file",
        "loop": "symlink",
    }


@needs_symlinks
def test_a_root_reached_through_a_symlink_is_still_the_root(repo, tmp_path):
    repo.commit({"docs/a.md": "x"})
    (tmp_path / "alias").symlink_to(repo.path)
    (tmp_path / "shortcut").symlink_to(repo.path / "docs")
    worktree = open_worktree(repo.path)
    assert (
        worktree.name(tmp_path / "alias/docs/a.md")
        == worktree.name(tmp_path / "shortcut/a.md")
        == "docs/a.md"
    )


def test_typed_paths_are_named_from_the_root(repo, tmp_path, monkeypatch):
    repo.commit({"docs/a.md": "x"})
    (tmp_path / "draft.md").write_text("a draft")
    monkeypatch.chdir(repo.path / "docs")
    worktree = open_worktree(Path.cwd())
    assert [worktree.name(Path(typed)) for typed in ("a.md", "../docs/./a.md", "..")] == ["docs/a.md"] * 2 + [
        ""
    ]
    draft = worktree.name(tmp_path / "draft.md")
    assert worktree.read([draft], 99) == {draft: b"a draft"}


def test_an_unreadable_file_is_not_taken_for_a_missing_one(repo, monkeypatch):
    repo.commit({"a": "x"})
    worktree = open_worktree(repo.path)

    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(CouldNotCheckError, match="cannot read `a`: Permission denied"):
        worktree.read(["a"], 9)


@pytest.mark.parametrize("staged", [False, True])
def test_patches_cover_every_kind_of_change(repo, staged):
    repo.commit(
        {"a.py": "one\ntwo\n", "old.py": "x\n" * 9, "gone.py": "bye\n", "same.py": "s\n", "link": "l\n"}
    )
    repo.git("config", "diff.noprefix", "true")
    repo.write(
        {"a.py": "one\r\n2\n", "old.py": None, "new é.py": "x\n" * 9, "gone.py": None, "b.png": b"\0\1"}
    )
    repo.write({"same.py": "s\n", "z.py": "diff --git a/z b/z\n", "link": None})
    (repo.path / "link").symlink_to("a.py")
    repo.git("add", "-A") if staged else None
    patches = open_worktree(repo.path, staged=staged).patches()
    assert {path: patch and [tuple(each) for each in lines_of(patch)] for path, patch in patches.items()} == {
        "a.py": [("-", 1, "one"), ("-", 1, "two"), ("+", 1, "one"), ("+", 2, "2")],
        "b.png": None,
        "gone.py": [("-", 1, "bye")],
        "new é.py": "",
        "z.py": [("+", 1, "diff --git a/z b/z")],
    }
