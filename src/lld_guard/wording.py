"""The one way to cut a text, and the one way to guess what a misspelt word was meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches

from lld_guard.findings import quote
from lld_guard.redact import redact

# Comparing takes quadratic time, and no name that we know is longer.
_LONGEST_WORD = 300
_LONGEST_SECRET = 4000


def shorten(text: str, limit: int = 80) -> str:
    """At most `limit` characters, ending in an ellipsis if any were cut."""
    if len(text) > limit:
        # Half a secret would no longer be recognised as one.
        text = redact(text[: limit + _LONGEST_SECRET])
    return text if len(text) <= limit else text[: limit - 1] + "…"


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that is most like `word` in any letter case, if their likeness reaches `cutoff`."""
    spellings = {each.lower(): each for each in known}
    matches = get_close_matches(word[:_LONGEST_WORD].lower(), spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """The question as a sentence, or nothing if no known word is near."""
    guess = nearest(word, known, cutoff)
    return f"Did you mean {quote(guess)}?" if guess else ""
