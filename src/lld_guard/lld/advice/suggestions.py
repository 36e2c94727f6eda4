"""The real paths that a wrong one may have meant. No suggestion is better than a far-fetched one."""

import re
from collections import defaultdict
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice, takewhile

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from lld_guard.repo.file_kinds import is_documentation, is_source, is_test
from lld_guard.repo.tree import Tree, matching, name_in, parent_of

MAX_SUGGESTIONS = 3
_IN_EVERY_DIRECTORY = ("init", "index", "mod", "readme", "gitkeep", "gitignore", "page", "route")
# Where a project has several of these, the name alone says nothing.
_COMMON_STEMS = re.compile(
    r"main|lib|utils?|helpers?|config|settings|types|models?|conftest|base|common|core"
    r"|constants|state|app|cli|tests?|package|layout|setup|schema|errors"
)
_KINDRED_EXTENSIONS = (
    "py pyi pyx sh bash ps1 bat",
    "js jsx ts tsx mjs cjs mts vue svelte",
    "json jsonl jsonc yml yaml toml ini cfg",
    "md mdx markdown rst txt adoc ",
    "c h cc cpp hpp",
    "css scss less",
    "java kt",
)
_DOTTED_NAME = re.compile(r"\w+(?:\.\w+)+")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_MAX_NAMESAKES = 500
_MAX_ALIKE = 30


@dataclass(frozen=True, slots=True)
class Suggestion:
    paths: tuple[str, ...] = ()
    is_certain: bool = False
    """There is only one, and it is very near."""


def fold(text: str) -> str:
    """Without the differences of letter case and word separators."""
    return text.lower().replace("_", "").replace("-", "").replace(" ", "")


