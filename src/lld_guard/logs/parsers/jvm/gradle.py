"""Gradle's "What went wrong"."""

import re
from collections.abc import Iterator

from lld_guard.logs.input.cleaning import cut_line
from lld_guard.logs.parsers.jvm import verdicts
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, Standing
from lld_guard.patterns import regex

_WHERE = regex(rf"(?:Build file|Settings file|Script) '(?P<file>.+)' line: (?P<line>{NUMBER})")
_END = regex(r"\* (?:Try|Get more|Exception is)|BUILD FAILED|={20}|##\[")
_TASK = regex(r"Execution failed for task '(?P<task>[^']+)'")
# Gradle writes this to standard error, so lines of standard output may fall among it.
_BOILERPLATE = regex(
    r"\s*$|> Task :|\d+ actionable task|Deprecated Gradle|You can use '--warning-mode|For more on this"
    r"|See https://docs\.gradle|\s*> A failure occurred while executing"
)
_LAST_WORDS = 4


def read(cursor: Cursor) -> Iterator[Failure]:
    if cursor.peek() != "* What went wrong:":
        return
    places = [Place.of(match) for match in map(_WHERE.match, cursor.behind(3)) if match]
    is_one_of_several = any("Task failed with an exception" in line for line in cursor.behind(5))
    cursor.skip()
    lines = [line for line in cursor.take_until(_END) if not _BOILERPLATE.match(line)]
    if not lines:
        return
    # Each cause is nested under the one before, and the last is the root.
    causes = [index for index, line in enumerate(lines) if line.lstrip().startswith("> ")]
    first = causes[0] if causes else 0
    words = list(dict.fromkeys(line.strip().removeprefix("> ") for line in lines[first:]))
    root = lines[causes[-1]].strip().removeprefix("> ") if causes else words[0]
    task = _TASK.match(lines[0])
    detail = [*lines[bool(task) : first], *(line for line in words if line != root)]
    verdict = Failure("gradle", root, task["task"].lstrip(":") if task else "", places=places, detail=detail)
    output = _output(cursor, task["task"]) if task and "non-zero exit value" in root else []
    # A command's long output is left to be ranked, unless the build's other failures would hide it.
    if output and (is_one_of_several or (len(output) <= _LAST_WORDS and not cursor.recognised)):
        verdict.message, *rest = output[-_LAST_WORDS:]
        verdict.detail, verdict.standing = [*rest, root], Standing.CLOSING
        yield verdict
    else:
        yield from verdicts.failures(verdict, lines, "./gradlew spotlessApply")


def _output(cursor: Cursor, task: str) -> list[str]:
    printed = re.findall(rf"> Task {re.escape(task)}(?: FAILED)?\n((?:.+\n)*)", cursor.history())
    return [cut_line(line) for line in "".join(printed).splitlines()]


PARSER = Parser(("gradle",), read, starts=r"\* What went wrong:")
