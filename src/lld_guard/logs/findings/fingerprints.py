"""Names a failure by what stays the same from one run to the next."""

import re
from collections.abc import Sequence
from functools import lru_cache

from lld_guard.findings import fingerprint

_VOLATILE = re.compile(
    "|".join(
        (
            r"(?:(?:/private)?/(?:var/)?tmp|/var/folders|[/\\](?:Temp|_temp))[/\\][^\s'\"`),]*",
            r"\d{4}-\d\d-\d\d(?:[T _][\d:._,]+(?:Z|[+-]\d\d:?\d\d)?)?",
            r"\b\d\d?:\d\d:\d\d(?:[.,]\d+)?",
            r"\b0x[0-9a-fA-F]{5,}",
            r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b",
            r"(?<![0-9A-Za-z])x?(?:(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,}|\d{10,}(?:\.\d+)?)(?![0-9A-Za-z])",
            r"(?<![\w.])(?:\d+m ?)?\d+(?:\.\d+)? ?(?:[nµum]?s|secs?|seconds?|milliseconds|minutes?)\b",
            r"(?<=[\w\]]):\d+(?::\d+)?\b",  # A line, or a port.
            r"\(\d+[,:]\d+\)",
            r"\b(?i:lines?|column|pid|port|process|goroutine|thread|seed|worker|id)[ =:#]{1,2}['\"]?\d+",
        )
    )
)
# Where a runner abridges a value depends on its length.
_ABRIDGED = re.compile(r"\S{0,40}\.\.\.\S+")
_WITHOUT_VALUES = re.compile(r"expect\(|Expected values to be|Difference \(|assertion `left")
_VALUE = re.compile(r"\s*+(?:[-+]|Expected|Received|left:|right:|.* !== )")


@lru_cache(maxsize=256)
def steady(text: str) -> str:
    """Without times, durations, addresses, ids, ports, line numbers and temporary paths."""
    if "..." in text:
        text = _ABRIDGED.sub("#", text)
    return " ".join(_VOLATILE.sub("#", text).replace("\\", "/").split())


def of_failure(file: str | None, test: str | None, code: str, message: str, detail: Sequence[str]) -> str:
    # In a test's name, numbers tell cases apart, so only addresses and a doctest's line go.
    name = re.sub(r"0x[0-9a-f]{8,}|\(line \d+\)$", "#", test or "")
    # The rest of the detail varies with the reporter's verbosity.
    values = filter(_VALUE.match, detail) if _WITHOUT_VALUES.match(message) else ()
    return fingerprint(steady(file or ""), name, code, steady(message), *map(steady, values))