class Suggester:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._known: dict[tuple[str, bool], Suggestion] = {}
        self._names_in: dict[str, list[str]] = {}

    def near(self, path: str, *, is_directory: bool) -> Suggestion:
        if (path, is_directory) not in self._known:
            found = self._near_directory(path) if is_directory else self._near_file(path)
            if not found.paths and "." not in name_in(path) and not is_directory:
                found = Suggestion(self._near_directory(path).paths)
            if not found.paths and _DOTTED_NAME.fullmatch(path):
                found = _best(path, self._modules(path.replace(".", "/")), is_certain=False)
            self._known[path, is_directory] = found
        return self._known[path, is_directory]

    def near_glob(self, pattern: str) -> Suggestion:
        """The same glob in the directories where it does match, if it says more than an extension."""
        name = name_in(pattern)
        literal = max(re.split(r"[*?\[\]]", name.rpartition(".")[0]), key=len)
        if len(literal) < 4:
            return Suggestion()
        found = (path for path in self._tree.files if literal in path and fnmatchcase(name_in(path), name))
        globs = [f"{parent_of(path)}/{name}".lstrip("/") for path in islice(found, _MAX_NAMESAKES)]
        return _best(pattern, globs, is_certain=False)

    def filled(self, path: str, slot: str) -> tuple[str, ...]:
        """What may stand for a path with a slot: the files that `...` fits, or a series' next number."""
        name = name_in(path)
        if slot in ("...", "…") and slot not in name:
            namesakes = self._files_by_stem.get(_split(path)[0], [])[:_MAX_NAMESAKES]
            return _best(path, list(matching(path.replace(slot, "**"), namesakes)), is_certain=False).paths
        if not re.fullmatch("X+|N+", slot, re.IGNORECASE) or name.count(slot) != 1 or slot in parent_of(path):
            return ()
        series = re.compile(rf"{re.escape(name.partition(slot)[0])}(\d{{1,9}})(?!\d)")
        siblings = self._tree.directories.get(parent_of(path), [])
        numbers = [match[1] for other in siblings if (match := series.match(name_in(other)))]
        last = max(numbers, key=int, default="")
        return (path.replace(slot, str(int(last) + 1).zfill(len(last))),) if last else ()

    def directories_named(self, name: str) -> list[str]:
        """Those outside tests and documents, the shallowest first."""
        found = self._directories_by_name.get(fold(name), [])[:_MAX_NAMESAKES]
        own = (path for path in found if not is_test(path) and not is_documentation(path))
        return sorted(own, key=lambda path: (path.count("/"), path))

    def most_alike(self, directory: str, name: str) -> list[str]:
        """What the directory holds, with the names most like this one first."""
        inside = self._tree.directories.get(directory, [])
        if directory not in self._names_in:
            self._names_in[directory] = [fold(name_in(path)) for path in inside]
        best = process.extract(fold(name), self._names_in[directory], scorer=fuzz.ratio, limit=_MAX_ALIKE)
        return [inside[index] for _, _, index in best]

    @cached_property
    def _files_by_stem(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._tree.files:
            index[_split(path)[0]].append(path)
        return dict(index)

    @cached_property
    def _stems_by_edge(self) -> dict[str, list[str]]:
        """A slip seldom touches both ends of a name, so only stems that share an end are compared."""
        index = defaultdict(list)
        for stem in self._files_by_stem:
            for edge in _edges(stem):
                index[edge].append(stem)
        return dict(index)

    @cached_property
    def _directories_by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._tree.directories:
            index[fold(name_in(path))].append(path)
        return dict(index)

    def _near_file(self, path: str) -> Suggestion:
        stem, extension = _split(path)
        siblings = [
            p for p in self.most_alike(parent_of(path), name_in(path)) if not self._tree.is_directory(p)
        ]
        namesakes = self._files_by_stem.get(stem, [])
        if len(namesakes) > _MAX_NAMESAKES:
            folder = fold(name_in(parent_of(path)))
            inside = {*self._directories_by_name.get(folder, ()), parent_of(path)}
            namesakes = [other for other in namesakes if parent_of(other) in inside]
        same_name = [other for other in namesakes if _split(other)[1] == extension]
        if respelt := [other for other in same_name if fold(other) == fold(path)]:
            return _best(path, respelt, is_certain=True)

        is_common = stem in _IN_EVERY_DIRECTORY or (
            len(same_name) > 2 and bool(_COMMON_STEMS.fullmatch(stem))
        )
        moved = [other for other in same_name if _is_moved(path, other, is_common=is_common)]
        misspelt = [other for other in siblings if _is_slip(fold(name_in(path)), fold(name_in(other)))]
        retyped = [
            other
            for other in namesakes
            if _are_kindred(extension, _split(other)[1])
            and (parent_of(other) == parent_of(path) or (not is_common and _is_distinctive(path)))
        ]
        if misspelt and not moved and not retyped:
            is_certain = len(stem) >= 5 and OSA.distance(name_in(path), name_in(misspelt[0])) == 1
            return _best(path, misspelt, is_certain=is_certain and _split(misspelt[0])[1] == extension)
        if moved and not misspelt and not retyped:
            is_certain = _is_distinctive(path) or _shared_tail(path, moved[0]) > 1
            return _best(path, moved, is_certain=is_certain and not self._is_counterpart(path, moved[0]))
        return _best(path, [*moved, *misspelt, *retyped] or self._remote(path, siblings), is_certain=False)

    def _is_counterpart(self, path: str, other: str) -> bool:
        """`orders/api/list_all.py` may be missing in its own right, beside `users/api/list_all.py`."""
        is_alike = _shared_tail(path, other) > 1 and path.count("/") == other.count("/")
        return is_alike and self._tree.is_directory(parent_of(path))

    def _modules(self, module: str) -> list[str]:
        """The source files that an import path such as `shop/cart` names, under any root."""
        namesakes = self._files_by_stem.get(fold(name_in(module)), [])
        return [p for p in namesakes if is_source(p) and f"/{p.rpartition('.')[0]}".endswith(f"/{module}")]

    def _remote(self, path: str, siblings: list[str]) -> list[str]:
        """A module for a package or the reverse, a name with another word or number, or a slip elsewhere."""
        stem, extension = _split(path)
        package = path.removesuffix(f".{extension}")
        inside = self._tree.directories.get(package, ())
        found = [other for other in inside if _split(other) in (("init", extension), ("index", extension))]
        if "/" in path and not self._tree.exists(parent_of(path)):
            found += filter(self._tree.exists, [f"{parent_of(path)}.{extension}"])
        words = _words(path)
        found += [
            other
            for other in siblings
            if _split(other)[1] == extension and _are_variants(words, _words(other))
        ]
        if found or len(stem) < 6:
            return found
        stems = [other for edge in _edges(stem) for other in self._stems_by_edge.get(edge, ())]
        close = process.extract(stem, stems, scorer=OSA.distance, score_cutoff=2, limit=20)
        return [
            other
            for near, _, _ in close
            if _is_slip(stem, near)
            for other in self._files_by_stem[near][:_MAX_NAMESAKES]
            if _split(other)[1] == extension
        ]

    def _near_directory(self, path: str) -> Suggestion:
        namesakes = self._directories_by_name.get(fold(name_in(path)), [])
        if respelt := [other for other in namesakes if fold(other) == fold(path)]:
            return _best(path, respelt, is_certain=True)
        # The first name that is not there may be a slip for one that is.
        real = self._tree.nearest_directory(path)
        wrong, _, rest = path[len(real) :].lstrip("/").partition("/")
        found = [
            f"{other}/{rest}".rstrip("/")
            for other in self.most_alike(real, wrong)
            if self._tree.is_directory(other)
            and (fold(wrong) == fold(name_in(other)) or _is_slip(fold(wrong), fold(name_in(other))))
        ]
        found = [
            other if self._tree.is_directory(other) else self._tree.nearest_directory(other)
            for other in found
        ]
        found += [other for other in namesakes[:_MAX_NAMESAKES] if _has_wrong_prefix(path, other, real)]
        return _best(path, found, is_certain=False)


def _best(path: str, found: list[str], *, is_certain: bool) -> Suggestion:
    def remoteness(other: str) -> tuple[int, int, str]:
        shared_head = _shared(path.split("/"), other.split("/"))
        return -_shared_tail(path, other) - shared_head, OSA.distance(path, other), other

    ranked = sorted(set(found), key=remoteness)
    return Suggestion(tuple(ranked[:MAX_SUGGESTIONS]), is_certain and len(ranked) == 1)


def _split(path: str) -> tuple[str, str]:
    stem, _, extension = name_in(path).rpartition(".")
    return (fold(stem), extension.lower()) if stem else (fold(extension), "")


def _edges(stem: str) -> tuple[str, str]:
    return f"{stem[:3]}-", f"-{stem[-3:]}"


def _words(path: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name_in(path).rpartition(".")[0])]


