"""The sections that designs commonly have, by every name they go under."""

import re

from lld_guard.lld.markdown.document import Document
from lld_guard.lld.markdown.inline import name_of
from lld_guard.patterns import regex

REQUIREMENTS = regex(
    r"\brequirements?\b(?! (?:traceability|coverage|matrix|mapping))|\bacceptance criteria\b"
)
SIGNATURES = regex(r"\bsignatures?\b|\binterfaces?\b|^(?:public )?apis?$|^functions$")
TESTING = regex(r"\btest(?:s|ing)?\b(?! fixtures)|\bverification\b|\bscenarios\b")
SCENARIOS = regex(r"\bscenarios\b|\btest cases\b")
RISKS = regex(r"\brisks?\b")
DONE = regex(r"\bdefinition of done\b|\bdone when\b|^dod$|\b(?:done|completion|exit) criteria\b")
TRACEABILITY = regex(r"\btraceability\b")
QUESTIONS = regex(r"\b(?:open|unresolved|outstanding) (?:questions?|issues)\b|^questions$")
OWN_CHECKS = regex(
    rf"{QUESTIONS.pattern}|\bconstitution\b|\b(?:review|acceptance) checklist\b"
    r"|^(?:progress tracking|execution status)$"
)
"""Checkboxes here are about the writing of the plan, as in Spec Kit's template, and stand for no work."""
COMMENTARY = regex(r"\breview(?:er)? (?:log|suggestions|summary|\d)|\boriginal (?:\w+ )?issue\b|\bhistory$")
"""What others said of earlier drafts. It may well cite what is no longer there."""

_USUAL_NAMES = {
    "requirements": REQUIREMENTS,
    "function signatures": SIGNATURES,
    "test scenarios": TESTING,
    "risks and mitigations": RISKS,
    "definition of done": DONE,
    "open questions": QUESTIONS,
}


def has_section(document: Document, heading: str) -> bool:
    name = name_of(heading)
    pattern = _USUAL_NAMES.get(name) or re.compile(rf"\b{re.escape(name.removesuffix('s'))}s?\b")
    # A checklist headed "Tests" under the definition of done is no test plan.
    return any(
        section.within(pattern) and not (pattern is TESTING and section.within(DONE))
        for section in document.sections
    )
