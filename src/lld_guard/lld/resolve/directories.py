"""Which directories a file list declares, and which it needs."""

from collections.abc import Iterator, Sequence

from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.resolve.target import Target
from lld_guard.repo.tree import Tree, ancestors

PLACEHOLDER_ROOTS = ("src", "lib", "app")


class Directories:
    def __init__(self, rows: Sequence[Target], tree: Tree, *, need_declaring: bool) -> None:
        self._need_declaring = need_declaring
        self._rows = rows
        self._tree = tree
        self._declared: dict[str, int] = {}
        """The line that first declares each directory."""
        self._needed: dict[str, Target] = {}
        """The row that first puts something in each."""
        self._moved: dict[str, str] = {}
        for row in rows:
            if _declares(row):
                for directory in (row.path, *ancestors(row.path)):
                    self._declared.setdefault(directory, row.line)
            elif row.creates:
                for directory in ancestors(row.path):
                    self._needed.setdefault(directory, row)
            if row.mention.renamed_from and tree.is_directory(row.mention.renamed_from.path):
                self._moved[row.path] = row.mention.renamed_from.path

    def before_moves(self, path: str) -> str:
        """Where the path is today, if it lies in a directory that the list renames."""
        new = next(filter(self._moved.__contains__, (path, *ancestors(path))), "") if self._moved else ""
        return self._moved[new] + path[len(new) :] if new else path

    def is_available(self, directory: str) -> bool:
        is_real = self._tree.is_directory(directory) or self._tree.is_directory(self.before_moves(directory))
        return not directory or is_real or directory in self._declared or not self._tree.can_tell(directory)

    def to_declare(self, path: str, line: int) -> str:
        """The directory whose row must go with a row that adds this file at this line; empty if none must.

        Where an earlier row needs the directory too, it is for that row to declare it.
        """
        directory = _directory_of(path)
        needed = self._needed.get(directory)
        is_earlier = min(self._declared.get(directory, line), needed.line if needed else line) < line
        is_there = self._tree.is_directory(self.before_moves(directory))
        return directory if self._need_declaring and not (is_earlier or is_there) else ""

    def needed_above(self, row: Target) -> Target | None:
        """The earlier row that already puts something in the new directory that this one declares."""
        early = self._needed.get(row.path, row)
        is_first = _declares(row) and self._declared.get(row.path, row.line) >= row.line
        return early if is_first and early.line < row.line and not self._tree.exists(row.path) else None

    def placeholder(self, path: str) -> str:
        """The usual source root that the path starts with, if this repository has no such thing."""
        root, slash, _ = path.partition("/")
        is_made_up = slash and root in PLACEHOLDER_ROOTS and not self.is_available(root)
        return root if is_made_up and not self._tree.exists(root) else ""

    def undeclared(self) -> Iterator[tuple[Target, str]]:
        """Each directory to declare, with the first row that needs it."""
        covered: set[str] = set()
        for row in self._rows:
            directory = _directory_of(row.path) if row.creates and not row.is_directory else ""
            if directory not in covered and not self.is_available(directory):
                covered.update((directory, *ancestors(directory)))
                yield row, directory


def _directory_of(path: str) -> str:
    return next((directory for directory in ancestors(path) if not is_glob(directory)), "")


def _declares(row: Target) -> bool:
    is_new = row.creates or (row.change is None and not row.mention.must_exist)
    return bool(row.path) and row.is_directory and is_new
