import pytest

from lld_guard.hosts.protocol import Comparison, HostError
from lld_guard.repo.pull import Commit

BRANCH = "lld-guard/lineage"


def test_compare_gives_the_tip_and_the_fork_point(github, host):
    start = github.commit({}, "release/1#é")
    pull = github.open_pull({"a": "a"}, base="release/1#é")
    tip = github.commit({"b": "b"}, "release/1#é")
    assert host.compare("release/1#é", pull.head) == Comparison(tip, start)
    merged = pull.merge_base()
    assert host.compare(tip, merged) == Comparison(tip, tip)
    assert set(github.files(merged)) == {"a", "b"}


def test_commit_names_both_sides_of_a_rename(github, host):
    before = github.tip("main")
    sha = github.commit({"README.md": None, "docs/README.md": "# Example\n"}, message="Move\n\nWhy.")
    paths = ("docs/README.md", "README.md")
    assert host.commit(sha) == Commit(sha, (before,), "Move\n\nWhy.", "2026-01-02T00:00:02Z", paths)


def test_paths_are_unknown_where_the_list_is_cut(github, host):
    assert host.commit(github.commit({f"f{index}": "" for index in range(301)})).paths is None


def test_log_fetches_a_page_only_when_asked(github, host):
    shas = [github.commit({}, BRANCH) for _ in range(120)]
    pages = host.log(BRANCH)
    first = next(pages)
    assert (len(first), len(github.requests)) == (100, 1)
    assert [commit.sha for page in (first, *pages) for commit in page] == shas[::-1]


def test_log_of_an_unknown_branch_or_an_empty_repository(github, host):
    assert list(host.log(BRANCH)) == []
    github.delete_branch("main")
    assert list(host.log("main")) == []
    assert [request.status for request in github.requests] == [404, 409]


def test_a_log_that_breaks_off_is_an_error(github, host):
    for _ in range(101):
        github.commit()
    github.fail(2, 404)
    with pytest.raises(HostError):
        list(host.log("main"))


@pytest.mark.parametrize(("ahead", "behind"), [(0, 0), (1, 150), (150, 1)])
def test_a_diff_too_large_to_compare_still_has_a_fork_point(github, host, pull, ahead, behind):
    github.commit()
    pull.merge_base()
    for _ in range(ahead):
        pull.push()
    for _ in range(behind):
        github.commit()
    expected = host.compare("main", pull.head)
    github.is_diff_too_large = True
    assert host.compare("main", pull.head) == expected


def test_histories_that_never_meet(github, host):
    github.is_diff_too_large = True
    with pytest.raises(HostError, match="none in common"):
        host.compare("main", github.commit({}, "orphan"))
