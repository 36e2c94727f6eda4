import random

import pytest

from lld_guard.hosts import objects as module
from lld_guard.hosts.objects import Trees
from lld_guard.hosts.protocol import HostError
from tests.support.fake_github.store import Submodule, Symlink

FILES = {f"{top}/{middle}/{name}.py": name for top in "ab" for middle in "cd" for name in "efg"}
ODD = {"a/é 1/link": Symlink("x"), "a/é 1/module": Submodule("1" * 40)}


def large(github):
    github.max_tree_entries = 3
    github.requests.clear()
    return Trees(github.host())


def test_a_small_tree_is_read_once_and_whole(github):
    sha, trees = github.commit(FILES), Trees(github.host())
    trees.list_folders([sha], ["a", "nowhere"])
    assert set(trees.holding([sha], ["a/c/e.py"])[0]) == {"README.md", *FILES}
    assert (trees.is_partial(sha), len(github.requests)) == (False, 1)


def test_a_large_tree_is_listed_only_where_asked_and_in_one_batch(github):
    sha = github.commit(FILES | ODD)
    whole, trees = github.host().tree(sha), large(github)
    top = trees.of(sha)
    for _ in range(2):
        trees.list_folders([sha], ["a/c", "a/é 1", "a/absent", "a/c/e.py", "nowhere/deep"])
    listed = dict(trees.of(sha))
    assert [listed.pop(folder).kind for folder in ("a/d", "b")] == ["folder", "folder"]
    assert listed == {path: entry for path, entry in whole.items() if not path.startswith(("a/d", "b"))}
    assert (set(top), trees.is_partial(sha), len(github.requests)) == ({"README.md", "a", "b"}, True, 3)


def test_only_the_first_large_tree_is_asked_for_whole(github):
    commits = github.commit(FILES), github.commit({"a/c/e.py": "new"})
    before, after = large(github).holding(commits, ["a/c/e.py"])
    assert (before["a/c/e.py"].size, after["a/c/e.py"].size, len(github.sent("git/trees"))) == (1, 3, 1)


def test_an_unknown_commit_does_not_look_empty(github):
    sha, trees = github.commit(FILES), large(github)
    trees.of(sha)
    with pytest.raises(HostError, match="does not know"):
        trees.of("1" * 40)


@pytest.mark.parametrize("seed", range(8))
def test_large_trees_differ_just_as_whole_ones_do(github, seed):
    chance = random.Random(seed)
    edits = {path: chance.choice(["new", None]) for path in chance.sample(sorted(FILES), 3)}
    commits = github.commit(FILES), github.commit(edits | {chance.choice(["a/new/x", "new/deep/x"]): ""})
    before, after = map(github.host().tree, commits)
    trees = large(github)
    trees.list_folders([chance.choice(commits)], chance.sample(["a/c", "a/d", "b/c", "b"], 2))
    one, other = trees.differing(*commits)
    assert one.items() ^ other.items() == before.items() ^ after.items()


def test_the_change_that_makes_a_tree_too_large_lists_only_its_own_folders(github):
    commits = github.commit(FILES), github.commit({"new/x": ""})
    github.max_tree_entries = 19
    one, other = Trees(github.host()).differing(*commits)
    assert (set(one), set(other)) == ({"README.md"}, {"README.md", "new/x"})


def test_a_change_to_too_many_folders_is_refused(github, monkeypatch):
    monkeypatch.setattr(module, "MAX_DIFFERING_FOLDERS", 3)
    commits = github.tip("main"), github.commit(FILES)
    with pytest.raises(HostError, match="more than 3 folders"):
        large(github).differing(*commits)
