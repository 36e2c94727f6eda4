"""Removes what terminals and CI systems add to a tool's own words."""

import re

_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_OTHER_ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]{0,2000}+(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>78M])?"
)
_LINE_RESTART = re.compile(r"\x1b\[[01]?G")
_TIME = r"[0-9]{4}-[0-9][0-9]-[0-9][0-9]T[0-9:.]{8,18}+Z"
# Each starts with the line break before it: a search for a literal is far quicker than one for `^`.
_PREFIXES = tuple(
    re.compile(rf"\n{prefix}(?: |(?=\n))")
    for prefix in (
        rf"[^\t\n]{{1,200}}+\t[^\t\n]{{1,200}}+\t{_TIME}",  # gh run view --log
        _TIME,  # GitHub Actions and Azure Pipelines
        rf"\[{_TIME}\]",  # Jenkins
        r"#[0-9]++ [0-9]++\.[0-9]++",  # docker build
        r"[@\w/-]++[: ](?:build|test|lint|check|type-?check)[\w-]*+:",  # Turborepo and pnpm
    )
)
_SAMPLE = 4096


def clean(block: str) -> str:
    if "\x1b" in block:
        block = _COLOUR.sub("", block)
        if "\x1b" in block:
            block = _OTHER_ESCAPE.sub("", _LINE_RESTART.sub("\r", block))
    for odd, plain in (("\ufeff", ""), ("\0", ""), ("\xa0", " ")):
        if odd in block:
            block = block.replace(odd, plain)
    if "\r" in block:
        # A lone carriage return redraws a progress line. What it drew stays, as a line of its own.
        block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    block = "\n" + block
    for prefix in _PREFIXES:
        # A prefix is on every line of a stretch, so most blocks need only a look at their ends.
        if prefix.search(block, 0, 4 * _SAMPLE) or prefix.search(block, max(0, len(block) - _SAMPLE)):
            block = prefix.sub("\n", block)
    return block[1:]
