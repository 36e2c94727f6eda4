"""Where features stand: for each, its tasks, its false ticks, and its open tasks whose files have gone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from lld_guard.findings import Finding, Severity, plural, quote
from lld_guard.repo.tree import name_in, parent_of
from lld_guard.report import escape
from lld_guard.report.model import Report
from lld_guard.results import DesignResult, DocumentResult

_ALWAYS_SHOWN = ("task-undone", "document-unreadable")
_BAR = 10
_SHOWN = 5
_FINISHED_NAMED = 3


def task_lists(paths: Iterable[str]) -> dict[str, str]:
    """The `tasks.md` of each feature, by the feature's folder. The root is no feature."""
    return {parent_of(path): path for path in paths if path.lower().endswith("/tasks.md")}


def _features(documents: Sequence[DocumentResult]) -> dict[str, tuple[str, DocumentResult]]:
    """For each document's path: the name of its row, and the document that gives the row its state."""
    by_path = {each.path: each for each in documents}
    lists = {folder: (f"{folder}/", by_path[path]) for folder, path in task_lists(by_path).items()}
    return {path: lists.get(parent_of(path), (path, each)) for path, each in by_path.items()}


def for_status(result: DesignResult, gap_in_history: str) -> DesignResult:
    """Gives each document its feature's state, and drops the findings that are about how it is written."""
    notes = [note for note in result.notes if note.startswith("Only ")]
    if gap_in_history and (unsure := [each for each in result.findings if each.code == "task-undone"]):
        notes.append(f"{plural(len(unsure), 'tick')} could not be checked, since {gap_in_history}.")
        result = replace(result, findings=tuple(f for f in result.findings if f.code != "task-undone"))
    features = _features(result.documents)
    documents = tuple(replace(each, state=features[each.path][1].state) for each in result.documents)
    # The code may since have outgrown a finished feature, so only an open one must name files that exist.
    rows = {each.path: {row.line for row in each.rows} for each in documents if each.state != "done"}
    findings = (
        each
        for each in result.findings
        if each.severity is not Severity.NOTICE
        if each.code in _ALWAYS_SHOWN
        or (each.code == "path-missing" and each.file in rows)
        or (each.code == "reference-missing" and each.line in rows.get(each.file or "", ()))
    )
    return replace(result, documents=documents, findings=tuple(findings), plan=(), notes=tuple(notes))


def render(report: Report, *, as_markdown: bool, show_all: bool) -> str:
    lines = _lines(report, as_markdown, show_all)
    return "\n".join(lines) if as_markdown else escape.terminal("\n".join(lines))


def _lines(report: Report, as_markdown: bool, show_all: bool) -> Iterator[str]:
    features = _features(report.design.documents if report.design else ())
    rows = dict(features.values())
    # Several tasks may name one missing file.
    found: defaultdict[str, dict[tuple[str | None, str], Finding]] = defaultdict(dict)
    for finding in sorted(report.findings, key=lambda each: (each.file or "", each.line or 0)):
        found[features[finding.file or ""][0]].setdefault((finding.file, finding.message), finding)
    finished = [name for name, tasks in rows.items() if tasks.state == "done" and name not in found]
    unfinished = [name for name, tasks in rows.items() if tasks.state != "done" or name in found]
    for name in sorted(unfinished, key=lambda name: rows[name].state != "in-progress"):
        state, bar = rows[name].state, _bar(rows[name])
        shown = list(found[name].values())[: None if show_all else _SHOWN]
        details = [f"{_place(each, name)}: {each.message} {each.guidance}" for each in shown]
        if hidden := len(found[name]) - len(shown):
            details.append(f"... and {hidden:,} more; --all shows them")
        if as_markdown:
            yield f"- {escape.text(f'{quote(name)}: {state} {bar}'.rstrip())}"
            yield from (f"  - {escape.text(text)}" for text in details)
        else:
            yield f"{state:<12}{bar:<{_BAR + 10}} {name}"
            yield from (f"    {text}" for text in details)
    closing = list(report.notes)
    if finished:
        named = finished if show_all else finished[:_FINISHED_NAMED]
        rest = f" and {len(finished) - len(named):,} more" if finished[len(named) :] else ""
        closing.append(f"{plural(len(finished), 'plan')} finished: {', '.join(map(quote, named))}{rest}.")
    yield from [""] * bool(unfinished and closing)
    yield from map(escape.text if as_markdown else str, closing)


def _place(finding: Finding, row: str) -> str:
    start = "Line" if finding.file == row else f"{quote(name_in(finding.file or ''))}, line"
    return f"{start} {finding.line or 1}"


def _bar(document: DocumentResult) -> str:
    tasks = document.tasks
    if not tasks.total:
        return ""
    filled = max(_BAR * tasks.done // tasks.total, bool(tasks.done))
    return f"{'█' * filled}{'░' * (_BAR - filled)} {tasks.done}/{tasks.total}"
