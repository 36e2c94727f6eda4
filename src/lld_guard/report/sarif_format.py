"""SARIF 2.1.0, which code scanning and editors read."""

import re
import textwrap
import urllib.parse
from collections.abc import Iterator
from typing import Any

from lld_guard import __version__
from lld_guard.checker.catalogue import RULES
from lld_guard.findings import Finding, Fix, Severity, quote
from lld_guard.logs.results import UNKNOWN_TOOL
from lld_guard.report.formats import Style
from lld_guard.report.json_format import dump
from lld_guard.report.model import Report

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTICE: "note"}

Json = dict[str, Any]


def render(report: Report, style: Style) -> str:
    findings = [*report.findings, *(finding for finding, _ in report.waived)]
    notifications = [("error", report.error), ("note", report.advice), *(("note", n) for n in report.notes)]
    said = [{"level": level, "message": _message(text)} for level, text in notifications if text]
    invocation = {"executionSuccessful": report.error is None, "toolExecutionNotifications": said}
    examples = {finding.code: finding for finding in findings}
    rules = [_rule(examples[code]) for code in sorted(examples)]
    run: Json = {
        "tool": {"driver": {"name": "lld-guard", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
    }
    # An empty list would claim that all is well.
    if report.error is None:
        run["results"] = []
    document = dump({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})
    if report.error is not None or not findings:
        return document
    # Thousands of results, built and encoded all at once, take many times the memory of their text.
    results = ",\n".join(textwrap.indent(dump(result).rstrip(), " " * 8) for result in _results(report))
    head, _, tail = document.rpartition("[]")
    return f"{head}[\n{results}\n      ]{tail}"


def _rule(finding: Finding) -> Json:
    """Code scanning wants all three texts, and wants them the same from run to run."""
    if not finding.tool and (rule := RULES.get(finding.code)):
        summary, why = rule.page.summary, rule.page.why
        remedy = f"Run `lld-guard explain {rule.code}` for examples."
    else:
        source = quote(finding.tool) if finding.tool and finding.tool != UNKNOWN_TOOL else "lld-guard"
        summary = why = f"{quote(finding.code)}, as reported by {source}."
        remedy = "Each result says what failed, and how to fix it."
    return {
        "id": finding.code,
        "shortDescription": _message(summary),
        "fullDescription": _message(why),
        "help": _message(remedy),
    }


def _results(report: Report) -> Iterator[Json]:
    yield from map(_result, report.findings)
    for finding, waiver in report.waived:
        yield _result(finding) | {"suppressions": [{"kind": "external", "justification": waiver.reason}]}


def _result(finding: Finding) -> Json:
    parts = (finding.message, finding.detail, finding.guidance, finding.replacement)
    result: Json = {
        "ruleId": finding.code,
        "level": _LEVELS[finding.severity],
        "message": _message("\n".join(filter(None, parts))),
        "partialFingerprints": {"lldGuard/v1": finding.fingerprint},
    }
    # Code scanning demands a place and a line. What has no file is put at the repository's root.
    line = finding.line if finding.file else None
    region = {"startLine": line or 1} | ({"startColumn": finding.column} if line and finding.column else {})
    artifact = _artifact(finding.file or ".")
    location: Json = {"physicalLocation": {"artifactLocation": artifact, "region": region}}
    result["locations"] = [location]
    if finding.file and finding.fix:
        change = {"artifactLocation": artifact, "replacements": [_replacement(finding.fix)]}
        result["fixes"] = [{"artifactChanges": [change]}]
    if finding.test:
        location["logicalLocations"] = [{"fullyQualifiedName": finding.test, "kind": "function"}]
    if finding.tool:
        result["properties"] = {"tool": finding.tool}
    return result


def _message(text: str) -> Json:
    # In SARIF, `[words](target)` is a link unless its brackets are escaped.
    return {"text": re.sub(r"\[([^\[\]]*)\]\(", r"\\[\1\\](", text)}


def _artifact(path: str) -> Json:
    encoded = urllib.parse.quote(path, errors="surrogateescape")
    if re.match("[A-Za-z]:/", path):
        return {"uri": f"file:///{encoded.replace('%3A', ':', 1)}"}
    is_absolute = path.startswith("/")
    return {"uri": f"file://{encoded}"} if is_absolute else {"uri": encoded, "uriBaseId": "%SRCROOT%"}


def _replacement(fix: Fix) -> Json:
    """A region of whole lines stops before its last line end, which must go too if nothing replaces them."""
    if not fix.lines:
        return {"deletedRegion": {"startLine": fix.start, "endLine": fix.end + 1, "endColumn": 1}}
    region = {"startLine": fix.start, "endLine": fix.end}
    return {"deletedRegion": region, "insertedContent": {"text": "\n".join(fix.lines)}}
