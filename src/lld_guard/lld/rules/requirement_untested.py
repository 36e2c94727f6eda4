"""A requirement has no scenario."""

import re
from collections.abc import Iterator

from lld_guard.findings import Severity, quote
from lld_guard.lld.design import Design
from lld_guard.lld.markdown.blocks import split_cells
from lld_guard.lld.read.requirement_ids import RequirementIds
from lld_guard.lld.rule import Page, Problem, Rule


def check(design: Design) -> Iterator[Problem]:
    citations = design.requirement_ids
    if not _ties_tests_to_requirements(citations):
        return
    where = ", and plan its test" if citations.planned_tests else " one"
    number = max(citations.tests, default=0)
    for requirement, (line, written) in citations.requirements.items():
        if requirement not in citations.tested:
            number += 10
            yield Problem(
                f"No test scenario cites {quote(written)}.",
                f"Add {quote(written)} to the scenario that covers it, or add a scenario like this{where}.",
                line,
                key=f"{requirement.family}-{requirement.number}",
                replacement=_scenario_row(design, number, written),
            )


def _ties_tests_to_requirements(citations: RequirementIds) -> bool:
    """A stray id in one scenario of many is no such habit."""
    cited = len(citations.tested & citations.requirements.keys())
    is_habit = 3 * len(citations.covering_lines) >= len(citations.scenarios)
    return cited > 0 and (is_habit or 2 * cited >= len(citations.requirements))


def _scenario_row(design: Design, number: int, requirement: str) -> str:
    table = design.requirement_ids.scenario_table
    columns = len(split_cells(table.lines[0])) if table else 3
    ids = [mention.written for mention in design.requirement_ids.scenarios.values()]
    prefix = re.split(r"\d", ids[-1])[0] if ids else ""
    cells = [f"{prefix}{number:03}", f"What shows it ({requirement})", *["What to observe"] * (columns - 2)]
    return f"| {' | '.join(cells[-columns:])} |"


_START = (
    "## Requirements\n\n1. A cart takes one coupon.\n2. An expired coupon is refused.\n\n"
    "## Test Scenarios\n\n"
    "| ID | Scenario | Expected |\n|---|---|---|\n| 010 | A second coupon (REQ-1) | It replaces the first |\n"
)
RULE = Rule(
    "requirement-untested",
    Severity.WARNING,
    Page(
        summary="The scenarios cite requirements, and one requirement has no scenario.",
        why="What has no scenario gets no test. Requirements are read from a numbered list, bullets with "
        "ids, or a table. A design whose tests cite requirements only in passing, or never, is left alone.",
        failing=_START,
        passing=_START + "| 020 | Last year's coupon (REQ-2) | `CouponExpired` is raised |\n",
    ),
    check,
)
