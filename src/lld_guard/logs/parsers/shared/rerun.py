"""Helps parsers to write the command that runs just the failing tests."""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence

from lld_guard.logs.scan.parser import Target

MOST_NAMES = 10


def command(program: str, *arguments: str) -> str:
    """Names come from a log, so each is quoted."""
    return " ".join([program, *map(_quoted, arguments)])


def with_suites(program: str, option: str = "", separator: str = "\n") -> Callable[[Sequence[Target]], str]:
    """For a runner that takes the failing suites and, after `option` if it has one, a filter of names."""

    def for_targets(targets: Sequence[Target]) -> str:
        chosen = name_filter(option, names(targets, separator)) if option else []
        return command(program, *suites(targets), *chosen)

    return for_targets


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w@%+=:,./-]+", word) else shlex.quote(word)


def operands(words: Iterable[str]) -> list[str]:
    """Each once, and none that could pass for an option. Too many, and the whole suite is the shorter way."""
    unique = [f"./{word}" if word.startswith("-") else word for word in dict.fromkeys(words) if word]
    return unique if len(unique) <= MOST_NAMES else []


def suites(targets: Sequence[Target]) -> list[str]:
    return operands(target.suite for target in targets) if all(target.suite for target in targets) else []


def names(targets: Sequence[Target], separator: str = "\n") -> list[str]:
    """The last part of each test's name; nothing if they are too many or a whole suite failed."""
    if not all(target.test and not target.test.endswith("…") for target in targets):
        return []
    unique = list(dict.fromkeys(str(target.test).rpartition(separator)[2] for target in targets))
    return unique if len(unique) <= MOST_NAMES else []


def name_filter(option: str, literals: Sequence[str]) -> list[str]:
    """An option whose value is a regular expression for any of `literals`."""
    pattern = "|".join(re.sub(r"[\\^$.*+?()[\]{}|]|^-", r"\\\g<0>", literal) for literal in literals)
    return [option, pattern] if pattern else []
