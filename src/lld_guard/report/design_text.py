"""The check of designs, for a terminal or for an agent that reads one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from lld_guard.findings import Finding, Severity, plural
from lld_guard.report.escape import terminal
from lld_guard.report.formats import BOLD, CYAN, DIM, GREEN, RED, YELLOW, Style, paint
from lld_guard.report.model import Report, Status
from lld_guard.results import DesignResult, PlanItem
from lld_guard.wording import shorten

SHOWN = 5
"""Of each severity."""
PLAN_ROWS_SHOWN = 20
MAX_SOURCE_WIDTH = 200
_INDENT = "    "
_COLOURS = {Severity.ERROR: RED, Severity.WARNING: YELLOW, Severity.NOTICE: CYAN}
_TICK_COLOURS = {"undone": RED, "unverified": YELLOW, "shown": GREEN}
_VERDICTS = {
    Status.PASS: ("Passed", GREEN),
    Status.FAIL: ("Failed", RED),
    Status.NEEDS_HUMAN: ("Needs a human", RED),
}


def render(report: Report, style: Style) -> str:
    if report.error is not None:
        return f"{paint('[ERROR]', RED, style)} {terminal(f'Could not check: {report.error}')}\n"
    design = report.design or DesignResult()
    blocks = [block for severity in Severity for block in _findings(report, severity, style)]
    blocks.append("\n".join(_ticks(design, style)))
    blocks.append("\n".join(_plan(design.plan, style)))
    blocks.append("\n".join(_closing(report, design, style)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _findings(report: Report, severity: Severity, style: Style) -> Iterator[str]:
    findings = [finding for finding in report.findings if finding.severity is severity]
    shown = findings if style.show_all else findings[:SHOWN]
    for finding in shown:
        yield "\n".join(_finding(finding, style))
    if hidden := findings[len(shown) :]:
        counts = Counter(finding.code for finding in hidden).most_common()
        kinds = ", ".join(f"{count:,} {code}" for code, count in counts)
        more = f"... and {plural(len(hidden), f'more {severity}')} ({kinds}); --all shows them"
        yield paint(more, BOLD, style)


def _finding(finding: Finding, style: Style) -> Iterator[str]:
    label = paint(f"[{finding.severity.upper()}]", _COLOURS[finding.severity], style)
    place = ":".join(str(part) for part in (finding.file, finding.line) if part).replace("\n", "\\n")
    code = paint(f"({finding.code})", DIM, style)
    yield " ".join(
        filter(None, (label, place and paint(f"{place}:", BOLD, style), terminal(finding.message), code))
    )
    for number, line in finding.excerpt:
        if number == finding.line and line.strip():
            yield _INDENT + paint(f"{number}:", DIM, style) + terminal(f" {shorten(line, MAX_SOURCE_WIDTH)}")
    if finding.guidance:
        yield f"{_INDENT}{paint('Fix:', BOLD, style)} {terminal(finding.guidance)}"
    for line in finding.replacement.split("\n") if finding.replacement else ():
        yield line and _INDENT * 2 + paint(line, GREEN, style)


def _ticks(design: DesignResult, style: Style) -> Iterator[str]:
    ticks, has_several = design.ticks, len({path for path, _ in design.ticks}) > 1
    shown = ticks if style.show_all else ticks[:PLAN_ROWS_SHOWN]
    yield from [paint(f"{'Verdict':<11}Tick", BOLD, style)] if ticks else ()
    for path, tick in shown:
        verdict = paint(f"{tick.verdict:<11}", _TICK_COLOURS[tick.verdict], style)
        yield verdict + terminal(f"{path + ':' if has_several else ''}{tick.line}: {shorten(tick.task)}")
        lines = ", ".join(f"{each.path}:{each.line}" for each in tick.evidence)
        yield f"{'':<11}{paint(terminal(f'→ {lines or tick.reason}'), DIM, style)}"
    if hidden := len(ticks) - len(shown):
        yield f"... and {plural(hidden, 'more tick')}; --all shows them"


def _plan(plan: Sequence[PlanItem], style: Style) -> Iterator[str]:
    if not plan:
        return
    ranked = sorted(plan, key=lambda item: item.outcome == "done")
    shown = ranked if style.show_all else ranked[:PLAN_ROWS_SHOWN]
    width = max(8, *(len(item.planned or "") for item in shown))
    yield paint(f"{'Outcome':<11}{'Planned':<{width}} {'Done':<9}Path", BOLD, style)
    for item in shown:
        outcome = paint(f"{item.outcome:<11}", GREEN if item.outcome == "done" else YELLOW, style)
        path = f"{item.path} → {item.instead}" if item.instead else item.path
        yield outcome + terminal(f"{item.planned or '-':<{width}} {item.done or '-':<8} {path}")
    if hidden := len(plan) - len(shown):
        yield f"... and {plural(hidden, 'more path')}; --all shows them"


def _closing(report: Report, design: DesignResult, style: Style) -> Iterator[str]:
    for note in report.notes:
        yield f"{paint('Note:', CYAN, style)} {terminal(note)}"
    if report.status is Status.SKIPPED:
        what = "nothing" if report.design is None else "no design"
        yield f"{paint('Skipped:', BOLD, style)} {what} to check."
        return
    counts = [plural(count, severity) for severity in Severity if (count := report.count(severity))]
    profiles = sorted({document.profile for document in design.documents})
    remarks = [f"{'profile' if len(profiles) == 1 else 'profiles'} {', '.join(profiles)}"] if profiles else []
    remarks += filter(None, [design.ticks_in_words])
    if silenced := sum(document.silenced for document in design.documents):
        remarks.append(f"{silenced:,} silenced")
    if report.waived:
        remarks.append(f"{len(report.waived):,} waived")
    word, colour = _VERDICTS[report.status]
    place = f" in {plural(len(design.documents), 'design')}" if design.documents else ", and no design"
    summary = f"{', '.join(counts) or 'no findings'}{place}"
    yield f"{paint(f'{word}:', colour, style)} {summary}" + terminal(
        f" ({'; '.join(remarks)})." if remarks else "."
    )
    fixable = sum(finding.fix is not None for finding in report.findings)
    # An agent that is told to stop must not be given something else to try.
    if fixable and report.status is not Status.NEEDS_HUMAN:
        yield f"{fixable:,} can be fixed by adding `--fix` to `lld-guard check`."
    if report.advice:
        yield paint(report.advice, BOLD, style)
