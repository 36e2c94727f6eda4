"""An id is cited and never defined."""

from collections.abc import Iterator

from lld_guard.findings import Severity, quote
from lld_guard.lld.design import Design
from lld_guard.lld.read.requirement_ids import Citation
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.wording import listing


def check(design: Design) -> Iterator[Problem]:
    citations = design.requirement_ids
    # Where none of a kind is defined, the ids belong to another document.
    families = {requirement.family for requirement in citations.requirements}
    for cited, (line, written) in citations.cited_requirements.items():
        if cited.family in families and cited not in citations.requirements:
            yield _undefined(line, written, "requirement")
    for number, (line, written) in citations.cited_tests.items():
        if citations.tests and number not in citations.tests and number not in citations.tasks:
            yield _undefined(line, written, "test")

    plan, scenarios = citations.planned_tests, citations.scenarios
    if not plan.keys().isdisjoint(scenarios):
        yield from _one_sided(plan, scenarios, "The test plan has {}, which the scenarios lack.")
        yield from _one_sided(scenarios, plan, "The scenarios have {}, which the test plan lacks.")


def _undefined(line: int, written: str, kind: str) -> Problem:
    message = f"{quote(written)} is cited, but no {kind} has that id."
    return Problem(message, f"Correct the id, or add the {kind}.", line, key=written)


def _one_sided(ours: dict[int, Citation], theirs: dict[int, Citation], message: str) -> Iterator[Problem]:
    if extra := [mention for number, mention in ours.items() if number not in theirs]:
        ids = [mention.written for mention in extra]
        guidance = "Give both tables the same ids."
        yield Problem(message.format(listing(ids)), guidance, extra[0].line, key=" ".join([message, *ids]))


_START = (
    "## Requirements\n\n1. A cart takes one coupon.\n\n## Test Scenarios\n\n"
    "| ID | Scenario | Expected |\n|---|---|---|\n"
)
RULE = Rule(
    "reference-dangling",
    Severity.WARNING,
    Page(
        summary="A test or requirement id is cited but undefined, or the test plan and scenarios disagree.",
        why="Ids go stale when a revision renumbers or drops rows. `T010` and `010` are the same test. "
        "Review logs are not read, since they speak of earlier drafts.",
        failing=_START + "| 010 | A second coupon (REQ-4) | It replaces the first |\n",
        passing=_START + "| 010 | A second coupon (REQ-1) | It replaces the first |\n",
    ),
    check,
)
