"""The reviewer's brief, as a few labelled lines. Every name is in a code span, where it notifies nobody."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lld_guard.findings import plural, quote
from lld_guard.report.budget import clip
from lld_guard.results import Brief
from lld_guard.wording import shorten

_MAX_NAMED = 6
_MAX_TASK = 80
_CHANGES = {
    "add": "to add",
    "modify": "to modify",
    "delete": "to delete",
    "rename": "to rename",
    "add-or-modify": "to add or modify",
}


@dataclass(frozen=True, slots=True)
class BriefLine:
    label: str
    text: str


def brief_lines(brief: Brief) -> tuple[BriefLine, ...]:
    return tuple(BriefLine(label, text) for label, text in _lines(brief) if text)


def _lines(brief: Brief) -> Iterator[tuple[str, str]]:
    yield "Merge first", _some([f"#{number}" for number in brief.waits_for])
    yield "Left", _some([_task(task) for task in brief.left])
    counts = dict(brief.changes)
    kinds = ", ".join(f"{counts[change]:,} {words}" for change, words in _CHANGES.items() if change in counts)
    total = plural(sum(counts.values()), "path" if brief.has_groups else "file")
    yield "Touches", kinds and f"{total}: {kinds}"
    yield "Deletes", _names(brief.deletions)
    yield "Workflows", _names(brief.workflows)
    yield "Migrations", _names(brief.migrations)
    owners = _some([f"{_name(owner)} ({count:,})" for owner, count in brief.owners])
    unowned = f"none for {plural(brief.unowned, 'path')}" if brief.unowned else ""
    skipped = f"not looked up for {plural(brief.not_looked_up, 'more path')}" if brief.not_looked_up else ""
    yield "Owners", "; ".join(filter(None, (owners, unowned, skipped)))

    checked = brief.claims - sum(len(paths) for _, paths in brief.unchecked)
    claims = plural(brief.claims, "file claim")
    held = [f"{checked:,} of {claims}"] * bool(brief.claims) + [
        plural(brief.code_blocks, "code block")
    ] * bool(brief.code_blocks)
    yield "Checked", f"{' and '.join(held)} against the repository" if held else ""
    gaps = [f"{_names(paths, 3) or plural(len(paths), 'claim')} ({why})" for why, paths in brief.unchecked]
    gaps += [f"{plural(brief.without_claims, 'design')} with no file claims"] if brief.without_claims else []
    gaps += [f"the text of {_names(brief.unread, 3)} (past a limit on reading)"] if brief.unread else []
    yield "Not checked", "; ".join(gaps)


def _name(value: str) -> str:
    return quote(clip(value, 200))


def _task(words: str) -> str:
    return quote(shorten(words, _MAX_TASK))


def _names(values: Sequence[str], most: int = _MAX_NAMED) -> str:
    return _some([_name(value) for value in dict.fromkeys(values) if value], most)


def _some(texts: Sequence[str], most: int = _MAX_NAMED) -> str:
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if texts[most:] else "")
