"""New files go under a source root that this repository does not have, or into a misspelt folder."""

from collections.abc import Iterator

from lld_guard.findings import Severity, quote
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import directory_row, layout_near
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import Page, Problem, Rule, files
from lld_guard.names import is_slip
from lld_guard.repo.tree import name_in, parent_of
from lld_guard.wording import listing, show

_SHORTEST_NAME = 4
_MAX_PLACES = 3


def check(design: Design) -> Iterator[Problem]:
    if design.profile.is_plan and not design.tree.has_source:
        return  # A first plan is free to choose its roots.
    yield from _slips(design) if design.profile.is_plan else ()
    by_root: dict[str, list[tuple[Target, str]]] = {}
    for row, directory in design.directories.undeclared():
        if root := design.directories.placeholder(row.path):
            by_root.setdefault(root, []).append((row, directory))
    for root, needs in by_root.items():
        row = needs[0][0]
        candidates = _real_places(design, row.path)
        place = f"Did you mean {listing(candidates, 'or')}?" if candidates else layout_near(design, row.path)
        declarations = "\n".join(directory_row(design, row, directory) for _, directory in needs)
        if_new = "insert this above the row"
        if design.profile.is_plan:
            declarations, if_new = "", f"say so first, as in: Create {quote(root + '/')}"
        yield Problem(
            f"{show(row.path)} starts with {quote(root + '/')}, which this repository does not have.",
            f"{place} If {quote(root + '/')} is meant to be new, {if_new}.",
            row.line,
            key=root,
            subject=row.path,
            candidates=candidates,
            replacement=declarations,
        )


def _slips(design: Design) -> Iterator[Problem]:
    """A formal LLD must declare a new folder, so there `parent-missing` finds these."""
    tree, seen = design.tree, set()
    for row in design.rows:
        real, name, rest = tree.split_at_absent(row.path)
        if row.change is not ChangeType.ADD or not rest or (real, name) in seen or len(name) < _SHORTEST_NAME:
            continue
        seen.add((real, name))
        folders = filter(tree.is_directory, design.suggester.index.most_alike(real, name))
        # `agent/` is no slip for a tool's hidden `.agent/`.
        alike = (each for each in folders if name_in(each).lstrip(".") != name)
        if meant := next((each for each in alike if is_slip(name, name_in(each))), None):
            yield Problem(
                f"{show(row.path)} starts a new folder beside the real {show(meant + '/')}.",
                f"Did you mean {show(f'{meant}/{rest}')}? If not, give the new folder a name of its own.",
                row.line,
                key=f"{real}/{name}",
                subject=row.path,
                candidates=(f"{meant}/{rest}",),
            )


def _real_places(design: Design, path: str) -> tuple[str, ...]:
    """The path inside a package of a monorepo, without the prefix, or under a real source root."""
    root, _, rest = path.partition("/")
    places = [f"{directory}/{rest}" for directory in design.suggester.directories_named(root)]
    if "/" in rest:
        places += [rest, *(f"{real}/{rest}" for real in design.tree.source_roots)]
    real = (place for place in places if design.tree.is_directory(parent_of(place)))
    return tuple(dict.fromkeys(real))[:_MAX_PLACES]


RULE = Rule(
    "placeholder-prefix",
    Severity.ERROR,
    Page(
        summary="A new file is under `src/`, `lib/` or `app/`, which is not there, or in a misspelt folder.",
        why="Models write these prefixes from habit, whatever the repository's layout. "
        "To start such a directory on purpose, declare it with an `Add (Directory)` row. "
        "In a plan, it also covers a new folder whose name is a slip for a real one beside it.",
        failing=files("| `src/coupons.py` | Add | Coupon rules |"),
        passing=files("| `shop/coupons.py` | Add | Coupon rules |"),
    ),
    check,
    per_row=True,
    inserts_rows=True,
)
