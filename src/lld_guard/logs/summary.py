"""Summarises logs: the one way into this package."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from lld_guard.config.settings import LogPattern, LogSettings
from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import Finding, Severity, fingerprint, plural, quote
from lld_guard.logs.findings import blame, collection, fallback
from lld_guard.logs.findings.context import ReadFiles, with_context
from lld_guard.logs.findings.guidance import guidance
from lld_guard.logs.findings.paths import Paths
from lld_guard.logs.findings.wording import safe_text
from lld_guard.logs.parsers import registry
from lld_guard.logs.results import NO_TESTS, TOO_MANY, UNKNOWN_TOOL, LogResult, Source
from lld_guard.logs.scan.scanning import Scanner
from lld_guard.logs.sources import SourceReader, SourceReading
from lld_guard.redact import redact
from lld_guard.wording import shorten

_LONGEST_TITLE = 200
_NO_TEST_RAN = Finding(
    NO_TESTS,
    Severity.WARNING,
    "No test ran: none was found, or all were skipped.",
    fingerprint(NO_TESTS),
    guidance="Check the paths, filters and skip conditions that choose the tests.",
    tool=UNKNOWN_TOOL,
)


def summarize(
    sources: Iterable[Source],
    settings: LogSettings,
    *,
    root: str | None = None,
    prefix: str = "",
    step: str | None = None,
    tool: str | None = None,
    failed: bool | None = None,
    one_step: bool = False,
    tracked: Collection[str] | None = None,
    read_files: ReadFiles | None = None,
    context: int = 3,
    relocate: Callable[[list[Finding]], list[Finding]] | None = None,
) -> LogResult:
    """Find what failed.

    `root` is the absolute directory in which the tool ran, or None for a runner's workspace; `prefix` is that
    directory relative to the repository. `tracked` completes partial paths, and only its files are asked of
    `read_files`, in one call. `failed` is the known outcome: True gives every source an error, False gives
    none, and None leaves it to the output. With `one_step`, the sources share that outcome, so one error
    among them is enough. `relocate` mends the lines, if the tool saw other files than `read_files` gives.
    """
    paths = Paths(root, prefix, tracked)
    own = [pattern for pattern in settings.patterns if tool in (None, pattern.name)]
    scanner = Scanner(registry.select(tool, step or "", [pattern.name for pattern in settings.patterns]))
    sources, found = list(sources), collection.Collection(paths)
    reader = SourceReader(paths, scanner, own, tool or "", step or "", failed, found, len(sources) > 1)
    readings = [reader.read(source) for source in sources]

    findings = _without_overlap([entry.finding for entry in reader.found], own)
    # Tests that fail leave code uncovered, so a missed threshold comes after them.
    findings.sort(key=lambda finding: finding.shortfall is not None)
    if failed is False:
        findings = [
            replace(f, severity=Severity.WARNING) if f.severity is Severity.ERROR else f for f in findings
        ]
    else:
        findings += _unexplained(readings, paths, failed, one_step) + _past_the_limit(reader.found)
    ran_tests = {each for reading in readings for each in reading.ran_tests} - {None}
    if ran_tests == {False} and not any(f.test or f.severity is Severity.ERROR for f in findings):
        findings.append(_NO_TEST_RAN)
    findings = [f if f.category else replace(f, guidance=guidance(f, settings.guidance)) for f in findings]
    failed_steps = [] if failed is False else [each for reading in readings for each in reading.failed_steps]
    names = ", ".join(dict.fromkeys(filter(None, (blame.name_of(each, paths) for each in failed_steps))))
    commands = dict.fromkeys(filter(None, (blame.command_of(each, paths) for each in failed_steps)))
    findings = relocate(findings) if relocate else findings
    if read_files and context > 0:
        findings = with_context(findings, paths, read_files, context)
    return LogResult(
        findings=tuple(findings),
        tools=tuple(dict.fromkeys(finding.tool for finding in findings if finding.tool)),
        step=redact(step) if step else shorten(names, _LONGEST_TITLE) or None,
        rerun=() if failed is False else tuple(map(redact, _rerun_commands(reader.found))),
        log_bytes=sum(reading.size for reading in readings),
        notes=tuple(_notes(readings, reader.found)),
        command=shorten(", ".join(commands), _LONGEST_TITLE),
        last_lines=next((reading.last_lines for reading in readings if reading.last_lines), ""),
        print_commands={source.name: source.print_command for source in sources if source.print_command},
    )


def _rerun_commands(found: collection.Collection) -> Iterator[str]:
    targets = defaultdict(list)
    for finding, target in found:
        if target and finding.severity is Severity.ERROR:
            targets[finding.tool].append(target)
    for parser in registry.PARSERS:
        if parser.rerun and parser.tools[0] in targets:
            yield parser.rerun(targets[parser.tools[0]])


def _without_overlap(findings: list[Finding], own: Sequence[LogPattern]) -> list[Finding]:
    """Where a user's pattern and a parser report the same line, the pattern has its way."""
    names = {pattern.name for pattern in own}
    claimed = {(finding.file, finding.line) for finding in findings if finding.tool in names and finding.line}
    return [f for f in findings if f.tool in names or (f.file, f.line) not in claimed]


