"""webpack, esbuild, Rollup and Vite."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from lld_guard.logs.parsers.shared import js_errors
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place
from lld_guard.patterns import regex

_FILE = r"(?P<file>[^\s\"'(\[]+\.(?:[cm]?[jt]sx?|vue|svelte|s?css|less|html|json))"
_POSITION = rf"(?:\?\S*)?(?:(?:[ :(]| \()(?P<line>{NUMBER})[:,](?P<column>{NUMBER}))?"
_WEBPACK = regex(rf"ERROR(?:\[\w+\])? in {_FILE}{_POSITION}(?:[-\d:)]*| \(.*\))$")
_TS_LOADER = regex(rf"\[tsl\] ERROR in {_FILE}{_POSITION}")
_ESBUILD = regex(r"[✘X] \[ERROR\] (?P<message>.*)")
_ROLLUP = regex(r"\[!\] (?=\(plugin |\w*Error: )|error during build:$")
_PLACES = tuple(
    regex(pattern)
    for pattern in (
        rf"^\s*{_FILE}(?=:\d){_POSITION}:",
        rf"^file: {_FILE}{_POSITION}",
        rf"╭─\[ ?{_FILE}{_POSITION}",
        rf"(?:^|\s){_FILE}(?= \(\d){_POSITION}",
        rf" from [\"']{_FILE}",
    )
)
_TYPED = regex(r"\s*(?P<code>TS\d+): ")
_LEAD = regex(r"^(?:(?:Rollup)?Error: )?(?:\[vite[\w:-]*\]:? )?(?:\S+ \(\d+:\d+\): )?")
_BOILERPLATE = regex(
    r"\s*+(?:$|[>|│╵^@] ?|\d+ ?[|│:]|file: |https?://\S+$|Module build failed|You may need an|File was p"
    r"|\S+\.\w+(?: \(?[\d:-]+\)?|:[\d:]+)?$|This is most likely|If you do want to|`build\.roll)"
)
_LONGEST = 40


def read(cursor: Cursor) -> Iterator[Failure]:
    if head := cursor.take_if(_WEBPACK):
        lines = cursor.take_while(bool)
        loader = next(filter(None, map(_TS_LOADER.match, lines)), None)
        said = takewhile(lambda line: not line.startswith("resolve '"), lines)
        yield failure(
            "webpack", [line for line in said if not _TS_LOADER.match(line)], _places(loader or head)
        )
    elif head := cursor.take_if(_ESBUILD):
        lines = cursor.take_indented(blanks=True)
        yield failure("esbuild", [head["message"], *lines], _places(_located(lines)))
    elif head := cursor.take_if(_ROLLUP):
        is_vite = not head[0].startswith("[!]")
        ahead = [head.string[head.end() :], *cursor.ahead(_LONGEST)]
        # The error ends with its stack. Without one, it ends with its paragraph.
        end = next((index for index, line in enumerate(ahead) if js_errors.STACK_LINE.match(line)), None)
        lines = ahead[:end] if end else [ahead[0], *takewhile(bool, ahead[1:])]
        yield failure("vite" if is_vite else "rollup", lines, _places(_located(lines)))


def _located(lines: Sequence[str]) -> re.Match[str] | None:
    return next((match for pattern in _PLACES for line in lines if (match := pattern.search(line))), None)


def _places(match: re.Match[str] | None) -> list[Place]:
    """Bundlers disagree on where columns start, so only the line is kept."""
    return [Place.of(match)._replace(column=None)] if match else []


def failure(tool: str, lines: Sequence[str], places: Sequence[Place]) -> Failure:
    words = [line for line in lines if not _BOILERPLATE.match(line) and not js_errors.STACK_LINE.match(line)]
    first, *detail = words or [""]
    typed = _TYPED.match(first)
    message = first[typed.end() :] if typed else _LEAD.sub("", first)
    return Failure(tool, message, typed["code"] if typed else "", places=places, detail=detail[:6])


PARSER = Parser(
    ("webpack", "esbuild", "rollup", "vite"),
    read,
    starts=r"ERROR in |ERROR\[ERR_WEBPACK|✘ \[ERROR\] |X \[ERROR\] |\[!\] |error during build:",
)
