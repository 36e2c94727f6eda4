"""Reading commits, and adding one to a branch."""

from collections.abc import Iterator, Mapping

from lld_guard.hosts.github import replies
from lld_guard.hosts.github.client import Client, encoded, ignoring, parse
from lld_guard.hosts.github.transport import StatusError
from lld_guard.hosts.protocol import BranchMovedError, Commit, HostError

MAX_LISTED_FILES = 300
UNKNOWN_BRANCH, EMPTY_REPOSITORY = 404, 409
# A lost race and a ruleset's refusal share these.
REF_REJECTED = (404, 409, 422)


def read_commit(client: Client, sha: str) -> Commit:
    reply = client.get(f"commits/{encoded(sha)}", "contents")
    commit = parse(replies.Commit, reply)
    if commit.files is None or reply.has_next_page or len(commit.files) >= MAX_LISTED_FILES:
        return _commit(commit)
    paths = (path for file in commit.files for path in (file.filename, file.previous_filename) if path)
    return _commit(commit, tuple(paths))


def read_log(client: Client, ref: str) -> Iterator[list[Commit]]:
    pages = client.pages(list[replies.Commit], "commits", "contents", sha=ref)
    first = None
    with ignoring(UNKNOWN_BRANCH, EMPTY_REPOSITORY):
        first = next(pages)
    if first:
        yield [_commit(commit) for commit in first]
        yield from ([_commit(commit) for commit in page] for page in pages)


def _commit(commit: replies.Commit, paths: tuple[str, ...] | None = None) -> Commit:
    inner = commit.commit
    parents = tuple(parent.sha for parent in commit.parents)
    date = inner.committer.date if inner.committer else ""
    return Commit(commit.sha, inner.tree.sha, parents, inner.message, date, paths)


def add_commit(
    client: Client, branch: str, parent: Commit | None, files: Mapping[str, str], message: str
) -> str:
    entries = [
        {"path": path, "mode": "100644", "type": "blob", "content": text} for path, text in files.items()
    ]
    base = {"base_tree": parent.tree} if parent else {}
    tree = parse(replies.Object, client.write("POST", "git/trees", "contents", {"tree": entries, **base}))
    # With no author or committer named, GitHub signs a bot's commit.
    body = {"message": message, "tree": tree.sha, "parents": [parent.sha] if parent else []}
    sha = parse(replies.Object, client.write("POST", "git/commits", "contents", body)).sha
    _move_branch(client, branch, parent.sha if parent else None, sha)
    return sha


def _move_branch(client: Client, branch: str, old: str | None, new: str) -> None:
    try:
        if old:
            client.write(
                "PATCH", f"git/refs/heads/{encoded(branch)}", "contents", {"sha": new, "force": False}
            )
        else:
            client.write("POST", "git/refs", "contents", {"ref": f"refs/heads/{branch}", "sha": new})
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
        return parse(replies.Ref, client.get(f"git/ref/heads/{encoded(branch)}", "contents")).object.sha
    return None
