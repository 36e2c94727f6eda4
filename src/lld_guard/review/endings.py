"""How each earlier error of a pull request ended: fixed, or merely made to go away."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

from lld_guard.blame.places import Edits
from lld_guard.findings import Finding, PastError, Severity, fingerprint
from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.rules import design_removed
from lld_guard.repo.globs import matching
from lld_guard.report.model import How, Report, Resolved
from lld_guard.results import DocumentResult, RowResult
from lld_guard.review.snapshot import Snapshot
from lld_guard.state.model import MAX_PAST_ERRORS, Past, State
from lld_guard.wording import shorten

_HASH = 4
_MAX_ROWS = 500
_MAX_TEXT = 300
_ALIKE = 0.6


def follow_documents(state: State, documents: Sequence[DocumentResult]) -> Past:
    """The past, with each design that has moved under its new name."""
    past, now = state.past, [document.path for document in documents]
    if not (past.errors or past.is_cut) and state.kind == "design" and state.history.attempts:
        # The first release kept only the breaker's marks, which name no document.
        marks = {mark.fingerprint: mark for attempt in state.history.attempts for mark in attempt.marks}
        file = now[0] if len(now) == 1 else None
        errors = (PastError(m.fingerprint, m.code, file, m.place or None) for m in marks.values())
        return Past(tuple(errors)[:MAX_PAST_ERRORS])
    before = dict(past.documents)
    gone, new = [path for path in before if path not in now], [path for path in now if path not in before]
    by_name = {posixpath.basename(path): path for path in new}
    moved = {path: by_name.get(posixpath.basename(path), path) for path in gone}
    if len(gone) == len(new) == 1:
        moved = {gone[0]: new[0]}
    return replace(
        past,
        errors=tuple(replace(error, file=moved.get(error.file or "", error.file)) for error in past.errors),
        documents=tuple((moved.get(path, path), rows) for path, rows in past.documents),
    )


def removed_documents(past: Past, documents: Sequence[DocumentResult]) -> list[str | None]:
    """The designs that failed at the last push and are no longer checked. None if the name is unknown."""
    now = {document.path for document in documents}
    if not past.documents:
        return [None] if past.errors and not now and all(e.file is None for e in past.errors) else []
    return [path for path, rows in past.documents if rows and path not in now]


def trace(
    past: Past, report: Report, snapshot: Snapshot, removed: Sequence[str | None] = ()
) -> tuple[Past, tuple[Resolved, ...]]:
    """The past after this push, and its errors that are gone. `removed` designs still count as failing."""
    documents = {document.path: document for document in report.design.documents} if report.design else {}
    errors = [part for f in report.findings if f.severity is Severity.ERROR for part in f.per_path]
    # `design-removed` is not followed: the errors that the design had are reported instead.
    errors = [error for error in errors if error.code != design_removed.RULE.code]
    edits = snapshot.edits
    current = {
        _key(each): each for each in (_remember(error, documents, snapshot, edits) for error in errors)
    }
    prints = {(error.file, error.fingerprint) for error in current.values()}
    gone = [e for e in past.errors if _key(e) not in current and (e.file, e.fingerprint) not in prints]
    gone = list(_with_successors(gone, documents, dict(past.documents)))
    resolved = tuple(
        Resolved(
            error.code, error.file, error.path, _how_it_ended(error, report, documents, snapshot), error.test
        )
        for error in gone
    )
    # Once all passes, an honest fix is final, so its files need not be read again.
    honest = {error for error, evasion in snapshot.evasions.items() if evasion is None and not errors}
    kept = (*(replace(e, sha="") if e.fingerprint in honest else e for e in gone), *current.values())
    failing = {error.file for error in errors}
    seen = [(path, _hashes(each.rows) if path in failing else "") for path, each in documents.items()]
    seen += [(path, rows) for path, rows in past.documents if path in removed]
    is_long = any(each.rows[_MAX_ROWS:] for path, each in documents.items() if path in failing)
    is_cut = past.is_cut or is_long or len(kept) > MAX_PAST_ERRORS
    return Past(kept[:MAX_PAST_ERRORS], tuple(seen) if kept or removed else (), is_cut), resolved


def _remember(
    error: Finding, documents: Mapping[str, DocumentResult], snapshot: Snapshot, edits: Edits
) -> PastError:
    document = documents.get(error.file or "")
    return PastError(
        error.fingerprint,
        shorten(error.code, _MAX_TEXT),
        error.file and shorten(error.file, _MAX_TEXT),
        error.subject and shorten(error.subject, _MAX_TEXT),
        error.line,
        error.candidates[:3],
        document.profile if document else None,
        test=error.test and shorten(error.test, _MAX_TEXT),
        sha=(snapshot.head or "") if error.tool and (error.test or error.file) else "",
        is_in_change=bool(error.tool) and edits.touch(error),
    )


def _key(error: PastError) -> tuple[str, str | None, str]:
    return error.code, error.file, error.path or error.fingerprint


def _hashes(rows: Sequence[RowResult]) -> str:
    """Never empty, so that it also marks a failing design that has no rows."""
    return " " + " ".join(dict.fromkeys(_hash(row.path) for row in rows[:_MAX_ROWS] if row.path))


def _hash(path: str) -> str:
    return fingerprint(path)[:_HASH]


def _with_successors(
    errors: Sequence[PastError], documents: Mapping[str, DocumentResult], before: Mapping[str, str]
) -> Iterator[PastError]:
    """At the push that takes an error's row away, see which new row stands for it."""
    taken: set[RowResult] = set()
    for error in errors:
        document = documents.get(error.file or "")
        if not document or not error.path or error.became is not None or _rows_for(error.path, document):
            yield error
            continue
        known = set(before.get(document.path, "").split())
        new = [row for row in document.rows[:_MAX_ROWS] if row.path and _hash(row.path) not in known]
        free = [row for row in new if row not in taken or _is_glob_or_folder(row)]
        best = max(free, key=partial(_likeness, error), default=None)
        if best and _likeness(error, best) >= _ALIKE:
            taken.add(best)
            yield replace(error, became=best.path)
        else:
            yield replace(error, became="")


