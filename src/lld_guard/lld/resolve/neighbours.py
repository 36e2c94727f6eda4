"""What other open pull requests do, or plan to do, to the files that a design names."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from lld_guard.decoding import decode
from lld_guard.lld.markdown.blocks import UnreadableError
from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.reading import read_design
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.patterns import regex
from lld_guard.repo.proposal import Change, ChangeKind, Neighbour, Neighbourhood
from lld_guard.repo.tree import name_in

_DEPENDS_ON = regex(
    r"(?i)\bdepends[ -]on\b[:*_ ]{1,6}((?:(?:PR |pull request )?#\d{1,9}(?:, | and |, and )?)+)"
)
_KINDS: dict[ChangeType | None, ChangeKind] = {
    ChangeType.ADD: "add",
    ChangeType.MODIFY: "modify",
    ChangeType.DELETE: "delete",
    ChangeType.RENAME: "rename",
}


class OtherWork(NamedTuple):
    pull: Neighbour
    change: Change
    is_planned: bool
    """Only a design of that pull request says so."""


def depended_on(text: str) -> set[int]:
    """The numbers after "Depends on"."""
    return {int(number) for found in _DEPENDS_ON.findall(text) for number in re.findall(r"\d+", found)}


def change_of(row: Mention) -> Change | None:
    """What a row plans, if that is firm and still to come."""
    kind = _KINDS.get(row.change)
    is_firm = row.strength is Strength.DECLARED or (
        row.named and not row.named.is_doubtful and "/" in row.path
    )
    if not (kind and row.path and is_firm) or row.hedge or row.is_directory or row.is_ticked:
        return None
    return Change(row.path, kind, row.subject if row.renamed_from else None)


class Neighbours:
    def __init__(self, load: Callable[[], Neighbourhood]) -> None:
        self._load = load

    @cached_property
    def neighbourhood(self) -> Neighbourhood:
        return self._load()

    def adders_of(self, paths: Sequence[str]) -> dict[str, list[OtherWork]]:
        """Those who add each file, or plan to."""
        found: dict[str, list[OtherWork]] = {}
        for work in self.work_near(map(name_in, paths)) if paths else ():
            if work.change.kind in ("add", "rename"):
                found.setdefault(work.change.path, []).append(work)
        return found

    def work_near(self, words: Iterable[str]) -> Iterator[OtherWork]:
        """All their changes, and the plans of those designs that hold one of these words."""
        wanted = set(words)
        for pull in self.neighbourhood.pulls:
            yield from (OtherWork(pull, change, is_planned=False) for change in pull.changes)
        for pull in self.neighbourhood.pulls:
            for content in pull.designs.values():
                if any(map(_text(content).__contains__, wanted)):
                    yield from (OtherWork(pull, change, is_planned=True) for change in _planned(content))


@lru_cache(maxsize=256)
def _text(content: bytes) -> str:
    return decode(content).text


@lru_cache(maxsize=256)
def _planned(content: bytes) -> list[Change]:
    try:
        return list(filter(None, map(change_of, read_design(content).rows)))
    except UnreadableError:
        return []
