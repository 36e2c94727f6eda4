"""One run of the action: from the environment to the log, the job summary, the outputs and the exit code."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lld_guard.action.dispatch import NothingToDo, choose
from lld_guard.action.inputs import Inputs, Runner
from lld_guard.errors import CouldNotCheckError, ExitCode, GuardError
from lld_guard.findings import Severity
from lld_guard.hosts.github.host import GitHubHost
from lld_guard.report.escape import output_entry, workflow_command
from lld_guard.report.formats import Style, render
from lld_guard.report.model import Report
from lld_guard.report.pages import JOB_SUMMARY_BYTES
from lld_guard.report.view import Context
from lld_guard.review.publish.publisher import Published
from lld_guard.review.run import report_failure, review

# These jobs show on the default branch, not on the pull request, so their own result tells nobody anything.
_REPORTING_EVENTS = ("issue_comment", "workflow_run")
_OUR_FAULT = "lld-guard has met a fault of its own. The job's log has the details"


def run_action(environment: Mapping[str, str]) -> ExitCode:
    runner = Runner(environment)
    try:
        inputs = Inputs(environment, runner)
        host = GitHubHost(
            api_url=runner.api_url,
            graphql_url=runner.graphql_url,
            server_url=runner.server_url,
            repository=runner.repository,
            token=inputs.token,
            login=inputs.login,
        )
        task = choose(host, runner, inputs)
    except GuardError as error:
        _tell_runner(Published(Report.failed(str(error))), environment)
        return error.exit_code
    if isinstance(task, NothingToDo):
        _tell_runner(Published(Report().with_notes(task.why), Context(inputs.job.name)), environment)
        return ExitCode.PASS

    try:
        pull = task.pull or (host.pull(task.number) if task.number else None)
        published = review(host, task.job, pull, task.summarize)
    except GuardError as error:
        _tell_runner(report_failure(host, task.job, task.number, error), environment)
        return error.exit_code
    except Exception:
        # A fault of ours must not leave an earlier pass standing. The command line reports it.
        _tell_runner(report_failure(host, task.job, task.number, CouldNotCheckError(_OUR_FAULT)), environment)
        raise

    is_reporter = runner.event_name in _REPORTING_EVENTS
    if published.outage and (is_reporter or not published.report.exit_code):
        # A green job would hide that the pull request still shows an older verdict, or none.
        report = replace(published.report, error=f"{published.outage} Run this job again.")
        published = replace(published, report=report)
    _tell_runner(published, environment)
    has_reported = is_reporter and published.shows_verdict and not published.outage
    return ExitCode.PASS if has_reported else published.report.exit_code


def _tell_runner(published: Published, environment: Mapping[str, str]) -> None:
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
