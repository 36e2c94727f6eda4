"""The commit messages of the lineage double as its index: one request lists a hundred of them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from lld_guard.lineage.layout import Origin, is_lineage
from lld_guard.lineage.records import Records
from lld_guard.patterns import regex
from lld_guard.repo.pull import Commit

_MAX_MISTAKES = 50
_TRAILER = regex(r"^([A-Z][A-Za-z-]+): (.*)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class IndexEntry:
    pull: int
    check: str
    revision: int
    snapshot: str
    mistakes: frozenset[str]

    def is_from(self, origin: Origin) -> bool:
        return (self.pull, self.check) == (origin.pull, _one_word(origin.name))


@dataclass(frozen=True, slots=True)
class Listing:
    """What was read of a branch's log."""

    newest: Sequence[Commit] = ()
    own: tuple[Commit, IndexEntry] | None = None
    """The newest commit of the name and pull request that were looked for."""
    is_cut: bool = False
    """Whether a thorough search for it ended at its limit."""

    def mistakes_outside(self, pull: int) -> Counter[str]:
        """How many other pull requests had each fingerprint lately."""
        entries = filter(None, (read_entry(commit.message) for commit in self.newest))
        pairs = {(e.pull, mistake) for e in entries if e.pull != pull for mistake in e.mistakes}
        return Counter(mistake for _, mistake in pairs)


def commit_message(origin: Origin, records: Records, mistakes: Iterable[str], *, skips_ci: bool) -> str:
    """`skips_ci` keeps other CI and deploy apps away. On a pull request it would strand the checks."""
    trailers = {
        "Pull-Request": origin.pull,
        "Check": _one_word(origin.name),
        "Revision": records.state.revision,
        "Record": records.snapshot,
        "Mistakes": " ".join(list(mistakes)[:_MAX_MISTAKES]),
    }
    # Written as #12, the number would put a link in the pull request's timeline for every commit.
    subject = f"Record {records.subject or 'known failures'} of pull request {origin.pull}"
    lines = [f"{subject} [skip ci]" if skips_ci else subject, ""]
    return "\n".join(lines + [f"{key}: {value}" for key, value in trailers.items() if value])


def read_entry(message: str) -> IndexEntry | None:
    trailers = dict(_TRAILER.findall(message))
    try:
        pull, revision = int(trailers["Pull-Request"]), int(trailers["Revision"])
        mistakes = frozenset(trailers.get("Mistakes", "").split())
        entry = IndexEntry(pull, trailers["Check"], revision, trailers["Record"], mistakes)
    except (KeyError, ValueError):
        return None
    return entry if is_lineage(entry.snapshot) and ".." not in entry.snapshot else None


def _one_word(name: str) -> str:
    return quote(name, safe="")
