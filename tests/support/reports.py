"""Reports made by hand, for the tests of formats."""

from lld_guard.findings import Finding, Severity
from lld_guard.report.model import Report
from lld_guard.results import DesignResult, DocumentResult

LLD = "docs/lld/LLD-012.md"


def finding(severity="error", **fields):
    defaults = {
        "code": "path-missing",
        "message": "`a.py` is missing.",
        "fingerprint": "f",
        "file": LLD,
        "line": 7,
    }
    return Finding(severity=Severity(severity), **defaults | fields)


def design_report(*findings, waivers=(), silenced=0, **fields):
    document = DocumentResult(LLD, "feature", 12, (), silenced)
    return Report.of(DesignResult((document,), findings, **fields), waivers)
