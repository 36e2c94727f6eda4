"""The numbers of migrations and decision records, which no two files of a folder may share."""

from collections.abc import Iterable
from posixpath import splitext
from typing import NamedTuple

from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_source, is_test
from lld_guard.repo.tree import name_in, parent_of

# `V2__users.sql`, `0007_users.py`, `ADR-012-queues.md`. A date or a longer number is a time, and no count.
_NUMBERED = regex(
    r"(?!(?:19|20)\d\d[-_.]?[01]\d)([A-Za-z]{1,4}[-_]?|)(\d{1,6}(?:[._]\d{1,3})*)[-_ ]+([^\W\d][^.]*)"
)
_SERIES_FOLDER = regex(
    r"(?i)migrat|(?:^|[/_-])(?:adrs?|decisions?|rfcs?|alembic|drizzle|changelog)(?:[/_-]|$)"
)
_MIN_SERIES = 3


class Number(NamedTuple):
    folder: str
    prefix: str
    value: tuple[int, ...]


def number_of(path: str) -> Number | None:
    match = _NUMBERED.match(name_in(path))
    if not match or is_test(path):
        return None
    value = tuple(map(int, match[2].replace("_", ".").split(".")))
    return Number(parent_of(path), match[1].lower(), value)


def take_same_number(path: str, other: str) -> bool:
    """Whether they are two migrations or decision records with one number. `up` and `down` are one."""
    return _is_known_series(path) and _is_same_kind(path, other) and _collide(path, other)


def holder_of_number(path: str, neighbours: Iterable[str]) -> str:
    """The one of its folder's files that has its number. Empty also if numbers often repeat there."""
    if not (number := number_of(path)):
        return ""
    titles: dict[Number, dict[str, str]] = {}
    for other in sorted(neighbours):
        if (theirs := number_of(other)) and theirs.prefix == number.prefix:
            titles.setdefault(theirs, {}).setdefault(title_of(other), other)
    repeated = sum(len(each) > 1 for each in titles.values())
    is_padded = name_in(path)[len(number.prefix) :].startswith("00") or len(str(number.value[0])) > 2
    is_series = _is_known_series(path) or (is_padded and len(titles) >= _MIN_SERIES)
    holders = titles.get(number, {})
    if not is_series or repeated * 4 > len(titles):
        return ""
    rivals = [each for each in holders.values() if _is_same_kind(path, each)]
    return rivals[0] if rivals and all(_collide(path, each) for each in rivals) else ""


def with_next_number(path: str, neighbours: Iterable[str]) -> str:
    """The path with the number after the highest of its series, padded as before."""
    match, number = _NUMBERED.match(name_in(path)), number_of(path)
    if not match or not number:
        return path
    series = [each.value for each in map(number_of, neighbours) if each and each[:2] == number[:2]]
    highest = max([number.value, *series])
    digits = str(highest[0] + 1).zfill(len(match[2]) if match[2].isdigit() else 0)
    return f"{path.removesuffix(name_in(path))}{match[1]}{digits}{name_in(path)[match.end(2) :]}"


def _is_known_series(path: str) -> bool:
    name = name_in(path).lower()
    return bool(_SERIES_FOLDER.search(parent_of(path))) or name.startswith("adr") or name.endswith(".sql")


def _collide(path: str, other: str) -> bool:
    """A rollback, and a squash of several, share the number of what they belong to."""
    titles = sorted((f"{title_of(each)}_".replace("-", "_") for each in (path, other)), key=len)
    is_companion = titles[1].startswith(titles[0]) or "squash" in "".join(titles)
    return number_of(path) is not None and number_of(path) == number_of(other) and not is_companion


def _is_same_kind(path: str, other: str) -> bool:
    """`0009-schema.json` and `0009-flow.png` may be attachments of the record `0009-layout.md`."""
    return splitext(path)[1] == splitext(other)[1] or (is_source(path) and is_source(other))


def title_of(path: str) -> str:
    match = _NUMBERED.match(name_in(path))
    return match[3].lower().removesuffix("down").removesuffix("up").rstrip("_-") if match else ""
