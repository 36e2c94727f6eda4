"""Pairs a planned file that was not made with the unplanned one that was made in its place."""

from collections.abc import Iterator, Sequence
from itertools import product

from lld_guard.names import (
    STEMS_IN_EVERY_DIRECTORY,
    are_related_extensions,
    differ_in_number,
    is_typo,
    shared_head,
    stem_and_extension,
    words_in,
    words_of_name,
)
from lld_guard.repo.file_kinds import is_test
from lld_guard.repo.tree import name_in, parent_of

MAX_PATHS = 200
"""Of each side, since every pair is tried."""
_MIN_LIKENESS = 0.5


def pair_up(planned: Sequence[str], made: Sequence[str]) -> dict[str, str]:
    """The likest pairs first, and no path twice."""
    names = set(map(name_in, planned))
    namesakes_first = sorted(made, key=lambda path: name_in(path) not in names)
    scored = (
        (likeness, shared_head(ours, theirs), ours, theirs)
        for ours, theirs in product(planned[:MAX_PATHS], namesakes_first[:MAX_PATHS])
        if (likeness := _likeness(ours, theirs)) >= _MIN_LIKENESS
    )
    pairs: dict[str, str] = {}
    for _, _, ours, theirs in sorted(scored, reverse=True):
        if ours not in pairs and theirs not in pairs.values():
            pairs[ours] = theirs
    return pairs


def _likeness(path: str, other: str) -> float:
    (stem, extension), (other_stem, other_extension) = stem_and_extension(path), stem_and_extension(other)
    is_same_kind = extension == other_extension or are_related_extensions(extension, other_extension)
    if not is_same_kind or bool(extension) != bool(other_extension) or is_test(path) != is_test(other):
        return 0
    words, other_words = {*_words(path)}, {*_words(other)}
    folder, other_folder = parent_of(path), parent_of(other)
    # Many a folder has a `config.py` of its own.
    if len(words & other_words) < 2 and not _are_near_folders(folder, other_folder):
        return 0
    if words == other_words and (words or stem == other_stem):
        return 1 + (stem == other_stem)
    if folder == other_folder and is_typo(stem, other_stem):
        return 1
    # `coupon_rules.py` is near `coupons.py`. `order_model.py` is not near `user_model.py`.
    is_part = words < other_words or other_words < words
    share = len(words & other_words) / max(len(words | other_words), 1)
    if folder != other_folder:
        return share if is_part and share > _MIN_LIKENESS else 0
    return share if is_part or (share > _MIN_LIKENESS and not differ_in_number(stem, other_stem)) else 0


def _are_near_folders(folder: str, other: str) -> bool:
    """They end alike, lie side by side near the top, or one only has more levels than the other."""
    names, others = {*folder.split("/")} - {""}, {*other.split("/")} - {""}
    are_siblings = parent_of(folder) == parent_of(other) and folder.count("/") < 2
    return name_in(folder) == name_in(other) or are_siblings or names <= others or others <= names


def _words(path: str) -> Iterator[str]:
    """Those that say what the file is about. An `index.ts` goes by its folder."""
    is_common = stem_and_extension(path)[0] in STEMS_IN_EVERY_DIRECTORY
    words = words_in(name_in(parent_of(path))) if is_common else words_of_name(path)
    # A migration's number or timestamp is settled only when it is made.
    numbered = next((index for index, word in enumerate(words) if not word.isdigit()), 0)
    return (word for word in words[numbered:] if word not in ("test", "spec"))
