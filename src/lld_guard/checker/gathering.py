"""Gathers what was found into one result, with a brief for the reviewer: what is touched, and whose it is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lld_guard.decoding import decode
from lld_guard.findings import quote
from lld_guard.lld.design import Design
from lld_guard.lld.judging import Judgement
from lld_guard.lld.markdown.inline import plain
from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.contents import MAX_FILE_BYTES, MAX_FILES_FOR_A_DESIGN, MAX_FILES_IN_A_RUN
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.select.identity import issue_of_file
from lld_guard.repo.file_kinds import is_migration, is_workflow
from lld_guard.repo.owners import Owners
from lld_guard.repo.proposal import Unread
from lld_guard.repo.tree import ancestors
from lld_guard.results import Brief, DesignResult, DocumentResult, PlanItem, RowResult
from lld_guard.wording import listing


class BriefRow(NamedTuple):
    """As much of a row as the brief needs. It is kept after the document is gone."""

    path: str
    """With a slash after a directory; empty if it has none in the repository."""
    change: ChangeType | None
    source: str
    """What it is renamed from."""
    unchecked: str
    """Why nobody can tell whether it is true."""


class Summary(NamedTuple):
    """All that is kept of a design, besides its findings."""

    document: DocumentResult
    touches: tuple[BriefRow, ...] = ()
    left: tuple[str, ...] = ()
    waits_for: tuple[int, ...] = ()
    code_blocks: int = 0
    unread: tuple[str, ...] = ()


def summarise(design: Design, unread: Sequence[str] | None, path: str = "") -> Summary:
    """`unread` is None if its rules were not run. `path` is where the change has moved it."""
    rows, progress = design.rows, design.progress
    results = tuple(
        RowResult(
            row.line,
            row.named and row.named.path,
            row.change and row.change.value,
            row.is_directory,
            "declared" if row.is_sure else "stated",
        )
        for row in rows
    )
    path = path or design.path
    # A heading with steps, or a checkbox with others under it, is told as one task.
    headings = {step: row.mention.task for row in rows if row.mention.task for step in row.mention.task.steps}
    tasks = dict.fromkeys(headings.get(box, box) for box in progress.boxes if not box.parent)
    return Summary(
        DocumentResult(
            path, design.profile.name, issue_of_file(path), results, 0, progress.count, design.state
        ),
        tuple(_touches_in(rows)),
        tuple(plain(task.text) for task in tasks if not task.is_ticked),
        tuple(row.added_by.pull.number for row in rows if row.is_awaited and row.added_by),
        0
        if unread is None
        else sum(bool(each.language or each.is_quotation) for each in design.code.snippets),
        tuple(unread or ()),
    )


def gather(
    summaries: Sequence[Summary],
    judgements: Sequence[Judgement],
    plan: Sequence[PlanItem],
    notes: Sequence[str],
    owners: bytes | Unread | None,
) -> DesignResult:
    """What is about the change as a whole comes first, and then each document's findings by line."""
    order = {summary.document.path: place for place, summary in enumerate(summaries)}
    placed = ((order.get(each.path, -1), finding) for each in judgements for finding in each.findings)
    silenced = Counter(each.path for each in judgements for _ in each.silenced)
    notes = [*(note for each in judgements for note in each.notes), *notes]
    notes += (
        f"For {quote(each.document.path)}, nothing was looked up in {listing(each.unread, 'or', limit=3)}. "
        f"Files of "
        f"up to {MAX_FILE_BYTES // 1000} kB are read: {MAX_FILES_FOR_A_DESIGN} for a design, and "
        f"{MAX_FILES_IN_A_RUN} in all."
        for each in summaries
        if each.unread
    )
    if isinstance(owners, Unread):
        notes.append("No owners are shown: `CODEOWNERS` is over GitHub's limit of 3 MB, or is no plain file.")
    rules = Owners(decode(owners).text) if isinstance(owners, bytes) else None
    ticks = {each.path: tuple(each.ticks) for each in judgements if each.ticks}
    documents = (each.document for each in summaries)
    return DesignResult(
        documents=tuple(
            replace(d, silenced=silenced[d.path], ticks=ticks.get(d.path, ())) for d in documents
        ),
        findings=tuple(
            finding for _, finding in sorted(placed, key=lambda each: (each[0], each[1].line or 0))
        ),
        plan=tuple(plan),
        silenced=tuple(finding for each in judgements for finding in each.silenced),
        notes=tuple(dict.fromkeys(notes)),
        brief=_brief(summaries, rules) if summaries else None,
    )


def _touches_in(rows: Iterable[Target]) -> Iterator[BriefRow]:
    for row in rows:
        if row.named or row.mention.fault:
            path = row.path and row.path + "/" * row.is_directory
            yield BriefRow(
                path, row.change, row.subject if row.mention.renamed_from else "", _why_unchecked(row)
            )


def _why_unchecked(row: Target) -> str:
    if row.mention.fault:
        return "its row could not be read"
    if not row.path:
        return "it is outside the repository"
    return row.unchecked or ("several files fit" if row.could_be[1:] else "")


def _brief(designs: Sequence[Summary], owners: Owners | None) -> Brief:
    touches = [touch for design in designs for touch in design.touches]
    files = _files(touches)
    paths = list(dict.fromkeys(path for touch in files for path in (touch.source, touch.path) if path))
    owned = [_owners_of(touch, owners) for touch in files[: owners.max_paths]] if owners else []
    unchecked: dict[str, list[str]] = {}
    for touch in touches:
        if touch.unchecked:
            unchecked.setdefault(touch.unchecked, []).append(touch.path)
    return Brief(
        changes=_commonest(touch.change.value for touch in files if touch.change),
        has_groups=any(is_glob(path) or path.endswith("/") for path in paths),
        deletions=tuple(dict.fromkeys(t.path for t in touches if t.path and t.change is ChangeType.DELETE)),
        workflows=tuple(filter(is_workflow, paths)),
        migrations=tuple(filter(is_migration, paths)),
        owners=_commonest(owner for names in owned for owner in sorted(names)),
        unowned=owned.count(set()),
        not_looked_up=len(files) - len(owned) if owners else 0,
        claims=len(touches),
        unchecked=tuple((why, tuple(found)) for why, found in unchecked.items()),
        without_claims=sum(not design.touches for design in designs),
        waits_for=tuple(sorted({number for design in designs for number in design.waits_for})),
        code_blocks=sum(design.code_blocks for design in designs),
        unread=tuple(path for design in designs for path in design.unread),
        left=tuple(task for design in designs for task in design.left),
    )


def _owners_of(touch: BriefRow, owners: Owners) -> set[str]:
    return {owner for path in (touch.path, touch.source) if path for owner in owners.of(path)}


def _files(touches: Sequence[BriefRow]) -> list[BriefRow]:
    """Each path once, by its first row. A directory counts only if none of its files is listed."""
    first: dict[str, BriefRow] = {}
    for touch in touches:
        if touch.path and touch.change is not ChangeType.KEEP:
            first.setdefault(touch.path, touch)
    itemised = {f"{folder}/" for path in first for folder in ancestors(path.rstrip("/"))}
    return [touch for path, touch in first.items() if path not in itemised]


def _commonest(values: Iterable[str]) -> tuple[tuple[str, int], ...]:
    return tuple(Counter(values).most_common())
