from lld_guard.git import searching
from lld_guard.git.searching import find_removals
from lld_guard.repo.proposal import Removal

CODE = "".join(f"line {number}\n" for number in range(20))


def new_names(root, tip, paths):
    return {path: each.new_path for path, each in find_removals(root, [tip], paths).items()}


def test_a_rename_is_followed_through_edits_and_further_renames(repo):
    repo.commit({"shop/cart.py": CODE, "shop/old é.py": "old\n", "gone.py": "gone\n"})
    repo.commit({"shop/cart.py": None, "shop/basket.py": CODE + "more\n", "gone.py": None})
    repo.commit({"shop/old é.py": None, "shop/new é.py": "old\n"})
    tip = repo.commit({"shop/basket.py": None, "store/basket.py": CODE + "more\n"})
    found = new_names(repo.path, tip, ["shop/cart.py", "shop/old é.py", "gone.py", "never.py", "shop"])
    assert found == {"shop/cart.py": "store/basket.py", "shop/old é.py": "shop/new é.py", "gone.py": ""}


def test_a_rename_that_came_in_by_a_merge(repo):
    repo.commit({"a.py": CODE})
    repo.git("switch", "-qc", "topic")
    repo.commit({"a.py": None, "b.py": CODE})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
    assert new_names(repo.path, "main", ["a.py"]) == {"a.py": "b.py"}


def test_a_deletion_on_either_branch_has_its_commit_and_day(repo):
    repo.commit({"a.py": CODE, "b.py": "b\n"})
    repo.git("switch", "-qc", "topic")
    on_topic = repo.commit({"a.py": None})
    repo.git("switch", "-q", "main")
    on_main = repo.commit({"b.py": None})
    assert find_removals(repo.path, ["main", "topic"], ["a.py", "b.py"]) == {
        "a.py": Removal(on_topic, "2026-01-02", ""),
        "b.py": Removal(on_main, "2026-01-02", ""),
    }


def test_only_recent_history_is_searched(repo, monkeypatch):
    repo.commit({"a.py": CODE})
    repo.commit({"a.py": None, "b.py": CODE})
    tip = repo.commit()
    monkeypatch.setattr(searching, "MAX_COMMITS", 1)
    assert new_names(repo.path, tip, ["a.py"]) == {}


def test_history_that_git_cannot_give_finds_nothing(repo):
    repo.commit({"a.py": CODE})
    assert new_names(repo.path, "0" * 40, ["a.py"]) == {}
