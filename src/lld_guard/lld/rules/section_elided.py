"""A section was replaced by a note that it has not changed."""

import re
from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.blocks import Block
from lld_guard.lld.markdown.document import Section
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.patterns import regex
from lld_guard.wording import MAX_LISTED, listing, show

_WHAT = r"(?:(?:the|this|rest|remainder|remaining|of|sections?|contents?|text|all|is|are|remains?) ){0,5}"
_EARLIER = r"(?:the )?(?:previous|prior|earlier|last|original) (?:draft|version|revision)"
_MARK = regex(
    # In brackets or a comment the word is enough. In prose, "Unchanged." is a fair thing to say.
    rf"(?:\[|\(|<!--|\.\.\.|…)[\s.…]*{_WHAT}"
    r"(?:(?:unchanged|(?:same )?as before)\b[^\[\]]{0,60}\]?|(?:omitted|elided|truncated)\W*)"
    r"|\[no changes?\]|(?-i:UNCHANGED)\W*|\[?(?:\.\.\.|…)\]?"
    rf"|\W*{_WHAT}(?:(?:unchanged|no changes?) (?:from|since)|same as(?: in)?|see) {_EARLIER}\W*"
    rf"|\W*{_WHAT}(?:omitted for brevity|same as before)\W*",
    re.IGNORECASE,
)
_MARK_IN_HEADING = regex(r"[\[(]\s*(?:unchanged|omitted|no changes?|same as before)\s*[\])]", re.IGNORECASE)
_MAX_MARK = 160
_MAX_NAMED = 60


def check(design: Design) -> Iterator[Problem]:
    """One finding names them all. One for each would crowd every other error out of the comment."""
    elided = list(_outermost(design.document.sections[0]))
    if not elided:
        return
    names = [_MARK_IN_HEADING.sub("", section.title).strip() for section in elided]
    message = f"{show(names[0])} has a mark that it is unchanged in place of its text."
    guidance = "Restore the section in full from the earlier draft: this file is the whole design."
    if names[1:]:
        message = f"{listing(names)} have a mark that they are unchanged in place of their text."
        guidance = "Restore each in full from the earlier draft: this file is the whole design."
    if others := names[MAX_LISTED:]:
        guidance += f" The others are {listing(others, limit=_MAX_NAMED)}."
    yield Problem(message, guidance, elided[0].line, parts=tuple(section.name for section in elided))


def _outermost(parent: Section) -> Iterator[Section]:
    for section in parent.children:
        if section.within(sections.COMMENTARY):
            continue
        if not any(map(_has_text, section.walk())) and _is_marked(section):
            yield section
        else:
            yield from _outermost(section)


def _is_marked(section: Section) -> bool:
    return bool(_MARK_IN_HEADING.search(section.title)) or any(map(_is_mark, section.blocks))


def _has_text(section: Section) -> bool:
    return any(not _is_mark(block) and not block.lines[0].startswith("<!--") for block in section.blocks)


def _is_mark(block: Block) -> bool:
    if block.kind == "fence" or len(block.lines) > 2 or len(block.lines[0]) > _MAX_MARK:
        return False
    return bool(_MARK.fullmatch(" ".join(block.lines)[: 2 * _MAX_MARK].replace("\\", "").strip("*_` ")))


RULE = Rule(
    "section-elided",
    Severity.ERROR,
    Page(
        summary="A section's whole body is `[UNCHANGED]` or the like.",
        why="A model that revises a design may write only what differs. The file then replaces the earlier "
        "draft, and those sections are gone. A section that carries the mark and still has its text is fine. "
        "One finding names all the sections to restore.",
        failing="## Requirements\n\n[UNCHANGED]\n",
        passing="## Requirements\n\n1. A cart takes one coupon.\n",
    ),
    check,
)
