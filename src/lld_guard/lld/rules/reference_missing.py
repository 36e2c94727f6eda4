"""A path that the design speaks of as existing leads nowhere."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.missing_rows import files_to_search, problems_of, where_to_look
from lld_guard.lld.read.mention import Strength
from lld_guard.lld.read.passages import IN_CODE
from lld_guard.lld.read.reading import MAX_REFERENCES
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.target import Target, first_of_each_path
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.names import is_slip, words_in, words_of_name
from lld_guard.patterns import regex
from lld_guard.repo.tree import parent_of
from lld_guard.wording import listing, show

_FEW_LINKS = 3
_MAX_COMPARED = 100
# Only a file that exists can be refactored. A new one may well update, remove or replace something.
_REWORKS = regex(
    r"(?:refactor|rewrite|rework|modify|amend)\b|(?:update|change|extend|fix) (?:to\b|(?:the )?existing\b)",
    re.IGNORECASE,
)
_EXISTING_THING = regex(
    r"\b(?:to|in|into|update|change|edit|fix) (?:the |this |our )?existing "
    r"(?P<thing>[\w`.()-]+(?: (?:class|module|component|file|function|script)\b)?)",
    re.IGNORECASE,
)


def check(design: Design) -> Iterator[Problem]:
    for find in (_stated, _cited, _linked, _set_aside, _ambiguous, _slips, _added_but_called_existing):
        yield from find(design)
    if len(design.references) >= MAX_REFERENCES:
        message = f"Only the first {MAX_REFERENCES:,} mentions of files were looked up."
        yield Problem(message, "Split the design.", design.references[-1].line, is_notice=True)


def _stated(design: Design) -> Iterator[Problem]:
    """Each path is reported once, except where a repeat has a fix of its own."""
    reported = {row.subject for row in design.rows if row.severity is Severity.ERROR}
    for severity in (Severity.WARNING, Severity.NOTICE):
        for problem in problems_of(design, [row for row in design.rows if row.severity is severity]):
            if problem.fix or not reported.issuperset(problem.parts):
                reported.update(problem.parts)
                yield replace(problem, is_notice=severity is Severity.NOTICE)


def _missing(design: Design, strength: Strength) -> list[Target]:
    """The first of each path. One whose row says whether it exists is judged there."""
    telling = (row for row in design.rows if row.change or row.mention.must_exist)
    in_rows = {path for row in telling for path in (row.path, row.subject)}
    found = (each for each in design.references if each.mention.strength is strength and each.severity)
    return first_of_each_path(each for each in found if each.path not in in_rows)


def _cited(design: Design) -> Iterator[Problem]:
    for target in _missing(design, Strength.CITED):
        if target.named and not target.named.link:
            yield _leading_nowhere(
                design, target, f"{show(target.path)} is spoken of as existing, but is not there."
            )


def _linked(design: Design) -> Iterator[Problem]:
    """Many broken links have one cause, such as a design that was moved, so they make one finding."""
    in_rows = {(row.line, row.named.link) for row in design.rows if row.named}
    broken = [
        link for link in _missing(design, Strength.LINKED) if (link.line, link.mention.cell) not in in_rows
    ]
    problems = [
        _leading_nowhere(design, each, f"The link to {show(each.mention.cell)} leads nowhere.")
        for each in broken[:_MAX_COMPARED]
    ]
    if broken[_FEW_LINKS:]:
        written, first = [link.mention.cell for link in broken], min(problems, key=lambda each: each.is_minor)
        message = f"{len(broken):,} links lead nowhere: {listing(written, limit=_FEW_LINKS)}."
        guidance = f"Links start from the design's own folder. For the one on this line: {first.guidance}"
        problems = [replace(first, message=message, guidance=guidance, parts=tuple(written))]
    yield from problems


def _leading_nowhere(design: Design, target: Target, message: str) -> Problem:
    """It is worth a warning only if we can name the file that was meant, or git shows that it was removed."""
    meant, guidance = design.adviser.advice(target).candidates, where_to_look(design, target)
    if not meant:
        guidance += " Correct the path, or take the reference out."
    elif target.mention.strength is Strength.LINKED:
        relative = posixpath.relpath(f"/{meant[0]}", f"/{parent_of(design.path)}")
        guidance += f" From this file, that is {show(relative)}."
    is_minor = not (meant or target.removal)
    return Problem(message, guidance, target.line, subject=target.path, candidates=meant, is_minor=is_minor)


def _set_aside(design: Design) -> Iterator[Problem]:
    by_heading: dict[str, list[Target]] = {}
    for target in design.targets:
        if target.mention.scope.set_aside_by and target.severity:
            by_heading.setdefault(target.mention.scope.set_aside_by, []).append(target)
    for heading, targets in by_heading.items():
        paths = list(dict.fromkeys(target.subject for target in targets))
        place = "in a code block" if heading == IN_CODE else f"under {show(heading)}"
        yield Problem(
            f"What stands {place} was not taken as planned. It names {listing(paths, limit=len(paths))}, "
            f"which {'do' if paths[1:] else 'does'} not exist.",
            "If these changes are planned, move them out of there.",
            targets[0].line,
            key=heading,
            is_notice=True,
        )


def _ambiguous(design: Design) -> Iterator[Problem]:
    for row in first_of_each_path(row for row in design.rows if row.mention.must_exist and row.could_be):
        yield Problem(
            f"{show(row.subject)} could be {listing(row.could_be, 'or')}.",
            "Write the path from the repository's root.",
            row.line,
            subject=row.subject,
            candidates=row.could_be,
            is_notice=True,
        )


def _slips(design: Design) -> Iterator[Problem]:
    """Words such as "add the flag" suit a new file too, but not one that is spelt as a real one is."""
    sure = {row.path for row in design.rows if row.mention.must_exist or row.change is ChangeType.ADD}
    undecided = first_of_each_path(row for row in design.rows if row.path and row.path not in sure)
    absent = (row for row in undecided if not (row.is_there or row.is_directory or row.could_be))
    for row in islice(absent, _MAX_COMPARED):
        candidates = design.suggester.near(row.path, is_directory=False).paths
        real = next((each for each in candidates if is_slip(row.path, each)), None)
        if real and real not in sure:
            yield Problem(
                f"{show(row.path)} does not exist, but {show(real)} does.",
                "If you mean that file, correct the path. Otherwise write `(new)` after it.",
                row.line,
                subject=row.path,
                candidates=(real,),
            )


def _added_but_called_existing(design: Design) -> Iterator[Problem]:
    """Turning a wrong Modify into an Add is the cheapest way to pass, and its description gives it away."""
    for row in design.listed:
        is_new_file = row.change is ChangeType.ADD and row.path and not (row.is_directory or row.is_on_base)
        if is_new_file and (words := _calls_it_existing(row.path, row.mention.words)):
            near = design.suggester.near(row.path, is_directory=False).paths
            candidates = tuple(path for path in near if path != row.path)
            real = f"Did you mean to modify {listing(candidates, 'or')}?" if candidates else ""
            yield Problem(
                f"{show(row.path)} is to be added, but the row calls it existing: {show(words)}.",
                f"{real or 'Name the file that holds this today, as a `Modify`.'} "
                "If the file is really new, describe it as new.",
                row.line,
                subject=row.path,
                candidates=candidates,
            )


def _calls_it_existing(path: str, words: str) -> str:
    """Those words that treat the file as there already, such as "to the existing Basket class", if any."""
    own = {*words_of_name(path)}
    for match in _EXISTING_THING.finditer(words):
        thing = [word for word in words_in(match["thing"]) if word not in ("class", "module", "component")]
        if not thing or thing == ["file"] or (own and own <= {*thing}):
            return match[0]
    reworks = _REWORKS.match(words)
    # "Rewrite of `old.py`" is about the other file.
    is_of_another = re.match(r"\w+ (?:of|from)\b", words) or re.search(r"\w\.[a-z]{1,4}`", words)
    return reworks[0] if reworks and not is_of_another else ""


RULE = Rule(
    "reference-missing",
    Severity.WARNING,
    Page(
        summary="A path that is spoken of as existing, or a relative link, leads nowhere.",
        why="Whoever implements the design will look for the file, and an agent that finds none makes one "
        'up. This covers a task or sentence that changes a file, words such as "see" or "the existing" '
        "before a path, a path with a line number, and an Add whose own description calls the file "
        "existing. It also covers a path that may be new, but differs from a real one in one letter. "
        "A link may start from the design's folder or from the root. What the design creates, or "
        "git ignores, counts as there. A path that is only cited or linked gets a notice, unless we can "
        "name the file that was meant, or git shows that it was removed.",
        failing=files(CART) + "\n## Steps\n\nExtend `shop/basket.py` with a coupon field.\n",
        passing=files(CART) + "\n## Steps\n\nExtend `shop/cart.py` with a coupon field.\n",
    ),
    check,
    needs=files_to_search,
    is_about_old_code=True,
)
