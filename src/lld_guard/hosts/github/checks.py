"""Publishing a verdict: as a check run, whose annotations GitHub takes 50 at a time, and as a status."""

import re
import uuid
from contextlib import suppress
from functools import partial
from typing import Any

from github.CheckRun import CheckRun as GitHubCheckRun
from github.GithubObject import NotSet

from lld_guard.hosts.github.client import Client
from lld_guard.hosts.protocol import Annotation, CheckRun, HostError, RefusedError, StatusState
from lld_guard.report.budget import clip
from lld_guard.wording import shorten

ANNOTATIONS_PER_REQUEST = 50
MAX_DESCRIPTION_CHARACTERS = 140
MAX_TITLE_BYTES = 255
MAX_MESSAGE_BYTES = 64_000


def add_check_run(client: Client, check: CheckRun) -> str:
    # An escaped path would name no file. The summary still shows such a finding.
    annotations = [_annotation(note) for note in check.annotations if _escaped(note.path) == note.path]
    starts = range(0, max(len(annotations), 1), ANNOTATIONS_PER_REQUEST)
    output = {"title": clip(_escaped(check.title), MAX_TITLE_BYTES), "summary": check.summary}
    bodies: list[dict[str, Any]] = [
        {"output": {**output, "annotations": annotations[start : start + ANNOTATIONS_PER_REQUEST]}}
        for start in starts
    ]
    verdict: dict[str, Any] = {"status": "completed", "conclusion": "success" if check.passed else "failure"}
    # A failure is final from the first request, so it cannot hang. Success waits for the last.
    bodies[-1 if check.passed else 0] |= verdict
    is_left_open = "conclusion" not in bodies[0]
    external_id = f"{uuid.uuid4().hex} {check.tag}".strip()
    opening: dict[str, Any] = {"external_id": external_id, "status": "in_progress"} | bodies[0]
    run = None
    try:
        create = partial(client.repo.create_check_run, check.name, check.sha, **opening)
        find = partial(_find_landed, client, check, external_id)
        run = client.write("create a check run", "checks", create, find)
        for start, body in zip(starts[1:], bodies[1:], strict=True):
            landed = partial(_has_more_annotations, client, run.id, start)
            client.write("update a check run", "checks", partial(run.edit, **body), landed)
    except HostError as error:
        if is_left_open and (run or not isinstance(error, RefusedError)):
            with suppress(HostError):
                if run := run or _find_landed(client, check, external_id):
                    # Without annotations: an update appends them, and the failed batch may have landed.
                    client.write("finish a check run", "checks", partial(run.edit, **verdict))
        raise
    return run.html_url or ""


def set_status(
    client: Client, sha: str, context: str, state: StatusState, description: str, target_url: str
) -> None:
    text = shorten(_escaped(" ".join(description.split())), MAX_DESCRIPTION_CHARACTERS)
    create = partial(client.repo.get_commit(sha).create_status, state, target_url or NotSet, text, context)
    client.write("set a commit status", "statuses", create)


def finished_checks(client: Client, sha: str, name: str | None = None) -> list[CheckRun]:
    query = {"check_name": name, "filter": "all"} if name else {}
    runs = sorted(_runs(client, sha, **query), key=lambda run: run.id)
    return [
        CheckRun(
            run.name,
            sha,
            run.conclusion == "success",
            run.output.title or run.name,
            run.output.summary or run.name,
            tag=(run.external_id or "").partition(" ")[2],
        )
        for run in (runs if name else {run.name: run for run in runs}.values())
        if run.conclusion in ("success", "failure")
    ]


def _find_landed(client: Client, check: CheckRun, external_id: str) -> GitHubCheckRun | None:
    """The run that a request made although its answer was lost."""
    runs = _runs(client, check.sha, check_name=check.name, filter="all")
    return next((run for run in runs if run.external_id == external_id), None)


def _has_more_annotations(client: Client, run_id: int, before: int) -> bool:
    run = client.repo.get_check_run(run_id)
    return client.read("read a check run", "checks", lambda: run.output.annotations_count > before)


def _runs(client: Client, sha: str, **query: str) -> list[GitHubCheckRun]:
    listing = client.repo.get_commit(sha).get_check_runs(**query)
    return client.items(f"list the check runs of {sha}", "checks", listing, lambda run: run)


def _escaped(text: str) -> str:
    """GitHub refuses characters beyond U+FFFF, which most emoji are."""
    return re.sub("[\U00010000-\U0010ffff]", lambda match: f"\\U{ord(match[0]):08x}", text)


def _annotation(annotation: Annotation) -> dict[str, str | int]:
    line = max(annotation.line, 1)
    column = annotation.column
    return {
        "path": annotation.path,
        "start_line": line,
        "end_line": line,
        **({"start_column": column, "end_column": column} if column else {}),
        "annotation_level": annotation.level,
        "title": clip(_escaped(annotation.title), MAX_TITLE_BYTES),
        "message": clip(_escaped(annotation.message or annotation.title), MAX_MESSAGE_BYTES),
    }