def _shared_tail(path: str, other: str) -> int:
    return _shared(fold(path).split("/")[::-1], fold(other).split("/")[::-1])


def _shared(names: list[str], others: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(names, others, strict=False)))


def _is_distinctive(path: str) -> bool:
    return len(_words(path)) > 1


def _is_moved(path: str, other: str, *, is_common: bool) -> bool:
    if _shared_tail(path, other) > 1:
        return True
    return not is_common and (is_test(path) == is_test(other) or "/" not in path or _is_distinctive(path))


def _has_wrong_prefix(path: str, other: str, real: str) -> bool:
    """`tests/unit/billing` beside `shop/billing` is a new directory, and no mistake."""
    if is_test(path) != is_test(other):
        return False
    shared = _shared_tail(path, other)
    depths = (path.count("/") + 1, other.count("/") + 1)
    is_prefix_swapped = depths[0] == depths[1] == shared + 1
    return (shared == min(depths) or is_prefix_swapped) and (shared > 1 or not real)


def _is_slip(name: str, other: str) -> bool:
    """A typing error. `v1` for `v2` is none: names that differ in a number name different things."""
    length = min(len(name.partition(".")[0] or name), len(other.partition(".")[0] or other))
    allowed = 0 if length < 3 else 1 if length < 10 else 2
    if not 0 < OSA.distance(name, other, score_cutoff=allowed) <= allowed:
        return False
    if length == 3 and len(name) == len(other) and sorted(name) != sorted(other):
        return False
    return re.findall(r"\d+", name) == re.findall(r"\d+", other)


def _are_kindred(extension: str, other: str) -> bool:
    groups = (group.split(" ") for group in _KINDRED_EXTENSIONS)
    return extension != other and (not extension or any(extension in g and other in g for g in groups))


def _are_variants(words: list[str], other: list[str]) -> bool:
    """One has a word more, or they are one title under two serial numbers."""
    if len(words) > 2 and words[1:] == other[1:] and (words[0] + other[0]).isdigit():
        return True
    fewer, more = sorted((set(words), set(other)), key=len)
    return fewer <= more and len(more - fewer) <= 1 and len(fewer - {"test"}) >= 2
