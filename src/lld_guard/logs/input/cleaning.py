"""Removes what terminals and CI systems add to a tool's own words."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from lld_guard.patterns import COLOUR, regex

_OTHER_ESCAPE = regex(
    r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]{0,2000}+(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>78M])?"
)
_LINE_RESTART = regex(r"\x1b\[[01]?G")
_TIME = r"[0-9]{4}-[0-9][0-9]-[0-9][0-9]T[0-9:.]{8,18}+Z"
# Each starts with the line break before it: a search for a literal is far quicker than one for `^`.
_PREFIXES = tuple(
    regex(rf"\n{prefix}(?: |(?=\n))")
    for prefix in (
        rf"[^\t\n]{{1,200}}+\t[^\t\n]{{1,200}}+\t{_TIME}",  # gh run view --log
        rf"{_TIME}(?: [0-9a-f]{{2}}[OE]\+?)?",  # GitHub Actions, Azure Pipelines and GitLab
        rf"\[{_TIME}\]",  # Jenkins
        r"\[[^\]\n]{1,100}+\]   \|",  # act
        r"#[0-9]++ [0-9]++\.[0-9]++",  # docker build
    )
)
# `gh run view --log` names the job and the step on every line. They are kept where a step starts.
_NAMED_STEP = regex(rf"\n([^\t\n]{{1,200}}+)\t([^\t\n]{{1,200}}+)\t{_TIME} (?=##\[group\]Run )")
# Jenkins and TeamCity put a clock time before every line. Programs put one only before some.
_CLOCK = r"(?:\[?\d{4}[/-]\d\d[/-]\d\d[ T]|\[)?\d\d:\d\d:\d\d(?:[.,]\d++)?\]?(?: |(?=\n))"
_WITH_CLOCK = regex(rf"\n{_CLOCK}")
_WITHOUT_CLOCK = regex(rf"\n(?!{_CLOCK}|\n|\Z)")
_SPELLED_ESCAPE = regex(r"(?:\^\[|␛)(?=\[[0-9;]*+[mKG])")
_INDENT = regex(r"^    ", re.MULTILINE)
_NOT_INDENTED = regex(r"^ {0,3}[^ \n]", re.MULTILINE)
_SAMPLE = 4096

MAX_LINE = 4000


def clean(block: str) -> str:
    if ("^" in block and "^[[" in block) or "␛" in block:
        block = _SPELLED_ESCAPE.sub("\x1b", block)
    if "\x1b" in block:
        block = COLOUR.sub("", block)
        if "\x1b" in block:
            block = _OTHER_ESCAPE.sub("", _LINE_RESTART.sub("\r", block))
    # PowerShell and others save a byte order mark as three letters of an old code page.
    for odd, plain in (("\ufeff", ""), ("∩╗┐", ""), ("ï»¿", ""), ("\0", ""), ("\b", ""), ("\xa0", " ")):
        if odd in block:
            block = block.replace(odd, plain)
    if "\r" in block:
        # A lone carriage return redraws a progress line. What it drew stays, as a line of its own.
        block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return _without_prefixes(block)


def lines_of(text: str) -> list[str]:
    """Text from inside a report, as a cursor would give it."""
    return [cut_line(line) for line in clean(text).split("\n")]


def without_colour(block: str) -> str:
    """Unlike `clean`, this keeps every line."""
    return COLOUR.sub("", _SPELLED_ESCAPE.sub("\x1b", block))


def unindented(blocks: Iterable[str]) -> Iterator[str]:
    """For a log that is indented as a whole, as some wrappers print one."""
    blocks = iter(blocks)
    first = next(blocks, "")
    is_indented = not _NOT_INDENTED.search(first)
    for block in chain([first], blocks):
        yield _INDENT.sub("", block) if is_indented else block


def _without_prefixes(block: str) -> str:
    block = "\n" + block
    if "\t" in block and "Z ##[group]Run " in block:
        block = _NAMED_STEP.sub(r"\n##[job]\1\n##[title]\2\n", block)
    for prefix in _PREFIXES:
        # A prefix is on every line of a stretch, so most blocks need only a look at their ends.
        if prefix.search(block, 0, 4 * _SAMPLE) or prefix.search(block, max(0, len(block) - _SAMPLE)):
            block = prefix.sub("\n", block)
    if not _WITHOUT_CLOCK.search(block):
        block = _WITH_CLOCK.sub("\n", block)
    return block[1:]


def cut_line(line: str) -> str:
    """Cut between words, since half a secret would no longer be recognised as one."""
    if len(line) <= MAX_LINE:
        return line.rstrip()
    return line[: line.rfind(" ", 0, MAX_LINE) + 1] + "…"
