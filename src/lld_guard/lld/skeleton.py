"""The skeleton of a new LLD."""

import re

from lld_guard.config.settings import Settings
from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.inline import name_of
from lld_guard.lld.profiles import Profile
from lld_guard.lld.read.scope import FILE_LIST
from lld_guard.lld.rule import TABLE_HEAD
from lld_guard.lld.select.selection import is_lld

_GOAL = "{What is wrong or missing today, and what will be true afterwards.}"
_FILES = f"""\
<!-- One row for each file, with its path from the repository's root. The types are Add, Modify, Delete
and Rename. A new directory needs an Add (Directory) row above its files. -->

{TABLE_HEAD}
| `{{path}}` | Modify | {{What changes, and why}} |"""
_BODIES = {
    sections.SIGNATURES: "```python\n# The def line of each function that is new or changes.\n```",
    sections.REQUIREMENTS: "1. {One thing that must be true, so that it can be checked.}",
    sections.TESTING: "| ID | Scenario | Input | Expected |\n|---|---|---|---|\n"
    "| 010 | {What it shows} (REQ-1) | {Input} | {Exact result} |",
    sections.RISKS: "| Risk | Mitigation |\n|---|---|\n| {What could go wrong} | {What prevents it} |",
    sections.DONE: "- [ ] {What a reviewer checks before the issue is closed.}",
    sections.QUESTIONS: "- [ ] None",
}
_OTHER = "{To be written.}"
SLOTS = frozenset(re.findall(r"\{[^{}]+\}", " ".join([_GOAL, _FILES, _OTHER, *_BODIES.values()])))


def skeleton(issue: int | str, title: str, profile: Profile, *, names_profile: bool) -> str:
    """It fails the check until its file list is filled in."""
    headings = [heading for heading in profile.sections if not FILE_LIST.search(name_of(heading))]
    wants_signatures = headings and profile.is_on("function-untraced")
    if wants_signatures and not any(sections.SIGNATURES.search(name_of(heading)) for heading in headings):
        headings.insert(0, "Function Signatures")
    parts = [f"# {issue} - {title}"]
    if names_profile:
        parts.append(f"<!-- lld-guard: profile {profile.name} -->")
    parts += [_GOAL, "## Files Changed", _FILES]
    for heading in headings:
        bodies = (body for pattern, body in _BODIES.items() if pattern.search(name_of(heading)))
        parts += [f"## {heading}", next(bodies, _OTHER)]
    return "\n\n".join(parts) + "\n"


def usual_path(issue: int | str, settings: Settings) -> str | None:
    """The first place where the settings would find the LLD."""
    label = issue if isinstance(issue, str) else f"{issue:03}"
    names = (f"LLD-{label}.md", f"{label}.lld.md", f"{label}.md")
    for pattern in settings.paths:
        fixed = re.split(r"[*?\[{!]", pattern.removeprefix("./"))[0]
        folder = (fixed if fixed == pattern.removeprefix("./") else fixed.rpartition("/")[0]).strip("/")
        for name in names:
            path = f"{folder or 'docs/lld'}/{name}"
            if ".." not in path.split("/") and is_lld(path, settings):
                return path
    return None
