"""Where plans stand: for each, its tasks, its false ticks, and its open tasks whose files have gone."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from lld_guard.findings import Finding, Severity, plural, quote
from lld_guard.report import escape
from lld_guard.report.model import Report
from lld_guard.results import DesignResult, DocumentResult

_CODES = ("task-undone", "path-missing", "reference-missing", "document-unreadable")
_BAR = 10
_SHOWN = 5
_FINISHED_NAMED = 3


def for_status(result: DesignResult, gap_in_history: str) -> DesignResult:
    """Without the findings that are about how a plan is written, and not about where it stands."""
    notes = [note for note in result.notes if note.startswith("Only ")]
    if gap_in_history and (unsure := [each for each in result.findings if each.code == "task-undone"]):
        notes.append(f"{plural(len(unsure), 'tick')} could not be checked, since {gap_in_history}.")
        result = replace(result, findings=tuple(f for f in result.findings if f.code != "task-undone"))
    rows = {(document.path, row.line) for document in result.documents for row in document.rows}
    findings = (
        finding
        for finding in result.findings
        if finding.code in _CODES and finding.severity is not Severity.NOTICE
        if finding.code != "reference-missing" or (finding.file, finding.line) in rows
    )
    return replace(result, findings=tuple(findings), plan=(), notes=tuple(notes))


def as_text(report: Report, *, show_all: bool) -> str:
    def plan(document: DocumentResult) -> str:
        return f"{document.state:<12}{_bar(document):<{_BAR + 10}} {document.path}"

    return escape.terminal("\n".join(_lines(report, plan, "    {}".format, str, show_all)))


def as_markdown(report: Report, *, show_all: bool) -> str:
    def plan(document: DocumentResult) -> str:
        return escape.text(f"{quote(document.path)}: {document.state} {_bar(document)}".rstrip())

    lines = _lines(
        report, lambda each: f"- {plan(each)}", lambda text: f"  - {escape.text(text)}", escape.text, show_all
    )
    return "\n".join(lines)


def _lines(
    report: Report,
    plan: Callable[[DocumentResult], str],
    detail: Callable[[str], str],
    sentence: Callable[[str], str],
    show_all: bool,
) -> Iterator[str]:
    documents = report.design.documents if report.design else ()
    by_file: defaultdict[str | None, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        by_file[finding.file].append(finding)
    finished = [each.path for each in documents if each.state == "done" and each.path not in by_file]
    unfinished = [each for each in documents if each.state != "done" or each.path in by_file]
    for document in sorted(unfinished, key=lambda each: each.state != "in-progress"):
        yield plan(document)
        findings = sorted(by_file[document.path], key=lambda finding: finding.line or 0)
        shown = findings if show_all else findings[:_SHOWN]
        yield from (detail(f"Line {each.line or 1}: {each.message} {each.guidance}") for each in shown)
        if hidden := len(findings) - len(shown):
            yield detail(f"... and {hidden:,} more; --all shows them")
    closing = list(report.notes)
    if finished:
        named = finished if show_all else finished[:_FINISHED_NAMED]
        rest = f" and {len(finished) - len(named):,} more" if finished[len(named) :] else ""
        closing.append(f"{plural(len(finished), 'plan')} finished: {', '.join(map(quote, named))}{rest}.")
    yield from [""] * bool(unfinished and closing)
    yield from map(sentence, closing)


def _bar(document: DocumentResult) -> str:
    tasks = document.tasks
    if not tasks.total:
        return ""
    filled = max(_BAR * tasks.done // tasks.total, bool(tasks.done))
    return f"{'█' * filled}{'░' * (_BAR - filled)} {tasks.done}/{tasks.total}"
