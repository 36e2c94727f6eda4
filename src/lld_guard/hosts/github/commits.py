"""Commits: reading and comparing them, searching a file's history, and adding one to a branch."""

import base64
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from github import InputGitTreeElement

from lld_guard.hosts.github.client import Client, Query, ignoring, required
from lld_guard.hosts.github.conversions import as_commit
from lld_guard.hosts.github.retries import StatusError
from lld_guard.hosts.protocol import BranchMovedError, Comparison, HostError, RefusedError
from lld_guard.repo.proposal import MAX_EDITS, Listed, Removal
from lld_guard.repo.pull import Commit
from lld_guard.repo.tree import ancestors

MAX_LISTED_FILES = 300
MAX_HISTORY_PAGES = 20
DIFF_TOO_LARGE = 422
# An unknown branch answers 404 or 422, and an empty repository 409.
NO_BRANCH = (404, 409, 422)
_PATHS_IN_A_QUERY = 50
_IDS_IN_A_QUERY = 200
_MAX_COMMITS_FOR_RENAMES = 2
_EDITS = "nodes { oid committedDate parents(first: 1) { nodes { oid } } }"
APPEND = (
    "mutation($input: CreateCommitOnBranchInput!) { createCommitOnBranch(input: $input) { commit { oid } } }"
)


def compare(client: Client, base: str, head: str) -> Comparison:
    def read() -> Comparison:
        found = client.repo.compare(base, head, comparison_commits_per_page=1)
        return Comparison(found.base_commit.sha, found.merge_base_commit.sha)

    with ignoring(DIFF_TOO_LARGE):
        return client.read(f"compare {base} with {head}", "contents", read)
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
        is_cut = files.has_unfetched_pages or len(list(files)) >= MAX_LISTED_FILES
        paths = (path for file in files for path in (file.filename, file.previous_filename) if path)
        return as_commit(commit, None if is_cut else tuple(paths))

    return client.read(f"read commit {sha}", "contents", read)


def read_log(client: Client, ref: str) -> Iterator[list[Commit]]:
    pages = client.pages(f"list the commits of {ref}", "contents", client.repo.get_commits(ref), as_commit)
    first = None
    with ignoring(*NO_BRANCH):
        first = next(pages)
    if first:
        yield first
        yield from pages


def find_removals(client: Client, tips: Sequence[str], paths: Collection[str]) -> dict[str, Removal]:
    """The last commit that touched a missing path removed it."""
    last_edits = sorted((edits[0], path) for path, edits in _edits(client, tips, paths, 1))
    found = {path: Removal(edit.sha, edit.time.partition("T")[0], None) for edit, path in last_edits}
    with suppress(HostError):
        for sha, _ in Counter(each.commit for each in found.values()).most_common(_MAX_COMMITS_FOR_RENAMES):
            renames = client.read(f"read commit {sha}", "contents", partial(_renames, client, sha))
            removed = (path for path, each in found.items() if each.commit == sha)
            found |= {path: replace(found[path], new_path=renames.get(path, "")) for path in removed}
    return found


def _renames(client: Client, sha: str) -> dict[str, str]:
    files = client.repo.get_commit(sha, commit_files_per_page=MAX_LISTED_FILES).files.get_page(0)
    return {file.previous_filename: file.filename for file in files if file.status == "renamed"}


def blobs_when_written(client: Client, tip: str, files: Collection[Listed]) -> dict[Listed, str]:
    histories = _edits(client, [tip], {design for design, _ in files}, MAX_EDITS)
    first = {design: edits[-1] for design, edits in histories if len(edits) < MAX_EDITS}
    commits = {design: (edit.sha, *edit.parents) for design, edit in first.items()}
    # The parent comes last, so that its blob wins.
    asked = [((design, path), f"{sha}:{path}") for design, path in files for sha in commits.get(design, ())]
    names = sorted({name for _, name in asked})
    ids = client.query_objects("look up files", names, _IDS_IN_A_QUERY, "oid", lambda _, o: o and o["oid"])
    found = dict(ids)
    return {file: found[name] for file, name in asked if name in found}


class _Edit(NamedTuple):
    time: str
    sha: str
    parents: list[str]
    """Only the first."""


