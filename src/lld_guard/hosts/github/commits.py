"""Reading and comparing commits."""

from collections.abc import Iterator
from itertools import islice, zip_longest

from lld_guard.hosts.github.client import Client, ignoring
from lld_guard.hosts.github.conversions import as_commit
from lld_guard.hosts.protocol import Comparison, HostError
from lld_guard.repo.pull import Commit

MAX_LISTED_FILES = 300
MAX_HISTORY_PAGES = 20
DIFF_TOO_LARGE = 422
# An unknown branch answers 404 or 422, and an empty repository 409.
NO_BRANCH = (404, 409, 422)


def compare(client: Client, base: str, head: str) -> Comparison:
    found = client.repo.compare(base, head, comparison_commits_per_page=1)
    with ignoring(DIFF_TOO_LARGE):
        return client.read(
            f"compare {base} with {head}",
            "contents",
            lambda: Comparison(found.base_commit.sha, found.merge_base_commit.sha),
        )
    return _compare_histories(client, base, head)


def _compare_histories(client: Client, base: str, head: str) -> Comparison:
    """Both lists are newest first, so the first commit that they share is where the two sides parted."""
    of_base: list[str] = []
    of_head: list[str] = []
    pairs = zip_longest(read_log(client, base), read_log(client, head))
    for base_page, head_page in islice(pairs, MAX_HISTORY_PAGES):
        of_base += (commit.sha for commit in base_page or ())
        of_head += (commit.sha for commit in head_page or ())
        if shared := next(filter(set(of_base).__contains__, of_head), None):
            return Comparison(of_base[0], shared)
    raise HostError(
        f"GitHub cannot compare {base} with {head}, and their newest commits have none in common; "
        "merge the base branch into the pull request"
    )


def read_commit(client: Client, sha: str) -> Commit:
    def read() -> Commit:
        commit = client.repo.get_commit(sha, commit_files_per_page=MAX_LISTED_FILES).complete()
        files = commit.files
        if files.has_unfetched_pages or len(list(files)) >= MAX_LISTED_FILES:
            return as_commit(commit)
        return as_commit(
            commit, tuple(p for file in files for p in (file.filename, file.previous_filename) if p)
        )

    return client.read(f"read commit {sha}", "contents", read)


def read_log(client: Client, ref: str) -> Iterator[list[Commit]]:
    pages = client.pages(f"list the commits of {ref}", "contents", client.repo.get_commits(ref), as_commit)
    first = None
    with ignoring(*NO_BRANCH):
        first = next(pages)
    if first:
        yield first
        yield from pages
