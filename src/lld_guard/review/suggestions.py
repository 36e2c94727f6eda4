"""Certain fixes as review suggestions, each offered once."""

import re
from collections.abc import Iterable, Sequence

from lld_guard.findings import Finding, Fix, Severity
from lld_guard.hosts.protocol import Host, Suggestion
from lld_guard.report.budget import size
from lld_guard.report.pages import COMMENT_BYTES, Notice, Pages
from lld_guard.repository import Change
from lld_guard.review.conversation import Marker, read_marker

MAX_PER_PUSH = 10
_HUNK = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


def suggest(
    host: Host, number: int, sha: str, findings: Iterable[Finding], changes: Sequence[Change], pages: Pages
) -> None:
    patches = {change.path: change.patch or "" for change in changes}
    fixes = [
        (finding, finding.file, finding.fix)
        for finding in findings
        if finding.fix and finding.file in patches and finding.severity is not Severity.NOTICE
        if _is_in_one_hunk(finding.fix, patches[finding.file])
    ]
    if not fixes:
        return
    offered = [
        marker
        for comment in host.review_comments(number)
        if (marker := read_marker(comment.body)) and host.is_self(comment.author)
    ]
    if any(marker.tag == sha for marker in offered):
        return
    known = {marker.key for marker in offered}
    chosen: list[Suggestion] = []
    for finding, path, fix in fixes:
        # GitHub cannot apply two suggestions to one line together. The second waits for the next push.
        overlaps = any(s.path == path and s.start <= fix.end and fix.start <= s.end for s in chosen)
        if finding.fingerprint not in known and not overlaps and len(chosen) < MAX_PER_PUSH:
            body = f"{Marker('suggestion', finding.fingerprint, sha)}\n{pages.suggestion(finding, fix)}"
            if size(body) <= COMMENT_BYTES:
                chosen.append(Suggestion(path, fix.start, fix.end, body))
    if chosen:
        host.add_review(number, sha, pages.notice(Notice("review")), chosen)


def _is_in_one_hunk(fix: Fix, patch: str) -> bool:
    """One comment outside the diff would make GitHub refuse the whole review."""
    hunks = ((int(start), int(length or 1)) for start, length in _HUNK.findall(patch))
    return any(start <= fix.start and fix.end < start + length for start, length in hunks)
