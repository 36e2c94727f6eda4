"""What a row's description says about its file: that it is new, or that it is there already."""

import re

from lld_guard.names import words_in, words_of_name
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_source, is_test

_NEW = regex(r"(?:create|write|introduce|define|scaffold|(?:add )?(?:an? )?new)\b", re.IGNORECASE)
_ADDS_TO_NOTHING = regex(r"add\b(?!.*\b(?:to|in|into)\b)", re.IGNORECASE)
_HAS_A_PAST = regex(r"\b(?:existing|current(?:ly)?|already|instead of|no longer)\b", re.IGNORECASE)
# Only a file that exists can be refactored. A new one may well update, remove or replace something.
_REWORKS = regex(
    r"(?:refactor|rewrite|rework|modify|amend)\b|(?:update|change|extend|fix) (?:to\b|(?:the )?existing\b)",
    re.IGNORECASE,
)
_EXISTING_THING = regex(
    r"\b(?:to|in|into|update|change|edit|fix) (?:the |this |our )?existing "
    r"(?P<thing>[\w`.()-]+(?: (?:class|module|component|file|function|script)\b)?)",
    re.IGNORECASE,
)


def may_be_new(path: str, words: str) -> bool:
    """Whether the words would suit a new file. In source code, "Add a check" speaks of code that exists."""
    if _HAS_A_PAST.search(words):
        return False
    if len(words.split()) <= 1:
        return not words.lower().startswith(("updat", "modif", "refactor", "fix"))
    if _NEW.match(words):
        return not re.search(r"\b(?:to|in|into) (?:the )?[`A-Z]", words)
    return bool(_ADDS_TO_NOTHING.match(words)) and (is_test(path) or not is_source(path))


def calls_it_existing(path: str, words: str) -> str:
    """Those words that treat the file as there already, such as "to the existing Basket class", if any."""
    own = {*words_of_name(path)}
    for match in _EXISTING_THING.finditer(words):
        thing = [word for word in words_in(match["thing"]) if word not in ("class", "module", "component")]
        if not thing or thing == ["file"] or (own and own <= {*thing}):
            return match[0]
    reworks = _REWORKS.match(words)
    # "Rewrite of `old.py`" is about the other file.
    is_of_another = re.match(r"\w+ (?:of|from)\b", words) or re.search(r"\w\.[a-z]{1,4}`", words)
    return reworks[0] if reworks and not is_of_another else ""
