"""The changes that a proposal makes, held against the rows that planned them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lld_guard.lld.claims.change_types import ChangeType
from lld_guard.lld.claims.paths import is_glob
from lld_guard.lld.claims.rows import Row
from lld_guard.lld.conformance.signatures import Drift
from lld_guard.repo.proposal import Change, ChangeKind
from lld_guard.repo.tree import Tree, ancestors, composed, matching

_LOCK_FILE = re.compile(
    r"\.lockb?$|[.-]lock\.(?:json|ya?ml|hcl|toml)$|(?:^|/)(?:go\.sum|npm-shrinkwrap\.json)$"
)
_FULFILLED_BY: Mapping[ChangeType | None, tuple[ChangeKind, ...]] = {
    # git takes a new file for a rename when it is much like a deleted one.
    ChangeType.ADD: ("add", "rename"),
    ChangeType.MODIFY: ("modify", "rename"),
    ChangeType.DELETE: ("delete",),
    ChangeType.RENAME: ("rename", "add", "delete"),
    ChangeType.EITHER: ("add", "modify", "rename"),
    None: ("add", "modify", "delete", "rename"),
}


class Outcome(NamedTuple):
    row: Row
    done: ChangeKind | None
    verdict: Literal["done", "unmade", "different"]


@dataclass(slots=True)
class Work:
    """How far one design is implemented."""

    outcomes: list[Outcome]
    unplanned: list[Change] = field(default_factory=list)
    drift: list[Drift] = field(default_factory=list)


def is_lock_file(path: str) -> bool:
    return bool(_LOCK_FILE.search(path))


class Changes:
    def __init__(self, changes: Iterable[Change], tree: Tree) -> None:
        self._tree = tree
        self._kinds: dict[str, ChangeKind] = {}
        self._inside: dict[str, list[str]] = {}
        for change in changes:
            self._kinds[composed(change.path)] = change.kind
            if change.old_path:
                self._kinds.setdefault(composed(change.old_path), "delete")
        for path in self._kinds:
            for directory in ancestors(path):
                self._inside.setdefault(directory, []).append(path)

    def planned_by(self, rows: Sequence[Row]) -> set[str]:
        """The changed paths that the rows name. A directory stands for its files only if none is listed."""
        itemised = {directory for row in rows for directory in ancestors(row.path)}
        return {
            path
            for row in _planning(rows)
            for named in filter(None, (row.named, row.renamed_from))
            if named.path not in itemised or row.change in (ChangeType.DELETE, ChangeType.RENAME)
            for path in self._named_by(named.path)
        }

    def outcomes(self, rows: Sequence[Row]) -> Iterator[Outcome]:
        seen: set[str] = set()
        for row in _planning(rows):
            # A plan may create a file in one task and modify it in the next: the first row speaks for both.
            if row.path not in seen:
                seen.add(row.path)
                yield self._outcome(row)

    def _named_by(self, path: str) -> list[str]:
        if path in self._kinds:
            return [path]
        if is_glob(path):
            return list(matching(path, self._kinds))
        return self._inside.get(path, [])

    def _outcome(self, row: Row) -> Outcome:
        paths = self._named_by(row.path)
        if not paths:
            return Outcome(row, None, "done" if self._was_done_before(row) else "unmade")
        kinds = [self._kinds[path] for path in paths]
        wanted = _FULFILLED_BY[row.change]
        if row.path not in self._kinds and row.change is not ChangeType.DELETE:
            wanted = _FULFILLED_BY[None]
        done = next((kind for kind in kinds if kind in wanted), None)
        source = row.renamed_from.path if row.renamed_from else ""
        if done and self._tree.in_base(source) and source not in self._kinds:
            return Outcome(row, done, "different")
        return Outcome(row, done, "done") if done else Outcome(row, kinds[0], "different")

    def _was_done_before(self, row: Row) -> bool:
        """An earlier pull request may have made a part of the design."""
        exists = self._tree.has_match if is_glob(row.path) else self._tree.exists
        if row.change is ChangeType.DELETE:
            return not exists(row.path)
        if row.renamed_from:
            return exists(row.path) and not self._tree.exists(row.renamed_from.path)
        return row.change is ChangeType.ADD and exists(row.path)


def _planning(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.path and row.change is not ChangeType.KEEP]
