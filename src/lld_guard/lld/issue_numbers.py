"""Which issue a file, a pull request's body or a branch names."""

import re

_NAMED = re.compile(r"(?:^|[^a-z])(?:lld|issue)[-_ #]*(\d{1,9})(?![a-z\d]|-\d\d-\d\d|\.\d)", re.IGNORECASE)
_FOLDER = re.compile(r"^(\d{1,9})-lld\b", re.IGNORECASE)
# Neither a date nor the number of a draft.
_LEADING = re.compile(r"^(?!20\d{6})(\d{1,9})(?![a-z\d]|-\d\d\b|\.\d|[-_](?:draft|final)\.)", re.IGNORECASE)
_REFERENCE = r"(?:(?:issue |lld )?#|lld[- ]|issue |gh-)(\d{1,9})\b"
_IN_BODY = re.compile(
    rf"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|implement(?:s|ed)?)[:*_ ]{{1,6}}"
    rf"((?:\[?{_REFERENCE}(?:, and |, | and )?)+)",
    re.IGNORECASE,
)
_NOT_SAID = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_IN_BRANCH = re.compile(
    r"(?:^|/)#?(\d{1,9})(?:$|/|[-_](?!\d+\b))|(?<![a-z])(?:issues?|lld|gh|fix|feat|feature)[-_/]?(\d{1,9})(?![a-z\d.])",
    re.IGNORECASE,
)
_AUTOMATIC_BRANCHES = ("dependabot/", "renovate/", "release/", "revert-", "gh-readonly-queue/")


def issue_of_file(path: str) -> int | None:
    """In a folder such as `41-lld/`, the number that starts a file's name only counts its drafts."""
    folder, name = ["", *path.split("/")][-2:]
    match = _NAMED.search(name) or _FOLDER.match(folder) or _NAMED.match(folder) or _LEADING.match(name)
    return int(match[1]) if match else None


def issues_implemented(description: str, branch: str) -> set[int]:
    claims = _IN_BODY.finditer(_NOT_SAID.sub(" ", description))
    numbers = {int(number) for claim in claims for number in re.findall(r"\d+", claim[1])}
    if not branch.startswith(_AUTOMATIC_BRANCHES):
        numbers |= {int(match[1] or match[2]) for match in _IN_BRANCH.finditer(branch)}
    return numbers
