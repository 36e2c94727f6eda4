"""How far a plan has come, and how much of that this change has done."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

from lld_guard.decoding import decode
from lld_guard.lld.markdown.blocks import UnreadableError
from lld_guard.lld.markdown.document import read_document
from lld_guard.lld.read.passages import Task, read_passages
from lld_guard.lld.read.reading import Reading
from lld_guard.patterns import WORD, regex
from lld_guard.repo.proposal import Unread
from lld_guard.results import TaskCount

Key = TypeVar("Key")
_SIGN_OF_A_TICK = regex(r"\[[xX]|[✓✔✅☑]|status: *\W?(?:completed|done)")
_WORDS_COMPARED = 12


class Progress:
    def __init__(self, boxes: Sequence[Task], earlier: Sequence[Task] | None, *, is_archived: bool) -> None:
        self.boxes = boxes
        self.is_new = earlier is None
        self.is_archived = is_archived
        self.count = TaskCount(len(boxes), sum(box.is_ticked for box in boxes))
        self.ticked_now = _unpaired(_ticked(boxes), _ticked(earlier or ()))
        self._ticked_now = set(self.ticked_now)
        self._earlier = earlier or ()

    @cached_property
    def fresh(self) -> set[Task]:
        """The checkboxes that this change writes or rewords."""
        return set(_unpaired(self.boxes, self._earlier))

    @cached_property
    def gone(self) -> list[Task]:
        """The open ones that it deletes or rewords."""
        earlier = sorted(self._earlier, key=lambda box: not box.is_ticked)
        return [box for box in _unpaired(earlier, self.boxes) if not box.is_ticked]

    @property
    def is_finished(self) -> bool:
        return self.is_archived or 0 < self.count.done == self.count.total

    def is_ticked_now(self, task: Task | None) -> bool:
        return task is not None and task.is_ticked and not self._ticked_now.isdisjoint(task.boxes)

    def was_ticked_before(self, task: Task | None) -> bool:
        return task is not None and task.is_ticked and not self.is_ticked_now(task)


def has_ticks(content: bytes) -> bool:
    return bool(_SIGN_OF_A_TICK.search(decode(content).text))


def read_progress(
    reading: Reading, content: bytes | Unread, earlier: bytes | None, *, is_archived: bool
) -> Progress:
    """`earlier` is the content before this change, or None if the change writes the plan."""
    before = None if earlier is None else reading.boxes
    if earlier is not None and earlier != content:
        try:
            before = read_passages(read_document(earlier))[1]
        except UnreadableError:
            before = []
    return Progress(reading.boxes, before, is_archived=is_archived)


def _ticked(boxes: Sequence[Task]) -> list[Task]:
    return [box for box in boxes if box.is_ticked]


def _unpaired(boxes: Sequence[Task], others: Sequence[Task]) -> list[Task]:
    """Steps such as "Run the tests" repeat, so the same words under the same heading are paired first."""
    stock = Counter((box.section.name, first_words(box.text)) for box in others)
    left = [box for box in boxes if not _take(stock, (box.section.name, first_words(box.text)))]
    by_words = Counter(words for _, words in stock.elements())
    return [box for box in left if not _take(by_words, first_words(box.text))]


def _take(stock: Counter[Key], key: Key) -> bool:
    is_there = stock[key] > 0
    stock[key] -= is_there
    return is_there


def first_words(text: str) -> str:
    """Agents add a remark or a date to a task as they tick it, so only its start counts."""
    return " ".join(WORD.findall(text[:500].lower())[:_WORDS_COMPARED])
