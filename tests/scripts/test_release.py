import os
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/release.sh"
pytestmark = pytest.mark.skipif(os.name == "nt", reason="releases are made on Linux")


@pytest.fixture
def release(repo, tmp_path):
    """Runs the script beside a `gh` that prints its arguments and knows no release."""
    gh = tmp_path / "gh"
    gh.write_text('#!/bin/sh\necho "$@"\n[ "$2" != view ]\n')
    gh.chmod(0o755)
    repo.commit({"src/lld_guard/__init__.py": '__version__ = "1.9.0"\n'})

    def run(tag, *other_tags):
        for name in (tag, *other_tags):
            repo.git("tag", "-a", "-m", name, name)
        environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        return subprocess.run(["bash", SCRIPT, tag], env=environment, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("others", "method"), [((), "POST"), (("v1", "v1.8.0", "v1.10.0-rc1", "v2.0.0"), "PATCH")]
)
def test_the_major_tag_goes_to_the_released_commit(release, repo, others, method):
    created, moved = release("v1.9.0", *others).stdout.splitlines()
    assert created.startswith("release create v1.9.0")
    assert f"--method {method}" in moved
    assert f"refs/tags/v1 -f sha={repo.git('rev-parse', 'HEAD')}" in moved


def test_the_major_tag_never_moves_back(release):
    assert release("v1.9.0", "v1.10.0").stdout.splitlines()[1:] == [
        "v1 stays where it is, since v1.10.0 is newer."
    ]


def test_a_tag_that_is_not_the_version_releases_nothing(release):
    done = release("v1.9.1")
    assert (done.returncode, done.stdout) == (1, "")
