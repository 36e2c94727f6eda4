"""A mitigation relies on a function that the design never declares."""

import builtins
import re
from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.document import table_rows
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.patterns import regex
from lld_guard.source.lookup import has_name, names_defined
from lld_guard.wording import nearest, show

_CALL = regex(r"(?<![\w.])([a-z_]\w{2,80})\((?!e?s\))")


def check(design: Design) -> Iterator[Problem]:
    calls = [(line, name) for line, text in _claims(design) for name in _CALL.findall(text)]
    if not calls:
        return
    # A function that the design's own code calls, or that its rows speak of, is one that exists already.
    blocks = [block for block in design.document.sections[0].all_blocks() if block.kind == "fence"]
    blocks += design.document.blocks_in(sections.SIGNATURES)
    lines = [line for block in blocks for line in block.lines]
    code = "\n".join(lines + [design.document.line(line) for line in design.rows_on_line])
    known, declared = set(dir(builtins)), names_defined(code)
    for line, name in calls:
        if name not in known and not has_name("", code, name):
            known.add(name)
            near = nearest(name, declared)
            yield Problem(
                f"{show(name + '()')} is relied on here, but no signature declares it.",
                f"Did you mean {show(near + '()')}? If not, declare it under Function Signatures."
                if near
                else "Declare it under Function Signatures.",
                line,
                key=name,
            )


def _claims(design: Design) -> Iterator[tuple[int, str]]:
    for block in design.document.blocks_in(sections.RISKS):
        if block.kind == "table" and "(" in "".join(block.lines):
            for line, cells in table_rows(block):
                yield from ((line, cell) for name, cell in cells.items() if "mitigation" in name)
        elif block.kind in ("item", "text"):
            for line, text in block.numbered():
                yield line, "".join(re.split("[Mm]itigation", text, maxsplit=1)[1:])
    for block in design.document.blocks_in(sections.TRACEABILITY):
        if block.kind in ("table", "item"):
            yield from block.numbered()


_RISK = "## Risks\n\n| Risk | Mitigation |\n|---|---|\n| A negative total | `clamp_total()` stops at zero |\n"
RULE = Rule(
    "function-untraced",
    Severity.WARNING,
    Page(
        summary="A mitigation or traceability row names a function that no signature declares.",
        why="A risk looks handled while nothing handles it. Built-in functions, methods such as "
        "`path.resolve()`, and functions that the design's code blocks or rows name are not reported.",
        failing=_RISK,
        passing="## Function Signatures\n\n```python\ndef clamp_total(total: int) -> int: ...\n```\n\n"
        + _RISK,
    ),
    check,
)
