"""How each earlier error of a change ended: fixed, or merely made to go away."""

import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from lld_guard.blame.places import Edits
from lld_guard.breaker.verdict import Verdict
from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import Finding, How, PastError, Severity, fingerprint, plural
from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.rules import design_removed
from lld_guard.logs.results import NO_TESTS
from lld_guard.repo.globs import matching
from lld_guard.repo.proposal import Proposal, Unread
from lld_guard.repo.tree import name_in
from lld_guard.report.model import Report, Resolved
from lld_guard.results import DesignResult, DocumentResult, RowResult
from lld_guard.state.model import MAX_PAST_ERRORS, Past, State
from lld_guard.wording import listing, shorten
from lld_guard.work.rules.check_weakened import MAX_BYTES_COMPARED, MAX_FILES_COMPARED, answers, whole_patches
from lld_guard.work.weakening import NARROWED, Weakening, find_weakenings, is_watched

_HASH = 4
_MAX_ROWS = 500
_MAX_TEXT = 300
_ALIKE = 0.6
_MAX_COMMITS = 2
_DODGES = ("test-removed", "test-skipped", "silenced", "weakened")
_Documents = Mapping[str, DocumentResult]


class Earlier(NamedTuple):
    """The code that an error was last seen in."""

    differing: Collection[str]
    own: Collection[str]
    """Those that the author has changed. What a merge of the base brought in is not their doing."""
    read: Callable[[Collection[str], int], Mapping[str, bytes | Unread]]


class Push(NamedTuple):
    sha: str
    edits: Edits
    endings: Mapping[str, How]
    designs: Mapping[str | None, DesignResult]


def find_endings(
    past: Past, findings: Sequence[Finding], proposal: Proposal, earlier: Callable[[str], Earlier]
) -> tuple[dict[str, How], list[str]]:
    """By fingerprint, how the tools' errors that are gone have ended, and a note on what was not read."""
    failing = {name for each in findings for name in (each.fingerprint, each.test) if name}
    gone: dict[str, list[PastError]] = {}
    for error in reversed(past.errors):
        if error.sha and failing.isdisjoint((error.fingerprint, error.test)):
            gone.setdefault(error.sha, []).append(error)
    found: dict[str, How] = {}
    for sha, errors in list(gone.items())[:_MAX_COMMITS]:
        # After a force push, the commit may be gone.
        with suppress(CouldNotCheckError):
            found |= _compare(errors, earlier(sha), proposal)
    count = sum(each.fingerprint not in found for errors in gone.values() for each in errors)
    note = f"For {plural(count, 'error')} that went away, not every change was searched for a weakened check."
    return found, [note] * bool(count)


def _compare(errors: Sequence[PastError], then: Earlier, now: Proposal) -> Iterator[tuple[str, How]]:
    wanted = files_to_compare(then.differing, errors)
    sides = (read(wanted[:MAX_FILES_COMPARED], MAX_BYTES_COMPARED) for read in (then.read, now.read))
    weakenings = find_weakenings(patches := whole_patches(*sides))
    for error in errors:
        theirs = (each for each in weakenings if error.is_in_change or each.path in then.own)
        if ways := {_way(each, error) for each in theirs if answers(each, error)}:
            yield error.fingerprint, min(ways, key=_DODGES.index)
        elif len(patches) == len(wanted):
            yield error.fingerprint, "fixed" if then.differing else "rerun"


def _way(weakening: Weakening, error: PastError) -> How:
    name = (error.test or "").rpartition("::")[2].partition("[")[0]
    kind = weakening.kind
    is_deselected = kind.target == "setting" or (kind == NARROWED and name in weakening.subject)
    return "test-skipped" if name and is_deselected else kind.how


def files_to_compare(paths: Collection[str], errors: Sequence[PastError]) -> list[str]:
    """Those that the errors name come first."""
    named = " ".join(f"{error.file} {error.test}" for error in errors)
    wanted = (path for path in paths if name_in(path) in named or is_watched(path) or path.endswith(".rs"))
    return sorted(wanted, key=lambda path: (name_in(path) not in named, path))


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
    state: State, report: Report, push: Push, removed: Sequence[str | None] = ()
) -> tuple[Past, Report]:
    """The past after this push, and the report with the errors that are gone. `removed` ones still fail."""
    past = state.past
    documents = {document.path: document for document in report.design.documents} if report.design else {}
    errors = [part for f in report.findings if f.severity is Severity.ERROR for part in f.per_path]
    # `design-removed` is not followed: the errors that the design had are reported instead.
    errors = [error for error in errors if error.code != design_removed.RULE.code]
    current = {_key(each): each for each in (_remember(error, documents, push) for error in errors)}
    prints = {(error.file, error.fingerprint) for error in current.values()}
    gone = [e for e in past.errors if _key(e) not in current and (e.file, e.fingerprint) not in prints]
    gone = [_ended(e, state, report, push) for e in _with_successors(gone, documents, past)]
    unproven = [error.test or "" for error in gone if error.sha and not error.how]
    resolved = (
        Resolved(each.code, each.file, each.path, _how_it_ended(each, report, documents, push), each.test)
        for each in gone
        if each.how or not each.sha
    )
    report = replace(report, resolved=tuple(resolved), has_unproven=bool(unproven))
    if unseen := sorted({*unproven} - {error.test for error in errors}):
        report = report.with_notes(f"{listing(unseen)} failed earlier, and may not have run this time.")
    if not report.blocking and (held := [each.test or each.code for each in gone if each.holds_breaker]):
        names = listing(held)
        why = f"The breaker stays open until a person resets it, since {names} went away without a fix."
        report = replace(report, verdict=Verdict(state.history)).with_notes(why)
    kept = (*gone, *current.values())
    failing = {error.file for error in errors}
    seen = [(path, _hashes(each.rows) if path in failing else "") for path, each in documents.items()]
    seen += [(path, rows) for path, rows in past.documents if path in removed]
    is_long = any(each.rows[_MAX_ROWS:] for path, each in documents.items() if path in failing)
    is_cut = past.is_cut or is_long or len(kept) > MAX_PAST_ERRORS
    return Past(kept[:MAX_PAST_ERRORS], tuple(seen) if kept or removed else (), is_cut), report


