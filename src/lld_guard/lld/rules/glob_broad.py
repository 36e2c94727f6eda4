"""A glob covers so much that it plans nothing."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.repo.file_kinds import is_source
from lld_guard.repo.globs import matching
from lld_guard.repo.tree import Tree, name_in
from lld_guard.wording import show

_MANY_FILES = 200
_FEW_FILES = 20


def check(design: Design) -> Iterator[Problem]:
    # A sentence may quote a glob as a setting, such as the files that a linter reads.
    for row in design.listed:
        if covered := excess(row, design.tree):
            yield Problem(
                f"{show(row.path)} covers {covered}, so it plans nothing.",
                "List the files that will change, or narrow the glob to one folder or one kind of name.",
                row.line,
                subject=row.path,
            )


def excess(row: Target, tree: Tree) -> str:
    """What a row's glob covers, as in "every file", if that is too much; else nothing."""
    pattern = row.path
    if not is_glob(pattern):
        return ""
    if not pattern.strip("*?/."):
        return "every file"
    folder = "/".join(takewhile(lambda name: not is_glob(name), pattern.split("/")))
    # Taking a whole folder away is an exact plan, however much it holds.
    if (folder and row.change in (ChangeType.DELETE, ChangeType.RENAME)) or _picks_by_name(pattern):
        return ""
    covered = list(islice(matching(pattern, tree.files), _MANY_FILES + 1))
    if len(covered) > _MANY_FILES:
        return f"more than {_MANY_FILES} files"
    code = sum(map(is_source, covered))
    is_most = code >= (_FEW_FILES if folder else 1) and 2 * code > sum(map(is_source, tree.files))
    return "most of the repository's code" if is_most else ""


def _picks_by_name(pattern: str) -> bool:
    """`**/test_*.py` and `**/*.snap.js` say which files they mean. `**/*.py` does not."""
    name = re.sub(r"\[[^\[\]]*\]", "", name_in(pattern))
    return sum(map(str.isalnum, name.rpartition(".")[0] if "." in name[1:] else name)) >= 3


RULE = Rule(
    "glob-broad",
    Severity.WARNING,
    Page(
        summary="A glob in the file list covers so much that it plans nothing.",
        why="A reviewer learns nothing from it, and any change would agree with it. A glob is too broad if "
        f"it covers every file, most of the code, or more than {_MANY_FILES} files. One that picks files by "
        "name, such as `**/test_*.py`, or that deletes or renames a folder, never is. When code is held "
        "against the design, a broad glob counts for no file.",
        failing=files("| `**/*` | Modify | Apply coupons |"),
        passing=files(CART),
    ),
    check,
)
