"""Reading what runs have left on the host. Loading does so first, and publishing again to see a rival run."""

from collections.abc import Sequence
from itertools import islice

from lld_guard.hosts.protocol import CheckRun, Host, RefusedError
from lld_guard.lineage.index import Listing, read_entry
from lld_guard.lineage.layout import Origin
from lld_guard.repo.pull import Commit, Pull
from lld_guard.review.conversation import Conversation
from lld_guard.review.job import check_name
from lld_guard.review.rivals import Result

_MAX_LINEAGE_PAGES = 10


def read_conversation(host: Host, number: int) -> Conversation:
    comments = tuple(host.comments(number))
    authors = {comment.author for comment in comments if comment.body.startswith("<!-- lld-guard:")}
    return Conversation(comments, frozenset(filter(host.is_self, authors)))


def list_lineage(host: Host, ref: str, pull: Pull, name: str, *, is_thorough: bool = False) -> Listing:
    """Without `is_thorough`, only the newest hundred commits are searched."""
    newest: Sequence[Commit] = ()
    for count, page in enumerate(islice(host.log(ref), _MAX_LINEAGE_PAGES if is_thorough else 1), 1):
        newest = newest or page
        for commit in page:
            if (entry := read_entry(commit.message)) and entry.is_from(Origin(name, pull.number)):
                return Listing(newest, (commit, entry))
        if page and page[-1].date < pull.created_at:
            break
        if is_thorough and count == _MAX_LINEAGE_PAGES:
            return Listing(newest, is_cut=True)
    return Listing(newest)


def read_results(host: Host, sha: str, name: str) -> list[tuple[Result, CheckRun]]:
    """What jobs have published on a commit, oldest first. A pass by a waiver ends all before it."""
    results: list[tuple[Result, CheckRun]] = []
    for check in _finished_checks(host, sha, name):
        if result := Result.from_tag(check.tag):
            results.append((result, check))
        elif check.passed:
            results.clear()
    return results


def has_verdict(host: Host, sha: str, name: str) -> bool:
    return bool(_finished_checks(host, sha, name))


def _finished_checks(host: Host, sha: str, name: str) -> Sequence[CheckRun]:
    try:
        return host.finished_checks(sha, check_name(name))
    except RefusedError:
        # A token that may not read check runs has written none.
        return []
