"""Which directories a file list declares, and which it needs."""

from collections.abc import Iterator, Sequence

from lld_guard.lld.reading.paths import is_glob
from lld_guard.lld.reading.rows import Row
from lld_guard.lld.tree import Tree, ancestors, parent_of

PLACEHOLDER_ROOTS = ("src", "lib", "app")


class Directories:
    def __init__(self, rows: Sequence[Row], tree: Tree) -> None:
        self._rows = rows
        self._tree = tree
        self._declared = {
            directory for row in rows if declares(row) for directory in (row.path, *ancestors(row.path))
        }

    def is_available(self, directory: str) -> bool:
        return not directory or directory in self._declared or self._tree.is_directory(directory)

    def lacking(self, path: str) -> str:
        """The directory that must be declared before this file can be added; empty if there is none."""
        directory = parent_of(path)
        while is_glob(directory):
            directory = parent_of(directory)
        return "" if self.is_available(directory) else directory

    def placeholder(self, path: str) -> str:
        """The usual source root that the path starts with, if this repository has no such thing."""
        root, slash, _ = path.partition("/")
        is_made_up = slash and root in PLACEHOLDER_ROOTS and not self.is_available(root)
        return root if is_made_up and not self._tree.exists(root) else ""

    def undeclared(self) -> Iterator[tuple[Row, str]]:
        """Each directory to declare, with the first row that needs it."""
        covered: set[str] = set()
        for row in self._rows:
            directory = self.lacking(row.path) if row.creates and not row.is_directory else ""
            if directory and directory not in covered:
                covered.update((directory, *ancestors(directory)))
                yield row, directory


def declares(row: Row) -> bool:
    is_new = row.creates or (row.change is None and not row.must_exist)
    return bool(row.path) and row.is_directory and is_new
