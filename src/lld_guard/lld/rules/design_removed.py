"""A failing design is taken away while a person is being waited for."""

from lld_guard.findings import Finding, Severity, fingerprint, quote
from lld_guard.lld.design import Design
from lld_guard.lld.rule import Page, Rule


def finding(path: str | None) -> Finding:
    """Only a pull request's history shows this, so the review raises it and no document can silence it."""
    design = quote(path) if path else "The design"
    return Finding(
        RULE.code,
        Severity.ERROR,
        f"{design} was deleted, or moved out of `paths`, while the breaker is open.",
        fingerprint(RULE.code, path or ""),
        "Bring the design back. If it is no longer wanted, a person can post `/lld-guard reset`.",
        file=path,
    )


RULE: Rule[Design] = Rule(
    "design-removed",
    Severity.ERROR,
    Page(
        summary="While the breaker is open, a push deletes a failing design or moves it out of `paths`.",
        why="An open breaker waits for a person. Without this rule, taking the design away would turn the "
        "check green and remove the label before anybody had looked. It lasts until a person resets the "
        "breaker, and settings cannot turn it off.",
    ),
)
