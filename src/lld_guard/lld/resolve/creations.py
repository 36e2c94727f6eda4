"""What a document creates as it goes, and what it may therefore modify."""

from lld_guard.lld.markdown.document import Section
from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.paths import is_glob
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.policy import PathPolicy
from lld_guard.repo.globs import matching
from lld_guard.repo.tree import Tree, ancestors, name_in


class Creations:
    def __init__(self, tree: Tree, policy: PathPolicy) -> None:
        self._tree = tree
        self._policy = policy
        self._certain: set[str] = set()
        """With the directories above them."""
        self._possible: set[str] = set()
        """From words such as "Implement the totals in PATH", which are as often said of an old file."""
        self._by_label: dict[str, Section] = {}
        """From a label such as `Test:`. It makes the file for later tasks, and not for its own."""
        self._directories: set[str] = set()
        """New ones, which a generator or a copy may fill with files that nobody lists."""
        self._moved: dict[str, str] = {}

    def add(self, row: Mention) -> None:
        if not row.path or not row.creates:
            return
        is_certain = row.change is not ChangeType.EITHER or row.is_in_table
        (self._certain if is_certain else self._possible).update((row.path, *ancestors(row.path)))
        if not is_certain and row.strength is Strength.DECLARED:
            self._by_label.setdefault(row.path, row.passage.section)
        if row.renamed_from and self._tree.is_directory(row.renamed_from.path):
            self._moved[row.path] = row.renamed_from.path
        elif (
            row.is_directory
            and (is_certain or row.path in self._by_label)
            and not self._tree.exists(row.path)
        ):
            self._directories.add(row.path)

    def creates_earlier(self, mention: Mention) -> bool:
        """Whether what was added so far makes the path that the mention needs."""
        path, section = mention.subject, mention.passage.section
        if _is_among(mention, self._certain) or self._is_in_new_directory(path):
            return True
        if self._by_label.get(path, section) is not section:
            return True
        if mention.strength is not Strength.DECLARED and _is_among(mention, self._possible):
            return True
        moved = next(filter(self._moved.__contains__, ancestors(path)), None) if self._moved else None
        today = self._moved[moved] + path[len(moved) :] if moved else ""
        return bool(today) and (self._tree.has_match(today) if is_glob(today) else self._tree.exists(today))

    def creates_anywhere(self, mention: Mention) -> bool:
        """A sentence may speak of a file before the task that creates it. A declared row may not."""
        is_made = _is_among(mention, self._certain) or mention.subject in self._by_label
        is_excused = is_made and mention.strength is not Strength.DECLARED
        return is_excused or self._is_in_new_directory(mention.subject)

    def _is_in_new_directory(self, path: str) -> bool:
        return self._policy.allows_shorthand and not self._directories.isdisjoint(ancestors(path))


def _is_among(mention: Mention, created: set[str]) -> bool:
    """A file that was created by its bare name may be in any directory, which is enough for a sentence."""
    path = mention.subject
    is_namesake = mention.strength is not Strength.DECLARED and name_in(path) in created
    return path in created or is_namesake or (is_glob(path) and any(matching(path, created)))
