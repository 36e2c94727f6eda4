"""The JSON report: complete, never truncated or grouped."""

import json
from dataclasses import asdict
from typing import Any

from lld_guard.findings import Finding, Severity
from lld_guard.report.formats import Style
from lld_guard.report.model import Report
from lld_guard.results import DocumentResult

VERSION = 1


def render(report: Report, style: Style) -> str:
    return dump(to_json(report))


def dump(value: object) -> str:
    # Printed in a workflow, a raw `##[` would be obeyed as a command. The escape reads back the same.
    return json.dumps(value, indent=2).replace("##[", "##\\u005b") + "\n"


def to_json(report: Report) -> dict[str, Any]:
    verdict, log = report.verdict, report.log
    blocking = {finding.fingerprint for finding in report.blocking}
    diagnostics = [
        _diagnostic(finding)
        | {"trend": verdict.trend(finding) if verdict and finding.fingerprint in blocking else None}
        for finding in report.findings
    ]
    diagnostics += [
        _diagnostic(finding) | {"severity": Severity.NOTICE, "waiver": asdict(waiver)}
        for finding, waiver in report.waived
    ]
    return {
        "version": VERSION,
        "status": report.status,
        "documents": [_document(each) for each in report.design.documents] if report.design else [],
        "diagnostics": diagnostics,
        "resolved": [asdict(each) for each in report.resolved],
        "breaker": verdict and {"state": verdict.state, "reason": verdict.reason, "attempt": verdict.attempt},
        "advice": report.advice or None,
        "waivers": [asdict(waiver) for waiver in report.waivers],
        "plan": [asdict(item) for item in report.design.plan] if report.design else [],
        "log": log and {"step": log.step, "tools": log.tools, "rerun": log.rerun, "bytes": log.log_bytes},
        "lineage": report.lineage,
        "notes": report.notes,
        "error": report.error,
    }


def _document(document: DocumentResult) -> dict[str, Any]:
    found = asdict(document)
    for tick in found["ticks"]:
        del tick["task"]
    return found


def _diagnostic(finding: Finding) -> dict[str, Any]:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "file": finding.file,
        "line": finding.line,
        "column": finding.column,
        "test": finding.test,
        "message": finding.message,
        "guidance": finding.guidance,
        "fingerprint": finding.fingerprint,
        "tool": finding.tool,
        "path": finding.subject,
        "candidates": finding.candidates,
        "replacement": finding.replacement or None,
        "fix": finding.fix and asdict(finding.fix),
        "detail": finding.detail or None,
        "category": finding.category,
        "category_url": finding.link or None,
        "log": finding.log and asdict(finding.log),
        "jobs": finding.jobs,
        "trend": None,
        "waiver": None,
    }
