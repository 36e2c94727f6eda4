"""Decides which of the paths that a document says exist do not."""

from dataclasses import replace

from lld_guard.lld.claims.paths import is_glob
from lld_guard.lld.claims.rows import Row
from lld_guard.lld.directories import Directories
from lld_guard.repo.tree import Tree, ancestors, matching


def mark_missing(rows: list[Row], tree: Tree) -> list[Row]:
    directories = Directories(rows, tree)
    created: set[str] = set()
    marked = []
    for row in rows:
        named = row.renamed_from or row.named
        path = named.path if named and row.must_exist and not named.is_outside else "."
        today = directories.before_moves(path)
        exists = tree.exists(path) or path in created or tree.exists(today)
        if not exists and (is_glob(path) or "[" in path):
            exists = tree.has_match(today) or any(matching(path, created))
        marked.append(replace(row, is_missing=not exists))
        if row.creates:
            created.update((row.path, *ancestors(row.path)))
    return marked
