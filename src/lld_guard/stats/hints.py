"""A note for a drafting agent. It will be obeyed, so it holds only our own words and plain paths."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from lld_guard.checker.catalogue import RULES
from lld_guard.lld.resolve.directories import PLACEHOLDER_ROOTS
from lld_guard.patterns import regex
from lld_guard.redact import redact
from lld_guard.repo.file_kinds import is_source, is_test
from lld_guard.repo.tree import Tree, ancestors, composed
from lld_guard.stats.figures import Figures
from lld_guard.stats.sections import places
from lld_guard.wording import listing

_MOST = 5
_MOST_ROOTS = 8
_PLAIN_PATH = regex(r"(?:\.?\w[\w.-]*/)*(?:\.?\w[\w.-]*)?")
_MAX_PATH = 100
# Dashes and slashes would otherwise do for the spaces of a sentence.
_MAX_WORDS = 10
_ADVICE = {
    "path-missing": "Look up every path before you mark it `Modify` or `Delete`. A new file is an `Add`.",
    "parent-missing": "Give each new directory an `Add (Directory)` row, above the files that go in it.",
    "placeholder-prefix": "Put new files under the real source roots.",
    "directory-order": "Declare a new directory above its contents.",
    "file-list-missing": "Write the whole design into the file, with a `Files Changed` table.",
    "row-unreadable": "Give each row of the file list one real path, with no slot left to fill.",
    "change-type-unknown": "Use `Add`, `Add (Directory)`, `Modify`, `Delete` or `Rename` as the change type.",
    "title-issue": "Use the same issue number in the title as in the file name.",
    "section-elided": "Write every section out in every revision; never leave `[UNCHANGED]`.",
}


def render(figures: Figures, tree: Tree) -> str:
    lines = ["## Writing a Low-Level Design here", "", *_layout(tree)]
    lines.append("- Run `lld-guard check --fix` before you push, and correct what it still reports.")
    if mistakes := list(_mistakes(figures))[:_MOST]:
        lines += ["", f"The commonest mistakes, in {places(figures)} that failed:", "", *mistakes]
    if paths := list(_paths(figures, tree))[:_MOST]:
        lines += ["", "Paths that earlier drafts named, and that do not exist:", "", *paths]
    return "\n".join(lines)


def is_plain_path(path: str) -> bool:
    if not (0 < len(path) <= _MAX_PATH and _PLAIN_PATH.fullmatch(path)):
        return False
    return len(re.findall(r"[A-Z]?[^\W_A-Z]+|[A-Z]+", path)) <= _MAX_WORDS and redact(path) == path


def _layout(tree: Tree) -> Iterator[str]:
    if roots := _directories(tree.source_roots):
        absent = _directories(root for root in sorted(PLACEHOLDER_ROOTS) if not tree.exists(root))
        warning = f" There is no {listing(absent, 'or', limit=_MOST_ROOTS)}." if absent else ""
        yield f"- Source code is in {listing(roots, limit=_MOST_ROOTS)}.{warning}"
    homes: Counter[str] = Counter()
    for path in filter(is_test, filter(is_source, tree.files)):
        homes.update([parent for parent in ancestors(path) if is_test(f"{parent}/")][-1:])
    if tests := _directories(home for home, _ in homes.most_common(3)):
        yield f"- Tests are in {listing(tests)}."


def _mistakes(figures: Figures) -> Iterator[str]:
    doubtful = {each.code for each in figures.waived if each.is_doubtful}
    for each in figures.rules:
        if each.code in RULES and each.code not in doubtful:
            advice = _ADVICE.get(each.code) or f"Avoid this: {RULES[each.code].page.summary}"
            yield f"- {advice} (`{each.code}`, {each.pull_requests:,} of {figures.pull_requests:,})"


def _paths(figures: Figures, tree: Tree) -> Iterator[str]:
    """The repository has moved on since the records were written, so both sides are looked up again."""

    def exists(path: str) -> bool:
        return tree.exists(composed(path.rstrip("/")))

    for each in figures.wrong_paths:
        if guesses := [path for path in each.guesses if is_plain_path(path) and not exists(path)][:3]:
            is_real = each.real and is_plain_path(each.real) and exists(each.real)
            yield f"- {listing(guesses)}" + (f": the nearest is `{each.real}`" if is_real else "")


def _directories(paths: Iterable[str]) -> list[str]:
    return [f"{path}/" for path in paths if is_plain_path(path)]
