"""Reading and comparing commits, and adding one to a branch."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice, zip_longest

from github import InputGitTreeElement
from github.GitCommit import GitCommit
from github.GithubObject import NotSet
from github.GitRef import GitRef
from github.GitTree import GitTree

from lld_guard.hosts.github.client import Client, encoded, ignoring
from lld_guard.hosts.github.conversions import as_commit
from lld_guard.hosts.github.retries import StatusError
from lld_guard.hosts.protocol import BranchMovedError, Comparison, HostError, RefusedError
from lld_guard.repo.pull import Commit
from lld_guard.repo.tree import ancestors

MAX_LISTED_FILES = 300
MAX_HISTORY_PAGES = 20
DIFF_TOO_LARGE = 422
# An unknown branch answers 404 or 422, and an empty repository 409.
NO_BRANCH = (404, 409, 422)
# A lost race and a ruleset's refusal share these.
REF_REJECTED = (404, 409, 422)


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


def add_commit(
    client: Client, branch: str, parent: Commit | None, files: Mapping[str, str], message: str
) -> str:
    entries = [InputGitTreeElement(path, "100644", "blob", text) for path, text in files.items()]
    base = client.known(GitTree, sha=parent.tree) if parent else NotSet
    tree = client.write("create a tree", "contents", lambda: client.repo.create_git_tree(entries, base))
    parents = [client.known(GitCommit, sha=parent.sha)] if parent else []
    # With no author or committer named, GitHub signs a bot's commit.
    sha = client.write(
        "create a commit", "contents", lambda: client.repo.create_git_commit(message, tree, parents).sha
    )
    _move_branch(client, branch, parent.sha if parent else None, sha)
    return sha


def _move_branch(client: Client, branch: str, old: str | None, new: str) -> None:
    # A lazy `get_git_ref` would send its edit to the address for reading, `git/ref/`.
    ref = client.known(GitRef, url=f"{client.repo.url}/git/refs/heads/{encoded(branch)}")
    landed = partial(_has_landed, client, branch, old, new)
    try:
        if old:
            client.write(f"move the branch {branch}", "contents", partial(ref.edit, new, force=False), landed)
        else:
            create = partial(client.repo.create_git_ref, f"refs/heads/{branch}", new)
            client.write(f"create the branch {branch}", "contents", create, landed)
    except StatusError as error:
        if error.status not in REF_REJECTED:
            raise
        # Only the branch itself can tell what happened.
        tip = _tip(client, branch)
        if tip == new:
            return
        if tip != old:
            raise BranchMovedError(f"the branch {branch} moved while a commit was being added") from None
        if not old and (obstacle := next((name for name in ancestors(branch) if _tip(client, name)), None)):
            raise RefusedError(
                f"git allows no branch {branch} while there is a branch named {obstacle}; "
                "rename or delete that one"
            ) from None
        raise


def _has_landed(client: Client, branch: str, old: str | None, new: str) -> bool:
    """Another run may have put its commit on top of ours since."""
    tip = _tip(client, branch)
    if tip is None or tip in (old, new):
        return tip == new
    # Two runs that each start the branch share no history, which GitHub answers with 404.
    with ignoring(404):
        return compare(client, new, tip).merge_base == new
    return False


def _tip(client: Client, branch: str) -> str | None:
    with ignoring(*NO_BRANCH):
        ref = client.repo.get_git_ref(f"heads/{branch}")
        return client.read(f"read the branch {branch}", "contents", lambda: ref.object.sha)
    return None
