"""Where a path is, when it may start from a package or folder and not from the root."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lld_guard.lld.read.paths import NamedPath, is_glob
from lld_guard.lld.read.scope import Scope
from lld_guard.patterns import regex
from lld_guard.repo.globs import matching
from lld_guard.repo.tree import Endings, Tree, ancestors, name_in, parent_of

# A namesake in here is seldom the file that a design means.
_OUT_OF_THE_WAY = regex(
    r"(?:^|/)(?:examples?|samples?|_*fixtures_*|testdata|vendor|third_party|node_modules|archived?)(?:/|$)"
)
_ELLIPSIS = regex(r"(?<![^/])(?:\.\.\.|…)(?=/)")
_MAX_PACKAGES = 8


class Location(NamedTuple):
    path: str
    """From the root. Where it is missing, this is where it was most likely meant to be."""
    is_missing: bool = False
    could_be: tuple[str, ...] = ()
    """The real paths that it could mean, where nothing tells them apart."""


class Places:
    """For one document, whose plainer paths show what it is about."""

    def __init__(self, tree: Tree, folder: str, paths: Sequence[tuple[NamedPath, Scope]]) -> None:
        self._tree = tree
        self._folder = folder
        self._relevant = set(ancestors(f"{folder}/."))
        """The directories that hold the document, or a file that it surely means."""
        self._listed = Endings(())
        self._packages: list[str] = []
        """Those that its paths were seen to start from, the most used first."""
        self._found: dict[tuple[NamedPath, Scope], Location] = {}
        packages: Counter[str] = Counter()
        for named, scope in paths:
            is_real = tree.exists(named.path) or tree.exists(parent_of(named.path))
            if is_real and self._starts_at_root(named.path):
                self._relevant.update(ancestors(named.path))
            elif "/" in named.path and not is_glob(named.path) and not named.is_doubtful:
                found = self.find(named, scope)
                if not found.is_missing and found.path.endswith(f"/{named.path}"):
                    packages[found.path[: -len(named.path) - 1]] += 1
                    self._relevant.update(ancestors(found.path))
        self._found.clear()
        tops = sorted((each for each in self._relevant if each.count("/") < 2), key=lambda f: (len(f), f))
        most_used = [name for name, _ in packages.most_common()]
        self._packages = list(dict.fromkeys(most_used + tops))[:_MAX_PACKAGES]
        self._listed = Endings({self._in_full(named, scope) for named, scope in paths if "/" in named.path})

    def find(self, named: NamedPath, scope: Scope) -> Location:
        """Where something that may exist is."""
        if (named, scope) not in self._found:
            self._found[named, scope] = self._find(named, scope)
        return self._found[named, scope]

    def place_of_new(self, named: NamedPath, scope: Scope) -> str:
        """Where something that is not there would be."""
        path, tree = named.path, self._tree
        first, listed = path.partition("/")[0], self._listed.ending_in(path)
        if "/" not in path and not tree.is_directory(path) and len(listed) == 1:
            return listed[0]
        for folder in self._folders(scope):
            is_inside = tree.is_directory(f"{folder}/{first}") or not tree.exists(first)
            if is_inside and not f"{path}/".startswith((f"{folder}/", f"{name_in(folder)}/")):
                return f"{folder}/{path}"
        if self._starts_at_root(path):
            return path
        if named.variant and ("/" not in path or self._starts_at_root(named.variant)):
            return self.place_of_new(NamedPath(named.variant, named.written), scope)
        if "/" not in path:
            return path
        if len(listed) == 1:
            return listed[0]
        places = [
            f"{package}/{path}" for package in self._packages if tree.is_directory(f"{package}/{first}")
        ]
        if not places and path.count("/") > 1:
            parents = self._narrowed(self._tree.endings.ending_in(parent_of(path)), parent_of(path), scope)
            places = [f"{parents[0]}/{name_in(path)}"] if len(parents) == 1 else []

        def remoteness(place: str) -> tuple[bool, int]:
            new_folders = place.count("/") - tree.nearest_directory(place).count("/")
            return not _is_topic(place.removesuffix(f"/{path}"), scope), new_folders

        return min(places, key=remoteness, default=path)

    def is_settled(self, path: str, scope: Scope) -> bool:
        """Whether it reads well from the root, and no package that the document is about may hide it."""
        tree = self._tree
        packages = self._relevant.union(top for top in tree.directories[""] if _is_topic(top, scope))
        return tree.is_directory(parent_of(path)) and all(tree.can_tell(f"{p}/{path}") for p in packages)

    def _in_full(self, named: NamedPath, scope: Scope) -> str:
        is_sought = not (self._starts_at_root(named.path) or is_glob(named.path) or named.is_doubtful)
        is_sought |= bool(_ELLIPSIS.search(named.path))
        return self._find(named, scope).path if is_sought else self.place_of_new(named, scope)

    def _find(self, named: NamedPath, scope: Scope) -> Location:
        path, tree = named.path, self._tree
        folders = self._folders(scope)
        plain = [*(f"{folder}/{path}" for folder in folders), path, named.variant, f"{self._folder}/{path}"]
        if real := next(filter(tree.exists, plain), None):
            return Location(real)
        if is_glob(path) or _ELLIPSIS.search(path):
            return self._matched(named, scope)
        if len(listed := self._listed.ending_in(path)) == 1:
            return Location(listed[0], is_missing=not tree.exists(listed[0]))

        fits = self._tree.endings.ending_in(path)
        # People leave out the `src` of a package, as in `ui/lib.rs`.
        fits = fits or [fit for full in _with_src(path) for fit in self._ending_in(full)]
        if not fits and "/" in path and not self._starts_at_root(path):
            # They leave out a project's prefix too, as in `Billing/Tax.cs` for `Acme.Billing/Tax.cs`.
            fits = [fit for fit in self._tree.endings.ending_in(path, ".") if f"/.{path}" not in f"/{fit}"]
        if not fits and named.variant and "/" in path:
            fits = self._tree.endings.ending_in(named.variant) if "/" in named.variant else []
        if "/" in path and (hinted := [f for f in folders if tree.is_directory(f"{f}/{parent_of(path)}")]):
            fits = [fit for fit in fits if fit.startswith(f"{hinted[0]}/")]
        elif tree.is_directory(parent_of(path)):
            # It reads well from the root, so only a package that the document is about can overrule that.
            fits = [fit for fit in fits if self._is_relevant(fit[: -len(path) - 1], scope)]
        inside = [fit for fit in fits if any(fit.startswith(f"{folder}/") for folder in folders)]
        fits = self._narrowed(inside or fits, path, scope)
        if fits:
            return Location(fits[0]) if len(fits) == 1 else Location(path, could_be=tuple(fits))
        return Location(self.place_of_new(named, scope), is_missing=True)

    def _matched(self, named: NamedPath, scope: Scope) -> Location:
        """A glob, or a path whose middle is left out, as in `src/.../Cart.java`."""
        pattern = _ELLIPSIS.sub("**", named.path)
        if pattern != named.path and not is_glob(name_in(pattern)):
            namesakes = self._tree.endings.ending_in(name_in(pattern))
            # Whoever leaves out the middle of a path shortens its start as well.
            loose = f"**/*{pattern.partition('/')[0]}*/**/{name_in(pattern)}"
            found = list(matching(f"**/{pattern}", namesakes)) or list(matching(loose, namesakes))
            fits = self._narrowed(found, name_in(pattern), scope)
            return Location(fits[0]) if len(fits) == 1 else Location(named.path, not fits, tuple(fits))
        placed = self.place_of_new(NamedPath(pattern, named.written), scope)
        patterns = (pattern, placed) if self._starts_at_root(pattern) else (pattern, placed, f"**/{pattern}")
        real = next(filter(self._tree.has_match, patterns), None)
        return Location(real or placed, is_missing=not real)

    def _ending_in(self, ending: str) -> list[str]:
        return [ending] if self._tree.exists(ending) else self._tree.endings.ending_in(ending)

    def _narrowed(self, fits: Iterable[str], ending: str, scope: Scope) -> list[str]:
        """Those in the package that the words above name, and then those nearest to its other files."""
        ranks = {}
        for fit in fits:
            start = fit[: -len(ending) - 1]
            nearest = next((folder for folder in ancestors(fit) if folder in self._relevant), "")
            if not _OUT_OF_THE_WAY.search(start) or start in self._relevant or "/" not in ending:
                is_usual = not _OUT_OF_THE_WAY.search(start)
                ranks[fit] = (_is_topic(start, scope), len(nearest.split("/")) if nearest else 0, is_usual)
        best = max(ranks.values(), default=None)
        return [fit for fit, rank in ranks.items() if rank == best]

    def _is_relevant(self, package: str, scope: Scope) -> bool:
        return package in self._relevant or _is_topic(package, scope)

    def _starts_at_root(self, path: str) -> bool:
        return self._tree.exists(path.partition("/")[0])

    def _folders(self, scope: Scope) -> list[str]:
        """The scope's folders from the root. One may be relative to the next, or about to be made."""
        found: list[str] = []
        for folder in reversed(scope.folders):
            inside = [f"{outer}/{folder}" for outer in found]
            real = next(filter(self._tree.is_directory, [*inside, folder]), None)
            if not real and len(fits := self._tree.endings.ending_in(folder)) == 1:
                real = fits[0] if self._tree.is_directory(fits[0]) else None
            if real or ("/" in folder and self._starts_at_root(folder)):
                found.insert(0, real or folder)
        return found


def _with_src(path: str) -> list[str]:
    names = path.split("/")
    return ["/".join([*names[:at], "src", *names[at:]]) for at in range(1, min(len(names), 3))]


def _is_topic(package: str, scope: Scope) -> bool:
    words = re.findall(r"[\w-]+", scope.topic)
    return name_in(package).lower() in words or package.partition("/")[0].lower() in words
