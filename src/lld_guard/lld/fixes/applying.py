"""Applies the certain fixes to the bytes of a document."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from lld_guard.decoding import decode
from lld_guard.findings import Finding, Fix
from lld_guard.lld.markdown.inline import LINE_END


def apply_fixes(content: bytes, findings: Iterable[Finding]) -> bytes | None:
    """Apply the fixes of one document's findings in one pass, and keep every other byte.

    None if the result cannot be written back exactly in the document's encoding.
    """
    decoded = decode(content)
    if "\0" in decoded.text:
        return None
    fixed = _fixed_text(decoded.text, [finding.fix for finding in findings if finding.fix])
    with suppress(UnicodeEncodeError):
        for mark in ("", "\ufeff"):
            if (mark + decoded.text).encode(decoded.encoding) == content:
                return (mark + fixed).encode(decoded.encoding)
    return None


def _fixed_text(text: str, fixes: Iterable[Fix]) -> str:
    """A fix is left out if an earlier one rewrites the same line."""
    parts = LINE_END.split(text)
    lines, ends = parts[::2], [*parts[1::2], ""]
    above: defaultdict[int, list[str]] = defaultdict(list)
    rewritten: dict[int, list[str]] = {}
    for fix in dict.fromkeys(fixes):
        if not 1 <= fix.start <= fix.end <= len(lines):
            continue
        inserted, changed = _edits(lines, fix)
        if rewritten.keys().isdisjoint(changed):
            above[fix.start - 1] += inserted
            rewritten.update(changed)

    pieces: list[str] = []
    for index, (old, end) in enumerate(zip(lines, ends, strict=True)):
        for line in [*above.get(index, ()), *rewritten.get(index, [old])]:
            pieces += [line, end or ends[index - 1] or "\n"]
    # The last line has no end, whichever line that now is.
    return "".join(pieces[:-1])


def _edits(lines: list[str], fix: Fix) -> tuple[list[str], dict[int, list[str]]]:
    """What goes above the fix's first line, and what becomes of the lines it really changes.

    Fixes repeat the lines that they only pass over. Leaving those out lets fixes overlap.
    """
    first, last = fix.start - 1, fix.end - 1
    old = tuple(lines[first : last + 1])
    if fix.lines[-len(old) :] == old:
        return list(fix.lines[: -len(old)]), {}
    if len(old) > 1 and fix.lines[1:] == old[:-1]:
        return [fix.lines[0]], {last: []}
    changed: dict[int, list[str]] = {index: [] for index in range(first, last + 1)}
    changed[first] = list(fix.lines)
    return [], changed