def _edits(
    client: Client, tips: Sequence[str], paths: Collection[str], most: int
) -> Iterator[tuple[str, list[_Edit]]]:
    """From each tip, the newest commits that touched each path, if any did."""
    by_tip = {f"t{index}": tip for index, tip in enumerate(tips)}

    def ask(batch: Sequence[str]) -> Query[list[tuple[str, list[_Edit]]]]:
        by_path = {f"p{index}": path for index, path in enumerate(batch)}
        fields = " ".join(f"{name}: history(first: {most}, path: ${name}) {{ {_EDITS} }}" for name in by_path)
        return Query(
            " ".join(f"{tip}: object(oid: ${tip}) {{ ... on Commit {{ {fields} }} }}" for tip in by_tip),
            {alias: ("GitObjectID", tip) for alias, tip in by_tip.items()}
            | {alias: ("String", path) for alias, path in by_path.items()},
            lambda answer: [
                (path, list(map(_as_edit, nodes)))
                for tip in by_tip
                for alias, path in by_path.items()
                if (nodes := required(answer[tip])[alias]["nodes"])
            ],
        )

    return client.query_in_batches("read the history of paths", sorted(paths), _PATHS_IN_A_QUERY, ask)


def _as_edit(node: Any) -> _Edit:
    return _Edit(node["committedDate"], node["oid"], [parent["oid"] for parent in node["parents"]["nodes"]])


def add_commit(
    client: Client, branch: str, parent: Commit | None, files: Mapping[str, str], message: str
) -> str:
    try:
        if parent:
            return _append(client, branch, parent, files, message)
        return _start_branch(client, branch, files, message)
    except StatusError as error:
        if error.permission:
            raise
        # A lost race and a ruleset's refusal can look alike, and then only the branch itself can tell.
        if "STALE_DATA" in error.types or _tip(client, branch) != (parent and parent.sha):
            raise BranchMovedError(f"the branch {branch} moved while a commit was being added") from None
        obstacles = (name for name in ancestors(branch) if _tip(client, name))
        if not parent and (obstacle := next(obstacles, None)):
            raise RefusedError(
                f"git allows no branch {branch} while there is a branch named {obstacle}; "
                "rename or delete that one"
            ) from None
        raise


def _append(client: Client, branch: str, parent: Commit, files: Mapping[str, str], message: str) -> str:
    """GraphQL does in one request what REST does in three, which also leaves a rival less time to cut in."""
    headline, _, body = message.partition("\n\n")
    additions = [
        {"path": path, "contents": base64.b64encode(text.encode(errors="replace")).decode()}
        for path, text in files.items()
    ]
    commit = {
        "branch": {"repositoryNameWithOwner": client.repository, "branchName": branch},
        "expectedHeadOid": parent.sha,
        "message": {"headline": headline, "body": body},
        "fileChanges": {"additions": additions},
    }

    def send() -> str:
        answer = required(client.graphql(APPEND, input=commit))
        return str(required(answer["createCommitOnBranch"])["commit"]["oid"])

    landed = partial(_find_landed, client, branch, parent, message)
    return client.write(f"commit to the branch {branch}", "contents", send, landed)


def _start_branch(client: Client, branch: str, files: Mapping[str, str], message: str) -> str:
    """Only REST makes a commit without a parent."""
    repo = client.repo
    entries = [InputGitTreeElement(path, "100644", "blob", text) for path, text in files.items()]
    tree = client.write("create a tree", "contents", lambda: repo.create_git_tree(entries))
    # With no author or committer named, GitHub signs a bot's commit.
    sha = client.write("create a commit", "contents", lambda: repo.create_git_commit(message, tree, []).sha)
    create = partial(repo.create_git_ref, f"refs/heads/{branch}", sha)
    landed = partial(_find_landed, client, branch, None, message)
    return client.write(f"create the branch {branch}", "contents", lambda: create().object.sha, landed)


def _find_landed(client: Client, branch: str, parent: Commit | None, message: str) -> str | None:
    """The commit that a request made although its answer was lost. Others may be on top of it by now."""
    ours = (parent.sha,) if parent else (), message.split()
    newest = next(read_log(client, branch), [])
    return next((commit.sha for commit in newest if (commit.parents, commit.message.split()) == ours), None)


def _tip(client: Client, branch: str) -> str | None:
    with ignoring(*NO_BRANCH):
        ref = client.repo.get_git_ref(f"heads/{branch}")
        return client.read(f"read the branch {branch}", "contents", lambda: ref.object.sha)
    return None
