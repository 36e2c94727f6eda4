"""A cited line is past the end of its file, or lies in another definition than the one named."""

import re
from collections.abc import Iterator

from lld_guard.findings import Severity, plural
from lld_guard.lld.design import Design
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.source.lookup import has_name, language_of, outline
from lld_guard.source.outline import Outline
from lld_guard.wording import show

_DRIFT = 8
"""Lines by which a number may be off."""


def check(design: Design) -> Iterator[Problem]:
    seen = set()
    for reference in _citations(design):
        path = reference.path
        # An empty file is a stub, which an earlier step may fill.
        if not (text := design.contents.text(path)) or path in seen:
            continue
        length = text.count("\n") + (not text.endswith("\n"))
        # The line after the last is where something is appended.
        if reference.mention.cited_line > length + 1:
            seen.add(path)
            yield Problem(
                f"{show(path)} has {plural(length, 'line')}, so it has no line "
                f"{reference.mention.cited_line}.",
                "Read the file as it is now, and correct its line numbers or name the function instead.",
                reference.line,
                subject=path,
            )
        elif (problem := _in_another_definition(reference, text)) and problem.key not in seen:
            seen.add(problem.key)
            yield problem


def _in_another_definition(reference: Target, text: str) -> Problem | None:
    names = reference.mention.symbols or reference.mention.placed_symbols
    path, cited = reference.path, reference.mention.cited_line
    found = outline(language_of(path), text) if len(names) == 1 else Outline()
    own = [each for each in found.definitions if each.name in names and not each.is_local]
    if len(own) != 1:
        return None
    # A citation may be a range or a list, and may point at a place where the name is used.
    numbers = [int(each) for each in re.findall(r"\d{1,7}", _text_after_path(reference))]
    first, last = min([cited, *numbers]) - _DRIFT, max([cited, *numbers]) + _DRIFT
    later = (each.line for each in found.definitions if each.line > own[0].line)
    end = own[0].last_line if found.is_whole else next(later, last)
    near = "\n".join(text.split("\n")[max(first, 0) : last])
    if (first <= end and own[0].line <= last) or has_name(path, near, names[0]):
        return None
    return Problem(
        f"{show(names[0])} is not at line {cited} of {show(path)}.",
        f"It starts at line {own[0].line}. Correct the number, or leave it out.",
        reference.line,
        key=f"{path} {names[0]}",
        subject=path,
    )


def _text_after_path(reference: Target) -> str:
    """What follows its path, as `:10-30, 42` does."""
    after = reference.mention.words.partition(reference.mention.cell)[2]
    return re.split(r"(?i)[a-km-z]{2}", after.replace("line", ""), maxsplit=1)[0]


def _citations(design: Design) -> list[Target]:
    return [each for each in design.references if each.mention.cited_line and design.is_as_on_base(each)]


RULE = Rule(
    "line-missing",
    Severity.WARNING,
    Page(
        summary="A line number, as in `path:420`, is past the end of the file, or far from the name "
        "beside it.",
        why="The design was written for another version of the file, or without reading it. `path#L420` and "
        '"`path` (line 420)" count too. A range is judged by its start, and each file is reported once. '
        "A drift of a few lines does not matter. A file that the pull request itself changes is left out.",
        failing=files(CART) + "\n## Steps\n\nThe total is worked out at `shop/cart.py:420`.\n",
        passing=files(CART) + "\n## Steps\n\nThe total is worked out at `shop/cart.py:2`.\n",
        existing={"shop/cart.py": "def total(items):\n    return sum(items)\n"},
    ),
    check,
    needs=lambda design: (each.path for each in _citations(design)),
    is_about_old_code=True,
)
