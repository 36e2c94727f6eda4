"""The title and the file name give different issues."""

import re
from collections.abc import Iterator

from lld_guard.findings import Fix, Severity
from lld_guard.lld.design import Design
from lld_guard.lld.markdown.document import Section
from lld_guard.lld.rule import Page, Problem, Rule
from lld_guard.lld.select.identity import issue_of_file, key_of_file
from lld_guard.patterns import regex
from lld_guard.wording import show

# A bare number counts only before a dash or colon: "404 pages" and "1. Context" name no issue.
_NUMBER = regex(
    r"\W{0,4}?(?:(?:(?:lld|issue)[-:–— ]{0,3}#?){1,2}|#)(\d{1,9})(?=\s+[-–—|]|\s*[–—:)\]]|\s*$)"
    r"|\W{0,4}?(?:lld-|issue #?|(?:lld:? )?#)(\d{1,9})\b(?![-.]\d)"
    r"|(\d{1,9})(?:\s+[-–—|]\s|\s*[:–—]\s)"
    r"|.*\(issue #?(\d{1,9})\)$",
    re.IGNORECASE,
)


def check(design: Design) -> Iterator[Problem]:
    headings = design.document.sections[1:]
    titles = [section for section in headings if section.level == 1] or headings[:1]
    yield from _other_number(design, titles)
    yield from _other_key(design, titles)


def _other_key(design: Design, titles: list[Section]) -> Iterator[Problem]:
    key = key_of_file(design.path)
    if not key.isupper() or not titles or any(re.search(rf"(?i)\b{key}\b", t.title) for t in titles):
        return
    if named := re.match(
        rf"(?i)\W{{0,4}}(?:lld\W{{1,3}})?({key.partition('-')[0]}-\d{{1,9}})\b", titles[0].title
    ):
        corrected = design.document.line(titles[0].line).replace(named[1], key, 1)
        yield _problem(design, titles[0], f"{named[1]}, but the file name says {key}", named[1], corrected)


def _other_number(design: Design, titles: list[Section]) -> Iterator[Problem]:
    issue = issue_of_file(design.path)
    numbered = [
        (title, match[match.lastindex or 0]) for title in titles if (match := _NUMBER.match(title.title))
    ]
    if issue is None or not numbered or any(int(digits) == issue for _, digits in numbered):
        return
    title, digits = numbered[0]
    if [int(digits) for _, digits in numbered[:2]] == [1, 2]:
        return  # Numbered chapters.
    line = design.document.line(title.line)
    right = str(issue).zfill(len(digits) if digits[0] == "0" else 0)
    corrected = re.sub(rf"(?<!\d){digits}(?!\d)", right, line, count=1)
    conflict = f"issue {int(digits)}, but the file name says {issue}"
    yield _problem(design, title, conflict, str(int(digits)), corrected)


def _problem(design: Design, title: Section, conflict: str, named: str, corrected: str) -> Problem:
    is_corrected = corrected != design.document.line(title.line)
    return Problem(
        f"The title names {conflict}.",
        f"Make the title {show(corrected.strip())}, or rename the file.",
        title.line,
        key=named,
        replacement=corrected,
        fix=Fix(title.line, title.line, (corrected,)) if is_corrected else None,
    )


RULE = Rule(
    "title-issue",
    Severity.ERROR,
    Page(
        summary="The title's issue number or tracker key contradicts the file name's.",
        why="Tools and people find a design by its issue, and models often garble the number. "
        "Leading zeros make no difference, and a title with no number is fine.",
        failing="# 141 - Coupons\n",
        passing="# Issue #41 - Coupons\n",
    ),
    check,
)
