"""Jasmine's console reporter."""

from collections.abc import Iterator, Sequence

from lld_guard.logs.parsers.shared import js_errors, rerun
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, Target
from lld_guard.patterns import regex

_HEAD = regex(r"(?:\d+\)|Suite error:) (?P<test>.+)")


def read(cursor: Cursor) -> Iterator[Failure]:
    head = _HEAD.match(cursor.behind(1)[0])
    while head and cursor.take_line("  Message:"):
        lines = cursor.take_indented(2, blanks=True)
        if cursor.take_line("  Stack:"):
            lines += filter(js_errors.STACK_LINE.match, cursor.take_indented(2))
        failure = js_errors.failure("jasmine", lines, head["test"])
        failure.identity = head[0]
        yield failure


def command(targets: Sequence[Target]) -> str:
    names = rerun.name_filter("--filter", rerun.names(targets))
    return rerun.command("npx jasmine", *(["=".join(names)] if names else []))


PARSER = Parser(
    ("jasmine",),
    read,
    starts=r"Message: *\n",
    opens=r"Started\n",
    closes=r"\d++ specs?, \d+ failure",
    rerun=command,
)
