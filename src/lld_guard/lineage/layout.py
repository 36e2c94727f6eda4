"""Where records go. No name from a document or a pull request reaches a path unfiltered."""

import re
from dataclasses import dataclass

from lld_guard.config.settings import LINEAGE_FOLDER
from lld_guard.findings import fingerprint
from lld_guard.lld.select.identity import label_of
from lld_guard.results import DocumentResult

LINEAGE_BRANCH = "lld-guard/lineage"
ACTIVE_FOLDER = f"{LINEAGE_FOLDER}/active"
DESIGN_NAME = "design"
LOGS_NAME = "ci"
MAX_DRAFTS = 20
_MAX_SLUG = 60


@dataclass(frozen=True, slots=True)
class Origin:
    """Whose history a record belongs to: one name, on a pull request or on a local branch."""

    name: str
    pull: int | None = None
    branch: str = ""

    @property
    def _place(self) -> str:
        return f"pr-{self.pull}" if self.pull is not None else f"local-{slug(self.branch or 'HEAD')}"

    @property
    def folder(self) -> str:
        """For tool output, and whatever else belongs to no document."""
        return f"{self._place}-{slug(self.name)}"

    def document_folder(self, document: DocumentResult) -> str:
        folder = f"{slug(label_of(document.path))}-lld"
        # Two names that check one document would otherwise write the same files.
        return folder if self.name == DESIGN_NAME else f"{folder}-{slug(self.name)}"

    def event_path(self, folder: str, kind: str, revision: int, sha: str) -> str:
        return _path(folder, f"{kind}-{self._place}-{revision:03}-{slug(sha[:7])}.json")


def draft_path(folder: str, draft: int, sha: str) -> str:
    """Without the ending: a draft is a `.md` and a `.json`."""
    return _path(folder, f"validation-errors-draft{draft:03}-{slug(sha[:7])}")


def is_lineage(path: str) -> bool:
    return path.startswith(f"{LINEAGE_FOLDER}/")


def slug(name: str) -> str:
    """A file name that every system accepts. Names that had to be changed stay apart by a hash."""
    safe = re.sub(r"[^A-Za-z0-9_]+", "-", name)[:_MAX_SLUG].strip("-")
    return safe if safe == name and name else f"{safe}-{fingerprint(name)[:6]}".lstrip("-")


def _path(folder: str, name: str) -> str:
    # Folder names also come back from stored state.
    is_safe = re.fullmatch(r"[A-Za-z0-9_-]+", folder)
    return f"{ACTIVE_FOLDER}/{folder if is_safe else slug(folder)}/{name}"
