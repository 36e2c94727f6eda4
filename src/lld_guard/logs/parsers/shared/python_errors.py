"""Reads a Python exception, as the interpreter or pytest prints it."""

import textwrap
from collections.abc import Sequence

from lld_guard.logs.scan.parser import NUMBER, Failure, Place
from lld_guard.patterns import regex

CHAIN = regex(r"\s*(?:The above exception was the direct cause|During handling of the above exception)")
FRAME = regex(rf'(?:E?\s+|)File "(?P<file>.+)", line (?P<line>{NUMBER})(?:, in .*)?$')
_PYTEST_FRAME = regex(
    rf"(?!E  |>  )(?P<file>\S.*?\.\w+):(?P<line>{NUMBER})(?::(?: in \S+| (?P<code>[\w.]+))?)?$"
)
_EXCEPTION = regex(r"(?:[\w.<>]+\.)?(?P<code>[A-Z]\w*|error|timeout|gaierror)(?:: (?P<message>.*)|:?$)")
_GROUP = regex(r" *\+ Exception Group Traceback ")
_MEMBER = regex(r" {2}\| (\w[\w.]*(?:: .*)?)$")
_BOILERPLATE = regex(
    r"\s*(?:Use -v+ to get|Omitting \d+ identical|Full diff:|\? |\+ +(?:where|and) +<|\.\.\.Full output|$)"
)


def failure(tool: str, lines: Sequence[str]) -> Failure:
    """Of a chain of exceptions, the last is the failure and the one before is named as its cause."""
    lines, members = _ungrouped(lines)
    links = [index for index, line in enumerate(lines) if CHAIN.match(line)]
    result = _single(tool, lines[links[-1] + 1 :] if links else lines)
    if links:
        cause = _single(tool, lines[links[-2] + 1 if len(links) > 1 else 0 : links[-1]])
        result.detail = [*result.detail, f"after {cause.code}: {cause.message}"]
        result.places = result.places or cause.places
    result.detail = [*result.detail, *members]
    return result


def _ungrouped(lines: Sequence[str]) -> tuple[Sequence[str], list[str]]:
    """An exception group's own traceback without its margin, and the exceptions that it holds."""
    start = next((index for index, line in enumerate(lines) if _GROUP.match(line)), None)
    if start is None:
        return lines, []
    barred = [line for line in lines[start:] if line.lstrip().startswith("|")]
    drawn = textwrap.dedent("\n".join(barred)).split("\n")
    own = [line[2:] for line in drawn if line.startswith("| ")]
    return [*lines[:start], *own], [match[1] for match in map(_MEMBER.match, drawn) if match]


def from_words(tool: str, words: Sequence[str]) -> Failure:
    """From the exception's own lines, the first of which may begin with its type."""
    first = words[0].strip() if words else ""
    detail = [line for line in words[1:] if not _BOILERPLATE.match(line)]
    if typed := _EXCEPTION.match(first):
        message = typed["message"] or (detail.pop(0) if detail else typed["code"])
        return Failure(tool, message, typed["code"], detail=detail)
    return Failure(tool, first, "AssertionError" if first.startswith("assert ") else "", detail=detail)


def _single(tool: str, lines: Sequence[str]) -> Failure:
    marked = [line[1:] for line in lines if line.startswith("E  ")]
    frames = []
    last_frame, code = -1, ""
    for index, line in enumerate(lines):
        native = FRAME.match(line)
        # A frame inside the message is another exception's, unless it is a syntax error's place.
        if native and not (line.startswith("E") and ", in " in line):
            frames.append(Place.of(native))
            last_frame = index
        elif entry := _PYTEST_FRAME.match(line):
            frames.append(Place.of(entry))
            code = entry["code"] or ""
    if marked:
        words = marked
        if FRAME.match(marked[0]):
            words = [line for line in marked if _EXCEPTION.match(line.strip()) and ": " in line][-1:]
    elif last_frame >= 0:
        rest = lines[last_frame + 1 :]
        words = list(rest[next((index for index, line in enumerate(rest) if line[:1].strip()), len(rest)) :])
    else:
        words = [line for line in lines if line and not _PYTEST_FRAME.match(line)]
    result = from_words(tool, words)
    result.code = result.code or code
    result.places = frames[::-1]
    return result
