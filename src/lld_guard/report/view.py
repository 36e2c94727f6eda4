"""The one object that a template is given. Its texts are plain, and short enough to show."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from lld_guard.findings import Category, Finding, Severity, Waiver, plural
from lld_guard.logs.findings.grouping import group
from lld_guard.logs.results import NO_TESTS, OTHER_STEP, UNKNOWN_TOOL
from lld_guard.repo.file_kinds import is_documentation
from lld_guard.report.brief import BriefLine, brief_lines
from lld_guard.report.budget import clip
from lld_guard.report.model import Report, Resolved
from lld_guard.results import PlanItem, Tick
from lld_guard.wording import shorten

_MAX_PLACES = 5
_MAX_JOBS = 10
_LINES_AROUND = 20
_MAX_NOTES = 10
_MAX_NOT_FIXED = 20
_EXCERPT_BYTES = 4000
"""Lines chosen from a log are few already, and the last of them matter most."""


@dataclass(frozen=True, slots=True)
class Context:
    """Where a report is shown. Without a host, there are no links."""

    name: str = "design"
    sha: str = ""
    url: Callable[[Literal["blob", "commit", "tree"], str, str], str] = lambda kind, ref, path: ""
    check_url: str = ""
    manual_url: str = ""
    lineage_branch: str = ""
    profile_by: str = ""
    elsewhere: Mapping[str, int] = field(default_factory=dict)
    """How many other pull requests made each mistake, by fingerprint."""


@dataclass(frozen=True, slots=True)
class PlaceLink:
    text: str
    url: str
    full: str = ""
    """With the whole path, where `text` has only the file's name."""


@dataclass(frozen=True, slots=True)
class Item:
    """A finding or, in tool output, a group of alike ones."""

    code: str
    severity: str
    message: str
    guidance: str
    replacement: str
    is_certain: bool
    """Whether the replacement can be applied unseen. Any other is a guess."""
    detail: str
    excerpt: str
    tests: tuple[str, ...]
    tool: str
    places: tuple[PlaceLink, ...]
    occurrences: int
    trend: str | None
    elsewhere: int
    category: str | None
    """Set if it is not the author's: `infrastructure`, `base` or `flaky`."""
    category_url: str
    """The run that shows it, for `base`."""
    jobs: tuple[str, ...]
    log: str
    """Where it stands in its log, in words."""
    read_more: str
    """A command that prints those lines with some around them."""


@dataclass(frozen=True, slots=True)
class TickItem:
    verdict: str
    task: str
    place: PlaceLink
    reason: str
    evidence: tuple[PlaceLink, ...]


@dataclass(frozen=True, slots=True)
class WaiverItem:
    waiver: Waiver
    count: int


@dataclass(frozen=True, slots=True)
class View:
    name: str
    status: str
    is_log: bool
    is_trial: bool
    is_infrastructure: bool
    """Whether all that blocks is the infrastructure's."""
    not_own: str
    """If nothing that blocks is the author's: whose it is, and what to do."""
    has_errors: bool
    is_in_doubt: bool
    """Whether a warning says that a pass may not be earned."""
    headline: str
    subject: str
    """The design or the step, if there is just one."""
    error: str | None
    items: tuple[Item, ...]
    more: int
    """How many findings of the kind in `items` are left out."""
    others: str
    """The count of the milder findings that are not listed, in words."""
    attempt: int
    progress: str
    breaker: str
    reason: str | None
    explanation: str
    advice: str
    strikes_left: int | None
    profiles: tuple[str, ...]
    profile_by: str
    silenced: int
    waivers: tuple[WaiverItem, ...]
    ticks: tuple[TickItem, ...]
    """The tasks that the change ticks: the undone ones, the unverified, and then those that are shown."""
    more_ticks: int
    plan: tuple[PlanItem, ...]
    more_plan: int
    brief: tuple[BriefLine, ...]
    """For the reviewer; empty unless designs pass."""
    not_fixed: tuple[Resolved, ...]
    """Earlier errors that went away in another way than by being fixed."""
    more_not_fixed: int
    rerun: tuple[str, ...]
    command: str
    """What the failed step ran, unless `subject` says it."""
    last_lines: str
    """Lines of the failed step that tell of a failure, and that no finding holds."""
    other_steps: tuple[Item, ...]
    """Steps that failed and are not blamed, if `items` leaves them out."""
    log_bytes: int
    saving: int
    """How much shorter than the log this text is, in percent; 0 if it is not."""
    notes: tuple[str, ...]
    commit: PlaceLink
    check_url: str
    lineage_url: str
    recheck: str
    prompt: str = ""
    """For the comment: the agent's prompt, which lists more findings than the comment does."""