def _ended(error: PastError, state: State, report: Report, push: Push) -> PastError:
    """A tool's error with its ending. A test has none while something may have kept it from running."""
    if not (log := report.log):
        return error
    how: How | None = push.endings.get(error.fingerprint) or error.how or "fixed"
    errors = [each for each in log.findings if each.severity is Severity.ERROR]
    if error.test and error.sha and how not in _DODGES:
        has_run = any(each.tool == "coverage" or (each.test and each.tool == error.tool) for each in errors)
        has_run |= any(t.test == error.test and t.job in log.passed_jobs for t in state.failed_tests)
        if any(each.code == NO_TESTS for each in log.findings):
            how = "test-skipped"
        elif any(each.test == error.test for each in errors) or (errors and not has_run and not error.how):
            how = None
    holds = state.history.is_open and how in _DODGES and (error.holds_breaker or error.how not in _DODGES)
    # Once all passes, an honest fix is final, so its files need not be read again.
    is_final = how == "rerun" or (push.endings.get(error.fingerprint) == how == "fixed" and not errors)
    return replace(error, how=how, holds_breaker=holds, sha="" if is_final else error.sha)


def _remember(error: Finding, documents: _Documents, push: Push) -> PastError:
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
        sha=push.sha if error.tool else "",
        is_in_change=bool(error.tool) and push.edits.touch(error),
        tool=error.tool or "",
    )


def _key(error: PastError) -> tuple[str, str | None, str]:
    return error.code, error.file, error.path or error.fingerprint


def _hashes(rows: Sequence[RowResult]) -> str:
    """Never empty, so that it also marks a failing design that has no rows."""
    return " " + " ".join(dict.fromkeys(_hash(row.path or "") for row in _declared(rows)))


def _declared(rows: Sequence[RowResult]) -> list[RowResult]:
    """A row may be corrected to a path that a task or a sentence has named all along."""
    return [row for row in rows[:_MAX_ROWS] if row.path and row.strength == "declared"]


def _hash(path: str) -> str:
    return fingerprint(path)[:_HASH]


def _with_successors(errors: Sequence[PastError], documents: _Documents, past: Past) -> Iterator[PastError]:
    """At the push that takes an error's row away, see which new row stands for it."""
    before, taken = dict(past.documents), set[RowResult]()
    for error in errors:
        document = documents.get(error.file or "")
        if not document or not error.path or error.became is not None or _rows_for(error.path, document):
            yield error
            continue
        known = set(before.get(document.path, "").split())
        new = [row for row in _declared(document.rows) if _hash(row.path or "") not in known]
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


def _how_it_ended(error: PastError, report: Report, documents: _Documents, push: Push) -> How:
    def is_among(findings: Sequence[Finding]) -> bool:
        parts = (part for finding in findings for part in finding.per_path)
        alike = (each for each in parts if each.code == error.code and error.file in (None, each.file))
        return any(
            e.fingerprint == error.fingerprint or (e.subject and e.subject == error.path) for e in alike
        )

    if is_among([finding for finding, _ in report.waived]):
        return "waived"
    if report.design is None:
        return error.how or "fixed"
    document = documents.get(error.file or "")
    if document is None and (error.profile or (error.file is None and error.path and not documents)):
        return "document-removed"
    if document and error.path and (how := _how_row_ended(error, error.path, document)):
        return how
    as_before = push.designs.get(error.profile) if document and document.profile != error.profile else None
    hidden = (*report.findings, *report.design.silenced, *(as_before.findings if as_before else ()))
    return "silenced" if is_among(hidden) else "fixed"


def _how_row_ended(error: PastError, path: str, document: DocumentResult) -> How | None:
    rows = _rows_for(path, document) or _rows_for(error.became or "", document)
    declared = [row for row in rows if row.strength == "declared"]
    if not declared:
        return "dropped"
    was_wide = is_glob(path) or path.endswith("/")
    if declared[0].path != path and _is_glob_or_folder(declared[0]) and not was_wide:
        return "widened"
    was_to_exist = error.code == "path-missing"
    return "made-add" if was_to_exist and any(row.change == "add" for row in declared) else None
