"""A position in a stream of text, which can leap to the next line of interest and then go line by line."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar, cast

from lld_guard.logs.input.cleaning import MAX_LINE, cut_line

_HEAD_LINES = 200
_TAIL_LINES = 200
_OVERLAP = 1024
_HISTORY = 1 << 16

State = TypeVar("State")


def line_start(pattern: str) -> re.Pattern[str]:
    """A pattern for `Cursor.seek` that finds lines which begin with `pattern`."""
    return re.compile(rf"\n(?:{pattern})")


class Cursor:
    """Lines come without their trailing white space, and cut to `MAX_LINE` characters."""

    def __init__(self, blocks: Iterable[str], hint: str = "", has_passed: bool = False) -> None:
        self.has_passed = has_passed
        """Whether the tool is known to have exited with 0."""
        self.hint = hint.lower()
        """The step's name and the tool that was asked for. It settles what the content leaves open."""
        self.recognised = False
        """Whether any parser has found something of its own."""
        self.streamed = False
        """Whether a report was read, which is then the last word on the outcome."""
        self._states: dict[type, object] = {}
        self._blocks = filter(None, blocks)
        self._text = "\n"
        self._position = 1  # Always just after a line break.
        self._passed = 0
        self._hits: dict[int, re.Match[str] | None] = {}

    @property
    def offset(self) -> int:
        return self._passed + self._position

    @property
    def unread(self) -> int:
        """How many characters were taken from the blocks and still lie ahead."""
        return len(self._text) - self._position

    def peek(self) -> str | None:
        if self._position == len(self._text) and not self._fill():
            return None
        end = self._text.find("\n", self._position, self._position + MAX_LINE + 1)
        return cut_line(self._text[self._position : end if end >= 0 else self._position + MAX_LINE + 1])

    def skip(self) -> None:
        while (end := self._text.find("\n", self._position)) < 0:
            self._position = len(self._text)
            if not self._fill():
                return
        self._position = end + 1

    def take(self) -> str:
        line = self.peek()
        self.skip()
        return line or ""

    def take_uncut(self) -> str:
        """For a line of JSON. Only one that is longer than a block is cut."""
        self.peek()
        end = self._text.find("\n", self._position)
        line = self._text[self._position : end if end >= 0 else None]
        self.skip()
        return line

    def take_if(self, *patterns: re.Pattern[str]) -> re.Match[str] | None:
        line = self.peek()
        for pattern in () if line is None else patterns:
            if match := pattern.match(line or ""):
                self.skip()
                return match
        return None

    def take_line(self, text: str) -> bool:
        """Takes the current line if it is exactly this."""
        if is_it := self.peek() == text:
            self.skip()
        return is_it

    def skip_blank_lines(self) -> None:
        self.take_while(lambda line: not line)

    def take_while(self, belongs: Callable[[str], object]) -> list[str]:
        """Of a very long run of lines, only the start and the end are returned."""
        head: list[str] = []
        tail: deque[str] = deque(maxlen=_TAIL_LINES)
        while (line := self.peek()) is not None and belongs(line):
            (head if len(head) < _HEAD_LINES else tail).append(line)
            self.skip()
        return [*head, *tail]

    def take_until(self, end: re.Pattern[str]) -> list[str]:
        return self.take_while(lambda line: not end.match(line))

    def take_indented(self, depth: int = 0, *, blanks: bool = False) -> list[str]:
        """The lines that are indented by more than `depth`."""
        return self.take_while(lambda line: line[: depth + 1].isspace() if line else blanks)

    def ahead(self, count: int) -> list[str]:
        """The next few lines, from the current one on, without moving."""
        if len(self._text) - self._position < MAX_LINE:
            self._fill()
        lines = self._text[self._position : self._position + MAX_LINE].split("\n", count)[:-1]
        return [line.rstrip() for line in lines] + [""] * (count - len(lines))

    def sees(self, pattern: re.Pattern[str]) -> bool:
        """Whether the next few lines, from the current one on, match."""
        if len(self._text) - self._position < MAX_LINE:
            self._fill()
        return bool(pattern.match(self._text, self._position, self._position + MAX_LINE))

    def history(self) -> str:
        """The last stretch of text before the current line."""
        return self._text[max(0, self._position - _HISTORY) : self._position]

    def behind(self, count: int) -> list[str]:
        """The few lines before the current one, nearest first."""
        text = self._text[max(0, self._position - 2 * MAX_LINE) : self._position - 1]
        lines = text.rsplit("\n", count)[:0:-1]
        return [cut_line(line) for line in lines] + [""] * (count - len(lines))

    def state(self, kind: type[State]) -> State:
        """What a parser remembers from one call to the next, for the length of a step."""
        if kind not in self._states:
            self._states[kind] = kind()
        return cast(State, self._states[kind])

    def seek(self, patterns: Sequence[re.Pattern[str]]) -> re.Match[str] | None:
        """Move to the next line in which a pattern matches, or to the end, a block at a time."""
        while True:
            first = None
            for pattern in patterns:
                hit = self._next_hit(pattern)
                if hit and (first is None or hit.start() < first.start()):
                    first = hit
            if first:
                self._position = self._text.rfind("\n", 0, first.start() + 1) + 1
                return first
            if not self._text.endswith("\n"):
                self._position = len(self._text)
                self.skip()
                if self.peek() is None:
                    return None
                continue
            # The last lines are searched again with the next block, as a match may span two lines.
            self._position = max(self._position, self._text.find("\n", -_OVERLAP) + 1)
            if not self._fill():
                self._position = len(self._text)
                return None

    def stream(self) -> Iterator[str]:
        """Everything from here on, uncut, for a reader of XML or JSON. It hands the rest to `put_back`."""
        self.streamed = True
        while self._position < len(self._text) or self._fill():
            start, self._position = self._position, len(self._text)
            yield self._text[start:]

    def put_back(self, text: str) -> None:
        self._passed = self.offset
        self._text, self._position = "\n" + text, 1
        self._hits.clear()

    def _next_hit(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        key, start = id(pattern), self._position - 1
        hit = self._hits.get(key)
        if key not in self._hits or (hit and hit.start() < start):
            hit = self._hits[key] = pattern.search(self._text, start)
        return hit

    def _fill(self) -> bool:
        block = next(self._blocks, None)
        if block is None:
            return False
        dropped = max(0, self._position - _HISTORY)
        self._text = self._text[dropped:] + block
        self._position -= dropped
        self._passed += dropped
        self._hits.clear()
        return True
