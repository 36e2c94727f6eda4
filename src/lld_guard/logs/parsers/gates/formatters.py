"""Formatters in their checking mode: which files, and the command that formats them."""

from collections.abc import Iterator

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place
from lld_guard.patterns import regex

_COMMANDS = {
    "black": "black .",
    "ruff-format": "ruff format",
    "isort": "isort .",
    "rustfmt": "cargo fmt --all",
    "biome": "npx biome format --write",
    "prettier": "npx prettier --write .",
}
_LINES = {
    "black": regex(r"would reformat (?P<file>.+)"),
    "ruff-format": regex(r"Would reformat: (?P<file>.+)"),
    "isort": regex(r"ERROR: (?P<file>.+) Imports are incorrectly sorted"),
    "rustfmt": regex(rf"Diff in (?:\\\\\?\\)?(?P<file>.+\.rs)(?::| at line ){NUMBER}:$"),
    "biome": regex(r"(?P<file>\S+) format ━"),
}
_PRETTIER = regex(r"\[warn\] (?!Code style|Ignored unknown)(?P<file>.+\.\w+|\.\w+)$")
_PRETTIER_SYNTAX = regex(
    rf"\[error\] (?P<file>.+?): (?P<code>\w*Error): (?P<message>.*) "
    rf"\((?P<line>{NUMBER}):(?P<column>{NUMBER})\)"
)


def read(cursor: Cursor) -> Iterator[Failure]:
    if cursor.take_line("Checking formatting..."):
        yield from _prettier(cursor)
        return
    # Biome names the file two lines before the one that is sought.
    is_biome = "Formatter would have printed" in (cursor.peek() or "")
    line = cursor.behind(2)[1] if is_biome else cursor.peek() or ""
    for tool, pattern in _LINES.items():
        if match := pattern.match(line):
            cursor.skip()
            yield unformatted(tool, match["file"], _COMMANDS[tool])


def _prettier(cursor: Cursor) -> Iterator[Failure]:
    while (cursor.peek() or "").startswith(("[warn] ", "[error] ")):
        line = cursor.take()
        if match := _PRETTIER.match(line):
            yield unformatted("prettier", match["file"], _COMMANDS["prettier"])
        elif match := _PRETTIER_SYNTAX.match(line):
            yield Failure.of("prettier", match)


def unformatted(tool: str, file: str, command: str) -> Failure:
    """It names no line, so a file counts once however many of its lines differ."""
    advice = f"Run `{command}` and commit the result."
    return Failure(tool, "the file is not formatted", "unformatted", places=[Place(file)], guidance=advice)


PARSER = Parser(
    tuple(_COMMANDS),
    read,
    starts=r"would reformat |Would reformat: |ERROR: [^\n]{1,300} Imports are |Diff in "
    r"|Checking formatting\.\.\."
    r"|× Formatter would have printed",
)
