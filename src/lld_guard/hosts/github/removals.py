"""What a repository's history says of files that it no longer has, in at most four requests."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from lld_guard.hosts.github.client import Client, Query, required
from lld_guard.hosts.github.commits import MAX_LISTED_FILES
from lld_guard.hosts.protocol import HostError
from lld_guard.repo.proposal import Removal

_PATHS_IN_A_QUERY = 50
MAX_COMMITS = 2


def find_removals(client: Client, tips: Sequence[str], paths: Collection[str]) -> dict[str, Removal]:
    """The last commit that touched a missing path removed it."""
    query = partial(_last_commits, tips)
    batches = client.query_in_batches("read the history of paths", sorted(paths), _PATHS_IN_A_QUERY, query)
    found = {path: removal for batch in batches for path, removal in batch.items()}
    with suppress(HostError):
        for sha, _ in Counter(each.commit for each in found.values()).most_common(MAX_COMMITS):
            renames = client.read(f"read commit {sha}", "contents", partial(_renames, client, sha))
            found |= {
                path: replace(each, new_path=renames.get(path, ""))
                for path, each in found.items()
                if each.commit == sha
            }
    return found


def _last_commits(tips: Sequence[str], paths: Sequence[str]) -> Query[dict[str, Removal]]:
    """For the paths that ever existed."""
    by_tip = {f"t{index}": tip for index, tip in enumerate(tips)}
    by_path = {f"p{index}": path for index, path in enumerate(paths)}
    fields = " ".join(
        f"{alias}: history(first: 1, path: ${alias}) {{ nodes {{ oid committedDate }} }}" for alias in by_path
    )

    def newest(answer: Any) -> dict[str, Removal]:
        commits = sorted(
            (node["committedDate"], node["oid"], path)
            for tip in by_tip
            for alias, path in by_path.items()
            for node in required(answer[tip])[alias]["nodes"]
        )
        return {path: Removal(sha, time.partition("T")[0], None) for time, sha, path in commits}

    return Query(
        " ".join(f"{tip}: object(oid: ${tip}) {{ ... on Commit {{ {fields} }} }}" for tip in by_tip),
        {alias: ("GitObjectID", tip) for alias, tip in by_tip.items()}
        | {alias: ("String", path) for alias, path in by_path.items()},
        newest,
    )


def _renames(client: Client, sha: str) -> dict[str, str]:
    files = client.repo.get_commit(sha, commit_files_per_page=MAX_LISTED_FILES).files.get_page(0)
    return {file.previous_filename: file.filename for file in files if file.status == "renamed"}
