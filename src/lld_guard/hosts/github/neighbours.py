"""The other open pull requests, with the files that they change."""

from typing import Any

from lld_guard.hosts.github.client import PULLS, Client, Query, required
from lld_guard.hosts.github.retries import TooHeavyError
from lld_guard.hosts.protocol import HostError
from lld_guard.repo.proposal import Change, ChangeKind, Neighbour, Neighbourhood

MAX_PULLS = 100
MAX_FILES = 100
# Each time-out takes ten seconds and counts against the rate limit, so we give up after the last of these.
_PAGE_SIZES = (MAX_PULLS, 20, 5)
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
    is_fork = pull["isCrossRepository"]
    return Neighbour(pull["number"], is_fork, pull["headRefOid"], changes, pull["changedFiles"])
