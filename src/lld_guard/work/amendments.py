"""What a pull request changes in the merged design that it implements."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lld_guard.findings import Finding
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import type_name
from lld_guard.lld.judging import Judgement
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.repo.proposal import Unread
from lld_guard.source.outline import Signature
from lld_guard.wording import listing, show
from lld_guard.work.signatures import declared_in


class Claims(NamedTuple):
    """Without their order, wording or place in the document."""

    files: dict[str, set[str]]
    """The change types of each path."""
    functions: dict[str, Signature]


def amendments_to(merged: Design, now: str | None, content: bytes | Unread) -> list[str]:
    """`now` is where the change has the design. Each completes "It ...", as "drops `a.py`" does."""
    if now is None:
        return ["deletes it, or moves it to where it is no design"]
    # Relative links in a moved design may or may not have been brought up to date.
    proposed = [_claims_of(merged.other_version(path, content)) for path in {merged.path, now}]

    def since(earlier: Design | None) -> list[str]:
        found = ([*_differences(_claims_of(earlier), each)] for each in proposed)
        return min(found, key=lambda differences: (len(differences), differences))

    if not (found := since(merged)):
        return []
    # What the base has changed since the pull request left it is not the pull request's doing.
    at_fork = merged.repository.proposal.read_before([merged.path], MAX_BYTES)[merged.path]
    return found if isinstance(at_fork, Unread) else since(merged.other_version(merged.path, at_fork))


def relocated(judgement: Judgement, merged: Design, path: str, content: bytes | Unread) -> Judgement:
    """Moves each finding from its line in the merged design to the same line in the proposed one, if any."""
    proposed = merged.other_version(path, content)
    numbered = list(enumerate(proposed.document.lines if proposed else [], 1))
    lines = {_unticked(text): number for number, text in reversed(numbered)}

    def move(finding: Finding) -> Finding:
        line = lines.get(_unticked(merged.document.line(finding.line or 1)))
        excerpt = tuple((line, text) for _, text in finding.excerpt if line)
        return replace(finding, file=path, line=line, excerpt=excerpt)

    return judgement._replace(path=path, findings=[*map(move, judgement.findings)])


def _unticked(line: str) -> str:
    return line.lower().replace("[x]", "[ ]")


def _claims_of(design: Design | None) -> Claims:
    if not design:
        return Claims({}, {})
    files: dict[str, set[str]] = {}
    for row in design.rows:
        if row.path and row.change is not ChangeType.KEEP:
            path = f"{row.subject} → {row.path}" if row.mention.renamed_from else row.path
            files.setdefault(path, set()).update([type_name(row.change)] if row.change else [])
    functions = (function.definition for function in declared_in(design.document).functions)
    return Claims(files, {function.full_name: function.signature for function in functions})


def _differences(before: Claims, after: Claims) -> Iterator[str]:
    old, new = ([*claims.files, *(f"{name}()" for name in claims.functions)] for claims in (before, after))
    yield from _said("drops", old, new)
    yield from _said("adds", new, old)
    for path, was in before.files.items():
        now = after.files.get(path, was)
        # A record of the work often lists a planned file again, under a looser type.
        if not was <= now or "Delete" in now - was:
            yield f"turns {show(path)} from {_types(was)} into {_types(now)}"
    for name, declared in before.functions.items():
        amended = after.functions.get(name, declared)
        if (amended.parameters, amended.is_async) != (declared.parameters, declared.is_async):
            yield f"turns {show(declared.text)} into {show(amended.text)}"


def _said(verb: str, names: Sequence[str], others: Sequence[str]) -> Iterator[str]:
    known = set(others)
    if only_here := [name for name in names if name not in known]:
        yield f"{verb} {listing(only_here)}"


def _types(types: set[str]) -> str:
    return " and ".join(sorted(types)) or "no type"
