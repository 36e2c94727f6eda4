"""Applies the certain fixes to the bytes of a document."""

from collections import defaultdict
from collections.abc import Iterable

from lld_guard.findings import Finding, Fix
from lld_guard.lld.markdown.encoding import Source, decode


def apply_fixes(content: bytes, findings: Iterable[Finding]) -> bytes:
    """Apply the fixes of one document's findings in one pass, and keep every other byte.

    A fix is left out if the document's encoding cannot spell it, or if another rewrites the same line.
    """
    source = decode(content)
    above: defaultdict[int, list[str]] = defaultdict(list)
    rewritten: dict[int, list[str]] = {}
    for fix in dict.fromkeys(finding.fix for finding in findings if finding.fix):
        if not 1 <= fix.start <= fix.end <= len(source.lines):
            continue
        try:
            inserted, changed = _edits(source, fix)
        except UnicodeEncodeError:
            continue
        if rewritten.keys().isdisjoint(changed):
            above[fix.start - 1] += inserted
            rewritten.update(changed)

    pieces: list[str] = []
    for index, (stored, end) in enumerate(zip(source.stored, source.ends, strict=True)):
        for line in [*above.get(index, ()), *rewritten.get(index, [stored])]:
            pieces += [line, end or source.ends[index - 1] or "\n"]
    # The last line has no end, whichever line that now is.
    return source.encode("".join(pieces[:-1]))


def _edits(source: Source, fix: Fix) -> tuple[list[str], dict[int, list[str]]]:
    """What goes above the fix's first line, and what becomes of the lines it really changes.

    Fixes repeat the lines that they only pass over. Leaving those out lets fixes overlap.
    """
    first, last = fix.start - 1, fix.end - 1
    old = tuple(source.lines[first : last + 1])
    if fix.lines[-len(old) :] == old:
        return [source.store(line, first) for line in fix.lines[: -len(old)]], {}
    if len(old) > 1 and fix.lines[1:] == old[:-1]:
        moved = source.stored[last] if fix.lines[0] == old[-1] else source.store(fix.lines[0], first)
        return [moved], {last: []}
    changed: dict[int, list[str]] = {index: [] for index in range(first, last + 1)}
    changed[first] = [source.store(line, first) for line in fix.lines]
    return [], changed
