"""The other open pull requests, with the files that they change."""

from collections.abc import Collection, Sequence
from typing import Any

from lld_guard.hosts.github.client import PULLS, Client, Query, required
from lld_guard.hosts.github.retries import TooHeavyError
from lld_guard.hosts.protocol import HostError
from lld_guard.repo.proposal import Change, ChangeKind, Neighbour, Neighbourhood

MAX_PULLS = 100
MAX_FILES = 100
# Each time-out takes ten seconds and counts against the rate limit, so we give up after the last of these.
_PAGE_SIZES = (MAX_PULLS, 20, 5)
_FILES_IN_A_QUERY = 50
_KINDS: dict[str, ChangeKind] = {"ADDED": "add", "COPIED": "add", "DELETED": "delete", "RENAMED": "rename"}
_FIELDS = (
    "totalCount pageInfo { endCursor } nodes { number isCrossRepository headRefOid changedFiles "
    f"files(first: {MAX_FILES}) {{ nodes {{ path changeType }} }} }}"
)


def open_pulls(client: Client, base_branch: str) -> Neighbourhood:
    """The most recently updated. GraphQL does not tell a renamed file's old name."""
    found: list[Neighbour] = []
    sizes, total, cursor, cause = list(_PAGE_SIZES), MAX_PULLS, "", ""
    while not cause and len(found) < min(total, MAX_PULLS):
        try:
            query = _page(base_branch, sizes[0], cursor)
            page, total, cursor = client.query("list the open pull requests", query, can_shrink=True)
            found += page
            total = total if page else len(found)
        except HostError as error:
            if isinstance(error, TooHeavyError) and sizes[1:]:
                del sizes[0]
            elif found:
                cause = f": {error}"
            else:
                raise
    note = f"Of {total:,} open pull requests, only the {len(found)} last updated were compared{cause}."
    return Neighbourhood(tuple(found), note if total > len(found) else "")


def _page(base_branch: str, size: int, cursor: str) -> Query[tuple[list[Neighbour], int, str]]:
    def convert(repository: Any) -> tuple[list[Neighbour], int, str]:
        pulls = required(repository["pullRequests"])
        page = list(map(_neighbour, filter(None, pulls["nodes"])))
        return page, pulls["totalCount"], pulls["pageInfo"]["endCursor"]

    after = ", after: $cursor" if cursor else ""
    order = "orderBy: {field: UPDATED_AT, direction: DESC}"
    fields = f"pullRequests(states: OPEN, first: {size}{after}, baseRefName: $base, {order}) {{ {_FIELDS} }}"
    variables = {"base": ("String", base_branch)} | ({"cursor": ("String", cursor)} if cursor else {})
    return Query(fields, variables, convert, PULLS)


def _neighbour(pull: Any) -> Neighbour:
    files = filter(None, (pull["files"] or {}).get("nodes") or ())
    changes = tuple(Change(file["path"], _KINDS.get(file["changeType"], "modify")) for file in files)
    return Neighbour(
        pull["number"], pull["isCrossRepository"], pull["headRefOid"], changes, pull["changedFiles"]
    )


def read_texts(client: Client, files: Collection[tuple[str, str]]) -> dict[tuple[str, str], bytes]:
    """By commit and path. A file that is absent, binary or too long for GraphQL is left out."""

    def ask(batch: Sequence[tuple[str, str]]) -> Query[dict[tuple[str, str], bytes]]:
        aliases = {f"f{index}": file for index, file in enumerate(batch)}

        def convert(objects: Any) -> dict[tuple[str, str], bytes]:
            blobs = {file: objects[alias] or {} for alias, file in aliases.items()}
            whole = (
                file
                for file, blob in blobs.items()
                if blob.get("text") is not None and not blob["isTruncated"]
            )
            return {file: blobs[file]["text"].encode(errors="replace") for file in whole}

        fields = " ".join(
            f"{each}: object(expression: ${each}) {{ ... on Blob {{ text isTruncated }} }}"
            for each in aliases
        )
        return Query(fields, {alias: ("String", ":".join(file)) for alias, file in aliases.items()}, convert)

    batches = client.query_in_batches(
        "read other pull requests' designs", list(files), _FILES_IN_A_QUERY, ask
    )
    return {file: text for batch in batches for file, text in batch.items()}
