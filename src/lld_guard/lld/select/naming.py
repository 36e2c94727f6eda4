"""The designs that a pull request names, in its body or by its branch."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from lld_guard.lld.markdown.inline import CODE_SPAN, without_code
from lld_guard.lld.select.identity import DATE, KEY, QUANTITY, feature_of, issue_of_file, key_of_file
from lld_guard.patterns import regex
from lld_guard.repo.tree import composed, name_in

_VERB = r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|implement(?:s|ed)?)[:*_ ]{1,6}"
_IMPLEMENTS = regex(r"(?i)\bimplement")
_ISSUE = r"(?:(?:issue |lld )?#|lld[- ]|issue |gh-)(\d{1,9})\b"
_TICKET = rf"(?:https?://\S{{1,200}}?/(?:browse|issue)/)?({KEY})"
_REFERENCE = regex(f"{_ISSUE}|{_TICKET}", re.IGNORECASE)
_REFERENCES = regex(
    rf"{_VERB}((?:\[?(?:{_REFERENCE.pattern})(?:\](?:\([^\s()]*\))?)?(?:, and |, | and )?)+)", re.IGNORECASE
)
_FEATURE = regex(rf"{_VERB}(?:(?:the )?(?:feature|change|spec) )?`?(\w+[-_][\w-]+)", re.IGNORECASE)
_NOT_SAID = regex(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)", re.DOTALL)
_WORD = regex(r"""[^\s`'"<>()\[\]*|,;]+""")
_ISSUE_IN_BRANCH = regex(
    r"(?:^|/)#?(\d{1,9})(?:$|/|[-_](?!\d+\b))"
    r"|(?<![a-z])(?:issues?|lld|gh|fix|feat|feature)[-_/]?(\d{1,9})(?![a-z\d.])",
    re.IGNORECASE,
)
_KEY_IN_BRANCH = regex(rf"(?<![a-z\d])(?=({KEY}))", re.IGNORECASE)
_AUTOMATIC_BRANCHES = ("dependabot/", "renovate/", "release/", "revert-", "gh-readonly-queue/")
_MAX_PATH = 1000


def closed_by(description: str, designs: list[str]) -> list[str]:
    """Those that the body closes. "Implements" is also said of one part of a plan."""
    return Naming(_IMPLEMENTS.sub("", description), "").among(designs)


class Naming:
    def __init__(self, description: str, branch: str) -> None:
        said = _NOT_SAID.sub(" ", description)
        branch = "" if branch.startswith(_AUTOMATIC_BRANCHES) else branch
        references = [
            reference
            for claim in _REFERENCES.finditer(without_code(said))
            for reference in _REFERENCE.finditer(claim[1])
        ]
        self._issues = {int(reference[1]) for reference in references if reference[1]}
        self._keys = {reference[2] for reference in references if reference[2]}
        self._keys.update(_KEY_IN_BRANCH.findall(branch))
        self._branch = _plain(name_in(branch))
        self._branch_issues = set(_issues_in(branch))
        self._features = set(map(_plain, _FEATURE.findall(said)))
        self.paths = set(_paths_in(said))

    @property
    def is_explicit(self) -> bool:
        """Whether it has more to go by than the branch's name, which any feature might share."""
        has_path = any(path.endswith(".md") for path in self.paths)
        return has_path or bool(self._issues or self._branch_issues or self._keys or self._features)

    def among(self, designs: list[str]) -> list[str]:
        """The branch `002-cart` of the feature `specs/002-cart/` says nothing of issue 2."""
        is_feature_branch = any(_feature_name(path) == self._branch != "" for path in designs)
        issues = self._issues if is_feature_branch else self._issues | self._branch_issues
        return [path for path in designs if issue_of_file(path) in issues or self._names(path)]

    def mentioned(self, designs: list[str]) -> list[str]:
        """By their path or their feature's, or by a link to either."""
        return [path for path in designs if composed(path) in self.paths or feature_of(path) in self.paths]

    def _names(self, path: str) -> bool:
        if (feature := _feature_name(path)) and (feature == self._branch or feature in self._features):
            return True
        key = key_of_file(path)
        # Where neither side has capitals it may be any word with a number, so the whole name must agree.
        is_key = key.isupper() or key.upper() in self._keys or _plain(name_in(path)[:-3]) == self._branch
        return is_key and any(key.upper() == named.upper() for named in self._keys)


def _issues_in(branch: str) -> Iterator[int]:
    branch = DATE.sub("date", branch)
    for match in _ISSUE_IN_BRANCH.finditer(branch):
        group = match.lastindex or 0
        is_explicit = re.search("issue|lld|gh|#", match[0], re.IGNORECASE)
        if is_explicit or not QUANTITY.match(branch, match.start(group)):
            yield int(match[group])


def _paths_in(text: str) -> Iterator[str]:
    """A link's path may start after any slash, since a branch's name can hold slashes too."""
    for word in (*_WORD.findall(text), *(span["code"] for span in CODE_SPAN.finditer(text))):
        if len(word) <= _MAX_PATH and ("/" in word or "." in word or "\\" in word):
            path = composed(unquote(re.split(r"[#?]|:\d", word)[0])).replace("\\", "/")
            names = [
                name for name in path.lstrip("@").rstrip(".:!").split("/") if name not in ("", ".", "..")
            ]
            is_link = "://" in word or names[:1] in (["blob"], ["tree"])
            yield from ("/".join(names[start:]) for start in range(len(names) if is_link else bool(names)))


def _feature_name(path: str) -> str:
    return _plain(name_in(feature_of(path)))


def _plain(name: str) -> str:
    return DATE.sub("", name).lower().replace("_", "-").strip("-")
