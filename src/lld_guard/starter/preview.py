"""What the gate would say about a repository's newest designs."""

from collections.abc import Iterator

from lld_guard.findings import Severity, plural
from lld_guard.report.model import Report
from lld_guard.wording import shorten


def preview(report: Report, total: int) -> Iterator[str]:
    """`report` is about the newest few of `total` designs."""
    documents = report.design.documents if report.design else ()
    failing = {finding.file for finding in report.blocking}
    among = f"of the newest {len(documents)}, " if total > len(documents) else ""
    yield f"Found {plural(total, 'design')}; {among}{len(failing) or 'none'} would fail if proposed today."
    for document in documents:
        own = [f for f in report.findings if f.file == document.path and f.severity is not Severity.NOTICE]
        errors = sum(finding.severity is Severity.ERROR for finding in own)
        counts = [plural(n, noun) for n, noun in ((errors, "error"), (len(own) - errors, "warning")) if n]
        facts = ", ".join([f"{plural(len(document.rows), 'file claim')} checked", *counts])
        yield f"  {'fail' if errors else 'pass'}  {document.path}: {facts}"
        for first in own[:1]:
            yield f"        line {first.line or 1}: {shorten(f'{first.message} {first.guidance}', 200)}"
    if report.count(Severity.ERROR) or report.count(Severity.WARNING):
        yield "`lld-guard check .` shows all. Errors that are merged already block no later pull request."
    if any(each.rows and all(row.strength == "stated" for row in each.rows) for each in documents):
        yield (
            "A wrong path in a task or sentence only gets a warning, which stops no pull request or agent. "
            "To make it block, set `rules: {reference-missing: error}`."
        )
