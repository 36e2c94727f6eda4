"""A question is still unticked."""

import re
from collections.abc import Iterator

from lld_guard.findings import quote
from lld_guard.lld.design import Design
from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.inline import plain
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.patterns import regex
from lld_guard.wording import shorten

_NO_QUESTION = regex(r"\W*(?:none\b(?! of)|n/?a\b|no (?:\w+ )?questions|$)|~~", re.IGNORECASE)
_ANSWERED = regex(r"\b(?:resolved|answer(?:ed)?|decided|decision)\W{0,3}:|(?-i:RESOLVED)", re.IGNORECASE)


def check(design: Design) -> Iterator[Problem]:
    for block in design.document.blocks_in(sections.QUESTIONS):
        text = " ".join(block.lines)
        words = text.removeprefix("[ ] ").lstrip() if block.kind == "item" and text.startswith("[ ] ") else ""
        if not _NO_QUESTION.match(words) and not _ANSWERED.search(words):
            question = shorten(plain(words))
            yield Problem(
                f"A question is open: {quote(question)}",
                "Write down the answer, and tick the box.",
                block.line,
                key=question.lower(),
            )


RULE = Rule(
    "question-open",
    None,
    Page(
        summary="A question under Open Questions is unticked.",
        why="Whoever implements the design will answer it without asking. `- [ ] None` is no question.",
        failing="## Open Questions\n\n- [ ] Do coupons stack?\n",
        passing="## Open Questions\n\n- [x] Do coupons stack? No.\n",
    ),
    check,
)