def build_view(
    report: Report, context: Context, shown: int, *, everything: bool = False, length: int = 0
) -> View:
    """Lists the first `shown` of the findings that block, are errors or cast doubt, or of `everything`."""
    listed = report.findings if everything else report.blocking or _errors(report) or report.doubts
    groups = group(listed) if report.log else [[each] for each in listed]
    verdict, design, log = report.verdict, report.design, report.log
    documents = design.documents if design else ()
    plan = sorted(design.plan, key=lambda item: item.outcome == "done") if design else []
    ticks = design.ticks if design else []
    other_steps = [(each,) for each in report.findings[len(listed) :] if each.code == OTHER_STEP]
    prints = {each.fingerprint for each in listed}
    waived = Counter(waiver for _, waiver in report.waived)
    not_fixed = [each for each in report.resolved if each.how != "fixed"]
    return View(
        name=context.name,
        status=report.status,
        is_log=log is not None,
        is_trial=report.fail_on == "never",
        is_infrastructure=report.other_causes == [Category.INFRASTRUCTURE],
        not_own=report.instruction_if_not_own,
        has_errors=bool(report.blocking or _errors(report)),
        is_in_doubt=bool(report.doubts),
        headline=headline(report),
        subject=clip((log.step or "") if log else documents[0].path if len(documents) == 1 else "", 200),
        error=report.error and clip(report.error, 2000),
        items=_items(groups[:shown], report, context),
        more=sum(map(len, groups[shown:])),
        others=_counts([each for each in report.findings if each.fingerprint not in prints]),
        attempt=verdict.attempt if verdict and not report.other_causes else 0,
        progress=_progress(report),
        breaker=verdict.state if verdict else "closed",
        reason=verdict.reason if verdict else None,
        explanation=verdict.explanation if verdict else "",
        advice=report.advice,
        strikes_left=verdict.strikes_left if verdict else None,
        profiles=tuple(sorted({document.profile for document in documents})),
        profile_by=context.profile_by,
        silenced=sum(document.silenced for document in documents),
        waivers=tuple(WaiverItem(waiver, waived[waiver]) for waiver in report.waivers),
        ticks=tuple(_tick(path, tick, context) for path, tick in ticks[:shown]),
        more_ticks=len(ticks[shown:]),
        plan=tuple(plan[:shown]),
        more_plan=len(plan[shown:]),
        brief=brief_lines(design.brief) if design and design.brief and report.status == "pass" else (),
        not_fixed=tuple(not_fixed[:_MAX_NOT_FIXED]),
        more_not_fixed=len(not_fixed[_MAX_NOT_FIXED:]),
        rerun=tuple(clip(command, 1000) for command in log.rerun) if log else (),
        command=log.command if log and log.command not in (log.step or "") else "",
        last_lines=_clip_lines(log.last_lines, _EXCERPT_BYTES) if log else "",
        other_steps=_items(other_steps[:_MAX_PLACES], report, context),
        log_bytes=log.log_bytes if log else 0,
        saving=100 * (log.log_bytes - length) // log.log_bytes if log and 0 < length < log.log_bytes else 0,
        notes=tuple(clip(note, 500) for note in _first_notes(report.notes)),
        commit=commit_place(context, context.sha),
        check_url=context.check_url,
        lineage_url=report.lineage or "",
        recheck=report.recheck,
    )


def headline(report: Report) -> str:
    """The verdict in a few words, none of them from the pull request."""
    if report.error is not None:
        return "Could not check"
    if listed := report.blocking or _errors(report):
        whose = f", caused by {report.other_causes_in_words}" if report.other_causes else ""
        return _counts(listed) + whose
    if report.log:
        return "Passed, but no test ran" if any(f.code == NO_TESTS for f in report.findings) else "Passed"
    if report.design is None:
        return "Nothing to check"
    count, ticks = len(report.design.documents), report.design.ticks_in_words
    if not count:
        return (
            f"Passed: {_counts(report.findings) or 'no findings'}"
            if report.status == "pass"
            else "No design to check"
        )
    others = sum(each.severity is Severity.WARNING and each.code != "task-undone" for each in report.findings)
    warnings = [plural(others, "warning")] if others else []
    return f"Passed: {('; ' if ticks else ', ').join([ticks or plural(count, 'design'), *warnings])}"


def commit_place(context: Context, sha: str) -> PlaceLink:
    return PlaceLink(sha[:7], context.url("commit", sha, "") if sha else "")


def _errors(report: Report) -> tuple[Finding, ...]:
    return tuple(finding for finding in report.findings if finding.severity is Severity.ERROR)


