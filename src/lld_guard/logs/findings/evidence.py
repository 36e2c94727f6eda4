"""Keeps the part of a step's output that could explain a failure, in bounded memory."""

from collections import deque
from collections.abc import Iterable

from lld_guard.patterns import regex

_RECENT = 1 << 20
_PASSAGES = 20
_BEFORE, _AFTER = 200, 1500
# All but the end of a large log is searched only for these. The first letter is tested before the choice.
_ALARM = regex(
    r"\n[ \t]*+(?=[BCEFKSefgmnp\[✖✗✘❌])(?:[Ee]rror\b|ERROR\b|[Ff]atal\b|FATAL\b|FAIL|Failed |Failure|E: "
    r"|panic:|\[(?:ERROR|FATAL|FAIL|error)\]|npm (?:ERR!|error)|BUILD FAIL|CMake Error|Segmentation fault"
    r"|Killed\n|g?make(?:\[\d+\])?: \*\*\*|Exception in thread|not ok \d|[✖✗✘❌])"
)


class Evidence:
    """The last million characters whole, and of what came before, the first and last alarming passages."""

    def __init__(self) -> None:
        self.size = 0
        self.start = ""
        """The first few characters, which tell a report from a log."""
        self._recent: deque[str] = deque()
        self._recent_size = 0
        self._first: list[str] = []
        self._last: deque[str] = deque(maxlen=_PASSAGES)

    @property
    def is_cut(self) -> bool:
        return self.size > self._recent_size

    def add(self, block: str) -> None:
        self.size += len(block)
        self.start = self.start or block.lstrip()[:_BEFORE]
        self._recent.append(block)
        self._recent_size += len(block)
        while self._recent_size - len(self._recent[0]) >= _RECENT:
            self._recent_size -= len(self._recent[0])
            self._keep_alarm(self._recent.popleft())

    def text(self, since: int = 0) -> str:
        """What is kept of the output, or of the part after the first `since` characters."""
        recent = "".join(self._recent)
        if since:
            return recent[max(0, len(recent) - (self.size - since)) :]
        return "".join([*self._first, *self._last, recent])

    def end(self) -> str:
        """The last few whole lines."""
        last = self._recent[-1] if self._recent else ""
        return last[-_AFTER:].partition("\n")[2] if len(last) > _AFTER else last

    def text_without(self, spans: Iterable[range]) -> str:
        """What is kept, less these stretches of the output, which are in order."""
        text, parts, position = self.text(), [], 0
        shift = self.size - len(text)
        for span in spans:
            parts.append(text[position : max(0, span.start - shift)])
            position = max(0, span.stop - shift)
        return "".join([*parts, text[position:]])

    def _keep_alarm(self, block: str) -> None:
        alarm = _ALARM.search("\n" + block)
        position = alarm.start() if alarm else block.find(" FAILED")
        if position >= 0:
            start = block.rfind("\n", 0, max(0, position - _BEFORE)) + 1
            end = block.find("\n", position + _AFTER) + 1 or len(block)
            (self._first if len(self._first) < _PASSAGES else self._last).append(block[start:end])
