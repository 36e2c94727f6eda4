def test_renamed_paths_are_found_and_others_are_not(github, host):
    github.commit({"a.py": "a = 1\n", "b.py": "b = 2\n", "gone.py": "gone\n"})
    github.commit({"a.py": None, "src/a.py": "a = 1\n", "b.py": None, "src/b.py": "b = 2\n"})
    tip = github.commit({"gone.py": None})
    found = host.removals([tip], ["a.py", "gone.py", "never.py"])
    assert {path: each.new_path for path, each in found.items()} == {"a.py": "src/a.py", "gone.py": ""}
    assert found["gone.py"].commit == tip
    assert len(github.requests) <= 3


def test_paths_that_never_existed_cost_one_request(github, host):
    assert host.removals([github.tip("main")], []) == host.removals([github.tip("main")], ["a", "b"]) == {}
    assert len(github.requests) == 1
