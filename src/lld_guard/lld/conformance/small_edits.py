"""Edits so small that no design would list them, such as an import or a line in a registry."""

from collections.abc import Sequence

from rapidfuzz.distance import LCSseq

from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.repo.proposal import Change, Proposal, Unread

MAX_LINES = 4
MAX_FILES_READ = 50


def small_edits(changes: Sequence[Change], proposal: Proposal) -> set[str]:
    """The modified files that gain and lose at most MAX_LINES each. Only those with no patch are read."""
    edits = [change for change in changes if change.kind == "modify"]
    small = {change.path for change in edits if change.patch and _is_small_patch(change.patch)}
    if unknown := [change.path for change in edits if not change.patch][:MAX_FILES_READ]:
        before, after = proposal.read_before(unknown, MAX_BYTES), proposal.read(unknown, MAX_BYTES)
        small |= {path for path in unknown if _is_small_edit(before[path], after[path])}
    return small


def _is_small_patch(patch: str) -> bool:
    return max(patch.count("\n+"), patch.count("\n-")) <= MAX_LINES


def _is_small_edit(before: bytes | Unread, after: bytes | Unread) -> bool:
    if isinstance(before, Unread) or isinstance(after, Unread) or b"\0" in before or b"\0" in after:
        return False
    # A checkout may have other line ends than the repository.
    return LCSseq.distance(before.splitlines(), after.splitlines(), score_cutoff=MAX_LINES) <= MAX_LINES
