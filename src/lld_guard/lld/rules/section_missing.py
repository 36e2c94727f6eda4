"""A section that the profile wants is absent."""

from collections.abc import Iterator

from lld_guard.findings import Severity, quote
from lld_guard.lld.design import Design
from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.inline import name_of
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.wording import show


def check(design: Design) -> Iterator[Problem]:
    if len(design.document.sections) == 1 and not design.rows:
        return  # It is no design at all, which `file-list-missing` says.
    for heading in design.profile.sections:
        if not sections.has_section(design.document, heading):
            yield Problem(
                f"There is no {show(heading)} section, which the {quote(design.profile.name)} profile wants.",
                "Add it, at any level and with any number.",
                1,
                key=name_of(heading),
                replacement=f"## {heading}",
            )


RULE = Rule(
    "section-missing",
    Severity.WARNING,
    Page(
        summary="A section that the profile wants is absent.",
        why="Revisions lose sections, and a reviewer seldom sees what is not there. Sections are found by "
        "name, never by number, and common variants of a name count. A profile's `sections` sets the list.",
        failing="## Requirements\n\n## Definition of Done\n",
        passing="## Requirements\n\n## Testing\n\n## 9. Risks and Mitigations\n\n## Definition of Done\n",
    ),
    check,
)
