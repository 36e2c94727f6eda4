"""Turns a document's claims into rows: each with its real path, or with why there is none."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from functools import cached_property

from lld_guard.findings import quote
from lld_guard.lld.claims.change_types import ChangeType
from lld_guard.lld.claims.claim import NO_COLUMNS, Claim, Strength
from lld_guard.lld.claims.paths import NamedPath, has_extension, is_glob
from lld_guard.lld.claims.rows import Row
from lld_guard.lld.claims.scope import Scope
from lld_guard.lld.markdown.document import Document
from lld_guard.lld.resolve.creations import Creations
from lld_guard.lld.resolve.places import Location, Places
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.resolve.siblings import siblings_of
from lld_guard.lld.resolve.spelling import in_repository, tail_of, without_alias
from lld_guard.repo.tree import ancestors, parent_of
from lld_guard.wording import shorten

_CLAIM_FIELDS = [field.name for field in fields(Claim)]
_PROSE, _OUT = "it may be no path", "it is outside the repository"


class Resolver:
    """For one document. Under `is_formal` the paths in its tables start at the root."""

    def __init__(
        self,
        repository: Repository,
        path: str,
        document: Document,
        claims: Sequence[Claim],
        *,
        is_plan: bool,
        is_formal: bool,
    ) -> None:
        self._repository = repository
        self._tree = repository.tree
        self._path = path
        self._document = document
        self._is_plan = is_plan
        self._is_formal = is_formal
        self._claims = [self._spelt(claim) for claim in claims]
        paths = [
            (n, c.scope) for c in self._claims for n in (c.renamed_from, c.named) if n and not n.is_outside
        ]
        self._places = Places(repository, parent_of(path), paths)
        self._created = Creations(self._tree)

    @cached_property
    def rows(self) -> list[Row]:
        rows = []
        for claim in self._claims:
            if row := self._row(claim):
                rows.append(row)
                self._created.add(row)
        rows = _beside_table(rows) if self._is_formal else rows
        return self._excused(_with_evident_directories(_with_one_alternative(rows)))

    def locate_all(self, paths: Sequence[tuple[NamedPath, Scope]]) -> list[Location]:
        """Where paths are that the document only mentions. What it creates anywhere counts as there."""
        claims = [
            self._spelt(Claim(0, NO_COLUMNS, "", n, None, Strength.STATED, s, must_exist=True))
            for n, s in paths
        ]
        _ = self.rows  # They say what the document creates.
        rows = [self._row(claim) or Row(0, NO_COLUMNS, "", claim.named, unchecked=_PROSE) for claim in claims]
        return [
            Location(
                row.path or named.path, row.is_missing, row.fits, row.unchecked or ("" if row.path else _OUT)
            )
            for row, (named, _) in zip(self._excused(rows), paths, strict=True)
        ]

    def _spelt(self, claim: Claim) -> Claim:
        name = claim.cell.strip("`").replace("\\", "/")
        if name and name != claim.path and (claim.fault or "\\_" in claim.cell) and self._tree.exists(name):
            # Only the tree shows that "Release Notes.md" is one name, or that `a\_b.py` has no escape.
            must_exist = claim.change not in (None, ChangeType.ADD, ChangeType.EITHER)
            return replace(claim, named=NamedPath(name, name), fault="", must_exist=must_exist)
        named, source = (n and self._inside(n, claim) for n in (claim.named, claim.renamed_from))
        is_same = named is claim.named and source is claim.renamed_from
        return claim if is_same else replace(claim, named=named, renamed_from=source)

    def _inside(self, named: NamedPath, claim: Claim) -> NamedPath:
        folder = parent_of(self._path)
        named = in_repository(named, folder, self._tree)
        if not named.is_outside and not named.path.startswith(("@/", "$lib/")):
            return named
        tail = tail_of(named, folder, self._tree) if named.is_outside else named
        if not self._is_plan and claim.is_listed and claim.line:
            # `path-outside` asks for such a path to be rewritten, unless it is plainly wrong as well.
            return tail if claim.must_exist and not self._tree.exists(tail.path) else named
        ending = without_alias(named)
        is_alias = not named.is_outside or (tail.is_outside and self._repository.endings.ending_in(ending))
        return replace(named, path=ending, is_outside=False) if ending and is_alias else tail

    def _row(self, claim: Claim) -> Row | None:
        """None if it turns out to be prose."""
        row = Row(**{name: getattr(claim, name) for name in _CLAIM_FIELDS})
        if not row.named:
            return row
        slotted = next((named for named in (row.renamed_from, row.named) if named and named.slot), None)
        if slotted and not self._allows_slot(row, slotted):
            return (
                _unfilled(row, slotted)
                if (row.is_listed and row.strength is Strength.DECLARED)
                or (row.layout.columns and row.is_listed)
                else None
            )
        if row.named.is_outside:
            return (
                row
                if row.is_listed and not row.named.is_doubtful and (row.change or row.layout.columns)
                else None
            )

        target = self._locate(row.named, row, is_new=row.change is ChangeType.ADD or bool(row.renamed_from))
        if row.named.is_doubtful and not row.renamed_from and not self._is_borne_out(row, target):
            return None
        subject, source = target, row.renamed_from
        if source and not source.is_outside:
            subject = self._locate(source, row, is_new=False)
            if source.is_doubtful and subject.is_missing and row.strength is Strength.STATED:
                return None
            is_done = source.is_doubtful and subject.is_missing and self._tree.exists(target.path)
            subject, source = (
                (Location(target.path), None) if is_done else (subject, replace(source, path=subject.path))
            )
        is_missing = row.must_exist and subject.is_missing and not (source and source.is_outside)
        return replace(
            row,
            named=replace(row.named, path=target.path),
            renamed_from=source,
            is_missing=is_missing and not self._created.holds(subject.path, row, is_plan=self._is_plan),
            fits=subject.fits,
            unchecked="it has a slot"
            if row.must_exist and slotted and slotted.slot not in ("...", "…")
            else "",
        )

    def _allows_slot(self, row: Row, named: NamedPath) -> bool:
        """A plan may leave a timestamp open in a new file's name, or leave out the middle of a long path."""
        if not self._is_plan or named.slot == named.path or named.slot == "path/to":
            return False
        return not row.must_exist or (named.slot in ("...", "…") and has_extension(named.path))

    def _locate(self, named: NamedPath, row: Row, *, is_new: bool) -> Location:
        tree = self._tree
        if self._is_formal and row.layout.columns and row.is_listed:
            is_short = named.variant and not tree.exists(named.path)
            path = (
                named.variant
                if is_short and (tree.exists(named.variant) or row.change is ChangeType.RENAME)
                else named.path
            )
            exists = tree.exists(path) or (is_glob(path) and tree.has_match(path))
            found = Location(path, is_missing=not exists)
        elif is_new:
            return Location(self._places.place(named, row.scope), is_missing=True)
        else:
            found = self._places.find(named, row.scope)
        # Brackets are often part of a name, as in `app/[id]/page.tsx`, so they are a glob only at need.
        is_glob_after_all = found.is_missing and "[" in found.path and tree.has_match(found.path)
        return Location(found.path) if is_glob_after_all else found

    def _is_borne_out(self, row: Row, found: Location) -> bool:
        """Whether something like `a/b` or `Cart.total` is a path after all."""
        if self._tree.exists(found.path) or found.fits or not found.is_missing:
            return found.path != "."
        if row.strength is Strength.DECLARED:
            is_near = "/" in found.path and self._tree.exists(found.path.partition("/")[0])
            return is_near or any(claim.path.startswith(f"{found.path}/") for claim in self._claims[:200])
        is_deep = found.path.count("/") > 1 and self._tree.is_directory(parent_of(found.path))
        return is_deep and not row.scope.is_reference and not has_extension(found.path)

    def _excused(self, rows: list[Row]) -> list[Row]:
        """Look again at what is missing: git may ignore it, or a sibling document may create it."""
        rows = [
            replace(row, is_missing=False) if row.is_missing and self._created.holds_at_all(row) else row
            for row in rows
        ]
        missing = {row.subject for row in rows if row.is_missing}
        if not missing:
            return rows
        siblings = siblings_of(self._path, self._document, self._tree, self._repository.changed)
        self._repository.read(missing, siblings)
        elsewhere = Creations(self._tree)
        for sibling in siblings:
            for claim in self._repository.creations_of(sibling):
                if claim.named:
                    named = self._inside(claim.named, claim)
                    elsewhere.add(
                        replace(claim, named=replace(named, path=self._places.place(named, claim.scope)))
                    )
        return [self._second_look(row, elsewhere) if row.is_missing else row for row in rows]

    def _second_look(self, row: Row, elsewhere: Creations) -> Row:
        path = row.subject
        if elsewhere.holds(path, row, is_plan=self._is_plan):
            return replace(row, is_missing=False)
        obstacle = self._tree.obstacle(path)
        if obstacle and (not self._is_plan or obstacle[1] == "file"):
            return row
        why = f"it is inside a {obstacle[1]}" if obstacle else self._repository.why_absent(path)
        return replace(row, is_missing=False, unchecked=why) if why else row


