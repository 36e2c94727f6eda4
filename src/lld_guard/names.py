"""How alike two names or paths are."""

import posixpath
from functools import lru_cache
from itertools import takewhile

from lld_guard.patterns import regex
from lld_guard.repo.tree import name_in

STEMS_IN_EVERY_DIRECTORY = ("init", "index", "mod", "readme", "gitkeep", "gitignore", "page", "route")
_RELATED_EXTENSIONS = [
    group.split(" ")
    for group in (
        "py pyi pyx sh bash ps1 bat",
        "js jsx ts tsx mjs cjs mts vue svelte",
        "json jsonl jsonc yml yaml toml ini cfg",
        "md mdx markdown rst txt adoc ",
        "c h cc cpp hpp",
        "css scss less",
        "java kt",
    )
]
_SAME_FILE_TYPE = ({".yml", ".yaml"}, {".ts", ".tsx"}, {".js", ".jsx"})
_WORD = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\x00-\x7f]+")
_ENDING = regex(r"(?<=[a-z]{4})(?:(?:ing|ion|[eo]r|e)s?|ed|ies|y)$|(?<=[a-z]{2}[^su])s$")
_NUMBER = regex(r"\d+")


def fold(text: str) -> str:
    """Without the differences of letter case and word separators."""
    return text.lower().replace("_", "").replace("-", "").replace(" ", "")


@lru_cache(maxsize=4096)
def stem_and_extension(path: str) -> tuple[str, str]:
    """Both folded. A dotfile such as `.gitignore` is all stem."""
    stem, _, extension = name_in(path).rpartition(".")
    return (fold(stem), extension.lower()) if stem else (fold(extension), "")


@lru_cache(maxsize=4096)
def words_in(text: str) -> tuple[str, ...]:
    """Lower-case and without endings, so that `TaxValidators` and `tax_validation` give the same."""
    return tuple(_without_ending(word.lower()) for word in _WORD.findall(text))


@lru_cache(maxsize=4096)
def words_of_name(path: str) -> tuple[str, ...]:
    """Those of the file's name, without its extension."""
    name = name_in(path)
    return words_in(name.rpartition(".")[0] or name)


@lru_cache(maxsize=20_000)
def _without_ending(word: str) -> str:
    return _ENDING.sub("", word)


def shared_head(path: str, other: str) -> int:
    """How many names the two paths have in common at their start."""
    return _shared(path.split("/"), other.split("/"))


def shared_tail(path: str, other: str) -> int:
    """How many names the two paths have in common at their end, however those are spelt."""
    return _shared(fold(path).split("/")[::-1], fold(other).split("/")[::-1])


def _shared(names: list[str], others: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(names, others, strict=False)))


def _edits(text: str, other: str) -> int:
    """The letters that differ or are swapped, counted up to 3. The library is slow to import."""
    from rapidfuzz.distance import OSA

    return OSA.distance(text, other, score_cutoff=2)


def is_typo(name: str, other: str) -> bool:
    """One letter is wrong, or two in a long name."""
    length = min(len(name.partition(".")[0] or name), len(other.partition(".")[0] or other))
    allowed = 0 if length < 3 else 1 if length < 10 else 2
    if not 0 < _edits(name, other) <= allowed:
        return False
    if length == 3 and len(name) == len(other) and sorted(name) != sorted(other):
        return False  # `api` and `app` are two words.
    return not differ_in_number(name, other)


def is_respelling(path: str, other: str) -> bool:
    """Whether two paths differ only in letter case, separators or an equivalent extension."""
    (rest, extension), (other_rest, other_extension) = map(posixpath.splitext, (fold(path), fold(other)))
    is_same_type = extension == other_extension or {extension, other_extension} in _SAME_FILE_TYPE
    # Separators between digits are no mere spelling: `v1_10` is not `v11_0`.
    return rest == other_rest and is_same_type and not differ_in_number(path, other)


def is_slip(path: str, other: str) -> bool:
    """Whether two files' paths differ so little that nobody would want both: in spelling, or one letter."""
    (rest, extension), (other_rest, other_extension) = map(posixpath.splitext, (fold(path), fold(other)))
    differing = [
        pair for pair in zip(rest.split("/"), other_rest.split("/"), strict=False) if pair[0] != pair[1]
    ]
    is_typed_wrong = _edits(rest, other_rest) == 1 and all(is_typo(*p) and len(p[0]) > 4 for p in differing)
    return is_respelling(path, other) or (extension == other_extension and is_typed_wrong)


def differ_in_number(name: str, other: str) -> bool:
    """`schema_v1` and `schema_v2` name different things, however alike they look."""
    return _NUMBER.findall(name) != _NUMBER.findall(other)


def are_related_extensions(extension: str, other: str) -> bool:
    """Whether one is easily written for the other, as `js` for `ts`. No extension may stand for any."""
    is_related = not extension or any(extension in group and other in group for group in _RELATED_EXTENSIONS)
    return extension != other and is_related
