"""The real paths that are spelt nearly as a wrong one. No suggestion is better than a far-fetched one."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from lld_guard.names import (
    STEMS_IN_EVERY_DIRECTORY,
    are_related_extensions,
    fold,
    is_respelling,
    is_typo,
    shared_head,
    shared_tail,
    stem_and_extension,
    words_of_name,
)
from lld_guard.patterns import words_of
from lld_guard.repo.file_kinds import is_documentation, is_test
from lld_guard.repo.tree import Tree, name_in, parent_of

MAX_SUGGESTIONS = 3
# Where a project has several of these, the name alone says nothing.
_COMMON_STEMS = words_of(
    "main lib util utils helper helpers config settings types model models conftest base common core "
    "constants state app cli test tests package layout setup schema errors"
)
MAX_NAMESAKES = 500
_MAX_ALIKE = 30


class Candidates(NamedTuple):
    paths: tuple[str, ...] = ()
    is_certain: bool = False
    """There is only one, and it is the same path in another spelling."""


@lru_cache(maxsize=1)
def suggester_for(tree: Tree) -> "Suggester":
    """The designs of a run share one, since its index is slow to build."""
    return Suggester(tree)


class Suggester:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.index = NameIndex(tree)
        self.near = cache(self._near)

    def _near(self, path: str, *, is_directory: bool) -> Candidates:
        return self._near_directory(path) if is_directory else self._near_file(path)

    def directories_named(self, name: str) -> list[str]:
        """Those outside tests and documents, the shallowest first."""
        found = self.index.directories_named(name)[:MAX_NAMESAKES]
        own = (path for path in found if not is_test(path) and not is_documentation(path))
        return sorted(own, key=lambda path: (path.count("/"), path))

    def _near_file(self, path: str) -> Candidates:
        stem, extension = stem_and_extension(path)
        namesakes = self._namesakes(path)
        if respelt := [other for other in namesakes if self._is_same_file(path, other)]:
            return _nearest(path, respelt, is_certain=True)

        alike = self.index.most_alike(parent_of(path), name_in(path))
        siblings = [other for other in alike if not self._tree.is_directory(other)]
        same_name = [other for other in namesakes if _extension(other) == extension]
        is_common = stem in STEMS_IN_EVERY_DIRECTORY or (len(same_name) > 2 and stem in _COMMON_STEMS)
        elsewhere = [other for other in same_name if _may_be_misplaced(path, other, is_common=is_common)]
        misspelt = [other for other in siblings if is_typo(fold(name_in(path)), fold(name_in(other)))]
        other_extension = [
            other
            for other in namesakes
            if are_related_extensions(extension, _extension(other))
            and (parent_of(other) == parent_of(path) or (not is_common and _is_distinctive(path)))
        ]
        return _nearest(path, [*elsewhere, *misspelt, *other_extension] or self._less_near(path, siblings))

    def _is_same_file(self, path: str, other: str) -> bool:
        """They differ only in case, separators, an equivalent extension, or absent first folders."""
        while (
            "/" in path and not is_respelling(path, other) and not self._tree.exists(path.partition("/")[0])
        ):
            # A bare name is too little to go by.
            path = path.partition("/")[2] if path.count("/") > 1 else ""
        return is_respelling(path, other)

    def _namesakes(self, path: str) -> list[str]:
        """The files with its stem. Of very many, only those in a directory that has the name of its own."""
        namesakes = self.index.files_with_stem(stem_and_extension(path)[0])
        if len(namesakes) <= MAX_NAMESAKES:
            return namesakes
        directories = {*self.index.directories_named(name_in(parent_of(path))), parent_of(path)}
        return [other for other in namesakes if parent_of(other) in directories][:MAX_NAMESAKES]

    def _less_near(self, path: str, siblings: list[str]) -> list[str]:
        """A module for a package or the reverse, a near name, or the same in a folder with a near name."""
        stem, extension = stem_and_extension(path)
        inside = self._tree.directories.get(path.removesuffix(f".{extension}"), ())
        entry_points = [(name, extension) for name in ("init", "index", "mod")]
        found = [other for other in inside if stem_and_extension(other) in entry_points]
        is_in_new_folder = "/" in path and not self._tree.exists(parent_of(path))
        if is_in_new_folder or (stem, extension) in entry_points:
            near = self._near_directory(parent_of(path)).paths if is_in_new_folder else ()
            others = [f"{parent_of(path)}.{extension}", *(f"{each}/{name_in(path)}" for each in near)]
            found += filter(self._tree.exists, others)
        words, alike = words_of_name(path), (other for other in siblings if _extension(other) == extension)
        return found + [other for other in alike if _are_variants(words, words_of_name(other))]

    def _near_directory(self, path: str) -> Candidates:
        namesakes = self.index.directories_named(name_in(path))
        if respelt := [other for other in namesakes if fold(other) == fold(path)]:
            return _nearest(path, respelt, is_certain=True)
        real, wrong, rest = self._tree.split_at_absent(path)
        alike = filter(self._tree.is_directory, self.index.most_alike(real, wrong))
        # A router allows only one parameter, such as `[id]`, in a folder.
        slips = (
            p for p in alike if is_typo(fold(wrong), fold(name_in(p))) or wrong[:1] == name_in(p)[0] == "["
        )
        misspelt = (f"{each}/{rest}".rstrip("/") for each in slips)
        misplaced = (each for each in namesakes[:MAX_NAMESAKES] if shared_tail(path, each) > ("/" in path))
        found = [*filter(self._tree.is_directory, misspelt), *misplaced]
        return _nearest(path, [each for each in found if is_test(each) == is_test(path)])


def _nearest(path: str, found: list[str], *, is_certain: bool = False) -> Candidates:
    def distance(other: str) -> tuple[int, int, str]:
        return -shared_tail(path, other) - shared_head(path, other), OSA.distance(path, other), other

    ranked = sorted(set(found), key=distance)
    return Candidates(tuple(ranked[:MAX_SUGGESTIONS]), is_certain and len(ranked) == 1)


def _extension(path: str) -> str:
    return stem_and_extension(path)[1]


def _is_distinctive(path: str) -> bool:
    return len(words_of_name(path)) > 1


def _may_be_misplaced(path: str, namesake: str, *, is_common: bool) -> bool:
    if shared_tail(path, namesake) > 1:
        return True
    return not is_common and (is_test(path) == is_test(namesake) or "/" not in path or _is_distinctive(path))


def _are_variants(words: Sequence[str], other: Sequence[str]) -> bool:
    """One has a word more, or they are one title under two serial numbers."""
    if len(words) > 2 and words[1:] == other[1:] and (words[0] + other[0]).isdigit():
        return True
    fewer, more = sorted((set(words), set(other)), key=len)
    return fewer <= more and len(more - fewer) <= 1 and len(fewer - {"test"}) >= 2


class NameIndex:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._names_in: dict[str, list[str]] = {}

    def files_with_stem(self, stem: str) -> list[str]:
        return self._files_by_stem.get(stem, [])

    def files_with_word(self, word: str) -> list[str]:
        return self._files_by_word.get(word, [])

    def directories_named(self, name: str) -> list[str]:
        return self._directories_by_name.get(fold(name), [])

    def most_alike(self, directory: str, name: str) -> list[str]:
        """What the directory holds, with the names most like this one first."""
        inside = self.tree.directories.get(directory, [])
        if directory not in self._names_in:
            self._names_in[directory] = [fold(name_in(path)) for path in inside]
        best = process.extract(fold(name), self._names_in[directory], scorer=fuzz.ratio, limit=_MAX_ALIKE)
        return [inside[position] for _, _, position in best]

    @cached_property
    def _files_by_stem(self) -> dict[str, list[str]]:
        index: defaultdict[str, list[str]] = defaultdict(list)
        # Names repeat in a large repository, so the stem of each is worked out once.
        by_name: dict[str, list[str]] = {}
        for path in self.tree.files:
            if (name := path.rpartition("/")[2]) not in by_name:
                by_name[name] = index[stem_and_extension(name)[0]]
            by_name[name].append(path)
        return dict(index)

    @cached_property
    def _files_by_word(self) -> dict[str, list[str]]:
        index: defaultdict[str, list[str]] = defaultdict(list)
        for namesakes in self._files_by_stem.values():
            for word in set(words_of_name(namesakes[0])):
                if not word.isdigit():
                    index[word] += namesakes
        return dict(index)

    @cached_property
    def _directories_by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self.tree.directories:
            index[fold(name_in(path))].append(path)
        return dict(index)
