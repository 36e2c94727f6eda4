def test_open_pull_requests_come_with_their_changes(github, host):
    github.commit({"shop/old.py": "x = 1\n"})
    github.open_pull({"shop/new.py": "", "shop/old.py": None})
    github.open_pull({"shop/closed.py": ""}).state = "closed"
    (neighbour,) = host.open_pulls("main").pulls
    assert {(each.path, each.kind) for each in neighbour.changes} == {
        ("shop/new.py", "add"),
        ("shop/old.py", "delete"),
    }
