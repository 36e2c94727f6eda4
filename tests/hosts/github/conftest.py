import pytest


@pytest.fixture
def host(github):
    return github.host()


@pytest.fixture
def pull(github):
    return github.open_pull({"docs/a.md": "one\ntwo\nthree\n"})
