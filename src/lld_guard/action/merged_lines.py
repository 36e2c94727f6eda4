"""Lines that a tool reported on GitHub's test merge commit, as lines of the pull request's head.

The two differ only in files that the base branch has changed since the pull request left it.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from lld_guard.findings import Finding, plural
from lld_guard.review.load.proposal import HostedProposal

ReadTested = Callable[[str], bytes | None]
"""A file as the tool saw it; None if that is not known."""

# Reading one may cost a request, and comparing takes quadratic time at worst.
MAX_FILES = 5
MAX_BYTES = 1 << 18
_CHECKOUT = re.compile(
    rb"HEAD is now at ([0-9a-f]{7,64})(?: Merge ([0-9a-f]{40,64}) into ([0-9a-f]{40,64})\s|\s)"
)
_CHECKOUT_BYTES = 300


def relocated(findings: list[Finding], proposal: HostedProposal, read_tested: ReadTested) -> list[Finding]:
    """A finding whose line cannot be found in the head keeps its file and loses its line."""
    paths = list(dict.fromkeys(finding.file for finding in findings if finding.file and finding.line))
    commits = proposal.comparison.merge_base, proposal.comparison.base_tip
    if not paths or commits[0] == commits[1]:
        return findings
    before, now = proposal.trees.holding(commits, paths)
    differing = [path for path in paths if before.get(path) != now.get(path)]
    lines: dict[str | None, dict[int, int]] = {path: {} for path in differing}
    for path, head in proposal.read(differing[:MAX_FILES], MAX_BYTES).items():
        if isinstance(head, bytes) and (tested := read_tested(path)) and len(tested) <= MAX_BYTES:
            lines[path] = _same_lines(tested, head)
    if unmapped := sum(not known for known in lines.values()):
        files = plural(unmapped, "file")
        proposal.notes.append(f"No lines are given in {files} that the base has changed too.")
    return [_moved(f, lines[f.file].get(f.line)) if f.line and f.file in lines else f for f in findings]


def _same_lines(tested: bytes, head: bytes) -> dict[int, int]:
    blocks = SequenceMatcher(None, tested.splitlines(), head.splitlines()).get_matching_blocks()
    return {old + step: new + step for old, new, size in blocks for step in range(1, size + 1)}


def _moved(finding: Finding, line: int | None) -> Finding:
    return replace(finding, line=line, logged_line=finding.line, column=finding.column if line else None)


class CheckoutWatcher:
    """Finds in a job's log, as it passes by, which commit actions/checkout gave to the job."""

    def __init__(self, head: str) -> None:
        self._head = head.encode()
        self.commit: str | None = None
        """Abbreviated: the head itself, or a merge of it."""
        self.merged_into = ""

    def watch(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        end = b""
        for chunk in chunks:
            if self.commit is None:
                found, head = _CHECKOUT.finditer(text := end + chunk), self._head
                if ours := next((m for m in found if m[2] == head or head.startswith(m[1])), None):
                    self.commit, self.merged_into = ours[1].decode(), (ours[3] or b"").decode()
                end = text[-_CHECKOUT_BYTES:]
            yield chunk
