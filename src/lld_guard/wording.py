"""The one way to cut a text, to list values, and to guess what a misspelt word was meant to be."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from lld_guard.findings import quote
from lld_guard.redact import redact

# Comparing takes quadratic time, and no name that we know is longer.
_LONGEST_WORD = 300
_LONGEST_SECRET = 4000
MAX_LISTED = 6


def shorten(text: str, limit: int = 80) -> str:
    """At most `limit` characters, ending in an ellipsis if any were cut."""
    if len(text) > limit:
        # Half a secret would no longer be recognised as one.
        text = redact(text[: limit + _LONGEST_SECRET])
    return text if len(text) <= limit else text[: limit - 1] + "…"


def show(value: str) -> str:
    return quote(shorten(value, 200))


def listing(values: Sequence[str], joint: str = "and", total: int = 0, limit: int = MAX_LISTED) -> str:
    """`a`, `b` and `c`. A long list ends with a count of the rest."""
    shown = [show(value) for value in values[:limit]]
    if rest := max(total, len(values)) - len(shown):
        shown.append(f"{rest:,} more")
    return f" {joint} ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that is most like `word` in any letter case, if their likeness reaches `cutoff`."""
    spellings = {each.lower(): each for each in known}
    matches = get_close_matches(word[:_LONGEST_WORD].lower(), spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """The question as a sentence, or nothing if no known word is near."""
    guess = nearest(word, known, cutoff)
    return f"Did you mean {quote(guess)}?" if guess else ""
