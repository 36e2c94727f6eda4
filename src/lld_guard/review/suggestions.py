"""The step that offers certain fixes as review suggestions, each once."""

import re
from collections.abc import Collection, Iterator, Sequence

from lld_guard.findings import Finding, Fix, Severity
from lld_guard.hosts.protocol import Comment, Suggestion
from lld_guard.report.budget import size
from lld_guard.report.pages import COMMENT_BYTES, Notice
from lld_guard.review.conversation import Marker, read_marker
from lld_guard.review.publication import Publication

MAX_PER_PUSH = 10
_HUNK = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


def suggest(run: Publication) -> None:
    fixes = list(_fixes_in_diff(run))
    if not fixes:
        return
    # A first push has few requests to spare. Nothing can be there yet, and a rival run shows itself
    # when both write the comment.
    is_first = run.report.lineage is not None and not (run.memory.state.revision or run.pull.review_comments)
    offered = [] if is_first else [marker for marker, _ in _offered(run)]
    if any(marker.tag == run.sha for marker in offered):
        return
    if chosen := _choose(run, fixes, {marker.key for marker in offered}):
        run.host.add_review(run.pull.number, run.sha, run.pages.notice(Notice("review")), chosen)
        if not is_first:
            withdraw_repeats(run)


def _fixes_in_diff(run: Publication) -> Iterator[tuple[Finding, str, Fix]]:
    """One comment outside the diff would make GitHub refuse the whole review."""
    patches = {change.path: change.patch for change in run.examiner.proposal.changes}
    for finding in run.report.findings:
        if (fix := finding.fix) and finding.file and finding.severity is not Severity.NOTICE:
            hunks = [(int(s), int(n or 1)) for s, n in _HUNK.findall(patches.get(finding.file) or "")]
            if any(start <= fix.start and fix.end < start + length for start, length in hunks):
                yield finding, finding.file, fix


def _choose(
    run: Publication, fixes: Sequence[tuple[Finding, str, Fix]], known: Collection[str]
) -> list[Suggestion]:
    chosen: list[Suggestion] = []
    for finding, path, fix in fixes:
        # GitHub cannot apply two suggestions to one line together. The second waits for the next push.
        overlaps = any(s.path == path and s.start <= fix.end and fix.start <= s.end for s in chosen)
        if finding.fingerprint not in known and not overlaps and len(chosen) < MAX_PER_PUSH:
            body = (
                f"{Marker('suggestion', finding.fingerprint, run.sha)}\n{run.pages.suggestion(finding, fix)}"
            )
            if size(body) <= COMMENT_BYTES:
                chosen.append(Suggestion(path, fix.start, fix.end, body))
    return chosen


def _offered(run: Publication) -> list[tuple[Marker, Comment]]:
    return [
        (marker, comment)
        for comment in run.host.review_comments(run.pull.number)
        if (marker := read_marker(comment.body)) and run.host.is_self(comment.author)
    ]


def withdraw_repeats(run: Publication) -> None:
    """Another run may have posted the same in the meantime. The older one stays."""
    seen = set()
    for marker, comment in _offered(run):
        if marker.key in seen:
            run.host.delete_review_comment(comment.id)
        seen.add(marker.key)
