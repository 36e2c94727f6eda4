"""Adds the source lines around the findings that will be shown."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from lld_guard.decoding import decode_stream
from lld_guard.findings import Finding
from lld_guard.logs.findings.grouping import SHOWN, group, shown_findings
from lld_guard.logs.findings.paths import Paths
from lld_guard.logs.findings.wording import MAX_DETAIL_LINE
from lld_guard.redact import redact
from lld_guard.wording import shorten

ReadFiles = Callable[[Collection[str]], Mapping[str, bytes]]
LARGEST_FILE = 2_000_000


def with_context(
    findings: Sequence[Finding], paths: Paths, read_files: ReadFiles, lines: int
) -> list[Finding]:
    """A log can name any path, so only files that the repository tracks are ever asked for."""
    firsts = (alike[0] for alike in group(shown_findings(findings))[:SHOWN])
    shown = {
        id(each): each.file for each in firsts if each.file and each.line and paths.is_tracked(each.file)
    }
    contents = read_files(sorted(set(shown.values()))) if shown else {}
    texts = {path: _lines(data) for path, data in contents.items()}
    return [
        replace(finding, excerpt=_excerpt(texts.get(shown[id(finding)], []), finding.line or 0, lines))
        if id(finding) in shown
        else finding
        for finding in findings
    ]


def _lines(data: bytes) -> list[str]:
    if b"\0" in data or len(data) > LARGEST_FILE:
        return []
    # Redacted whole: three lines from the middle of a private key do not look like one.
    return redact("".join(decode_stream([data]))).removesuffix("\n").split("\n")


def _excerpt(text: Sequence[str], line: int, reach: int) -> tuple[tuple[int, str], ...]:
    if line > len(text):
        return ()
    numbers = range(max(1, line - reach), min(len(text), line + reach) + 1)
    return tuple((number, shorten(text[number - 1].rstrip(), MAX_DETAIL_LINE)) for number in numbers)
