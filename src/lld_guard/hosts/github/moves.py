"""Where a branch's history has moved files, in at most three requests."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

from lld_guard.hosts.github.client import Client
from lld_guard.hosts.github.commits import MAX_LISTED_FILES
from lld_guard.hosts.protocol import HostError

MAX_PATHS = 20
MAX_COMMITS = 2


def find_moves(client: Client, tip: str, paths: Collection[str]) -> dict[str, str]:
    """It only feeds advice, so a failure finds nothing."""
    moves: dict[str, str] = {}
    with suppress(HostError):
        last = _last_commits(client, tip, sorted(paths)[:MAX_PATHS]) if paths else {}
        for sha, _ in Counter(last.values()).most_common(MAX_COMMITS):
            renames = client.read(f"read commit {sha}", "contents", partial(_renames, client, sha))
            moves |= {old: new for old, new in renames.items() if last.get(old) == sha}
    return moves


def _last_commits(client: Client, tip: str, paths: Sequence[str]) -> dict[str, str]:
    """The commit that last touched each path, for those that ever existed."""
    aliases = {f"p{index}": path for index, path in enumerate(paths)}
    fields = " ".join(
        f"{alias}: history(first: 1, path: ${alias}) {{ nodes {{ oid }} }}" for alias in aliases
    )
    return client.query_repository(
        "read the history of paths",
        f"object(oid: $tip) {{ ... on Commit {{ {fields} }} }}",
        lambda found: {
            path: node["oid"] for alias, path in aliases.items() for node in found["object"][alias]["nodes"]
        },
        {"tip": ("GitObjectID", tip)} | {alias: ("String", path) for alias, path in aliases.items()},
    )


def _renames(client: Client, sha: str) -> dict[str, str]:
    files = client.repo.get_commit(sha, commit_files_per_page=MAX_LISTED_FILES).files.get_page(0)
    return {file.previous_filename: file.filename for file in files if file.status == "renamed"}
