"""Publishing a check run, whose annotations GitHub takes 50 at a time."""

import uuid
from contextlib import suppress
from typing import Any

from lld_guard.hosts.github import replies
from lld_guard.hosts.github.client import Client, encoded, parse
from lld_guard.hosts.protocol import Annotation, CheckRun, HostError, RefusedError
from lld_guard.report.budget import clip

ANNOTATIONS_PER_REQUEST = 50
MAX_TITLE_BYTES = 255
MAX_MESSAGE_BYTES = 64_000


def add_check_run(client: Client, check: CheckRun) -> str:
    annotations = [_annotation(annotation) for annotation in check.annotations]
    starts = range(0, max(len(annotations), 1), ANNOTATIONS_PER_REQUEST)
    output = {"title": clip(check.title, MAX_TITLE_BYTES), "summary": check.summary}
    bodies: list[dict[str, Any]] = [
        {"output": {**output, "annotations": annotations[start : start + ANNOTATIONS_PER_REQUEST]}}
        for start in starts
    ]
    verdict = {"status": "completed", "conclusion": "success" if check.passed else "failure"}
    # A failure is final from the first request, so it cannot hang. Success waits for the last.
    bodies[-1 if check.passed else 0] |= verdict
    is_left_open = "conclusion" not in bodies[0]
    external_id = uuid.uuid4().hex
    opening = {"name": check.name, "head_sha": check.sha, "external_id": external_id, "status": "in_progress"}
    run = None
    try:
        run = parse(replies.CheckRun, client.write("POST", "check-runs", "checks", opening | bodies[0]))
        for body in bodies[1:]:
            client.write("PATCH", f"check-runs/{run.id}", "checks", body)
    except HostError as error:
        if is_left_open and (run or not isinstance(error, RefusedError)):
            with suppress(HostError):
                if run := run or _find(client, check, external_id):
                    # Without annotations: an update appends them, and the failed batch may have landed.
                    client.write("PATCH", f"check-runs/{run.id}", "checks", verdict)
        raise
    return run.html_url or ""


def finished_checks(client: Client, sha: str) -> list[CheckRun]:
    pages = client.pages(replies.CheckRuns, f"commits/{encoded(sha)}/check-runs", "checks")
    newest = {
        run.name: run
        for run in sorted((run for page in pages for run in page.check_runs), key=lambda r: r.id)
    }
    return [
        CheckRun(name, sha, run.conclusion == "success", run.output.title or name, run.output.summary or name)
        for name, run in newest.items()
        if run.conclusion in ("success", "failure")
    ]


def _find(client: Client, check: CheckRun, external_id: str) -> replies.CheckRun | None:
    """The run that a request made although its answer was lost."""
    path = f"commits/{encoded(check.sha)}/check-runs"
    pages = client.pages(replies.CheckRuns, path, "checks", check_name=check.name, filter="all")
    return next((run for page in pages for run in page.check_runs if run.external_id == external_id), None)


def _annotation(annotation: Annotation) -> dict[str, str | int]:
    line = max(annotation.line, 1)
    column = annotation.column
    return {
        "path": annotation.path,
        "start_line": line,
        "end_line": line,
        **({"start_column": column, "end_column": column} if column else {}),
        "annotation_level": annotation.level,
        "title": clip(annotation.title, MAX_TITLE_BYTES),
        "message": clip(annotation.message or annotation.title, MAX_MESSAGE_BYTES),
    }
