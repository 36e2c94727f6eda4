"""Who owns a path, by the rules that GitHub documents for CODEOWNERS."""

import re
from collections.abc import Container

from codeowners import CodeOwners

MAX_OWNERS_BYTES = 3 * 1024 * 1024
MAX_COMPARISONS = 500_000
_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_OWNER = re.compile(r"@[\w-]+(?:/[\w.-]+)?|[^@]+@[\w-]+(?:\.[\w-]+)+")
# Negation, character ranges and an escaped `#` work in .gitignore, but not here.
_UNSUPPORTED = re.compile(r"^!|^\\#|(?<!\\)[\[\]]")
# The library takes a space in a path for a slash, so it is given another sign.
_SPACE = "\N{OPEN BOX}"


def owners_file(paths: Container[str]) -> str | None:
    """Only the first that exists is used."""
    return next((place for place in _PLACES if place in paths), None)


class Owners:
    def __init__(self, text: str) -> None:
        rules = list(filter(None, map(_valid_rule, text.splitlines())))
        self._rules = CodeOwners("\n".join(rules))
        self.max_paths = MAX_COMPARISONS // max(len(rules), 1)
        """How many to ask about, since each is tried against every rule."""

    def of(self, path: str) -> list[str]:
        """Those of the last rule that matches."""
        return [owner for _, owner in self._rules.of(path.replace(" ", _SPACE))]


def _valid_rule(line: str) -> str:
    """Without its comment. GitHub skips an invalid line, which the library would keep or refuse."""
    words = re.split(r"(?:^|\s)#", line.replace("\\ ", _SPACE), maxsplit=1)[0].split()
    is_valid = words and not _UNSUPPORTED.search(words[0]) and all(map(_OWNER.fullmatch, words[1:]))
    return " ".join(words) if is_valid else ""