def _likeness(error: PastError, row: RowResult) -> float:
    old, new = error.path or "", row.path or ""
    if new in error.candidates:
        return 2.0
    names = (posixpath.basename(path).partition(".")[0].lower() for path in (old, new))
    alike = SequenceMatcher(None, next(names), next(names)).ratio()
    return max(alike, _ALIKE if row.line == error.line or _covers(row, old) else 0)


def _is_glob_or_folder(row: RowResult) -> bool:
    return row.is_directory or is_glob(row.path or "")


def _covers(row: RowResult, path: str) -> bool:
    wide = (row.path or "").rstrip("/")
    return _is_glob_or_folder(row) and (path.startswith(f"{wide}/") or any(matching(wide, [path])))


def _rows_for(path: str, document: DocumentResult) -> list[RowResult]:
    return [row for row in document.rows if row.path and row.path.rstrip("/") == path.rstrip("/")]


def _how_it_ended(
    error: PastError,
    report: Report,
    documents: Mapping[str, DocumentResult],
    snapshot: Snapshot,
) -> How:
    def is_among(findings: Sequence[Finding]) -> bool:
        parts = (part for finding in findings for part in finding.per_path)
        alike = (each for each in parts if each.code == error.code and error.file in (None, each.file))
        return any(
            e.fingerprint == error.fingerprint or (e.subject and e.subject == error.path) for e in alike
        )

    if is_among([finding for finding, _ in report.waived]):
        return "waived"
    if report.design is None:
        return snapshot.evasions.get(error.fingerprint) or "fixed"
    document = documents.get(error.file or "")
    if document is None and (error.profile or (error.file is None and error.path and not documents)):
        return "document-removed"
    if document and error.path and (how := _how_row_ended(error, error.path, document)):
        return how
    as_before = (
        snapshot.designs.get(error.profile) if document and document.profile != error.profile else None
    )
    hidden = (*report.findings, *report.design.silenced, *(as_before.findings if as_before else ()))
    return "silenced" if is_among(hidden) else "fixed"


def _how_row_ended(error: PastError, path: str, document: DocumentResult) -> How | None:
    rows = _rows_for(path, document) or _rows_for(error.became or "", document)
    declared = [row for row in rows if row.strength == "declared"]
    if not declared:
        return "dropped"
    if (
        declared[0].path != path
        and _is_glob_or_folder(declared[0])
        and not (is_glob(path) or path.endswith("/"))
    ):
        return "widened"
    was_to_exist = error.code == "path-missing"
    return "made-add" if was_to_exist and any(row.change == "add" for row in declared) else None
