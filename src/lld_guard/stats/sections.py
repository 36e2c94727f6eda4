"""The figures as sentences, tables and charts: what the text and the Markdown both say."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from lld_guard.findings import plural, quote
from lld_guard.redact import redact
from lld_guard.stats.figures import Figures, FlakyTest, Mistake
from lld_guard.stats.records import Skip
from lld_guard.wording import shorten

_VALUES_SHOWN = 3
_MAX_VALUE = 100
_FEWEST_FOR_PERCENT = 5
_SIZES = {"GB": 10**9, "MB": 10**6, "kB": 10**3}

SHOWN = 10
_FEWEST_FOR_HARD = 4
_PUSH_RANGES = {2: "2", 3: "3", 4: "4", 5: "5", 10: "6-10", 20: "11-20"}
_SKIPS = {
    Skip.DAMAGED: "damaged",
    Skip.FOREIGN: "not written by lld-guard",
    Skip.NEWER: "written by a newer lld-guard (upgrade to read)",
    Skip.UNREADABLE: "unreadable, too large or a link",
}


@dataclass(frozen=True, slots=True)
class Values:
    """Text from records, which is shown as code."""

    shown: tuple[str, ...]
    more: int = 0

    def joined(self, mark: Callable[[str], str] = quote) -> str:
        return ", ".join(map(mark, self.shown)) + f" and {self.more:,} more" * bool(self.more)


Cell = int | str | Values


@dataclass(frozen=True, slots=True)
class Chart:
    unit: str
    bars: Sequence[tuple[str, int]]


@dataclass(frozen=True, slots=True)
class StatsSection:
    """In `lead` and `notes`, values are marked by `quote`."""

    title: str
    lead: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    chart: Chart | None = None
    notes: list[str] = field(default_factory=list)


def rate(part: int, whole: int) -> str:
    if not whole:
        return "-"
    percent = min(max(round(100 * part / whole), part > 0), 100 - (part < whole))
    return f"{part:,} of {whole:,}" + (f" ({percent:d}%)" if whole >= _FEWEST_FOR_PERCENT else "")


def byte_size(size: int) -> str:
    unit = next((unit for unit, scale in _SIZES.items() if size >= scale), None)
    return f"{size / _SIZES[unit]:,.1f} {unit}" if unit else plural(size, "byte")


def as_values(values: Sequence[str], *, show_all: bool = False) -> Values:
    shown = [" ".join(redact(value).split()) for value in (values if show_all else values[:_VALUES_SHOWN])]
    clipped = (shorten(value, _MAX_VALUE) for value in shown)
    return Values(tuple(clipped), len(values) - len(shown))


def sections(figures: Figures, *, show_all: bool) -> Iterator[StatsSection]:
    yield _overview(figures, show_all)
    unit = "Branches" if figures.local_branches else "PRs"
    for section in (
        _mistakes("Rules that blocked", "Rule", figures.rules, unit),
        _mistakes("Tool errors", "Tool and code", figures.tool_errors, unit),
        _paths(figures, unit, show_all),
        _green(figures),
        _breaker(figures, show_all),
        _not_own(figures),
        _flaky(figures.flaky_tests, unit),
        _waived(figures, unit, show_all),
        _logs(figures),
    ):
        if section is None or (section.columns and not section.rows):
            continue
        if not show_all and len(section.rows) > SHOWN:
            more = f"... and {len(section.rows) - SHOWN:,} more; `--all` shows them."
            section = replace(section, rows=section.rows[:SHOWN], notes=[more, *section.notes])
        yield section


def skip_notes(figures: Figures, *, show_all: bool) -> Iterator[str]:
    for why, words in _SKIPS.items():
        if paths := [path for path, skip in figures.skipped.items() if skip is why]:
            names = as_values(paths, show_all=show_all).joined()
            yield f"Skipped {plural(len(paths), 'file')}, {words}: {names}."


def places(figures: Figures) -> str:
    pulls, branches = figures.pull_requests - figures.local_branches, figures.local_branches
    counts = [plural(pulls, "pull request")] * bool(pulls or not branches)
    return " and ".join(counts + [plural(branches, "local branch", "local branches")] * bool(branches))


def _overview(figures: Figures, show_all: bool) -> StatsSection:
    where = f" in {' and '.join(map(quote, figures.sources))}" if figures.sources else ""
    lead = f"There are no records{where}. A failed push leaves one, and so does `lld-guard check --track`."
    if figures.records:
        failed = plural(figures.failed_pushes, "failed push", "failed pushes")
        records = plural(figures.records, "record")
        lead = f"{failed} on {places(figures)}, from {records}{where}. What never failed leaves no record."
    notes = [*figures.notes, *skip_notes(figures, show_all=show_all)]
    return StatsSection("Lessons from the lineage", lead, notes=notes)


def _mistakes(title: str, heading: str, mistakes: Sequence[Mistake], unit: str) -> StatsSection:
    names = [as_values([f"{each.tool or ''} {each.code}".strip()]) for each in mistakes]
    rows = [
        (name, each.pull_requests, each.pushes, each.errors, rate(each.fixed, each.fixed + each.stayed))
        for name, each in zip(names, mistakes, strict=True)
    ]
    reasons = {
        "stopped blocking without a fix": sum(each.excused for each in mistakes),
        "with no next push on record": sum(each.unknown for each in mistakes),
    }
    left_out = "; ".join(f"{plural(n, 'error')} {why}" for why, n in reasons.items() if n)
    bars = [(name.shown[0], each.pull_requests) for name, each in zip(names, mistakes, strict=True)]
    hard = [
        f"{quote(name.shown[0])} ({each.fixed:,} of {tried:,})"
        for name, each in zip(names[:SHOWN], mistakes, strict=False)
        if (tried := each.fixed + each.stayed) >= _FEWEST_FOR_HARD and 2 * each.fixed < tried
    ]
    return StatsSection(
        title,
        f"Seldom fixed at the first try: {', '.join(hard)}." if hard else "",
        columns=(heading, unit, "Failed pushes", "Errors", "Fixed by the next push"),
        rows=rows,
        chart=Chart(f"{unit} blocked", bars[:SHOWN]),
        notes=[f"Not in the last column: {left_out}."] if left_out else [],
    )


def _paths(figures: Figures, unit: str, show_all: bool) -> StatsSection:
    rows = []
    for each in figures.wrong_paths:
        real = as_values([each.real] if each.real else [])
        rows.append((each.pull_requests, each.pushes, as_values(each.guesses, show_all=show_all), real))
    columns = (unit, "Pushes", "Guessed", "Nearest real path")
    notes = ["`lld-guard stats --hints` makes a note for `AGENTS.md` of these and the rules above."]
    return StatsSection("Paths guessed wrong more than once", columns=columns, rows=rows, notes=notes)


def _green(figures: Figures) -> StatsSection | None:
    green = figures.green
    if not figures.streaks:
        return None
    passed = sum(green.pushes.values())
    endings = {
        "ended in a fix": passed,
        "passed when run again": green.rerun,
        "passed by a waiver or another profile": green.excused - green.rerun,
        "had not passed by the last record": green.unfinished,
    }
    lead = f"Of {plural(figures.streaks, 'streak')} of failures, "
    lead += ", ".join(f"{number:,} {how}" for how, number in endings.items() if number) + "."
    if green.median is None:
        return StatsSection("Pushes to green", lead)
    lead += f" A fix took a median of {green.median:g} pushes, counting the one that passed."
    ranges: Counter[str] = Counter()
    for limit, label in _PUSH_RANGES.items():
        ranges[label] = sum(n for pushes, n in green.pushes.items() if pushes <= limit) - ranges.total()
        if ranges.total() == passed:
            break
    else:
        ranges[f"over {max(_PUSH_RANGES)}"] = passed - ranges.total()
    rows = [(label, rate(number, passed)) for label, number in ranges.items() if number]
    chart = Chart("Streaks", [(f"{label} pushes", number) for label, number in ranges.items()])
    doubt = f"{plural(green.lower_bounds, 'streak')} may have taken more: not every push has a record."
    notes = [doubt] if green.lower_bounds else []
    return StatsSection("Pushes to green", lead, ("Pushes", "Streaks"), rows, chart, notes)


def _breaker(figures: Figures, show_all: bool) -> StatsSection | None:
    breaker = figures.breaker
    if not breaker.reasons:
        return StatsSection("The breaker", "It never opened.") if figures.streaks else None
    lead = f"It opened in {breaker.streaks:,} of {plural(figures.streaks, 'streak')}."
    if breaker.pushes_while_open:
        lead += f" {plural(breaker.pushes_while_open, 'more push', 'more pushes')} failed while it was open."
    if figures.open_breakers:
        names = [f"#{place}" if isinstance(place, int) else place for place in figures.open_breakers]
        lead += f" By its last record it is still open on {as_values(names, show_all=show_all).joined()}."
    rows = [(why, n, as_values(breaker.codes[why], show_all=show_all)) for why, n in breaker.reasons.items()]
    return StatsSection("The breaker", lead, ("Reason", "Openings", "What blocked then"), rows)


def _not_own(figures: Figures) -> StatsSection:
    rows = [(as_values(causes.split()), pushes) for causes, pushes in figures.not_own.items()]
    lead = f"{plural(sum(figures.not_own.values()), 'failed push', 'failed pushes')} counted as no attempt."
    return StatsSection("Failures that were not the author's", lead, ("Cause", "Pushes"), rows)


def _flaky(tests: Sequence[FlakyTest], unit: str) -> StatsSection:
    rows = [(as_values([t.test]), t.times, t.pull_requests, as_values([t.last_day])) for t in tests]
    return StatsSection("Flaky tests", "", ("Test", "Passed when run again", unit, "Last seen"), rows)


def _waived(figures: Figures, unit: str, show_all: bool) -> StatsSection:
    rules = {each.code for each in figures.rules}
    rows = [
        (as_values([w.code]), rate(w.pull_requests, w.out_of), as_values(w.reasons, show_all=show_all))
        for w in figures.waived
    ]
    notes = [
        f"{quote(as_values([each.code]).shown[0])} is waived so often that it is probably wrong for this "
        "repository. Consider making it a `warning` under `rules` in the settings."
        for each in figures.waived[:SHOWN]
        if each.is_doubtful and each.code in rules
    ]
    return StatsSection("Waivers", "", ("Code", f"{unit} that waived it", "Reasons"), rows, notes=notes)


def _logs(figures: Figures) -> StatsSection | None:
    logs = figures.logs
    if not logs.summaries:
        return None
    saved = logs.log_bytes - logs.summary_bytes
    # Rounded down, so that nothing reads as all of it.
    outcome = f"{1000 * saved // logs.log_bytes / 10:g}% less to read" if saved > 0 else "no saving"
    sizes = f"{byte_size(logs.log_bytes)} of logs became {byte_size(logs.summary_bytes)}"
    summaries = plural(logs.summaries, "summary", "summaries")
    return StatsSection("Log text saved", f"{sizes} in {summaries}: {outcome}.")
