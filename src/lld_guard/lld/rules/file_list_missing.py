"""The LLD does not say which files it changes."""

import re
from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.advice.wording import TABLE, TABLE_HEAD, sample_path, show
from lld_guard.lld.claims.parts import FILE_LIST
from lld_guard.lld.context import Design, Page, Problem, Rule
from lld_guard.lld.markdown.document import Section
from lld_guard.lld.rules.examples import CART, files


def check(design: Design) -> Iterator[Problem]:
    if any(row.named or row.fault for row in design.rows):
        return
    section = next((s for s in design.document.sections if FILE_LIST.search(s.name)), None)
    table = f"{TABLE_HEAD}\n{TABLE.write('', sample_path(design), 'Add', 'What it is for')}"
    if section:
        yield Problem(
            f"{show(section.title)} {_lack(section, has_rows=bool(design.rows))}.",
            "Put a table like this under it, with a row for each file.",
            section.line,
            replacement=table,
        )
    else:
        yield Problem(
            _absence(design),
            "The file must hold the whole design. Give it this section, with a row for each file.",
            1,
            replacement=f"## Files Changed\n\n{table}",
        )


def _lack(section: Section, *, has_rows: bool) -> str:
    blocks = list(section.all_blocks())
    for block in blocks:
        has_table = any(line.lstrip().startswith("|") for line in block.lines)
        if has_table and block.kind in ("fence", "indented", "html"):
            return f"has its table inside {'a comment or HTML' if block.kind == 'html' else 'a code block'}"
        if block.kind == "html" and "<table" in block.lines[0].lower():
            return "has an HTML table, and only Markdown is read"
    if not has_rows and any(block.kind == "table" and len(block.lines) > 2 for block in blocks):
        return "has no table that names files in a `File` or `Path` column"
    return "lists no files"


def _absence(design: Design) -> str:
    lines = design.document.lines
    if not any(line.strip() for line in lines):
        return "The document is empty."
    if any(re.search("[\x01-\x06\x1a]", line) for line in lines):
        return "The document is not text."
    if len(design.document.sections) == 1:
        return "The document has no headings and no file list: it is not a design."
    return "The document has no file list."


RULE = Rule(
    "file-list-missing",
    Severity.ERROR,
    Page(
        summary="The document has no readable file list.",
        why="The file list is what ties a design to the repository; without it there is nothing to check. "
        "This also catches an empty file, and a chat reply that was saved in place of the design. "
        "A table inside a code fence or a comment does not count.",
        failing="Certainly! I have revised the design as you asked.\n",
        passing=files(CART),
    ),
    check,
)
