"""The advice for each missing path of a design, from the surest source that has any."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from lld_guard.lld.advice.guesses import TIE, Clues, Guess, best, shortlist
from lld_guard.lld.advice.suggestions import Candidates, Suggester
from lld_guard.lld.markdown.document import Document
from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.read.symbols import symbols_in
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.contents import Contents
from lld_guard.lld.resolve.target import Target
from lld_guard.names import fold, is_slip, shared_tail, words_in, words_of_name
from lld_guard.repo.file_kinds import is_source
from lld_guard.repo.tree import ancestors, name_in, parent_of
from lld_guard.source.lookup import names_defined

MAX_GUESSED_PATHS = 100
"""A design with more missing paths was written for another repository. The rest are matched by spelling."""
_MAX_FILES_TO_SEARCH = 30
_MAX_ROW_TEXT = 1000


class Advice(NamedTuple):
    candidates: tuple[str, ...] = ()
    is_certain: bool = False
    defines: tuple[str, ...] = ()
    """The design's symbols that the first candidate defines."""
    is_loose: bool = False
    """The first candidate has only part of the name, or is no likelier than the next. No row is written."""


class Adviser:
    def __init__(
        self, document: Document, rows: Sequence[Target], suggester: Suggester, contents: Contents
    ) -> None:
        self._document = document
        self._rows = rows
        self._suggester = suggester
        self._tree = suggester.index.tree
        self._contents = contents
        # A cached method would hold `self` in a cycle, and the design with it.
        self._advice: dict[tuple[str, bool], Advice] = {}

    def advice(self, target: Target) -> Advice:
        """A file that history has deleted has no successor, and nothing else may be deleted in its place."""
        path, removal = target.subject, target.removal
        if removal and removal.new_path and self._tree.exists(removal.new_path):
            return Advice((removal.new_path,), is_certain=True)
        if target.is_deleted_here or target.added_by or (removal and removal.new_path is not None):
            return Advice()
        if not target.is_row or target.mention.is_in_passing:
            return self._meant_by(target)
        if (key := (path, target.is_directory)) not in self._advice:
            self._advice[key] = self._find_advice(path, is_directory=target.is_directory)
        advice = self._advice[key]
        is_respelt = advice.is_certain and fold(advice.candidates[0]) == fold(path)
        if target.change is ChangeType.DELETE and not is_respelt:
            return Advice()
        return advice._replace(is_certain=False) if removal else advice

    @cached_property
    def files_to_search(self) -> list[str]:
        """The likeliest files for each missing path that has symbols to look for, taken in turns."""
        lists = [
            [guess.path for guess in guesses] for clues, guesses in self._shortlists.values() if clues.symbols
        ]
        in_turns = dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists))))
        return list(islice(in_turns, _MAX_FILES_TO_SEARCH))

    def _meant_by(self, reference: Target) -> Advice:
        """Only one file that is plainly the same. Another feature's `spec.md` is no help."""
        path = reference.subject
        near, is_certain = self._by_spelling(path, is_directory=False)
        is_common = sum(map(str.isalpha, words_of_name(path))) < 2
        above = {*ancestors(path)}
        namesakes = [
            each for each in near if shared_tail(path, each) > (is_common and parent_of(each) not in above)
        ]
        found = [each for each in near if is_slip(path, each)] or namesakes
        return Advice() if found[1:] else Advice(tuple(found), is_certain and bool(found))

    def _find_advice(self, path: str, *, is_directory: bool) -> Advice:
        spelt = self._by_spelling(path, is_directory=is_directory)
        if path not in self._shortlists or not (guesses := best(*self._shortlists[path], self._definitions)):
            return Advice(spelt.paths, spelt.is_certain)
        first = guesses[0]
        is_same_name = first.path in spelt.paths or fold(name_in(first.path)) == fold(name_in(path))
        paths = tuple(guess.path for guess in guesses)
        stands_out = not guesses[1:] or first.score - guesses[1].score > TIE
        return Advice(
            paths, defines=first.defines, is_loose=not (first.defines or (is_same_name and stands_out))
        )

    def _by_spelling(self, path: str, *, is_directory: bool) -> Candidates:
        if self._tree.obstacle(path) or is_glob(path):
            return Candidates()
        return self._suggester.near(path, is_directory=is_directory)

    @cached_property
    def _missing(self) -> dict[str, list[Target]]:
        """The first missing files, each with its rows."""
        rows = defaultdict(list)
        for row in self._rows:
            path = row.subject
            is_plain_file = not (row.is_directory or is_glob(path) or self._tree.obstacle(path))
            if row.severity and is_plain_file and not row.removal:
                rows[path].append(row)
        return dict(islice(rows.items(), MAX_GUESSED_PATHS))

    @cached_property
    def _shortlists(self) -> dict[str, tuple[Clues, list[Guess]]]:
        if not self._missing:
            return {}
        spelt = {path: self._by_spelling(path, is_directory=False) for path in self._missing}
        real = [row.path for row in self._rows if row.is_there]
        real += [found.paths[0] for found in spelt.values() if len(found.paths) == 1]
        places = [path if self._tree.is_directory(path) else parent_of(path) for path in real]
        places += [parent_of(row.path) for row in self._rows if row.creates]
        directories = tuple(
            place for place, _ in Counter(places).most_common() if self._tree.is_directory(place)
        )
        neighbours = frozenset(real)
        shortlists = {}
        for path, rows in self._missing.items():
            if not spelt[path].is_certain:
                text = " ".join(self._document.line(row.line)[:_MAX_ROW_TEXT] for row in rows[:5])
                topic = frozenset(words_in(f"{self._document.title} {text}"))
                symbols = frozenset(symbols_in(text) if is_source(path) else ())
                clues = Clues(path, spelt[path].paths, neighbours, directories, topic, symbols)
                shortlists[path] = clues, shortlist(clues, self._suggester.index)
        return shortlists

    @cached_property
    def _definitions(self) -> dict[str, set[str]]:
        return {path: {*names_defined(self._contents.text(path) or "")} for path in self.files_to_search}
