"""Reading commits, and adding one to a branch."""

from collections.abc import Iterator, Mapping

from github import InputGitTreeElement
from github.GitCommit import GitCommit
from github.GithubObject import NotSet
from github.GitRef import GitRef
from github.GitTree import GitTree

from lld_guard.hosts.github.client import Client, encoded, ignoring
from lld_guard.hosts.github.conversions import as_commit
from lld_guard.hosts.github.retries import StatusError
from lld_guard.hosts.protocol import BranchMovedError, HostError
from lld_guard.repo.pull import Commit

MAX_LISTED_FILES = 300
UNKNOWN_BRANCH, EMPTY_REPOSITORY = 404, 409
# A lost race and a ruleset's refusal share these.
REF_REJECTED = (404, 409, 422)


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
    with ignoring(UNKNOWN_BRANCH, EMPTY_REPOSITORY):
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
    try:
        if old:
            client.write(f"move the branch {branch}", "contents", lambda: ref.edit(new, force=False))
        else:
            name = f"refs/heads/{branch}"
            client.write(
                f"create the branch {branch}", "contents", lambda: client.repo.create_git_ref(name, new)
            )
    except HostError as error:
        is_refused = isinstance(error, StatusError)
        if isinstance(error, StatusError) and error.status not in REF_REJECTED:
            raise
        # Only the branch itself can tell what happened.
        tip = _tip(client, branch)
        if tip == new:
            return
        # After a lost answer, another tip may be on top of our commit, so that is no lost race.
        if is_refused and tip != old:
            raise BranchMovedError(f"the branch {branch} moved while a commit was being added") from None
        raise


def _tip(client: Client, branch: str) -> str | None:
    with ignoring(UNKNOWN_BRANCH, EMPTY_REPOSITORY):
        ref = client.repo.get_git_ref(f"heads/{branch}")
        return client.read(f"read the branch {branch}", "contents", lambda: ref.object.sha)
    return None
