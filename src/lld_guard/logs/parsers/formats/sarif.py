"""SARIF 2.1, read as a stream."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any
from urllib.parse import unquote

from lld_guard.logs.parsers.shared.json_stream import JsonStream, dig, each, text
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import (
    BrokenReportError,
    Failure,
    MemoryBudget,
    Parser,
    Place,
    number,
    severity,
)


def read(cursor: Cursor) -> Iterator[Failure]:
    with closing(JsonStream(cursor)) as stream:
        for key in stream.members():
            if key == "runs":
                for _ in stream.items():
                    yield from _run(stream)
            else:
                stream.skip()


def _run(stream: JsonStream) -> Iterator[Failure]:
    """A result without a level takes its rule's, and the rules may come after the results."""
    rules: dict[str, Any] | None = None
    waiting: list[Any] = []
    budget = MemoryBudget()
    for key in stream.members():
        if key == "tool":
            rules = _rules(stream.value())
        elif key == "results":
            for result in stream.values():
                if rules is None and not dig(result, "level") and budget.admits(repr(result)):
                    waiting.append(result)
                else:
                    yield from _failure(result, rules or {})
        else:
            stream.skip()
    for result in waiting:
        yield from _failure(result, rules or {})
    levels = {text(rule, "defaultConfiguration", "level") for rule in (rules or {}).values()}
    if budget.left <= 0 and "error" in levels:
        raise BrokenReportError("too many of its results come before the rules that give their levels")


def _rules(tool: Any) -> dict[str, Any]:
    """By id, and the driver's by index too."""
    own = each(tool, "driver", "rules")
    added = [rule for extension in each(tool, "extensions") for rule in each(extension, "rules")]
    return {
        **{f"#{index}": rule for index, rule in enumerate(own)},
        **{text(r, "id"): r for r in (*added, *own)},
    }


def _failure(result: Any, rules: dict[str, Any]) -> Iterator[Failure]:
    suppressed = any(text(entry, "status") in ("", "accepted") for entry in each(result, "suppressions"))
    if suppressed or text(result, "kind") not in ("", "fail") or text(result, "baselineState") == "absent":
        return
    code = text(result, "ruleId") or text(result, "rule", "id")
    rule = rules.get(code or f"#{dig(result, 'ruleIndex')}")
    template = text(result, "message", "text") or text(
        rule, "messageStrings", text(result, "message", "id"), "text"
    )
    message = re.sub(
        r"\{(\d{1,3})\}", lambda slot: text(result, "message", "arguments", int(slot[1])) or slot[0], template
    )
    location = dig(result, "locations", 0, "physicalLocation")
    uri = text(location, "artifactLocation", "uri")
    line, column = (number(dig(location, "region", key)) for key in ("startLine", "startColumn"))
    level = text(result, "level") or text(rule, "defaultConfiguration", "level") or "warning"
    place = Place(uri if uri.startswith("file:") else unquote(uri), line, column)
    yield Failure("sarif", message, code or text(rule, "id"), severity(level), [place])


PARSER = Parser(
    ("sarif",),
    read,
    starts=r'\{\s*+"(?:\$schema"\s*:\s*"[^"]*sarif|version"\s*:\s*"2\.1\.0"\s*,\s*"(?:runs|\$schema)"|runs"\s*:\s*\[)',
)
