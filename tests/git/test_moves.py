from lld_guard.git import moves
from lld_guard.git.moves import find_moves

CODE = "".join(f"line {number}\n" for number in range(20))


def test_a_rename_is_followed_through_edits_and_further_renames(repo):
    repo.commit({"shop/cart.py": CODE, "shop/old é.py": "old\n", "gone.py": "gone\n"})
    repo.commit({"shop/cart.py": None, "shop/basket.py": CODE + "more\n", "gone.py": None})
    repo.commit({"shop/old é.py": None, "shop/new é.py": "old\n"})
    tip = repo.commit({"shop/basket.py": None, "store/basket.py": CODE + "more\n"})
    found = find_moves(repo.path, tip, ["shop/cart.py", "shop/old é.py", "gone.py", "never.py", "shop"])
    assert found == {"shop/cart.py": "store/basket.py", "shop/old é.py": "shop/new é.py"}


def test_a_rename_that_came_in_by_a_merge(repo):
    repo.commit({"a.py": CODE})
    repo.git("switch", "-qc", "topic")
    repo.commit({"a.py": None, "b.py": CODE})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
    assert find_moves(repo.path, "main", ["a.py"]) == {"a.py": "b.py"}


def test_only_recent_history_is_searched(repo, monkeypatch):
    repo.commit({"a.py": CODE})
    repo.commit({"a.py": None, "b.py": CODE})
    tip = repo.commit()
    monkeypatch.setattr(moves, "MAX_COMMITS", 1)
    assert find_moves(repo.path, tip, ["a.py"]) == {}


def test_history_that_git_cannot_give_finds_nothing(repo):
    repo.commit({"a.py": CODE})
    assert find_moves(repo.path, "0" * 40, ["a.py"]) == {}
