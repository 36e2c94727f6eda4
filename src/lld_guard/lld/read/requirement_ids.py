"""The requirements and tests that a design defines, and the places that cite them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.blocks import Block
from lld_guard.lld.markdown.document import Document, Section, table_rows
from lld_guard.lld.markdown.inline import plain
from lld_guard.patterns import regex

_PREFIX = r"(?:REQ|Req|N?FR|R)"
_REQUIREMENT = regex(rf"({_PREFIX})[- ]?(\d{{1,4}})(?!\d)")
_RANGE = r"\s?(?:[-–—]|\.{2,3}|to|through)\s?"
_TRAILING_REQUIREMENT = regex(rf"\({_REQUIREMENT.pattern}\)\.?$")
_CITED_REQUIREMENTS = regex(
    rf"(?<![\w-])({_PREFIX})[- ]?(\d{{1,4}})\b"
    rf"((?:(?:{_RANGE}(?:\1[- ]?)?|[,/&] ?)\d{{1,4}}\b(?![%.]\d|%| \w)){{0,20}})"
)
_CITED_TEST = regex(r"(?<![\w:./-])T-?(\d{2,4})\b(?![:.]\d)")
_ANY_ID = regex(r"[RT](?:EQ|eq)?[- ]?\d")
_TEST_ID = regex(r"(?:T[CS]?-?)?(\d{1,4})[a-z]?\b")
_ID_COLUMN = regex(r"(?:test |scenario )?(?:id|no|number)|test|")
_REQUIREMENT_COLUMN = regex(r"req(?:uirement)?s?\b.*|covers")
_LEAD = "*_`[( xX]"
_MAX_RANGE = 50


class Id(NamedTuple):
    family: str
    number: int


class Citation(NamedTuple):
    line: int
    written: str


@dataclass(slots=True)
class RequirementIds:
    requirements: dict[Id, Citation] = field(default_factory=dict)
    cited_requirements: dict[Id, Citation] = field(default_factory=dict)
    tested: set[Id] = field(default_factory=set)
    covering_lines: set[int] = field(default_factory=set)
    tests: set[int] = field(default_factory=set)
    tasks: set[int] = field(default_factory=set)
    """The numbers of tasks such as "- [ ] T001 Add the model", which look like the ids of tests."""
    cited_tests: dict[int, Citation] = field(default_factory=dict)
    planned_tests: dict[int, Citation] = field(default_factory=dict)
    scenarios: dict[int, Citation] = field(default_factory=dict)
    scenario_table: Block | None = None


def read_requirement_ids(document: Document) -> RequirementIds:
    found = RequirementIds()
    own = [section for section in document.sections if not section.within(sections.COMMENTARY)]
    defining = [each for each in own if each.within(sections.REQUIREMENTS) and not _is_testing(each)]
    # Acceptance criteria stand in for requirements only where there are none.
    for section in [each for each in defining if "acceptance" not in " ".join(each.names)] or defining:
        _define_requirements(section, found)
    for section in own:
        is_testing = _is_testing(section)
        if is_testing:
            _define_tests(section, found)
        elif not section.within(sections.DONE):
            starts = [section.title, *(block.lines[0] for block in section.blocks if block.kind == "item")]
            found.tasks.update(
                int(task[1]) for text in starts if (task := _CITED_TEST.match(text.lstrip(_LEAD)))
            )
        for block in section.blocks:
            if block.kind not in ("fence", "html", "indented"):
                _cite(block, found, is_testing=is_testing)
    return found


def _is_testing(section: Section) -> bool:
    if section.within(sections.DONE) or sections.REQUIREMENTS.search(section.name):
        return False
    return section.within(sections.TESTING)


def _id(prefix: str, number: int) -> Id:
    return Id(prefix if prefix.endswith("FR") else "REQ", number)


def _define_requirements(section: Section, found: RequirementIds) -> None:
    for line, text, number in _requirement_entries(section):
        # An id at the start of an item, or in brackets at its end, stands above the item's number.
        start = text if text.startswith("R") else plain(text).lstrip("[( x]")
        named = _REQUIREMENT.match(start) or _TRAILING_REQUIREMENT.search(text)
        if named:
            found.requirements.setdefault(_id(named[1], int(named[2])), Citation(line, named[0].strip("().")))
        elif number:
            found.requirements.setdefault(Id("REQ", number), Citation(line, f"REQ-{number}"))


def _requirement_entries(section: Section) -> Iterator[tuple[int, str, int]]:
    """Each place that may define a requirement, with its number in a list or table, or 0."""
    yield section.line, section.title, 0
    number = 0
    for block in section.blocks:
        if block.kind == "table":
            for line, cells in table_rows(block):
                name, first = next(iter(cells.items()), ("", ""))
                is_id = _ID_COLUMN.fullmatch(name) or _REQUIREMENT_COLUMN.fullmatch(name)
                yield line, first, int(first) if is_id and re.fullmatch(r"\d{1,4}", first) else 0
        elif block.kind == "item" and block.level == 1 and block.info:
            # Markdown counts on by itself where every item is written `1.`.
            number = max(number + 1, int(block.info))
            yield block.line, " ".join(block.lines), number
        elif block.kind in ("item", "text"):
            yield from (
                (n, text, 0) for n, text in block.numbered() if _REQUIREMENT.match(text.lstrip(_LEAD))
            )


def _define_tests(section: Section, found: RequirementIds) -> None:
    found.tests.update(_test_id(section.line, section.title))
    for block in section.blocks:
        if block.kind == "table":
            _define_tests_in_table(block, section, found)
        elif block.kind in ("item", "text"):
            for line, text in block.numbered():
                if _CITED_TEST.match(text := text.lstrip(_LEAD)):
                    found.tests.update(_test_id(line, text))


def _define_tests_in_table(table: Block, section: Section, found: RequirementIds) -> None:
    ids: dict[int, Citation] = {}
    for line, cells in table_rows(table):
        ids |= _test_id(line, next((cell for name, cell in cells.items() if _ID_COLUMN.fullmatch(name)), ""))
    found.tests.update(ids)
    if section.within(sections.SCENARIOS):
        found.scenarios |= ids
        found.scenario_table = found.scenario_table or table
    elif "test plan" in section.name:
        found.planned_tests |= ids


def _test_id(line: int, text: str) -> dict[int, Citation]:
    match = _TEST_ID.match(plain(text))
    return {int(match[1]): Citation(line, match[0])} if match else {}


def _cite(block: Block, found: RequirementIds, *, is_testing: bool) -> None:
    if not any(map(_ANY_ID.search, block.lines)):
        return
    maps_tests = block.kind == "table" and bool(re.search("test|scenario", block.lines[0], re.IGNORECASE))
    for line, text in block.numbered():
        tests = list(_CITED_TEST.finditer(text)) if "T" in text else []
        for test in tests:
            found.cited_tests.setdefault(int(test[1]), Citation(line, test[0]))
        is_mapped = (block.kind == "table" and tests) or (maps_tests and re.search(r"\b\d{3}\b", text))
        for cited, written in _cited_requirements(text):
            # R1 is as often a risk or a review comment, so it can cover a requirement but never dangle.
            if not re.match(r"R[- ]?\d", written):
                found.cited_requirements.setdefault(cited, Citation(line, written))
            if is_testing or is_mapped:
                found.tested.add(cited)
                found.covering_lines.add(line)


def _cited_requirements(text: str) -> Iterator[tuple[Id, str]]:
    """Also those in "REQ-1, 2" and "REQ-1 to REQ-4"."""
    for match in _CITED_REQUIREMENTS.finditer(text) if "R" in text else ():
        last = int(match[2])
        yield _id(match[1], last), text[match.start() : match.end(2)]
        for joint, digits in re.findall(r"(\D+)(\d+)", match[3]):
            start = int(digits) if joint[0] in ",/&" else last + 1
            last = int(digits)
            for number in range(start, min(last, start + _MAX_RANGE) + 1):
                yield _id(match[1], number), f"{match[1]}-{number}"
