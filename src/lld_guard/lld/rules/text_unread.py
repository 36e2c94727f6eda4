"""A fence or comment that never ends swallows a part of the design."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.rule import Page, Problem, Rule


def check(design: Design) -> Iterator[Problem]:
    for block in design.document.swallowing:
        kind = "fence" if block.kind == "fence" else "comment"
        last = block.line + len(block.lines) - (kind == "comment")
        yield Problem(
            f"The {kind} that opens here is not closed properly, so lines {block.line} to {last} "
            "were not read.",
            f"Close the {kind} where it should end. A fence that quotes another needs more "
            "backticks than that one.",
            block.line,
            key=kind,
        )


RULE = Rule(
    "text-unread",
    Severity.WARNING,
    Page(
        summary="A fence or comment is never closed, and nothing shows where it was meant to end.",
        why="The tasks after it would go unchecked. Most broken fences and comments are "
        "read as they were meant: up to the next heading, checkbox or label. That cannot be done "
        "for a fence that quotes Markdown.",
        failing="# Coupons\n\n```markdown\n## Usage\n\n## Next task\n",
        passing="# Coupons\n\n```markdown\n## Usage\n```\n\n## Next task\n",
    ),
    check,
)
