"""The list of failures that ends Mocha's spec, dot, list and progress reporters."""

from collections.abc import Iterator, Sequence

from lld_guard.logs.parsers.shared import js_errors, rerun
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, Target
from lld_guard.patterns import regex

_FAILING = regex(r" *\d+ failing$")
_HEAD = regex(r"  (?P<number>\d{1,9})\) (?P<title>.*)")
_HOOK = regex(r'"(?:before|after) \w+" hook.*? (?:for|in) "(.*)"$')
_DEEPEST = 30


def read(cursor: Cursor) -> Iterator[Failure]:
    if not cursor.take_if(_FAILING):
        return
    cursor.skip_blank_lines()
    while head := cursor.take_if(_HEAD):
        titles = [head["title"]]
        # Each level is indented further, and only the last ends with a colon, unless a suite's name does.
        while len(titles) < _DEEPEST and (cursor.peek() or "").startswith(" " * (5 + 2 * len(titles))):
            titles.append(cursor.take().strip())
        body = _body(cursor, f"  {int(head['number']) + 1}) ")
        yield js_errors.failure("mocha", body, " > ".join(filter(None, titles)).removesuffix(":"))


def _body(cursor: Cursor, next_head: str) -> list[str]:
    """A message is not indented, so only the stack or a wide gap shows where other output begins."""
    blanks, in_stack = 0, False

    def belongs(line: str) -> bool:
        nonlocal blanks, in_stack
        if line.startswith(next_head) or (line[:3].strip() and (in_stack or blanks > 1)):
            return False
        blanks = 0 if line else blanks + 1
        in_stack = in_stack or bool(js_errors.STACK_LINE.match(line))
        return True

    return cursor.take_while(belongs)


def command(targets: Sequence[Target]) -> str:
    names = [_HOOK.sub(r"\1", name) for name in rerun.names(targets, " > ")]
    return rerun.command("npx mocha", *rerun.name_filter("-g", names))


PARSER = Parser(
    ("mocha",),
    read,
    starts=r"\d++ failing",
    closes=r"\d++ passing \(",
    running=r"> mocha\s|\$ mocha\s|✔(?<=  ✔) ",
    rerun=command,
)
