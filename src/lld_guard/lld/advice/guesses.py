"""Guesses the file that a design meant, where no real path is spelt like the wrong one, or several are.

The signs are the words in the name, the directory, the design's other files and topic, and which file
defines the symbols that the design mentions. A guess is never a certain fix.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from lld_guard.lld.advice.suggestions import MAX_SUGGESTIONS, NameIndex
from lld_guard.names import (
    STEMS_IN_EVERY_DIRECTORY,
    are_related_extensions,
    differ_in_number,
    shared_head,
    stem_and_extension,
    words_in,
    words_of_name,
)
from lld_guard.repo.file_kinds import is_documentation, is_source, is_test
from lld_guard.repo.tree import name_in, parent_of

# What each sign is worth at its strongest.
_NAME, _DIRECTORY, _NEIGHBOURS, _TOPIC, _SYMBOLS = 3.0, 1.5, 1.0, 1.0, 4.0
_ENOUGH = 2.9
"""Half the name in the right directory is enough, and so is the whole name with any other sign."""
TIE = 0.15
_FAR_BEHIND = 1.0
_MAX_FILES_FROM_ONE_SIGN = 100
_MAX_DIRECTORIES = 10
# They say what kind of file it is, and not what it is about.
_ROLES = frozenset(
    words_in(
        "test spec service controller handler manager util helper component view model node module base impl "
        "repository provider client config type page screen main core common index init"
    )
)


class Clues(NamedTuple):
    """What a design says that bears on one missing path."""

    path: str
    spelt_alike: tuple[str, ...]
    neighbours: frozenset[str]
    """The real files that the design names."""
    directories: tuple[str, ...]
    """Where those are, the most used first."""
    topic: frozenset[str]
    """The words of the design's title and of the row."""
    symbols: frozenset[str]


class Guess(NamedTuple):
    path: str
    score: float
    shares_name: bool
    defines: tuple[str, ...] = ()


def shortlist(clues: Clues, index: NameIndex) -> list[Guess]:
    """Every file that some sign points to, the likeliest first. No file's text is needed yet."""
    guesses = []
    # Many candidates share a directory, so each directory is scored once.
    likeness = cache(partial(_directory_likeness, parent_of(clues.path)))
    nearness = cache(partial(_nearness, clues.directories[:_MAX_DIRECTORIES]))
    for other in _pool(clues, index):
        is_spelt_alike = other in clues.spelt_alike
        if not is_spelt_alike and not _is_same_kind(clues.path, other):
            continue
        name = 1.0 if is_spelt_alike else _name_likeness(clues.path, other, index)
        score = (
            _NAME * name
            + _DIRECTORY * likeness(parent_of(other))
            # A file that has a row of its own is hardly what this one means.
            + _NEIGHBOURS * (0.0 if other in clues.neighbours else nearness(parent_of(other)))
            + _TOPIC * _on_topic(other, clues)
        )
        guesses.append(Guess(other, score, shares_name=name > 0))
    return sorted(guesses, key=_rank)


def best(clues: Clues, guesses: Sequence[Guess], definitions: Mapping[str, set[str]]) -> list[Guess]:
    """The few that are worth offering. `definitions` holds what each file that was read defines."""
    owners: dict[str, list[str]] = {symbol: [] for symbol in sorted(clues.symbols)}
    for path, defined in definitions.items():
        for symbol in clues.symbols & defined:
            owners[symbol].append(path)
    likely = []
    for guess in guesses:
        # A name that several files define tells none of them apart.
        own = tuple(symbol for symbol, paths in owners.items() if guess.path in paths and len(paths) <= 2)
        score = guess.score + _SYMBOLS * len(own) / (len(own) + 0.25)
        if own or guess.path in clues.spelt_alike or (guess.shares_name and score >= _ENOUGH):
            likely.append(Guess(guess.path, score, guess.shares_name, own))
    likely.sort(key=_rank)
    if likely[MAX_SUGGESTIONS:] and likely[0].score - likely[MAX_SUGGESTIONS].score < TIE:
        likely = [guess for guess in likely if guess.path in clues.spelt_alike]
    return [
        guess
        for guess in likely[:MAX_SUGGESTIONS]
        if guess.path in clues.spelt_alike or likely[0].score - guess.score < _FAR_BEHIND
    ]


