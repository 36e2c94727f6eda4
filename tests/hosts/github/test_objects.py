import pytest

from lld_guard.hosts.protocol import HostError
from lld_guard.repo.proposal import Entry
from tests.support.fake_github.store import Submodule, Symlink


def blob_ids(github, host, contents):
    tree = host.tree(github.commit({f"f{index}": content for index, content in enumerate(contents)}))
    github.requests.clear()
    return {tree[f"f{index}"].blob: content for index, content in enumerate(contents)}


def test_tree_lists_every_kind_of_leaf_in_one_request(github, host):
    sha = github.commit({"src/é a.py": "abc", "link": Symlink("src"), "vendor/lib": Submodule("1" * 40)})
    tree = host.tree(sha)
    assert {path: (entry.kind, entry.size) for path, entry in tree.items()} == {
        "README.md": ("file", 10),
        "link": ("symlink", 3),
        "src/é a.py": ("file", 3),
        "vendor/lib": ("submodule", None),
    }
    assert tree["src/é a.py"] == Entry("file", github.repo.git("rev-parse", "main:src/é a.py"), 3)
    assert len(github.requests) == 1


@pytest.mark.parametrize(
    ("count", "rest", "graphql"), [(0, 0, 0), (1, 1, 0), (1, 1, 0), (2, 0, 1), (3, 0, 1), (120, 0, 3)]
)
def test_blobs_are_batched(github, host, count, rest, graphql):
    expected = blob_ids(github, host, [f"é {index}\r\n".encode() for index in range(count)])
    assert host.blobs(expected) == expected
    assert (len(github.sent("git/blobs")), len(github.sent("graphql"))) == (rest, graphql)


def test_blobs_that_graphql_mangles_come_by_rest(github, host):
    expected = blob_ids(github, host, [b"plain", b"", b"\0binary", b"latin \xe9", b"x" * 600_000])
    assert host.blobs(expected) == expected
    assert len(github.sent("git/blobs")) == 3


@pytest.mark.parametrize("fault", [{"status": 404}, {"status": 502}, {"status": 200, "body": {"data": None}}])
def test_blobs_do_without_graphql(github, host, fault):
    expected = blob_ids(github, host, [b"a", b"b", b"c"])
    github.fail("graphql", times=None, **fault)
    assert host.blobs(expected) == expected


@pytest.mark.parametrize("content", ["b3RoZXI=", "not base64"])
def test_a_blob_with_the_wrong_content_is_an_error(github, host, content):
    expected = blob_ids(github, host, [b"a"])
    github.fail("git/blobs", 200, body={"content": content}, times=None)
    with pytest.raises(HostError, match="does not match"):
        host.blobs(expected)


@pytest.mark.parametrize(
    ("content", "requests"),
    [(b"", 1), (b"\xff text", 1), (b"x" * 1_100_000, 2)],
    ids=["empty", "small", "large"],
)
def test_file(github, host, content, requests):
    assert host.file(github.commit({"a b/#1?.yml": content}), "a b/#1?.yml") == content
    assert len(github.requests) == requests


@pytest.mark.parametrize(
    "path", ["absent", "folder", "link", "module", "folder/../README.md", "", "README.md/x"]
)
def test_what_is_no_file(github, host, path):
    sha = github.commit({"folder/a": "", "link": Symlink("/etc"), "module": Submodule("1" * 40)})
    assert host.file(sha, path) is None


def test_an_unknown_commit_does_not_look_like_an_absent_file(host):
    with pytest.raises(HostError, match="No commit found"):
        host.file("1" * 40, "README.md")
