"""The slots of a skeleton or template are still in the text."""

import re
from collections.abc import Iterator

from lld_guard.findings import Severity, plural
from lld_guard.lld.design import Design
from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.document import Document
from lld_guard.lld.markdown.inline import CODE
from lld_guard.lld.rule import Page, Problem, Rule, files
from lld_guard.lld.skeleton import SLOTS
from lld_guard.patterns import regex
from lld_guard.wording import listing

# Code spans, comments and quotations are matched only to pass over them.
_SLOT = regex(
    CODE + r"|<!--.*?-->|\"[^\"\n]*\"|"
    r"(?<![\w$/{\]\\])(?P<slot>\{[A-Z][a-z]*(?:,? [^{}:=`\n]{2,200})?\}"
    r"|\[(?:[A-Z]+[ _]){0,3}(?:NAME|DATE|FEATURE|TITLE|DESCRIPTION)\](?![(\[:])"
    r"|\[(?:Describe|Brief|Insert|e\.g\.,) [^\[\]\n]{2,200}\](?![(\[:]))"
)
_MAX_LINE = 2000
_LABEL = regex(r"(?:[\W\d]*|[^:]{1,40}:[\s*_]*)")


def check(design: Design) -> Iterator[Problem]:
    """One finding names them all, since one for each would crowd out the others."""
    slots = list(_slots(design))
    if slots:
        names = list(dict.fromkeys(slot for _, slot in slots))
        lines = list(dict.fromkeys(str(line) for line, _ in slots))
        yield Problem(
            f"{plural(len(slots), 'slot is', 'slots are')} still to be filled in: {listing(names, limit=3)}.",
            f"Write the real text in place of each, or take it out. See {'lines' if lines[1:] else 'line'} "
            f"{', '.join(lines[:20])}{' and more' if lines[20:] else ''}.",
            slots[0][0],
            parts=tuple(names),
        )


def _slots(design: Design) -> Iterator[tuple[int, str]]:
    for line, text in _prose(design.document):
        for part in text[:_MAX_LINE].split("|") if "{" in text or "[" in text else ():
            for match in _SLOT.finditer(part):
                if (slot := match["slot"]) and ((slot in SLOTS and " " in slot) or _stands_alone(match)):
                    yield line, slot


def _prose(document: Document) -> Iterator[tuple[int, str]]:
    for section in document.sections:
        if not section.within(sections.COMMENTARY):
            yield section.line, section.heading
            for block in section.blocks:
                yield from block.numbered() if block.kind in ("text", "item", "table") else ()


def _stands_alone(slot: re.Match[str]) -> bool:
    """Within a sentence, braces mostly show a format."""
    return bool(_LABEL.fullmatch(slot.string[: slot.start()])) and not slot.string[slot.end() :].strip(" .*_")


RULE = Rule(
    "slot-unfilled",
    Severity.WARNING,
    Page(
        summary="The slots of the skeleton or template are still in the text.",
        why="A section that holds only its slot satisfies `section-missing` and says nothing. The slots that "
        "`lld-guard new` writes count anywhere outside code. Others, such as `{Why it matters}` or `[FEATURE "
        "NAME]`, count where they stand alone in a line or cell, or after a label.",
        failing=files("| `shop/cart.py` | Modify | {What changes, and why} |"),
        passing=files("| `shop/cart.py` | Modify | Apply coupons |"),
    ),
    check,
    is_about_old_code=True,
)
