"""Turns a design's mentions into targets: each with its real path, or with why there is none.

A path is spelt as the repository would (`spelling`), and looked for from the root and then in the packages
that the design is about (`places`). If it is not there, the design may create it (`creations`). For what is
still missing, `settle_all` asks the siblings, the ignore rules and history (`repository`). The table in
`certainty` then says how much it matters.
"""

import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from lld_guard.findings import quote
from lld_guard.lld.read.mention import Strength
from lld_guard.lld.read.paths import NamedPath, has_extension, is_glob
from lld_guard.lld.read.reading import Reading
from lld_guard.lld.read.vocabulary import ChangeType, speaks_of_deleting
from lld_guard.lld.resolve.certainty import Case, Certainty
from lld_guard.lld.resolve.creations import Creations
from lld_guard.lld.resolve.neighbours import OtherWork, depended_on
from lld_guard.lld.resolve.places import Location, Places
from lld_guard.lld.resolve.progress import Progress
from lld_guard.lld.resolve.repository import MAX_PATHS_IN_HISTORY, MAX_SIBLINGS_READ, Repository
from lld_guard.lld.resolve.siblings import siblings_of
from lld_guard.lld.resolve.spelling import PathNormaliser
from lld_guard.lld.resolve.target import Presence, Target
from lld_guard.lld.resolve.ticks import unproven
from lld_guard.patterns import regex
from lld_guard.repo.tree import ancestors, name_in, parent_of
from lld_guard.wording import shorten

_ELLIPSES = ("...", "…")
_MANY_ABSENT = 3
_OTHER_PROJECT = regex(r"[\w.-]{2,}:\w")
# A file that is recorded as gone, and is gone, makes no false fact.
_RECORDED = regex(r"(?i)\((?:deleted|removed|renamed|moved)\b")
_TAKES_AWAY = (ChangeType.DELETE, ChangeType.RENAME)


def settle_all(resolvers: Sequence["Resolver"], repository: Repository) -> None:
    """Each kind of read is made once for all of the designs."""
    repository.load_siblings(each.siblings for each in resolvers if each.missing)
    repository.load_ignore_rules(t.subject for each in resolvers for t in (*each.missing, *each.unproven))
    for each in resolvers:
        each.exempt_missing()
    missing = [t for each in resolvers for t in each.missing if t.strength is not Strength.NAMED]
    missing += [t for each in resolvers for t in each.unproven if not t.is_there]
    repository.load_history(t.subject for t in sorted(missing, key=lambda t: t.change not in _TAKES_AWAY))
    for each in resolvers:
        each.assign_severities()


