"""A document that is past a limit, or is no regular file."""

from lld_guard.findings import Finding, Severity, fingerprint
from lld_guard.lld.design import Design
from lld_guard.lld.markdown.blocks import MAX_NESTING
from lld_guard.lld.rule import CART, Page, Rule, files


def refusal(path: str, why: str) -> Finding:
    """No rule can run on such a document, so this finding is made without one."""
    return Finding(
        code=RULE.code,
        severity=Severity.ERROR,
        message=f"The document {why}, so it was not checked.",
        fingerprint=fingerprint(RULE.code),
        guidance="Make it a plain, smaller file, or list it under `exclude` in the settings.",
        file=path,
        line=1,
    )


RULE: Rule[Design] = Rule(
    "document-unreadable",
    Severity.ERROR,
    Page(
        summary="The document is past a limit, or is a symlink or submodule.",
        why="What could not be checked never passes, so this is an error under every profile and setting. "
        "The limits are 1 MB, 5,000 rows, 2,000 globs, and quotes nested 60 deep or lists 30 deep.",
        failing=">" * (MAX_NESTING + 1) + " Too deep\n",
        passing=files(CART),
    ),
)
