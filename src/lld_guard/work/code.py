"""The code of a change: its added and removed lines, by their names and words, and the head's files."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import TypeVar

from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.select.involved import is_bookkeeping
from lld_guard.names import words_in, words_of_name
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_documentation, is_generated, is_lock_file, is_source
from lld_guard.repo.proposal import DiffLine, lines_of
from lld_guard.source.comments import without_comments
from lld_guard.source.lookup import defined_on
from lld_guard.source.stubs import without_stubs
from lld_guard.work.change import changes_in

_IDENTIFIER = regex(r"[A-Za-z_$][A-Za-z0-9_$]*")
_IMPORT = regex(r"\s*(?:import|from|use|using|require|include|#include|package|__all__)\b")
_MAX_LINE = 500
Value = TypeVar("Value")


class Lines:
    """Some lines of one file by number, without comments. An import only mentions, so it is left out."""

    def __init__(self, lines: Mapping[int, str]) -> None:
        kept = (number for number, line in lines.items() if line.strip() and not _IMPORT.match(line))
        self.text = {number: lines[number][:_MAX_LINE] for number in kept}

    @cached_property
    def by_name(self) -> Mapping[str, list[int]]:
        return _index((name, n) for n, line in self.text.items() for name in _IDENTIFIER.findall(line))

    @cached_property
    def by_word(self) -> Mapping[str, list[int]]:
        """Names are split at capitals and underscores."""
        names = self.by_name.items()
        return _index((word, n) for name, numbers in names for word in words_in(name) for n in numbers)

    @cached_property
    def by_squeezed_text(self) -> Mapping[str, int]:
        return {"".join(line.split()): number for number, line in self.text.items()}

    def defining(self, name: str) -> int | None:
        return next((n for n in self.by_name.get(name, ()) if name in defined_on(self.text[n])), None)

    def has_uncalled(self, name: str) -> bool:
        return any(f"{name}(" not in self.text[number] for number in self.by_name.get(name, ()))


@lru_cache(maxsize=1)
def code_of(repository: Repository) -> "Code":
    return Code(repository)


class Code:
    def __init__(self, repository: Repository) -> None:
        self._contents = repository.contents
        self._whole: dict[str, tuple[list[str], dict[str, bool]]] = {}
        self.added: dict[str, Lines] = {}
        """Of each changed file whose diff is known, but for the designs. Stubs are left out."""
        self.removed: dict[str, list[DiffLine]] = {}
        self.files_by_stub: defaultdict[str, list[str]] = defaultdict(list)
        """What looks like a stub in a diff may have its body below the hunk, so ask `stubs_in`."""
        kinds = changes_in(repository).kinds
        for path, patch in repository.proposal.patches().items():
            is_by_hand = not (is_lock_file(path) or is_generated(path))
            if patch is not None and is_by_hand and not is_bookkeeping(path, repository.settings):
                diff = list(lines_of(patch))
                kept = [line for line in diff if line.sign != "-"]
                code, stubs = _written(path, "\n".join(line.text for line in kept))
                pairs = zip(kept, code, strict=False)
                self.added[path] = Lines({line.number: text for line, text in pairs if line.sign == "+"})
                self.removed[path] = [line for line in diff if line.sign == "-"]
                self._whole.update({path: (code, stubs)} if kinds.get(path) == "add" else {})
                for name in stubs:
                    self.files_by_stub[name].append(path)

    def whole(self, path: str) -> list[str] | None:
        """The head's lines without comments and stubs; None if unread. A new file's come from its diff."""
        if path not in self._whole and (text := self._contents.text(path)) is not None:
            self._whole[path] = _written(path, text)
        return self._whole[path][0] if path in self._whole else None

    def gains_definition_of(self, name: str) -> bool:
        return any(self.added[path].defining(name) for path in self.files_by_name.get(name, ()))

    def stubs_in(self, path: str) -> Mapping[str, bool]:
        return {} if self.whole(path) is None else self._whole[path][1]

    @cached_property
    def files_by_word(self) -> Mapping[str, list[str]]:
        files = self.added.items()
        return _index(
            (word, path) for path, lines in files for word in {*lines.by_word, *words_of_name(path)}
        )

    @cached_property
    def files_by_name(self) -> Mapping[str, list[str]]:
        code = ((path, lines) for path, lines in self.added.items() if not is_documentation(path))
        return _index((name, path) for path, lines in code for name in lines.by_name)


def _written(path: str, text: str) -> tuple[list[str], dict[str, bool]]:
    lines = without_comments(path, text).split("\n")
    return without_stubs(lines) if is_source(path) else (lines, {})


def _index(pairs: Iterable[tuple[str, Value]]) -> Mapping[str, list[Value]]:
    found = defaultdict(list)
    for key, value in pairs:
        found[key].append(value)
    return dict(found)