class Resolver:
    def __init__(
        self,
        repository: Repository,
        path: str,
        reading: Reading,
        progress: Progress,
        *,
        is_plan: bool,
        is_formal: bool,
    ) -> None:
        """A plan may write a path in any clear way. In a formal table, paths start at the root."""
        self._repository = repository
        self._tree = repository.tree
        self._path, self._document, self._progress = path, reading.document, progress
        self._is_plan, self._is_formal = is_plan, is_formal
        self._normaliser = PathNormaliser(repository, parent_of(path), is_plan=is_plan)
        targets = sorted(
            map(self._normaliser.normalise, reading.mentions), key=lambda target: not target.is_row
        )
        rows = [target for target in targets if target.is_row]
        paths = [(n, row.scope) for row in rows for n in row.all_named if not n.is_outside]
        self._places = Places(repository, parent_of(path), paths)
        self._folders = {
            folder for named, _ in paths if not named.is_doubtful for folder in ancestors(named.path)
        }
        self._created = Creations(self._tree, is_plan=is_plan)
        self._is_past_a_limit: set[Target] = set()
        self.notes: list[str] = []
        self.targets: list[Target] = []
        for target in targets:
            if self._locate(target):
                self.targets.append(target)
                if target.is_row:
                    self._created.add(target)
        self._read_together()

    @property
    def rows(self) -> list[Target]:
        return [target for target in self.targets if target.is_row]

    @property
    def missing(self) -> list[Target]:
        return [target for target in self.targets if target.is_missing]

    @cached_property
    def unproven(self) -> list[Target]:
        # In a new plan, a file that should have been there all along is a wrong path, and no undone work.
        targets = (t for t in self.targets if not (self._progress.is_new and t.is_missing and t.is_row))
        ticked = [target for target in targets if self._progress.is_ticked_now(target.task)]
        return list(unproven(ticked, self.rows, self._repository))

    @cached_property
    def siblings(self) -> list[str]:
        return siblings_of(self._path, "\n".join(self._document.lines), self._tree, self._repository.changed)

    def _locate(self, target: Target) -> bool:
        """False if it turns out to be prose."""
        if not (named := target.named):
            return True
        is_marked = target.is_in_table or (target.is_listed and target.strength is Strength.DECLARED)
        if slotted := self._with_unfilled_slot(target):
            _make_unreadable(target, slotted)
            return is_marked
        if target.strength is Strength.LINKED:
            return self._follow_link(target, named)
        if named.is_outside:
            return is_marked and not named.is_doubtful

        found = self._find(named, target, is_new=target.change is ChangeType.ADD or bool(target.renamed_from))
        if named.is_doubtful and not target.renamed_from and not self._tree_confirms_path(target, found):
            return False
        target.named = named._replace(path=found.path)
        target.is_there, target.is_on_base = self._tree.exists(found.path), self._tree.in_base(found.path)
        if target.cited_line or target.symbols or target.placed_symbols:
            is_short = not named.link and found.path != named.path
            target.has_namesake = is_short and bool(
                {*self._repository.endings.ending_in(named.path)} - {found.path}
            )
        if source := target.renamed_from:
            found = Location(source.path) if source.is_outside else self._find(source, target, is_new=False)
            if source.is_doubtful and found.is_missing and target.strength is Strength.STATED:
                return False
            # "Renamed from `old.py`" may tell of something that was done long ago.
            is_past = source.is_doubtful and found.is_missing and target.is_there
            target.renamed_from = None if is_past else source._replace(path=found.path)
        target.could_be, target.presence = found.could_be, self._presence(target, found)
        return True

    def _presence(self, target: Target, found: Location) -> Presence:
        if found.could_be:
            return Presence.AMBIGUOUS
        if not found.is_missing or self._tree.exists(target.subject):
            return Presence.THERE
        if not target.must_exist:
            return Presence.NOT_NEEDED
        return Presence.CREATED if self._created.creates_earlier(target) else Presence.MISSING

    def _follow_link(self, target: Target, named: NamedPath) -> bool:
        """Editors also follow a link from the root, and documentation sites one to a page without `.md`."""
        path = posixpath.normpath(posixpath.join(parent_of(self._path), named.path))
        places = (path, posixpath.normpath(named.path), f"{path.removesuffix('.html')}.md")
        target.named = named._replace(path=path)
        target.presence = self._presence(
            target, Location(path, is_missing=not any(map(self._tree.exists, places)))
        )
        return not path.startswith("..") and not any(map(self._tree.obstacle, places))

    def _with_unfilled_slot(self, target: Target) -> NamedPath | None:
        """A plan may leave a timestamp open in a new file's name, or leave out the middle of a long path."""
        named = next((named for named in target.all_named if named.slot), None)
        if named and self._is_plan and named.slot not in (named.path, "path/to"):
            is_shortened = named.slot in _ELLIPSES and has_extension(named.path)
            return named if target.must_exist and not is_shortened else None
        return named

    def _find(self, named: NamedPath, target: Target, *, is_new: bool) -> Location:
        tree = self._tree
        if self._is_formal and target.is_in_table:
            is_short = tree.exists(named.variant) or (named.variant and target.change is ChangeType.RENAME)
            path = named.variant if is_short and not tree.exists(named.path) else named.path
            found = Location(
                path, is_missing=not (tree.exists(path) or (is_glob(path) and tree.has_match(path)))
            )
        elif is_new:
            return Location(self._places.place_of_new(named, target.scope), is_missing=True)
        else:
            found = self._places.find(named, target.scope)
        # Brackets are often part of a name, as in `app/[id]/page.tsx`, so they are a glob only at need.
        is_glob_after_all = found.is_missing and "[" in found.path and tree.has_match(found.path)
        return Location(found.path) if is_glob_after_all else found

    def _tree_confirms_path(self, target: Target, found: Location) -> bool:
        """Whether something like `a/b` or `Cart.total` is a path after all."""
        path, tree = found.path, self._tree
        if tree.exists(path) or not found.is_missing:
            return path != "."
        if target.creates and "/" in path and has_extension(path) and "@" not in target.cell:
            return "." not in path.partition("/")[0].lstrip(".")
        if target.strength is Strength.DECLARED:
            return path in self._folders or ("/" in path and tree.exists(path.partition("/")[0]))
        is_deep = path.count("/") > 1 and tree.is_directory(parent_of(path))
        return is_deep and not target.scope.is_reference and not has_extension(path)

    def _read_together(self) -> None:
        """What the rows say of each other."""
        if self._is_formal:
            # A formal LLD goes over its table's files again and again. Only what it adds to them is kept.
            tabled = {path for row in self.rows if row.is_in_table for path in (row.path, row.subject)}
            self.targets = [t for t in self.targets if not t.is_row or t.is_in_table or _adds_to(t, tabled)]
        rows = self.rows
        # Of "`a` or `b`", one is enough.
        satisfied = {row.line for row in rows if row.is_alternative and not row.is_missing}
        # A list without types, many of whose files are absent, lists new ones.
        untyped = {row for row in rows if row.is_missing and row.scope.is_affected and row.change is None}
        absent = Counter(row.scope for row in untyped)
        parents = {parent for row in rows for parent in ancestors(row.path)}
        for row in rows:
            row.is_directory |= row.path in parents and not has_extension(row.path)
            if self._is_formal and not row.is_in_table:
                row.is_listed = row.is_listed and row.scope.is_list and bool(row.change)
            if row.is_missing and (
                row.line in satisfied or (row in untyped and absent[row.scope] >= _MANY_ABSENT)
            ):
                row.must_exist, row.presence = False, Presence.NOT_NEEDED
        for target in self.missing:
            if self._created.creates_anywhere(target):
                target.presence = Presence.CREATED

    def exempt_missing(self) -> None:
        """A missing path may be a sibling's to create, or one that the tree cannot show."""
        missing = self.missing
        elsewhere = Creations(self._tree, is_plan=self._is_plan)
        siblings = self.siblings if missing else []
        paths = {target.subject for target in missing}
        new_folders = {each for path in paths for each in ancestors(path) if not self._tree.exists(each)}
        names = set(map(name_in, paths | new_folders))
        for row in self._repository.creations_in(siblings, paths, new_folders):
            # Placing a path is slow, so most are ruled out by their names.
            if row.named and not names.isdisjoint(row.named.path.split("/")):
                made = self._normaliser.normalise(row)
                assert made.named
                path = self._places.place_of_new(made.named, made.scope)
                elsewhere.add(replace(made, named=made.named._replace(path=path)))
        if missing and not self._repository.has_read(siblings):
            self.notes.append(
                f"Only {MAX_SIBLINGS_READ} of the documents beside {quote(self._path)} were searched for the "
                "files that it lacks. Name the one that creates them in its text."
            )
        for target in missing:
            if elsewhere.creates_earlier(target):
                target.presence = Presence.CREATED
            elif why := self._why_unchecked(target):
                target.presence, target.unchecked = Presence.UNCHECKED, why

    def _why_unchecked(self, target: Target) -> str:
        path, tree = target.subject, self._tree
        is_from_root = self._is_formal and target.is_in_table
        if tree.is_partial:
            is_sought = not is_from_root and not tree.is_directory(path.partition("/")[0])
            if is_sought or is_glob(path) or not tree.can_tell(path):
                return "the repository is too large to search"
            if not (is_from_root or self._places.is_settled(path, target.scope)):
                self._is_past_a_limit.add(target)
        if obstacle := tree.obstacle(path):
            return f"it is inside a {obstacle[1]}" if self._is_plan and obstacle[1] != "file" else ""
        is_foreign = target.named_subject and _OTHER_PROJECT.match(target.named_subject.written)
        return "it is written as another project's" if is_foreign else self._repository.why_untracked(path)

    def assign_severities(self) -> None:
        """Sets aside what has been carried out, and gives what is still missing its severity."""
        progress, removals = self._progress, self._repository.removals
        self._find_deleted_here()
        self._find_in_neighbours()
        for target in self.unproven:
            # A file that history has since taken away was once made.
            may_have_gone = progress.is_finished and target.path not in removals
            target.is_undone = target.is_there or not (
                removals.get(target.path) or may_have_gone or self._why_unchecked(target)
            )
        if any(t.subject not in removals for t in self.missing if t.change in _TAKES_AWAY) or any(
            not t.is_there and t.path not in removals for t in self.unproven
        ):
            self.notes.append(f"Only {MAX_PATHS_IN_HISTORY} missing paths were looked up in history.")
        certainty = Certainty(self._document, self.targets, self._repository, self._is_plan)
        for target in self.missing:
            target.removal = removals.get(target.subject)
            is_done = target.removal or target.is_ticked or (target.renamed_from and target.is_there)
            is_done = is_done or bool(_RECORDED.search(self._document.line(target.line)[:1000]))
            if target.change in _TAKES_AWAY and is_done and not _was_moved_elsewhere(target):
                target.presence = Presence.CARRIED_OUT
                continue
            is_outgrown = (
                target.removal and not progress.is_new and (progress.is_finished or not target.is_row)
            )
            known = {
                Case.FINISHED: progress.was_ticked_before(target.task) or is_outgrown,
                Case.UNDONE: target.is_undone and target.strength is not Strength.DECLARED,
                Case.PAST_A_LIMIT: target in self._is_past_a_limit,
                Case.AWAITED: target.is_awaited,
            }
            target.severity = certainty.severity(target, {case for case, fits in known.items() if fits})

    @cached_property
    def depends_on(self) -> set[int]:
        return self._repository.depends_on | depended_on("\n".join(self._document.lines))

    def _find_in_neighbours(self) -> None:
        missing = self.missing
        adders: dict[str, list[OtherWork]] = {}
        for work in (
            self._repository.neighbours.work_near(name_in(t.subject) for t in missing) if missing else ()
        ):
            if work.change.kind in ("add", "rename"):
                adders.setdefault(work.change.path, []).append(work)
        for target in missing:
            found = adders.get(target.subject, [])
            awaited = [
                w for w in found if w.pull.number in self.depends_on and not (w.is_planned or w.pull.is_fork)
            ]
            target.added_by, target.is_awaited = next(iter(awaited or found), None), bool(awaited)

    def _find_deleted_here(self) -> None:
        """The base still has a file that this branch has deleted, but a new plan cannot modify it."""
        rows = self.rows
        planned = {row.subject for row in rows if row.change in _TAKES_AWAY}
        # The plan's own work may have rewritten the file under another name.
        added = {posixpath.splitext(c.path)[1] for c in self._repository.changes if c.kind == "add"}
        for row in rows if self._progress.is_new and not self._progress.count.done else ():
            if posixpath.splitext(row.path)[1] in added - {".md"}:
                continue
            is_deleted = row.path in self._repository.deleted and planned.isdisjoint(
                (row.path, *ancestors(row.path))
            )
            # "Remove or replace: PATH" allows it.
            label = self._document.line(row.line).partition(row.cell)[0] if is_deleted else ""
            if is_deleted and row.change is ChangeType.MODIFY and not speaks_of_deleting(label):
                row.presence, row.is_deleted_here = Presence.MISSING, True


def _was_moved_elsewhere(target: Target) -> bool:
    """History shows that it lives on under a name that the design does not give it."""
    moved_to = target.removal and target.removal.new_path
    return bool(moved_to) and not target.is_ticked and not (target.renamed_from and target.is_there)


def _adds_to(row: Target, tabled: set[str]) -> bool:
    return bool(row.path) and row.path not in tabled and (row.must_exist or row.change is ChangeType.ADD)


def _make_unreadable(target: Target, named: NamedPath) -> None:
    place = "for its path" if named.slot == named.path else f"in {quote(shorten(named.path))}"
    target.fault = f"has an unfilled slot, {quote(shorten(named.slot))}, {place}"
    target.unfilled = None if target.renamed_from else named
    target.named = target.renamed_from = target.unknown_type = None
    target.must_exist = target.is_directory = False
