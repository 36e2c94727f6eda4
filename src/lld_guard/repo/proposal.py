"""What we know of a repository and of a proposed change to it, wherever it is kept."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

EntryKind = Literal["file", "symlink", "submodule"]
ChangeKind = Literal["add", "modify", "delete", "rename"]


class Entry(NamedTuple):
    """A leaf of a git tree. Directories are implied by the paths below them."""

    kind: EntryKind
    blob: str = ""
    size: int | None = None


@dataclass(frozen=True, slots=True)
class Change:
    path: str
    kind: ChangeKind
    old_path: str | None = None
    """Where a renamed file was."""
    patch: str | None = None
    """The hunks of its unified diff, where they are known."""


@dataclass(frozen=True, slots=True)
class Unread:
    """Stands for the content of a path that was left unread."""

    why: Literal["absent", "symlink", "submodule", "too-large"]


class Proposal(Protocol):
    """A change to a repository: a pull request, or a working tree against its base."""

    @property
    def base(self) -> Mapping[str, Entry]:
        """Every path at the tip of the base branch."""

    @property
    def changes(self) -> Sequence[Change]:
        """What differs from the point where the proposal left the base."""

    @property
    def description(self) -> str:
        """The pull request's body; empty where there is none."""

    @property
    def branch(self) -> str:
        """The name of the proposed branch; empty where there is none."""

    def read(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        """The proposed content of each path. Ask for many at once: a call may cost a request."""

    def read_before(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        """As `read`, at the point where the proposal left the base."""


class CommittedProposal(Proposal, Protocol):
    """A proposal that is a commit, so that it has a tree of its own."""

    @property
    def head(self) -> Mapping[str, Entry]:
        """Every path in the proposed commit."""
