"""All the rules, and their pages as Markdown."""

import re
from typing import Any

from lld_guard.findings import quote
from lld_guard.lld import rule as examples
from lld_guard.lld.profiles import require_known
from lld_guard.lld.rule import Rule
from lld_guard.lld.rules.registry import DESIGN_RULES
from lld_guard.work.weighing import WORK_RULES

RULES: dict[str, Rule[Any]] = {rule.code: rule for rule in (*DESIGN_RULES, *WORK_RULES)}
SETTING = (
    f"The examples are parts of {quote(examples.LLD)}, in a repository that holds "
    f"{', '.join(map(quote, examples.REPOSITORY[:-1]))} and {quote(examples.REPOSITORY[-1])}."
)


def explain(code: str) -> str:
    """Raises UsageError, naming the nearest code."""
    require_known(code, RULES, "rule")
    rule = RULES[code]
    return f"{page(rule)}\n{SETTING}\n" if rule.page.failing else page(rule)


def default_of(rule: Rule[Any]) -> str:
    return rule.severity or "off"


def page(rule: Rule[Any]) -> str:
    parts = [f"### {rule.code}", f"{rule.page.summary} Default: {default_of(rule)}.", rule.page.why]
    if rule.page.settings:
        parts += ["Say the settings are:", _fenced(rule.page.settings, "yaml")]
    if changes := rule.page.changes:
        parts.append(f"Say the pull request also changes {' and '.join(map(quote, changes))}.")
        parts += [_fenced(content, "python") for content in changes.values() if content]
    if empty := [path for path, content in rule.page.existing.items() if not content]:
        parts.append(f"Say the repository has {' and '.join(map(quote, empty))}.")
    for path, content in rule.page.existing.items():
        parts += [f"Say {quote(path)} holds:", _fenced(content, "text")] if content else []
    if rule.page.failing:
        parts += ["This fails:", _fenced(rule.page.failing), "This passes:", _fenced(rule.page.passing)]
    return "\n\n".join(parts) + "\n"


def _fenced(text: str, language: str = "markdown") -> str:
    ticks = "````" if re.search("^```", text, re.MULTILINE) else "```"
    return f"{ticks}{language}\n{text}{ticks}"
