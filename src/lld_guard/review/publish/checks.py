"""Publishing a verdict as a check run, and as the commit status that a branch can require.

A check run made with `GITHUB_TOKEN` can drop out of the merge box when its workflow runs again.
"""

from dataclasses import replace
from typing import Literal

from lld_guard.findings import Finding, Severity, plural
from lld_guard.hosts.protocol import Annotation, CheckRun, HostError, RefusedError, StatusState
from lld_guard.report.budget import clip
from lld_guard.report.escape import printable
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context, headline
from lld_guard.review.job import CHECK_NAME, check_name
from lld_guard.review.lookups import read_results
from lld_guard.review.outcome import KeepFailure, ShowCheck
from lld_guard.review.publish.publishing import Publishing
from lld_guard.review.rivals import Result, standing_failures

GATE = "lld-guard/gate"
MAX_ANNOTATIONS = 2_000
_LEVELS: dict[Severity, Literal["failure", "warning", "notice"]] = {
    Severity.ERROR: "failure",
    Severity.WARNING: "warning",
    Severity.NOTICE: "notice",
}


def show_check(run: Publishing, _: ShowCheck) -> None:
    snapshot, check = run.snapshot, _check_run(run.report, run.pages, run.context)
    if snapshot.job.reporter:
        check = replace(check, tag=Result(snapshot.job.reporter, check.passed).tag)
    # The head may be a later commit of lineage files, and we may just have added another.
    heads = [run.pull.head, run.head] if snapshot.head else []
    for sha in dict.fromkeys((check.sha, *heads)):
        if url := add_verdict(run, replace(check, sha=sha), is_error=run.report.error is not None):
            run.receipts.check_url = url
    if len(set(heads)) > 1:
        # Our commit may start no workflow, so the other names cannot be left to come back by themselves.
        for other in run.host.finished_checks(heads[0]):
            if other.name != check.name and other.name.partition(" / ")[0] == CHECK_NAME:
                add_verdict(run, replace(other, sha=run.head))


def keep_failure(run: Publishing, write: KeepFailure) -> None:
    job = run.snapshot.job
    published = read_results(run.host, job.sha, job.name)
    own = [write.own_pass] if write.own_pass else []
    standing = standing_failures([*(result for result, _ in published), *own])
    if standing and (own or published[-1][1].passed):
        add_verdict(run, replace(dict(published)[standing[-1]], tag=(own or standing)[-1].tag))


def add_verdict(run: Publishing, check: CheckRun, *, is_error: bool = False) -> str:
    """Gives the check run's address, if it was made. Either write stands in for the other if that fails."""
    url = ""
    with run.trying("the check run was not created"):
        url = run.host.add_check_run(check)
        run.receipts.shows_verdict = True
    context = GATE + check.name.removeprefix(CHECK_NAME).replace(" / ", "/", 1)
    state: StatusState = "success" if check.passed else "error" if is_error else "failure"
    with run.trying("the commit status was not set"):
        try:
            run.host.set_status(check.sha, context, state, check.title, url)
        except RefusedError as error:
            # Unless a permission is missing, an older status may still stand, so this fails the job.
            raise (error if error.permission else HostError(str(error))) from None
    return url


def _check_run(report: Report, pages: Pages, context: Context) -> CheckRun:
    placed = [finding for finding in report.findings if finding.file]
    if len(placed) > MAX_ANNOTATIONS:
        note = f"The first {MAX_ANNOTATIONS:,} of {len(placed):,} findings are annotated."
        report = report.with_notes(note)
    title = headline(report)
    if not report.blocking and (dodged := sum(each.how != "fixed" for each in report.resolved)):
        title += f", but {plural(dodged, 'earlier error')} went away without a fix"
    if report.verdict and report.verdict.reason:
        title += ": a person needs to decide"
    return CheckRun(
        name=check_name(context.name),
        sha=context.sha,
        passed=not report.exit_code,
        title=title,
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
