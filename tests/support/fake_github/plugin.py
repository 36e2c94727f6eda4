import pytest


@pytest.fixture
def github(tmp_path, monkeypatch, clean_environment):
    """The fake GitHub, served in process. Waits between retries go to `github.sleeps` instead."""
    # Imported here so that tests without GitHub do not load PyGithub.
    from tests.support.fake_github.github import FakeGitHub
    from tests.support.fake_github.serving import in_process

    fake = FakeGitHub(tmp_path / "github")
    monkeypatch.setattr("lld_guard.hosts.github.retries.sleep", lambda wait: fake.sleeps.append(wait))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    # Searching the environment for proxies would be a third of the time of every request.
    monkeypatch.setattr("requests.sessions.get_environ_proxies", lambda url, no_proxy=None: {})
    with in_process(fake):
        yield fake
