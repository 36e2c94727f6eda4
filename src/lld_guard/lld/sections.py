"""The sections that LLDs commonly have, by every name they go under."""

import re

from lld_guard.lld.markdown.document import Document
from lld_guard.lld.markdown.text import name_of

REQUIREMENTS = re.compile(
    r"\brequirements?\b(?! (?:traceability|coverage|matrix|mapping))|\bacceptance criteria\b"
)
SIGNATURES = re.compile(r"\bsignatures?\b|\binterfaces?\b|^(?:public )?apis?$|^functions$")
TESTING = re.compile(r"\btest(?:s|ing)?\b(?! fixtures)|\bverification\b|\bscenarios\b")
TEST_PLAN = re.compile(r"\btest plan\b")
SCENARIOS = re.compile(r"\bscenarios\b|\btest cases\b")
RISKS = re.compile(r"\brisks?\b")
DONE = re.compile(r"\bdefinition of done\b|\bdone when\b|^dod$|\b(?:done|completion|exit) criteria\b")
TRACEABILITY = re.compile(r"\btraceability\b")
QUESTIONS = re.compile(r"\b(?:open|unresolved|outstanding) (?:questions?|issues)\b|^questions$")
COMMENTARY = re.compile(
    r"\breview(?:er)? (?:log|suggestions|summary|\d)|\boriginal (?:\w+ )?issue\b|\bhistory$"
)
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
