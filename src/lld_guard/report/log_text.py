"""The summary of tool output, for a terminal or for an agent that pays for every word."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lld_guard.findings import Finding, Severity, plural
from lld_guard.logs.findings.grouping import SHOWN, group, shown_findings
from lld_guard.logs.results import OTHER_STEP, UNKNOWN_TOOL, LogResult
from lld_guard.report.formats import BOLD, DIM, GREEN, RED, Style, paint
from lld_guard.report.model import Report, Status

_DETAILED_SIZE = 5000
"""Characters. The failures after that many are listed without their details and source lines."""


def render(report: Report, style: Style) -> str:
    log = report.log or LogResult()
    # An agent that is told to stop must not be given something else to try.
    carry_on = report.status is Status.FAIL
    lines = [
        *([_line(f"Command: {log.command}", style)] if log.command not in (log.step or "") else []),
        *failures(report, style),
        *(_line(advice, style) for advice in _guidance(report, style) if carry_on),
        *(_line(f"Rerun: {command}", style) for command in log.rerun if carry_on),
        *(_line(f"Note: {note}", style) for note in report.notes),
        *([_line(report.advice, style, BOLD)] if report.advice else []),
    ]
    title = headline(report)
    saved = 1 - len("\n".join([title, *lines]).encode(errors="replace")) / max(log.log_bytes, 1)
    size = f" ({min(saved, 0.99):.0%} smaller than the log)" if report.findings and saved >= 0.05 else ""
    colour = RED if report.blocking else GREEN
    return "\n".join([_line(title, style, colour) + _line(size, style, DIM), *lines]) + "\n"


def headline(report: Report) -> str:
    log = report.log or LogResult()
    tools = dict.fromkeys(f.tool for f in report.blocking or report.findings if f.tool != UNKNOWN_TOOL)
    name = log.step or ", ".join(filter(None, tools))
    outcome = "failed" if report.blocking else "passed"
    counts = [plural(count, severity) for severity in Severity if (count := report.count(severity))]
    title = f"{name} {outcome}" if name else outcome.capitalize()
    if report.other_causes:
        return f"{title}: {', '.join(counts)}, caused by {report.other_causes_in_words}"
    return f"{title}: {', '.join(counts)}" if counts else title


def failures(report: Report, style: Style) -> Iterator[str]:
    groups = _groups(report, style)
    limit = None if style.show_all else SHOWN
    size = 0
    for each in groups[:limit]:
        is_brief = limit and size > _DETAILED_SIZE and each[0].tool != UNKNOWN_TOOL
        lines = list(_group(each, limit, style, with_detail=not is_brief))
        size += sum(map(len, lines))
        yield from lines
    if hidden := sum(len(each) for each in groups[len(groups[:limit]) :]):
        yield _line(f"... and {hidden:,} more; --all shows them", style, BOLD)
    if report.log and report.log.last_lines:
        yield _line("Also in the step's output:", style, BOLD)
        yield from (_line(f"  {line}", style) for line in report.log.last_lines.split("\n"))


def _guidance(report: Report, style: Style) -> list[str]:
    """Each piece of advice once. Where there are several, each names the codes that it is for."""
    codes: dict[str, dict[str, None]] = defaultdict(dict)
    for each in _groups(report, style)[: None if style.show_all else SHOWN]:
        if each[0].code != OTHER_STEP:
            codes[each[0].guidance][each[0].code] = None
    return [
        f"Fix: {advice}" if len(codes) == 1 or len(names) > 2 else f"Fix {', '.join(names)}: {advice}"
        for advice, names in codes.items()
        if advice
    ]


def _groups(report: Report, style: Style) -> list[list[Finding]]:
    return group(report.findings if style.show_all else shown_findings(report.findings))


def _group(alike: list[Finding], limit: int | None, style: Style, *, with_detail: bool) -> Iterator[str]:
    first, members = alike[0], alike[:limit]
    level = "" if first.severity in (Severity.ERROR, first.code) else f"{first.severity} "
    problem = f"{level}{first.code}: {first.message}"
    if len(alike) > 1:
        problem += f" ({len(alike):,} occurrences)"
    is_placed = first.tool == UNKNOWN_TOOL and first.file and first.file in first.message
    where = "" if is_placed else _place(first)
    yield (_line(where, style, BOLD) + " - " if where else "") + _line(problem, style)
    more = f", and {len(alike) - len(members):,} more" if len(members) < len(alike) else ""
    others = _other_places(members)
    if others:
        yield _line(f"  also {others}{'' if first.test else more}", style)
    if first.test and (first.test != first.message or len(members) > 1):
        yield _line(f"  test: {_tests(members)}{more}", style)
    if jobs := dict.fromkeys(job for finding in alike for job in finding.jobs):
        yield _line(f"  {'jobs' if len(jobs) > 1 else 'job'}: {'; '.join(jobs)}", style)
    if not with_detail:
        return
    for line in first.detail.split("\n") if first.detail else ():
        yield _line(f"  {line}", style)
    width = len(str(first.excerpt[-1][0])) if first.excerpt else 0
    for number, line in first.excerpt:
        mark, colour = (">", "") if number == first.line else (" ", DIM)
        yield _line(f"  {mark} {number:>{width}} | {line}".rstrip(), style, colour)


def _place(finding: Finding) -> str:
    return ":".join(str(part) for part in (finding.file, finding.line, finding.column) if part)


def _other_places(members: Sequence[Finding]) -> str:
    """Where a file repeats, only the line is given."""
    places = dict.fromkeys((finding.file, _place(finding)) for finding in members if finding.file)
    return ", ".join(
        place.removeprefix(f"{file}:") if file == previous and index else place
        for index, ((previous, _), (file, place)) in enumerate(itertools.pairwise(places))
    )


def _tests(members: Sequence[Finding]) -> str:
    """pytest's names begin with their file, which need not be said twice."""
    names, file = [], members[0].file
    for finding in members:
        path, separator, name = (finding.test or "").partition("::")
        names.append(name if separator and path == file else finding.test or "")
        file = path if separator and path.endswith(".py") else file
    return "; ".join(dict.fromkeys(filter(None, names)))


def _line(text: str, style: Style, colour: str = "") -> str:
    return paint(text.replace("\n", "\\n"), colour, style)
