"""Publishing a report as a check run."""

from dataclasses import replace
from typing import Literal

from lld_guard.findings import Finding, Severity
from lld_guard.hosts.protocol import Annotation, CheckRun
from lld_guard.lineage.layout import DESIGN_NAME
from lld_guard.report.budget import clip
from lld_guard.report.escape import printable
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context, headline
from lld_guard.review.outcome import ShowCheck
from lld_guard.review.publish.progress import Progress

CHECK_NAME = "lld-guard"
MAX_ANNOTATIONS = 2_000
_LEVELS: dict[Severity, Literal["failure", "warning", "notice"]] = {
    Severity.ERROR: "failure",
    Severity.WARNING: "warning",
    Severity.NOTICE: "notice",
}


def show_check(progress: Progress, _: ShowCheck) -> None:
    host, snapshot = progress.host, progress.snapshot
    check = _check_run(progress.noted_report, progress.pages, progress.context)
    # The head may be a later commit of lineage files, and we may just have added another.
    heads = [progress.pull.head, progress.head] if snapshot.head else []
    for sha in dict.fromkeys((check.sha, *heads)):
        progress.context = replace(progress.context, check_url=host.add_check_run(replace(check, sha=sha)))
    if len(set(heads)) > 1:
        # Our commit may start no workflow, so the other names cannot be left to come back by themselves.
        for other in host.finished_checks(heads[0]):
            if other.name != check.name and other.name.partition(" / ")[0] == CHECK_NAME:
                host.add_check_run(replace(other, sha=progress.head))
    progress.shows_verdict = True


def check_name(name: str) -> str:
    return CHECK_NAME if name == DESIGN_NAME else f"{CHECK_NAME} / {name}"


def _check_run(report: Report, pages: Pages, context: Context) -> CheckRun:
    placed = [finding for finding in report.findings if finding.file]
    if len(placed) > MAX_ANNOTATIONS:
        report = report.with_notes(
            f"The first {MAX_ANNOTATIONS:,} of {len(placed):,} findings are annotated."
        )
    is_open = report.verdict is not None and report.verdict.reason is not None
    return CheckRun(
        name=check_name(context.name),
        sha=context.sha,
        passed=not report.exit_code,
        title=headline(report) + (": a person needs to decide" if is_open else ""),
        summary=pages.summary(report, context),
        annotations=tuple(map(_annotation, placed[:MAX_ANNOTATIONS])),
    )


def _annotation(finding: Finding) -> Annotation:
    parts = (finding.message, finding.detail, finding.guidance, finding.replacement)
    return Annotation(
        path=clip(finding.file or "", 4096),
        line=finding.line or 1,
        level=_LEVELS[finding.severity],
        title=clip(printable(": ".join(filter(None, (finding.code, finding.test)))), 250),
        message=clip(printable("\n".join(filter(None, parts))), 8_000) or finding.code,
        column=finding.column if finding.line else None,
    )
