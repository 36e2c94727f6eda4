"""The first step of resolving: where the tree has each path of one design, or the design itself makes it."""

import posixpath
from collections.abc import Iterator

from lld_guard.findings import quote
from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.paths import USUAL_ROOTS, NamedPath, has_extension, is_glob
from lld_guard.lld.read.reading import Reading
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.creations import Creations
from lld_guard.lld.resolve.places import Location, Places
from lld_guard.lld.resolve.policy import PathPolicy
from lld_guard.lld.resolve.spelling import PathNormaliser
from lld_guard.lld.resolve.target import Presence, Target
from lld_guard.repo.tree import Tree, ancestors, parent_of
from lld_guard.wording import shorten

_ELLIPSES = ("...", "…")


class Locator:
    def __init__(self, path: str, reading: Reading, policy: PathPolicy, tree: Tree) -> None:
        self._folder, self._policy, self._tree = parent_of(path), policy, tree
        self._spelling = PathNormaliser(tree, self._folder, policy)
        self._mentions = sorted(map(self._spelling.normalise, reading.mentions), key=lambda m: not m.is_row)
        paths = [(n, m.scope) for m in self._mentions if m.is_row for n in m.all_named if not n.is_outside]
        self.places = Places(tree, self._folder, paths)
        self._folders = {
            folder for named, _ in paths if not named.is_doubtful for folder in ancestors(named.path)
        }

    def targets(self) -> list[Target]:
        """One for each mention, except those that turn out to be prose."""
        created, targets = Creations(self._tree, self._policy), []
        for target in filter(None, map(self._locate, self._mentions)):
            if target.is_missing and created.creates_earlier(target.mention):
                target = target._replace(presence=Presence.CREATED)
            if target.is_row:
                created.add(target.mention)
            targets.append(target)
        return [
            each._replace(presence=Presence.CREATED)
            if each.is_missing and created.creates_anywhere(each.mention)
            else each
            for each in self._read_together(targets)
        ]

    def placed(self, row: Mention) -> Mention:
        """A sibling's row for a new file, with its path from the root."""
        row = self._spelling.normalise(row)
        path = self.places.place_of_new(row.named, row.scope) if row.named else ""
        return row._replace(named=row.named and row.named._replace(path=path))

    def _locate(self, mention: Mention) -> Target | None:
        if not (named := mention.named):
            return Target(mention)
        is_marked = mention.is_in_table or (mention.is_listed and mention.strength is Strength.DECLARED)
        if slotted := self._with_unfilled_slot(mention):
            return Target(_as_unreadable(mention, slotted)) if is_marked else None
        if mention.strength is Strength.LINKED:
            return self._follow_link(mention, named)
        if named.is_outside:
            return Target(mention) if is_marked and not named.is_doubtful else None
        tree, source = self._tree, mention.renamed_from
        found = own = self._find(named, mention, is_new=mention.change is ChangeType.ADD or bool(source))
        if named.is_doubtful and not source and not self._is_a_path_after_all(mention, own):
            return None
        if source:
            found = Location(source.path) if source.is_outside else self._find(source, mention, is_new=False)
            if source.is_doubtful and found.is_missing and mention.strength is Strength.STATED:
                return None
            # "Renamed from `old.py`" may tell of something that was done long ago.
            is_past = source.is_doubtful and found.is_missing and tree.exists(own.path)
            source = None if is_past else source._replace(path=found.path)
        mention = mention._replace(named=named._replace(path=own.path), renamed_from=source)
        is_short = not mention.is_row and not named.link and own.path != named.path
        return Target(
            mention,
            self._presence(mention, found),
            is_there=tree.exists(own.path),
            is_on_base=tree.in_base(own.path),
            could_be=found.could_be,
            has_namesake=is_short and bool({*tree.endings.ending_in(named.path)} - {own.path}),
        )

    def _presence(self, mention: Mention, found: Location) -> Presence:
        if found.could_be:
            return Presence.AMBIGUOUS
        if not found.is_missing or self._tree.exists(mention.subject):
            return Presence.THERE
        return Presence.MISSING if mention.must_exist else Presence.NOT_NEEDED

    def _follow_link(self, mention: Mention, named: NamedPath) -> Target | None:
        """Editors also follow a link from the root, and documentation sites one to a page without `.md`."""
        path = posixpath.normpath(posixpath.join(self._folder, named.path))
        places = (path, posixpath.normpath(named.path), f"{path.removesuffix('.html')}.md")
        if path.startswith("..") or any(map(self._tree.obstacle, places)):
            return None
        presence = Presence.THERE if any(map(self._tree.exists, places)) else Presence.MISSING
        return Target(mention._replace(named=named._replace(path=path)), presence)

    def _with_unfilled_slot(self, mention: Mention) -> NamedPath | None:
        """A plan may leave a timestamp open in a new file's name, or leave out the middle of a long path."""
        named = next((named for named in mention.all_named if named.slot), None)
        if named and self._policy.allows_shorthand and named.slot not in (named.path, "path/to"):
            is_shortened = named.slot in _ELLIPSES and has_extension(named.path)
            return named if mention.must_exist and not is_shortened else None
        return named

    def _find(self, named: NamedPath, mention: Mention, *, is_new: bool) -> Location:
        tree = self._tree
        if self._policy.starts_at_root(mention):
            is_short = tree.exists(named.variant) or (named.variant and mention.change is ChangeType.RENAME)
            path = named.variant if is_short and not tree.exists(named.path) else named.path
            found = Location(path, not (tree.exists(path) or (is_glob(path) and tree.has_match(path))))
        elif is_new:
            return Location(self.places.place_of_new(named, mention.scope), is_missing=True)
        else:
            found = self.places.find(named, mention.scope)
        if found.is_missing and (mention.is_in_passing or not mention.is_row):
            # A mere reference may start inside any package, or with the name of the repository.
            top, _, rest = named.path.partition("/")
            is_led_by_a_name = not tree.exists(top) and top not in USUAL_ROOTS and tree.exists(rest)
            found = found._replace(could_be=(*tree.endings.ending_in(named.path), *[rest] * is_led_by_a_name))
        # Brackets are often part of a name, as in `app/[id]/page.tsx`, so they are a glob only at need.
        is_glob_after_all = found.is_missing and "[" in found.path and tree.has_match(found.path)
        return Location(found.path) if is_glob_after_all else found

    def _is_a_path_after_all(self, mention: Mention, found: Location) -> bool:
        """For something like `a/b` or `Cart.total`."""
        path, tree = found.path, self._tree
        if tree.exists(path) or not found.is_missing:
            return path != "."
        if mention.creates and "/" in path and has_extension(path) and "@" not in mention.cell:
            return "." not in path.partition("/")[0].lstrip(".")
        if mention.strength is Strength.DECLARED:
            return path in self._folders or ("/" in path and tree.exists(path.partition("/")[0]))
        is_deep = path.count("/") > 1 and tree.is_directory(parent_of(path))
        return is_deep and not mention.scope.is_reference and not has_extension(path)

    def _read_together(self, targets: list[Target]) -> Iterator[Target]:
        """With what the rows say of each other."""
        is_formal = self._policy.has_formal_table
        if is_formal:
            tabled = {p for t in targets if t.is_row and t.mention.is_in_table for p in (t.path, t.subject)}
            targets = [t for t in targets if not t.is_row or t.mention.is_in_table or _adds_to(t, tabled)]
        rows = [target for target in targets if target.is_row]
        # Of "`a` or `b`", one is enough.
        satisfied = {row.line for row in rows if row.mention.is_alternative and not row.is_missing}
        parents = {parent for row in rows for parent in ancestors(row.path)}
        for target in targets:
            mention = target.mention
            if target.is_row and target.path in parents and not has_extension(target.path):
                mention = mention._replace(is_directory=True)
            if target.is_row and is_formal and mention.is_listed and not mention.is_in_table:
                mention = mention._replace(is_listed=mention.scope.is_list and bool(mention.change))
            if target.is_row and target.is_missing and target.line in satisfied:
                mention = mention._replace(must_exist=False)
                target = target._replace(presence=Presence.NOT_NEEDED)
            yield target._replace(mention=mention)


def _adds_to(row: Target, tabled: set[str]) -> bool:
    is_firm = row.mention.must_exist or row.change is ChangeType.ADD
    return is_firm and bool(row.path) and row.path not in tabled


def _as_unreadable(mention: Mention, named: NamedPath) -> Mention:
    place = "for its path" if named.slot == named.path else f"in {quote(shorten(named.path))}"
    fault = f"has an unfilled slot, {quote(shorten(named.slot))}, {place}"
    return mention._replace(
        fault=fault, named=None, renamed_from=None, unknown_type=None, must_exist=False, is_directory=False
    )
