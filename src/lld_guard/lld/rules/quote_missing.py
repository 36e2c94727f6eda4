"""Code that is given as what a file holds now is mostly not in it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from lld_guard.findings import Severity
from lld_guard.lld.code.snippets import Snippet
from lld_guard.lld.design import Design
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_documentation
from lld_guard.wording import nearest, show

_FEWEST_LINES = 3
_SHORTEST_LINE = 8
# A quotation may add comments and elisions, and may differ in white space, quotes and punctuation.
_OWN_WORDS = regex(r"(?:^|\s)(?:#|//|/\*|<!--|\.\.\.|…).*|^\s*\*.*|^\s*[\[(<].*(?:\.\.\.|…).*")
_LAYOUT = regex(r"[\s\"'`;,]+")


def check(design: Design) -> Iterator[Problem]:
    problems = (_judge(design, snippet) for snippet in _quotations(design))
    return filter(None, problems)


def _quotations(design: Design) -> list[Snippet]:
    return [
        snippet
        for snippet in design.code.snippets
        if (snippet.is_quotation or snippet.is_diff) and len(snippet.files) == 1
        if design.is_as_on_base(snippet.files[0]) and not is_documentation(snippet.files[0].path)
    ]


def _judge(design: Design, snippet: Snippet) -> Problem | None:
    path = snippet.files[0].path
    if not (text := design.contents.text(path)):
        return None
    held = _LAYOUT.sub("", text)
    old = [line[1:] if line[:1] in " -" and line[:3] != "---" else "" for line in snippet.lines]
    quoted = _comparable_lines(old if snippet.is_diff else snippet.lines)
    absent = {number: line for number, line in quoted.items() if line not in held}
    if len(quoted) < _FEWEST_LINES or 2 * len(absent) <= len(quoted):
        return None
    snippets = design.code.all_snippets
    place = snippets.index(snippet)
    earlier = _LAYOUT.sub("", "".join(_new_code(each) for each in snippets[:place] if not each.is_quotation))
    absent = {number: line for number, line in absent.items() if line not in earlier}
    after = snippet if snippet.is_diff else next(iter(snippets[place + 1 :]), None)
    new_code = _new_code(after) if after and not after.is_quotation else ""
    new = set(_comparable_lines(new_code.split("\n")).values()) - {*quoted.values()}
    is_done = 2 * sum(line in held for line in new) > len(new)
    if len(absent) < _FEWEST_LINES or 2 * len(absent) <= len(quoted) or is_done:
        return None
    real = [line.strip() for line in text.split("\n")]
    written = (snippet.lines[number - 1].strip() for number in islice(absent, 5))
    near = next(filter(None, (nearest(line, real) for line in written)), None)
    hint = f"The nearest is line {real.index(near) + 1}: {show(near)}. " if near else ""
    return Problem(
        f"This is given as what {show(path)} holds now, but {len(absent)} of its {len(quoted)} "
        "lines are not there.",
        f"{hint}Read the file, and quote it as it is.",
        snippet.line_of(min(absent)),
        key=f"{path} {absent[min(absent)]}",
        subject=path,
    )


def _comparable_lines(lines: Iterable[str]) -> dict[int, str]:
    """The lines that are long enough to tell anything, by their number."""
    bare = (_LAYOUT.sub("", _OWN_WORDS.sub("", line[:500])).rstrip(":{()") for line in lines)
    return {number: line for number, line in enumerate(bare, 1) if len(line) >= _SHORTEST_LINE}


def _new_code(snippet: Snippet) -> str:
    return (
        "\n".join(line[1:] for line in snippet.lines if line[:1] == "+") if snippet.is_diff else snippet.code
    )


_CODE = "def total(items):\n    prices = [item.price for item in items]\n    return sum(prices)\n"
_START = files(CART) + "\n## Steps\n\nThe current code of `shop/cart.py`:\n\n```python\n"
RULE = Rule(
    "quote-missing",
    Severity.WARNING,
    Page(
        summary="Code that is given as what a file holds now is mostly not in it.",
        why="An edit that starts from invented code does not apply, and a plan that rests on it is for "
        'another file. It covers a block under words such as "Current code:" or "Before:", and the '
        "context and removed lines of a diff. White space, comments and elisions do not matter. Nothing "
        "is said where an earlier task writes the lines, or the work is already done.",
        failing=_START
        + "def cart_sum(cart):\n    amounts = cart.amounts()\n    return reduce(add, amounts)\n```\n",
        passing=_START + _CODE + "```\n",
        existing={"shop/cart.py": _CODE},
    ),
    check,
    needs=lambda design: (snippet.files[0].path for snippet in _quotations(design)),
    is_capped=True,
    is_about_old_code=True,
)
