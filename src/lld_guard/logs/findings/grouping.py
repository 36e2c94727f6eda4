"""Puts repeats of one problem together, for whatever is shown to a reader."""

from collections.abc import Iterable, Sequence

from lld_guard.findings import Finding, Severity
from lld_guard.logs.results import OTHER_STEP, UNEXPLAINED
from lld_guard.patterns import regex

SHOWN = 10
ABOUT_WARNINGS = regex(r"(?i)many warnings|max-warnings|warnings? (?:\w+ ){0,2}as errors?|Werror|\(0 errors")


def shown_findings(findings: Sequence[Finding]) -> Sequence[Finding]:
    """The errors, and other steps that failed. Warnings are only counted, unless they may be the cause."""
    errors = [finding for finding in findings if finding.severity is Severity.ERROR]
    may_be_cause = all(
        error.code == UNEXPLAINED
        and (not error.detail or ABOUT_WARNINGS.search(error.message + error.detail))
        for error in errors
    )
    milder = (finding for finding in findings if finding.severity is not Severity.ERROR)
    return [*errors, *(finding for finding in milder if may_be_cause or finding.code == OTHER_STEP)]


def group(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Findings that say the same thing, in the order in which each was first said."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        # The line that leads from a test to a shared cause differs, but the cause is one.
        detail = [line for line in finding.detail.split("\n") if not line.startswith("from ")]
        key = (finding.severity, finding.tool, finding.code, finding.message, *detail)
        groups.setdefault(key, []).append(finding)
    return list(groups.values())
