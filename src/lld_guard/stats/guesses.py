"""The paths that drafts keep getting wrong, gathered under the real path that they were nearest to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lld_guard.repo.tree import parent_of
from lld_guard.stats.histories import Place
from lld_guard.stats.parsing import Diagnostic
from lld_guard.stats.streaks import Streak


@dataclass(frozen=True, slots=True)
class WrongPath:
    guesses: tuple[str, ...]
    """The commonest first."""
    real: str | None
    pull_requests: int
    pushes: int


def wrong_paths(streaks: Iterable[Streak]) -> list[WrongPath]:
    """Only those that more than one push had."""
    pushes: defaultdict[str, set[tuple[Place, int]]] = defaultdict(set)
    nearest: defaultdict[str, Counter[str]] = defaultdict(Counter)
    attempts = ((streak.place, attempt) for streak in streaks for attempt in streak.attempts)
    for index, (place, attempt) in enumerate(attempts):
        for error, _ in attempt.errors.values():
            if guess := _guess(error):
                wrong, real = guess
                pushes[wrong].add((place, index))
                nearest[wrong].update([real] if real else [])

    groups: defaultdict[tuple[str | None, str], list[str]] = defaultdict(list)
    for wrong in sorted(pushes, key=lambda wrong: (-len(pushes[wrong]), wrong)):
        real = min(nearest[wrong], key=lambda path: (-nearest[wrong][path], path), default=None)
        groups[real, "" if real else wrong].append(wrong)
    found = []
    for (real, _), guesses in groups.items():
        seen = set().union(*(pushes[guess] for guess in guesses))
        if len(seen) > 1:
            found.append(WrongPath(tuple(guesses), real, len({place for place, _ in seen}), len(seen)))
    return sorted(found, key=lambda path: (-path.pull_requests, -path.pushes, path.guesses))


def _guess(error: Diagnostic) -> tuple[str, str | None] | None:
    if error.tool or not error.path:
        return None
    real = next(iter(error.candidates), None)
    if error.code == "path-missing":
        return error.path, real
    if error.code == "placeholder-prefix":
        # The file is new, and differs from design to design. It is the directory that is wrong.
        return f"{parent_of(error.path)}/", real and f"{parent_of(real)}/"
    # With nothing like it in the repository, the directory is new and merely undeclared.
    return (f"{parent_of(error.path)}/", real) if error.code == "parent-missing" and real else None