def _rank(guess: Guess) -> tuple[float, int, str]:
    return -round(guess.score, 3), guess.path.count("/"), guess.path


def _pool(clues: Clues, index: NameIndex) -> set[str]:
    tree = index.tree
    home = tree.nearest_directory(clues.path)
    pool = {*clues.spelt_alike}
    for directory in (home, *clues.directories[:_MAX_DIRECTORIES]):
        pool.update(index.most_alike(directory, name_in(clues.path)))
    words = {*words_of_name(clues.path)}
    if clues.symbols:
        words.update(words_in(" ".join([name_in(parent_of(clues.path)), *sorted(clues.symbols)[:5]])))
    for word in words:
        files = index.files_with_word(word)
        if len(files) > _MAX_FILES_FROM_ONE_SIGN:
            files = [
                path for path in files[: 50 * _MAX_FILES_FROM_ONE_SIGN] if home and path.startswith(home)
            ]
        pool.update(files[:_MAX_FILES_FROM_ONE_SIGN])
    return {path for path in pool if path in clues.spelt_alike or not tree.is_directory(path)}


def _is_same_kind(path: str, other: str) -> bool:
    extension, others = stem_and_extension(path)[1], stem_and_extension(other)[1]
    if extension != others and not (extension and are_related_extensions(extension, others)):
        return False
    is_sample = is_source(path) and is_documentation(other) and not is_documentation(path)
    return _are_both_tests_or_neither(path, other) and not is_sample


def _are_both_tests_or_neither(path: str, other: str) -> bool:
    # A name such as `run_tests.py` looks like a test's and may be none, so it fits any that has the word.
    if "test" in words_of_name(path) and "test" in words_of_name(other):
        return is_test(parent_of(path)) == is_test(parent_of(other))
    return is_test(path) == is_test(other)


def _name_likeness(path: str, other: str, index: NameIndex) -> float:
    """The share of each name's words that the other path has. A rare word counts for more."""
    words, others = words_of_name(path), words_of_name(other)
    shared = {*words} & {*others}
    is_only_role = shared <= _ROLES and shared not in ({*words}, {*others})
    if not shared or is_only_role or stem_and_extension(path)[0] in STEMS_IN_EVERY_DIRECTORY:
        return 0.0
    if _letters(words) == _letters(others) and differ_in_number(name_in(path), name_in(other)):
        return 0.0

    def covered(own: Iterable[str], by_directory: set[str]) -> float:
        weights = {word: _weight(word, index) for word in own}
        # `orders/service.ts` is `order_service.ts` by another convention.
        found = sum(weight for word, weight in weights.items() if word in shared or word in by_directory)
        return found / sum(weights.values())

    ours = covered(words, {*words_in(name_in(parent_of(other)))})
    theirs = covered(others, {*words_in(name_in(parent_of(path)))})
    # Designs often invent a more specific name for a file whose real name is part of it.
    likeness = (1 + ours) / 2 if theirs == 1 else math.sqrt(ours * theirs)
    return likeness if stem_and_extension(path)[1] == stem_and_extension(other)[1] else 0.8 * likeness


def _letters(words: Iterable[str]) -> list[str]:
    return [word for word in words if not word.isdigit()]


def _weight(word: str, index: NameIndex) -> float:
    if word in _ROLES or len(word) == 1 or (word.isdigit() and len(word) < 3):
        return 0.15
    return 1 / math.log2(2 + max(len(index.files_with_word(word)), 2))


def _directory_likeness(directory: str, other: str) -> float:
    names, others = ({" ".join(words_in(name)) for name in each.split("/")} for each in (directory, other))
    return 2 * len(names & others) / (len(names) + len(others))


def _nearness(directories: Sequence[str], directory: str) -> float:
    """1 for one of the design's `directories`, and less for each level away from the nearest."""
    depth = directory.count("/") + 1
    shares = (
        (shared_head(directory, other) / max(depth, other.count("/") + 1)) ** 2 for other in directories
    )
    return max(shares, default=0.0)


def _on_topic(path: str, clues: Clues) -> float:
    """The share of the words that the wrong path lacks which the design's title or the row has."""
    added = {*words_of_name(path), *words_in(name_in(parent_of(path)))} - {*words_in(clues.path)}
    return len(added & clues.topic) / len(added) if added else 0.0
