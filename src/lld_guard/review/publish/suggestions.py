"""Offering certain fixes as review suggestions, each once."""

from collections.abc import Collection, Sequence

from lld_guard.findings import Finding
from lld_guard.hosts.protocol import Suggestion
from lld_guard.repo.pull import Comment
from lld_guard.report.budget import size
from lld_guard.report.pages import COMMENT_BYTES, Notice, Pages
from lld_guard.review.conversation import Marker, read_marker
from lld_guard.review.outcome import Suggest
from lld_guard.review.publish.publishing import Publishing

MAX_PER_PUSH = 10


def suggest(run: Publishing, write: Suggest) -> None:
    snapshot, pull = run.snapshot, run.pull
    sha = snapshot.head or pull.head
    # A first push has few requests to spare. Nothing can be there yet, and a rival run shows itself
    # when both write the comment.
    is_first = bool(run.report.lineage) and not (snapshot.memory.state.revision or pull.review_comments)
    offered = [] if is_first else [marker for marker, _ in _offered(run)]
    if any(marker.tag == sha for marker in offered):
        return
    if chosen := _choose(write.findings, {marker.key for marker in offered}, sha, run.pages):
        run.host.add_review(pull.number, sha, run.pages.notice(Notice("review")), chosen)
        if len(chosen) == MAX_PER_PUSH < len(write.findings):
            run.receipts.notes += (f"At most {MAX_PER_PUSH} fixes are suggested for one push.",)
        if not is_first:
            withdraw_repeats(run)


def withdraw_repeats(run: Publishing) -> None:
    """Another run may have posted the same in the meantime. The older one stays."""
    seen = set()
    for marker, comment in _offered(run):
        if marker.key in seen:
            run.host.delete_review_comment(comment.id)
        seen.add(marker.key)


def _choose(findings: Sequence[Finding], known: Collection[str], sha: str, pages: Pages) -> list[Suggestion]:
    chosen: list[Suggestion] = []
    for finding in findings:
        fix, path = finding.fix, finding.file
        if not (fix and path) or finding.fingerprint in known or len(chosen) == MAX_PER_PUSH:
            continue
        # GitHub cannot apply two suggestions to one line together. The second waits for the next push.
        overlaps = any(s.path == path and s.start <= fix.end and fix.start <= s.end for s in chosen)
        body = f"{Marker('suggestion', finding.fingerprint, sha)}\n{pages.suggestion(finding, fix)}"
        if not overlaps and size(body) <= COMMENT_BYTES:
            chosen.append(Suggestion(path, fix.start, fix.end, body))
    return chosen


def _offered(run: Publishing) -> list[tuple[Marker, Comment]]:
    return [
        (marker, comment)
        for comment in run.host.review_comments(run.pull.number)
        if (marker := read_marker(comment.body)) and run.host.is_self(comment.author)
    ]
