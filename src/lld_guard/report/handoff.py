"""What a person needs in order to decide, once the breaker is open."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lld_guard.breaker.history import History, Reason
from lld_guard.breaker.verdict import Conflict, find_conflict
from lld_guard.findings import Finding, quote
from lld_guard.report.budget import clip
from lld_guard.report.model import Report
from lld_guard.report.view import Context, PlaceLink, View, build_view, commit_place

_ATTEMPTS_SHOWN = 10
# One comment may hold 25 commands.
_MAX_WAIVERS = 25
_MAX_PATH = 300


@dataclass(frozen=True, slots=True)
class AttemptRow:
    number: int
    commit: PlaceLink
    count: int
    fixed: int | None
    codes: tuple[str, ...]
    lineage_url: str


@dataclass(frozen=True, slots=True)
class Handoff:
    report: View
    mentions: tuple[str, ...]
    failures: int
    """How many commits in a row have failed. Those that were not the author's fault have no row."""
    attempts: tuple[AttemptRow, ...]
    earlier: int
    """How many attempts come before the first row."""
    conflict: Conflict | None
    waive_commands: str
    more_waivers: int
    """How many findings there is no room to offer a command for."""
    profile: str | None
    """Another profile, under which the design would pass."""
    error_count: int
    guide_url: str
    """Empty where it is unknown which repository the action came from."""


def build_handoff(
    report: Report, context: Context, shown: int, notify: Sequence[str], profiles: Mapping[str, int]
) -> Handoff:
    """`profiles` holds the number of errors that each other profile would leave."""
    history = report.verdict.history if report.verdict else History()
    rows = tuple(
        AttemptRow(
            attempt.number,
            commit_place(context, attempt.sha),
            attempt.count,
            attempt.fixed if attempt.number > 1 else None,
            tuple(code for code, _ in Counter(mark.code for mark in attempt.marks).most_common(3)),
            context.url("blob", context.lineage_branch, attempt.record) if attempt.record else "",
        )
        for attempt in history.attempts[-_ATTEMPTS_SHOWN:]
    )
    best = next((name for name, errors in profiles.items() if not errors), None)
    commands = _waive_commands(report.blocking)
    return Handoff(
        report=build_view(report, context, shown),
        mentions=tuple(dict.fromkeys(f"@{handle.removeprefix('@')}" for handle in notify)),
        failures=history.failures,
        attempts=rows,
        earlier=rows[0].number - 1 if rows else 0,
        conflict=_conflict(history),
        waive_commands="\n".join(commands[:_MAX_WAIVERS]),
        more_waivers=len(commands[_MAX_WAIVERS:]),
        profile=best,
        error_count=len(report.blocking),
        guide_url=context.manual_url and f"{context.manual_url}/guides/needs-human.md",
    )


def _conflict(history: History) -> Conflict | None:
    """The newest one, since pushes may go on after the breaker opens."""
    ends = range(len(history.attempts), 2, -1) if history.reason is Reason.CONFLICT else ()
    return next(filter(None, (find_conflict(history.attempts[:end]) for end in ends)), None)


def _waive_commands(errors: Sequence[Finding]) -> list[str]:
    """One for each finding. A command with no path is offered only where no such error has one."""
    parts = (part for error in errors for part in error.per_path)
    targets = dict.fromkeys((error.code, error.subject or error.file or "") for error in parts)
    placed = {code for code, path in targets if path}
    return [
        " ".join(filter(None, ("/lld-guard waive", _word(clip(code, 100)), _word(path), "accepted as it is")))
        for code, path in targets
        if _word(path) or code not in placed
    ]


def _word(text: str) -> str:
    if len(text) > _MAX_PATH or not text.isprintable():
        return ""
    return quote(text) if any(character in text for character in " `\"'") else text
