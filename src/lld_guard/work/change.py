"""The files that a change touches, and which of them a design's rows name."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from lld_guard.lld.design import Design
from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.resolve.target import Presence, Target
from lld_guard.lld.rules.glob_broad import excess
from lld_guard.lld.select.involved import is_bookkeeping
from lld_guard.repo.file_kinds import is_documentation
from lld_guard.repo.globs import matching
from lld_guard.repo.proposal import ChangeKind
from lld_guard.repo.tree import ancestors, composed, name_in
from lld_guard.work.evidence import RowOutcome

_FULFILLED_BY: Mapping[ChangeType | None, tuple[ChangeKind, ...]] = {
    # git takes a new file for a rename when it is much like a deleted one.
    ChangeType.ADD: ("add", "rename"),
    ChangeType.MODIFY: ("modify", "rename"),
    ChangeType.DELETE: ("delete",),
    ChangeType.RENAME: ("rename", "add", "delete"),
    ChangeType.EITHER: ("add", "modify", "rename"),
    None: ("add", "modify", "delete", "rename"),
}


@lru_cache(maxsize=1)
def changes_in(repository: Repository) -> "Changes":
    return Changes(repository)


class Changes:
    def __init__(self, repository: Repository) -> None:
        self._tree, self._settings = repository.tree, repository.settings
        self.kinds: dict[str, ChangeKind] = {}
        self._inside: dict[str, list[str]] = {}
        for change in repository.changes:
            self.kinds[composed(change.path)] = change.kind
            if change.old_path:
                self.kinds.setdefault(composed(change.old_path), "delete")
        self._added_by_name: dict[str, list[str]] = {}
        for path, kind in self.kinds.items():
            if kind == "add":
                self._added_by_name.setdefault(name_in(path), []).append(path)
            for directory in ancestors(path):
                self._inside.setdefault(directory, []).append(path)

    def planning(self, rows: Iterable[Target]) -> list[Target]:
        """The rows that plan a change."""
        changing = (row for row in rows if row.path and row.change is not ChangeType.KEEP)
        return [row for row in changing if not excess(row, self._tree)]

    def planned_by(self, rows: Sequence[Target]) -> set[str]:
        """The changed paths that the rows name. A directory stands for its files only if none is listed."""
        itemised = {directory for row in rows for directory in ancestors(row.path)}
        return {
            path
            for row in self.planning(rows)
            for named in (*_meanings(row), row.subject)
            if named not in itemised or row.change in (ChangeType.DELETE, ChangeType.RENAME)
            for path in self._named_by(named)
        }

    def work_on(self, design: Design) -> set[str]:
        """Writing a design often touches an index, so documents count only in a design of documents."""
        made = self.planned_by(design.rows)
        if all(is_documentation(row.path) for row in design.rows if row.path and not row.is_directory):
            return {path for path in made if not is_bookkeeping(path, self._settings) and path != design.path}
        return {path for path in made if not is_documentation(path)}

    def touches(self, path: str) -> bool:
        return bool(self._named_by(path))

    def named_by(self, target: Target) -> list[str]:
        """The changed paths that it may mean."""
        return [path for meaning in _meanings(target) for path in self._named_by(meaning)]

    def outcome(self, row: Target, *, is_new: bool) -> RowOutcome:
        """`is_new` says that the change also writes the design."""
        # Outside a table, a bare name does not say where a new file goes.
        is_anywhere = row.creates and not (row.is_there or row.mention.is_in_table)
        if not (paths := self.named_by(row) or self._added_by_name.get(row.path, []) * is_anywhere):
            return RowOutcome(row, None, "done" if self._was_done_before(row, is_new) else "unmade")
        kinds = [self.kinds[path] for path in paths]
        wanted = _FULFILLED_BY[row.change]
        if row.path not in self.kinds and row.change is not ChangeType.DELETE:
            wanted = _FULFILLED_BY[None]
        done = next((kind for kind in kinds if kind in wanted), None)
        source = row.mention.renamed_from.path if row.mention.renamed_from else ""
        if done and self._tree.in_base(source) and source not in self.kinds:
            return RowOutcome(row, done, "different")
        return RowOutcome(row, done, "done") if done else RowOutcome(row, kinds[0], "different")

    def _named_by(self, path: str) -> list[str]:
        if path in self.kinds:
            return [path]
        if is_glob(path):
            return list(matching(path, self.kinds))
        return self._inside.get(path, [])

    def _was_done_before(self, row: Target, is_new: bool) -> bool:
        """An earlier pull request may have deleted or moved it, or made it for a design that was there."""
        is_gone = row.change is ChangeType.DELETE and row.presence is not Presence.THERE
        is_made = row.change is ChangeType.ADD and row.is_there and not is_new
        return is_gone or is_made or row.presence is Presence.CARRIED_OUT


def _meanings(row: Target) -> tuple[str, ...]:
    """A slot that a plan left open, such as a migration's timestamp, may be filled in any way."""
    if row.named and row.named.slot:
        slot = row.named.slot
        return (row.path.replace(f"/{slot}/", "/**/").replace(slot, "*"),)
    return (row.path, *(() if row.mention.renamed_from else row.could_be))