def _counts(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return " and ".join(plural(count, severity) for severity, count in counts.items())


def _first_notes(notes: Sequence[str]) -> Sequence[str]:
    more = len(notes) - _MAX_NOTES
    return (*notes[:_MAX_NOTES], f"The JSON report has {plural(more, 'more note')}.") if more > 0 else notes


def _progress(report: Report) -> str:
    verdict = report.verdict
    if not verdict or verdict.attempt < 2 or report.other_causes:
        return ""
    trends = Counter(map(verdict.trend, report.blocking))
    parts = [f"{trends[trend]:,} {trend}" for trend in ("new", "back", "persisting") if trends[trend]]
    is_all_fixed = not verdict.fixed or not (
        report.has_unproven or any(e.how != "fixed" for e in report.resolved)
    )
    return ", ".join([f"{verdict.fixed:,} {'fixed' if is_all_fixed else 'gone'}", *parts])


def _items(groups: Sequence[Sequence[Finding]], report: Report, context: Context) -> tuple[Item, ...]:
    blocking = {finding.fingerprint for finding in report.blocking}
    is_one_document = report.design is not None and len(report.design.documents) == 1
    items, advised = [], set()
    for findings in groups:
        first = findings[0]
        # A tool's guidance is the same for every failure of a kind, so once is enough.
        is_repeat = first.tool is not None and first.guidance in advised
        advised.add(first.guidance)
        placed = [finding for finding in findings if finding.file][:_MAX_PLACES]
        items.append(
            Item(
                code=clip(first.code, 100),
                severity=first.severity,
                message=clip(first.message, 600),
                guidance="" if is_repeat else clip(first.guidance, 800),
                replacement=_clip_lines(first.replacement, 4000),
                is_certain=first.fix is not None,
                detail=_clip_lines(first.detail, _EXCERPT_BYTES if first.tool == UNKNOWN_TOOL else 1000),
                excerpt=_excerpt(first),
                tests=tuple(dict.fromkeys(clip(f.test, 300) for f in findings[:_MAX_PLACES] if f.test)),
                tool=first.tool or "",
                places=tuple(dict.fromkeys(_place(finding, context, is_one_document) for finding in placed)),
                occurrences=len(findings),
                trend=report.verdict.trend(first)
                if report.verdict and first.fingerprint in blocking
                else None,
                elsewhere=context.elsewhere.get(first.fingerprint, 0),
                category=first.category,
                category_url=first.link,
                jobs=_jobs(findings),
                log=_log_lines(first),
                read_more=_read_more(first, report),
            )
        )
    return tuple(items)


def _jobs(findings: Sequence[Finding]) -> tuple[str, ...]:
    jobs = list(dict.fromkeys(job for finding in findings for job in finding.jobs))
    more = [f"and {len(jobs) - _MAX_JOBS:,} more"] if jobs[_MAX_JOBS:] else []
    return (*(clip(job, 100) for job in jobs[:_MAX_JOBS]), *more)


def _tick(path: str, tick: Tick, context: Context) -> TickItem:
    def link(path: str, line: int) -> PlaceLink:
        full = f"{clip(path, 300)}:{line}"
        return PlaceLink(full, _line_url(context, path, line, is_rendered=is_documentation(path)), full)

    evidence = tuple(link(each.path, each.line) for each in tick.evidence)
    return TickItem(
        tick.verdict, shorten(tick.task, 120), link(path, tick.line), clip(tick.reason, 600), evidence
    )


def _line_url(context: Context, path: str, line: int | None, *, is_rendered: bool) -> str:
    is_inside = not path.startswith(("/", "../")) and ":" not in path[:2]
    url = context.url("blob", context.sha, path) if is_inside and len(path) < 500 else ""
    # GitHub renders Markdown, which has no lines to link to, unless it is asked for the source.
    return f"{url}{'?plain=1' * is_rendered}#L{line}" if url and line else url


def _place(finding: Finding, context: Context, is_one_document: bool) -> PlaceLink:
    path = finding.file or ""
    url = _line_url(context, path, finding.line, is_rendered=not finding.tool)
    numbers = [finding.line, finding.column if finding.tool else None] if finding.line else []
    full = ":".join(map(str, filter(None, [clip(path, 300), *numbers])))
    return PlaceLink(full.rpartition("/")[2] if is_one_document and url else full, url, full)


def _log_lines(finding: Finding) -> str:
    if not (log := finding.log):
        return ""
    lines = f"lines {log.start} to {log.end}" if log.end > log.start else f"line {log.start}"
    return f"{lines} of {clip(log.source, 200)}"


def _read_more(finding: Finding, report: Report) -> str:
    log = finding.log
    command = log and report.log and report.log.print_commands.get(log.source)
    if not (log and command):
        return ""
    return f"{clip(command, 400)} | sed -n '{max(1, log.start - _LINES_AROUND)},{log.end + _LINES_AROUND}p'"


def _excerpt(finding: Finding) -> str:
    width = len(str(finding.excerpt[-1][0])) if finding.excerpt else 0
    return "\n".join(
        f"{'>' if number == finding.line else ' '} {number:>{width}}  {clip(line, 200)}".rstrip()
        for number, line in finding.excerpt
    )


def _clip_lines(text: str, max_bytes: int) -> str:
    clipped = clip(text, max_bytes)
    return clipped if clipped == text or "\n" not in clipped else clipped.rpartition("\n")[0] + "\n…"
