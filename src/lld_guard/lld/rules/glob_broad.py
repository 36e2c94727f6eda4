"""A glob covers so much that it plans nothing."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.resolve.broad_globs import MANY_FILES, excess
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.wording import show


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


RULE = Rule(
    "glob-broad",
    Severity.WARNING,
    Page(
        summary="A glob in the file list covers so much that it plans nothing.",
        why="A reviewer learns nothing from it, and any change would agree with it. A glob is too broad if "
        f"it covers every file, most of the code, or more than {MANY_FILES} files. One that picks files by "
        "name, such as `**/test_*.py`, or that deletes or renames a folder, never is. When code is held "
        "against the design, a broad glob counts for no file.",
        failing=files("| `**/*` | Modify | Apply coupons |"),
        passing=files(CART),
    ),
    check,
)
