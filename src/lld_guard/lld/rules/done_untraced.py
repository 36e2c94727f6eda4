"""The definition of done names a file that the list lacks."""

import re
from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import rows_to_add
from lld_guard.lld.markdown import sections
from lld_guard.lld.read.mention import Strength
from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_source
from lld_guard.repo.globs import matching
from lld_guard.repo.tree import ancestors
from lld_guard.wording import show

# A file that is only run, or that must go on working, needs no row.
_ONLY_USED = regex(
    r"\b(?:run|runs|running|pass|passes|passing|existing|unchanged|untouched|still|via|using|by|coverage|pytest|python3?"
    r"|no (?:changes?|modifications?|regressions?)|not)\b",
    re.IGNORECASE,
)


def check(design: Design) -> Iterator[Problem]:
    if not design.last_row:
        return
    named = [n.path for row in design.listed for n in row.mention.all_named]
    known = {"/".join(path.split("/")[start:]) for path in named for start in range(path.count("/") + 1)}
    itemised = {directory for path in named for directory in ancestors(path)}
    wholes = {path for path in named if path not in itemised}
    mentioned = [each for each in design.references if each.named and _is_on_the_checklist(each)]
    for glob in filter(is_glob, wholes):
        known.update(matching(glob, (each.path for each in mentioned)))
    for mention in mentioned:
        path, line = mention.path, mention.line
        if path in known or mention.mention.cell in known or not wholes.isdisjoint(ancestors(path)):
            continue
        near = () if mention.is_there else design.suggester.near(path, is_directory=False).paths
        words = design.document.line(line)[:2000]
        is_only_used = mention.mention.strength is Strength.RUN or _ONLY_USED.search(words)
        if not known.isdisjoint(near) or ((mention.is_there or mention.could_be) and is_only_used):
            continue
        known.add(path)
        yield Problem(
            f"{show(path)} is named here, but the file list lacks it.",
            "Add this row to the list, or take the mention out.",
            line,
            subject=path,
            replacement=rows_to_add(design, path, "Modify" if mention.is_there else "Add"),
        )


def _is_on_the_checklist(mention: Target) -> bool:
    within = mention.mention.passage.section.within
    return is_source(mention.path) and (within(sections.DONE) or within(sections.TRACEABILITY))


RULE = Rule(
    "done-untraced",
    Severity.WARNING,
    Page(
        summary="Definition of Done or Traceability names a code or test file that the list lacks.",
        why="An agent writes the files in the list, so this one would never be written. "
        "An existing file that is only run, or must go on passing, needs no row.",
        failing=files(CART) + "\n## Definition of Done\n\n- [ ] `tests/test_coupons.py` is written\n",
        passing=files(CART, "| `tests/test_coupons.py` | Add | Coupon tests |")
        + "\n## Definition of Done\n\n- [ ] `tests/test_coupons.py` is written\n",
    ),
    check,
)
