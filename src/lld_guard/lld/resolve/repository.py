"""What is known of the repository in one run. All but its tree is read in batches, and only at need."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from lld_guard.config.settings import Settings
from lld_guard.decoding import decode
from lld_guard.lld.markdown.document import MAX_BYTES, Document
from lld_guard.lld.read.passages import Passage
from lld_guard.lld.resolve.contents import Contents
from lld_guard.lld.resolve.neighbours import Neighbours, depended_on
from lld_guard.lld.resolve.siblings import Siblings, siblings_of
from lld_guard.patterns import regex
from lld_guard.repo.proposal import Listed, Neighbourhood, Proposal, Removal, Unread
from lld_guard.repo.tree import Tree, ancestors, name_in
from lld_guard.source.modules import Modules

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MAX_SIBLINGS_READ = 200
MAX_PATHS_IN_HISTORY = 100
MAX_NAMES_SEARCHED = 200
_GENERATED = regex(
    r"node_modules|dist|build|target|\.?venv|\.next|\.nuxt|\.svelte-kit|\.terraform|Pods"
    r"|[._]*generated_*|__pycache__"
)
_MAX_IGNORE_FILES = 50
_MAX_IGNORE_LINES = 2000


class Repository:
    """Shared by the designs of one run, whose contents are `designs`."""

    def __init__(
        self,
        proposal: Proposal,
        settings: Settings,
        designs: Mapping[str, bytes | Unread],
        neighbours: Callable[[], Neighbourhood],
    ) -> None:
        self.proposal, self.settings, self.changes = proposal, settings, proposal.changes
        self.first_design = next(iter(designs), "")
        self.tree = Tree(proposal.base, (c.path for c in self.changes if c.kind in ("add", "rename")))
        self.changed = {change.path for change in self.changes}
        self.deleted = {change.path for change in self.changes if change.kind == "delete"}
        self.removals: dict[str, Removal | None] = {}
        """For each path that history was asked about."""
        self.names: dict[str, bool | None] = {}
        """Whether the code has each name that was searched for; None if that could not be told."""
        self.notes: list[str] = []
        self.contents = Contents(proposal)
        self.neighbours = Neighbours(neighbours)
        self._documents = dict(designs)
        self.siblings = Siblings(self._documents, self.tree)
        self._ignore_rules: dict[str, GitIgnoreSpec] = {}

    @cached_property
    def modules(self) -> Modules:
        return Modules(self.tree, self.contents.text)

    def siblings_of(self, path: str, passages: Sequence[Passage]) -> list[str]:
        return siblings_of(path, "\n".join(each.text for each in passages), self.tree, self.changed)

    def depends_on(self, document: Document) -> set[int]:
        """The pull requests that the body or the design names after "Depends on"."""
        return depended_on("\n".join([self.proposal.description, *document.lines]))

    def load_ignore_rules(self, paths: Iterable[str]) -> None:
        """From the base, so that a change cannot excuse its own wrong path."""
        folders = sorted({folder for path in paths for folder in ("", *ancestors(path))}, key=len)
        files = islice(filter(self.tree.in_base, map(_ignore_file, folders)), _MAX_IGNORE_FILES)
        if wanted := [file for file in files if file not in self._ignore_rules]:
            contents = self.proposal.read_base(wanted, MAX_BYTES)
            self._ignore_rules |= {file: _rules_in(content) for file, content in contents.items()}

    def load_siblings(self, families: Iterable[Sequence[str]]) -> None:
        """Of each family, the first few that are not at hand anyway."""
        unread = ([path for path in family if path not in self._documents] for family in families)
        # Those that the proposal changes cost little: on a pull request, they are at hand.
        chosen = (
            p for family in unread for n, p in enumerate(family) if n < MAX_SIBLINGS_READ or p in self.changed
        )
        if wanted := dict.fromkeys(chosen):
            self._documents.update(self.proposal.read(list(wanted), MAX_BYTES))

    def load_history(self, paths: Iterable[str]) -> None:
        new = [path for path in dict.fromkeys(paths) if path not in self.removals]
        if len(new) > (room := MAX_PATHS_IN_HISTORY - len(self.removals)):
            self.notes.append(f"Only {MAX_PATHS_IN_HISTORY} missing paths were looked up in history.")
        if batch := new[:room]:
            self.removals |= {**dict.fromkeys(batch), **self.proposal.removals(batch)}

    def search_names(self, names: Iterable[str]) -> None:
        """On GitHub this downloads the head, so ask only for those in doubt, and for all of them at once."""
        new = [name for name in dict.fromkeys(names) if name not in self.names]
        if len(new) > (room := MAX_NAMES_SEARCHED - len(self.names)):
            self.notes.append(f"Only {MAX_NAMES_SEARCHED} names were searched for in the whole repository.")
        if batch := new[:room]:
            self.names |= {**dict.fromkeys(batch), **self.proposal.find_names(batch)}

    def untouched(self, files: Collection[Listed]) -> set[Listed]:
        """Those that the base has as it had them when their design was written."""
        old_paths = {change.path: change.old_path for change in self.changes if change.old_path}
        asked = {(old_paths.get(design, design), path): (design, path) for design, path in files}
        blobs, base = self.proposal.blobs_when_written(asked) if asked else {}, self.proposal.base
        return {asked[each] for each, blob in blobs.items() if each[1] in base and base[each[1]].blob == blob}

    def has_read(self, documents: Iterable[str]) -> bool:
        return all(map(self._documents.__contains__, documents))

    def why_untracked(self, path: str) -> str:
        """Why a real file at this path would not be in the tree; empty if it would be."""
        if self._is_ignored(path):
            return "git ignores it"
        _, first_absent, inside = self.tree.split_at_absent(path)
        return "it is in a generated folder" if inside and _GENERATED.fullmatch(first_absent) else ""

    def _is_ignored(self, path: str) -> bool:
        """The nearest `.gitignore` that speaks of the path decides."""
        for folder in (*ancestors(path), ""):
            if rules := self._ignore_rules.get(_ignore_file(folder)):
                inside = path[len(folder) :].lstrip("/")
                verdict = rules.check_file(inside if "." in name_in(path) else f"{inside}/").include
                if verdict is not None:
                    return verdict
        return False


def _ignore_file(folder: str) -> str:
    return f"{folder}/.gitignore".lstrip("/")


def _rules_in(content: bytes | Unread) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    def is_usable(pattern: str) -> bool:
        """git passes over a broken pattern. One with many stars could take hours to match."""
        try:
            GitIgnoreSpec.from_lines([pattern])
        except (ValueError, re.error):
            return False
        return len(re.findall(r"\*+", pattern)) <= 4

    lines = decode(content).text.splitlines() if isinstance(content, bytes) else []
    return GitIgnoreSpec.from_lines(filter(is_usable, lines[:_MAX_IGNORE_LINES]))
