"""What the resolver knows of the repository besides its tree. Files are read late, together and once."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain

from pathspec import GitIgnoreSpec

from lld_guard.decoding import decode
from lld_guard.lld.claims.claim import Claim
from lld_guard.lld.claims.registry import read_claims
from lld_guard.lld.markdown.document import MAX_BYTES, read_document
from lld_guard.lld.markdown.parser import UnreadableError
from lld_guard.lld.resolve.endings import Endings
from lld_guard.repo.proposal import Proposal
from lld_guard.repo.tree import Tree, ancestors, name_in, parent_of

_GENERATED = re.compile(
    r"node_modules|dist|build|target|\.?venv|\.next|\.nuxt|\.svelte-kit|\.terraform|Pods"
    r"|[._]*generated_*|__pycache__"
)
_MAX_IGNORE_FILES = 50
_MAX_IGNORE_LINES = 2000


class Repository:
    """Shared by the documents of one run."""

    def __init__(self, tree: Tree, proposal: Proposal) -> None:
        self.tree = tree
        self._proposal = proposal
        self._ignore_rules: dict[str, GitIgnoreSpec] = {}
        self._claims: dict[str, list[Claim]] = {}

    @cached_property
    def endings(self) -> Endings:
        return Endings(chain(self.tree.files, self.tree.directories))

    @cached_property
    def changed(self) -> set[str]:
        return {change.path for change in self._proposal.changes}

    def read(self, paths: Iterable[str], documents: Collection[str]) -> None:
        """Read the ignore rules that bear on `paths`, and the claims of `documents`, in one batch."""
        folders = sorted({folder for path in paths for folder in ("", *ancestors(path))}, key=len)
        files = (_ignore_file(folder) for folder in folders)
        wanted = [file for file in files if self.tree.exists(file) and file not in self._ignore_rules]
        wanted = wanted[:_MAX_IGNORE_FILES] + [path for path in documents if path not in self._claims]
        contents = self._proposal.read(wanted, MAX_BYTES) if wanted else {}
        for path, content in contents.items():
            content = content if isinstance(content, bytes) else b""
            if path in documents:
                self.remember(path, _claims_in(content))
            else:
                self._ignore_rules[path] = _rules_in(content)

    def remember(self, document: str, claims: list[Claim]) -> None:
        """Keep what a document creates, so that its siblings need not read it again."""
        self._claims.setdefault(document, [claim for claim in claims if claim.creates])

    def creations_of(self, document: str) -> list[Claim]:
        return self._claims.get(document, [])

    def why_absent(self, path: str) -> str:
        """Why a real file at this path would not be in the tree; empty if it would be. `read` comes first."""
        if self._is_ignored(path):
            return "git ignores it"
        first_absent = path[len(self.tree.nearest_directory(path)) :].lstrip("/").partition("/")[0]
        is_folder = first_absent != name_in(path) or parent_of(path) != self.tree.nearest_directory(path)
        return "it is in a generated folder" if is_folder and _GENERATED.fullmatch(first_absent) else ""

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


def _rules_in(content: bytes) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_usable, decode(content).text.splitlines()[:_MAX_IGNORE_LINES]))


def _is_usable(pattern: str) -> bool:
    """git passes over a broken pattern. One with many stars could take hours to match."""
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return len(re.findall(r"\*+", pattern)) <= 4


def _claims_in(content: bytes) -> list[Claim]:
    try:
        return read_claims(read_document(content))
    except UnreadableError:
        return []
