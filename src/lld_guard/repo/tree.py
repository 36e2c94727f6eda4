"""The paths that exist: those at the tip of the base branch, and those that the proposal adds."""

import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain

from lld_guard.repo.file_kinds import is_documentation, is_source, is_test
from lld_guard.repo.globs import matching
from lld_guard.repo.proposal import Entry, EntryKind

_MAX_FITS = 200


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_in(path: str) -> str:
    return path.rpartition("/")[2]


def ancestors(path: str) -> Iterator[str]:
    """Nearest first, without the root."""
    while path := parent_of(path):
        yield path


class Tree:
    """Paths are kept with composed accents, as documents are read. The root is the empty path."""

    def __init__(self, base: Mapping[str, Entry], added: Iterable[str] = ()) -> None:
        self._base = {composed(path): entry.kind for path, entry in base.items() if entry.kind != "folder"}
        self.unlisted = {composed(path) for path, entry in base.items() if entry.kind == "folder"}
        """Directories whose inside is unknown. There are none unless the tree is too large to list."""
        self._added = {composed(path) for path in added} - self._base.keys()
        self._globs: dict[str, bool] = {}

    @property
    def files(self) -> Iterator[str]:
        yield from self._base
        yield from sorted(self._added)

    @cached_property
    def directories(self) -> Mapping[str, list[str]]:
        """Each directory, with the paths right inside it."""
        children: defaultdict[str, list[str]] = defaultdict(list, {"": []})
        for path in chain(sorted(self.unlisted), self.files):
            if path in self.unlisted:
                children[path] = []
            while True:
                parent = parent_of(path)
                is_known = parent in children
                children[parent].append(path)
                if is_known:
                    break
                path = parent
        return dict(children)

    @cached_property
    def endings(self) -> "Endings":
        return Endings(chain(self.files, self.directories))

    def is_file(self, path: str) -> bool:
        return path in self._base or path in self._added

    def exists(self, path: str) -> bool:
        return self.is_file(path) or path == "." or self.is_directory(path)

    def is_directory(self, path: str) -> bool:
        return bool(path) and path in self.directories

    @property
    def is_partial(self) -> bool:
        return bool(self.unlisted)

    def can_tell(self, path: str) -> bool:
        """Whether it would know of a file at this path."""
        return not self.unlisted or self.unlisted.isdisjoint(ancestors(path))

    def in_base(self, path: str) -> bool:
        return path in self._base

    def nearest_directory(self, path: str) -> str:
        return next(filter(self.is_directory, ancestors(path)), "")

    def split_at_absent(self, path: str) -> tuple[str, str, str]:
        """The nearest directory that exists, the next name in the path, and what follows that."""
        directory = self.nearest_directory(path)
        name, _, rest = path[len(directory) :].lstrip("/").partition("/")
        return directory, name, rest

    def obstacle(self, path: str) -> tuple[str, EntryKind] | None:
        """A file, symlink or submodule where the path needs a directory."""
        for parent in ancestors(path):
            if self.is_directory(parent):
                break
            if self.exists(parent):
                return parent, self._base.get(parent, "file")
        return None

    def has_match(self, pattern: str) -> bool:
        if pattern not in self._globs:
            self._globs[pattern] = any(matching(pattern, self.files))
        return self._globs[pattern]

    @cached_property
    def has_source(self) -> bool:
        return self.is_partial or any(map(_is_code, self._base))

    @cached_property
    def source_roots(self) -> list[str]:
        """The top directories that hold code, the fullest first."""
        code = (path for path in self.files if "/" in path and _is_code(path) and not is_test(path))
        counts = Counter(path.partition("/")[0] for path in code)
        return sorted(counts, key=lambda root: (-counts[root], root))


def _is_code(path: str) -> bool:
    """A script in a hidden folder, or a sample among the documents, makes no source tree."""
    return is_source(path) and path[0] != "." and not is_documentation(path)


def composed(path: str) -> str:
    return path if path.isascii() else unicodedata.normalize("NFC", path)


class Endings:
    """Paths are kept backwards and sorted, so those with one ending stand together."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._backwards = sorted(path[::-1] for path in paths)

    def ending_in(self, ending: str, after: str = "/") -> list[str]:
        """The longer paths that end so, right `after` this sign; at most `_MAX_FITS`."""
        start = bisect_left(self._backwards, ending[::-1] + after)
        stop = bisect_left(self._backwards, ending[::-1] + chr(ord(after) + 1), start)
        return sorted(path[::-1] for path in self._backwards[start : min(stop, start + _MAX_FITS)])
