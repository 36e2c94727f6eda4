"""What the action leaves with the runner: its log, the job summary, the report file and the outputs."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lld_guard.findings import Severity
from lld_guard.report.escape import output_entry, workflow_command
from lld_guard.report.formats import Style, render
from lld_guard.report.pages import JOB_SUMMARY_BYTES
from lld_guard.review.publish.publisher import Published


def tell_runner(published: Published, environment: Mapping[str, str]) -> None:
    pages, context = published.pages, published.context
    summary = pages.summary(published.report, context, JOB_SUMMARY_BYTES)
    prompt = pages.prompt(published.report, context)
    warnings = (*published.warnings, *pages.problems)
    report = published.report.with_notes(*warnings)

    for warning in warnings:
        print(workflow_command("warning", warning, title="lld-guard"))
    for notice in published.notices:
        print(workflow_command("notice", notice, title="lld-guard"))
    quiet = replace(report, notes=tuple(note for note in report.notes if note not in warnings))
    # The log annotates the findings only where no check run does, or each would show twice.
    must_annotate = report.error is not None or (bool(report.findings) and not context.check_url)
    print(render(quiet, "github" if must_annotate else "text", Style()).rstrip("\n"))

    descriptor, report_path = tempfile.mkstemp(".json", "lld-guard-", environment.get("RUNNER_TEMP") or None)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(render(report, "json", Style()))
    verdict = report.verdict
    outputs = {
        "status": report.status,
        "errors": report.count(Severity.ERROR),
        "warnings": report.count(Severity.WARNING),
        "attempt": verdict.attempt if verdict else 0,
        "breaker": verdict.state if verdict else "closed",
        "reason": (verdict and verdict.reason) or "",
        "report": report_path,
        "agent-prompt": prompt,
        "lineage": report.lineage or "",
    }
    _append(environment.get("GITHUB_OUTPUT"), "".join(output_entry(k, str(v)) for k, v in outputs.items()))
    _append(environment.get("GITHUB_STEP_SUMMARY"), f"{summary}\n")


def _append(path: str | None, text: str) -> None:
    if path:
        with Path(path).open("a", encoding="utf-8", newline="\n") as file:
            file.write(text)
