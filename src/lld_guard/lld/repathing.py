"""Puts another path into a row's line, and changes nothing else."""

import re
from collections.abc import Mapping

from lld_guard.lld.claims.rows import Row
from lld_guard.lld.context import Design
from lld_guard.lld.markdown.text import tidy

_PLAIN_PATH = re.compile(r"[\w./@+=$*\[\]()-]+")


def repathed(design: Design, row: Row, corrections: Mapping[str, str]) -> str:
    """The row's line with other paths in place of those written; empty if that cannot be done exactly."""
    line = design.document.line(row.line)
    # The cell was read with its spaces and accents evened out, so it may not be in the line as it stands.
    start = line.find(row.cell)
    end = start + len(row.cell) if start >= 0 else len(line)
    start = max(start, 0)
    cell = line[start:end]
    for written, path in corrections.items():
        if "{" in written or not _PLAIN_PATH.fullmatch(path) or row.cell not in tidy(line):
            return ""
        # A link repeats the path in its target, after `../` or an address.
        place = rf"(?:(?<![\w./-])|(?<=\./)|(?<=/)(?=[^\s()]*\))){re.escape(written)}(?![\w/-]|\.\w)"
        cell, count = re.subn(place, path + "/" * written.endswith(("/", "\\")), cell)
        if not count:
            return ""
    return line[:start] + cell + line[end:]