def _unfilled(row: Row, named: NamedPath) -> Row:
    place = "for its path" if named.slot == named.path else f"in {quote(shorten(named.path))}"
    fault = f"has an unfilled slot, {quote(shorten(named.slot))}, {place}"
    unfilled = None if row.renamed_from else named
    return Row(row.line, row.layout, row.cell, change=row.change, fault=fault, unfilled=unfilled)


def _with_one_alternative(rows: list[Row]) -> list[Row]:
    satisfied = {row.line for row in rows if row.is_alternative and not row.is_missing}
    return [
        replace(row, must_exist=False, is_missing=False) if row.is_missing and row.line in satisfied else row
        for row in rows
    ]


def _with_evident_directories(rows: list[Row]) -> list[Row]:
    """A path that other rows lie in is a directory, with or without its slash."""
    parents = {parent for row in rows for parent in ancestors(row.path)}
    return [
        replace(row, is_directory=True) if row.path in parents and not has_extension(row.path) else row
        for row in rows
    ]


def _beside_table(rows: list[Row]) -> list[Row]:
    """A formal LLD goes over its table's files again and again. Only what it adds to them is kept."""
    tabled = {
        named.path for row in rows if _is_tabled(row) for named in (row.named, row.renamed_from) if named
    }

    def kept() -> Iterator[Row]:
        for row in rows:
            if _is_tabled(row):
                yield row
            elif row.path and row.path not in tabled and (row.must_exist or row.change is ChangeType.ADD):
                yield replace(row, is_listed=row.is_listed and row.scope.is_list and bool(row.change))

    return list(kept())


def _is_tabled(row: Row) -> bool:
    return bool(row.layout.columns) and row.is_listed