def _unexplained(
    readings: Sequence[SourceReading], paths: Paths, failed: bool | None, one_step: bool
) -> list[Finding]:
    """Nothing that failed goes without an error, and nothing unreadable passes."""
    explained = any(reading.has_errors for reading in readings)
    unreadable = next((reading for reading in readings if reading.unreadable), None)
    if unreadable and not failed and not explained:
        raise CouldNotCheckError(f"cannot read {unreadable.name}: {unreadable.unreadable}")
    each_failed = failed and not (one_step and explained)
    findings = []
    for reading in readings:
        own = reading.unexplained
        if each_failed and not reading.has_errors:
            own = [reading.suspect or fallback.silent(paths)]
        # A finding says which of several logs it is about, unless it names its job.
        source = f"{safe_text(reading.name, paths)}: " if len(readings) > 1 else ""
        findings += [f if f.jobs else replace(f, message=source + f.message) for f in own]
    return [fallback.silent(paths)] if failed and not readings else _once_for_all_jobs(findings)


def _once_for_all_jobs(findings: Sequence[Finding]) -> list[Finding]:
    merged: dict[object, Finding] = {}
    for index, finding in enumerate(findings):
        key = (finding.fingerprint, finding.message) if finding.jobs else index
        first = merged.setdefault(key, finding)
        merged[key] = replace(first, jobs=tuple(dict.fromkeys((*first.jobs, *finding.jobs))))
    return list(merged.values())


def _past_the_limit(found: collection.Collection) -> list[Finding]:
    """An error of its own, so that waiving all the listed ones does not hide the rest."""
    count = found.dropped[Severity.ERROR]
    finding = Finding(
        TOO_MANY,
        Severity.ERROR,
        f"At least {plural(count, 'more error')} did not fit in this list.",
        fingerprint(TOO_MANY),
        guidance="Fix the listed errors, and the next run lists the rest.",
        tool=UNKNOWN_TOOL,
        shortfall=count,
    )
    return [finding] if count else []


def empty_note(name: str) -> str:
    return f"{quote(name)} is empty."


def _notes(readings: Sequence[SourceReading], found: collection.Collection) -> Iterator[str]:
    for reading in readings:
        if reading.unreadable:
            yield f"{quote(reading.name)} could not be read in full: {reading.unreadable}."
        elif not reading.size:
            yield empty_note(reading.name)
        elif reading.is_skimmed and not (reading.has_errors or reading.suspect):
            yield (
                f"Before its last million characters, {quote(reading.name)} was searched only for plain "
                "failures. Give the exit code to be sure that it passed."
            )
    if found.dropped:
        counts = " and ".join(plural(count, f"more {kind}") for kind, count in found.dropped.items())
        rest = ", and the rest was not parsed" if any(reading.abandoned for reading in readings) else ""
        yield f"The log is too large to list whole: {counts} were counted and left out{rest}."
