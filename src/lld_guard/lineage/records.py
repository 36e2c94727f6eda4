"""The files that a run adds to the lineage. No I/O: a host or a folder stores them."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from lld_guard.findings import Finding
from lld_guard.lineage.layout import MAX_DRAFTS, Origin, draft_path
from lld_guard.report.formats import Style, render
from lld_guard.report.json_format import to_json
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from lld_guard.results import DesignResult, DocumentResult
from lld_guard.state import codec as state_codec
from lld_guard.state.model import State

VERSION = 1


@dataclass(frozen=True, slots=True)
class Records:
    files: dict[str, str]
    state: State
    """What the state becomes once the files are stored."""
    snapshot: str = ""
    """The one file that holds a copy of that state."""
    subject: str = ""
    """What they record, in a few words."""
    notes: tuple[str, ...] = ()
    """For the report, if a document has used up its drafts."""


def pending_records(state: State, report: Report, origin: Origin, pages: Pages, context: Context) -> Records:
    """All that `state` has and the lineage lacks: its newest attempt, and its events."""
    records: dict[str, dict[str, Any]] = {}
    files: dict[str, str] = {}
    drafts, attempts, notes = dict(state.drafts), state.history.attempts, []
    header = {"version": VERSION, "name": origin.name, "pull": origin.pull, "branch": origin.branch or None}

    is_attempt = report.blocking and not report.other_causes
    if is_attempt and attempts and not attempts[-1].record and attempts[-1].sha == state.history.head:
        attempt = attempts[-1]
        for folder, part in _by_folder(report, origin).items():
            if drafts.get(folder, 0) >= MAX_DRAFTS:
                notes = [f"The lineage keeps only the first {MAX_DRAFTS} drafts of each design."]
                continue
            drafts[folder] = draft = drafts.get(folder, 0) + 1
            path = draft_path(folder, draft, attempt.sha)
            files[f"{path}.md"] = pages.record(part, replace(context, sha=attempt.sha))
            facts = {"kind": "attempt", "revision": state.revision, "sha": attempt.sha, "draft": draft}
            records[f"{path}.json"] = header | facts | _findings(part) | {"version": VERSION}
        attempts = (*attempts[:-1], replace(attempt, record=next(iter(files), "")))

    documents = report.design.documents if report.design else ()
    folders = list(drafts) or [origin.document_folder(documents[0]) if documents else origin.folder]
    for event in state.unsaved:
        for folder in folders:
            records[origin.event_path(folder, event.kind, event.revision, event.sha)] = header | asdict(event)

    saved = replace(state, drafts=drafts, unsaved=(), history=replace(state.history, attempts=attempts))
    snapshot = next(iter(records), "")
    subjects = [f"attempt {attempts[-1].number}"] if files else []
    subject = ", ".join(dict.fromkeys(subjects + [event.kind for event in state.unsaved]))
    if snapshot:
        records[snapshot]["state"] = state_codec.encode(saved)
    files |= {path: json.dumps(record, indent=2) + "\n" for path, record in records.items()}
    return Records(files, saved, snapshot, subject, tuple(notes))


def read_snapshot(content: bytes) -> State:
    """Raises what `state_codec.decode` does."""
    try:
        encoded = json.loads(content)["state"]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise state_codec.DamagedStateError("not a record with a state") from error
    return state_codec.decode(str(encoded))


def _findings(report: Report) -> dict[str, Any]:
    summary_bytes = len(render(report, "text", Style()).encode()) if report.log else None
    return to_json(report) | {"fail_on": report.fail_on, "summary_bytes": summary_bytes}


def _by_folder(report: Report, origin: Origin) -> dict[str, Report]:
    """The part of the report for each folder that has a blocking finding."""
    if report.design is None:
        return {origin.folder: report}
    folders = {document.path: origin.document_folder(document) for document in report.design.documents}
    documents: dict[str, list[DocumentResult]] = {}
    for document in report.design.documents:
        documents.setdefault(folders[document.path], []).append(document)
    findings: dict[str, list[Finding]] = {}
    for finding in report.findings:
        findings.setdefault(folders.get(finding.file or "", origin.folder), []).append(finding)
    parts = {
        folder: replace(report, findings=tuple(found), design=DesignResult(tuple(documents.get(folder, ()))))
        for folder, found in findings.items()
    }
    return {folder: part for folder, part in parts.items() if part.blocking}
