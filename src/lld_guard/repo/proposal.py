"""What we know of a repository and of a proposed change to it, wherever it is kept."""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol, runtime_checkable

DOCUMENT_ENDINGS = (".md", ".mdx", ".markdown", ".rst")
MAX_EDITS = 100
"""Of a design with so many, the first commit is not looked for."""
_MAX_NAME_LENGTH = 200
# As for `git grep`, a word is a run of ASCII letters, digits and underscores.
_ALL_ELSE_TO_SPACES = bytes(n if bytes([n]).isalnum() or n == ord("_") else ord(" ") for n in range(256))

EntryKind = Literal["file", "symlink", "submodule", "folder"]
ChangeKind = Literal["add", "modify", "delete", "rename"]


class Entry(NamedTuple):
    """A leaf of a git tree. Directories are implied by the paths below them.

    Only a tree that is too large to list whole has the kind `folder`: a directory whose inside is unknown.
    """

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

    @property
    def paths(self) -> tuple[str, ...]:
        """Its path, and a renamed file's old one."""
        return (self.path, self.old_path) if self.old_path else (self.path,)


Listed = tuple[str, str]
"""The path of a design, and that of a file which it names."""


class DiffLine(NamedTuple):
    sign: str
    """`+`, `-`, or a space for a line that stays."""
    number: int
    """In the new file. A removed line has that of the line which now stands in its place."""
    text: str


def lines_of(patch: str) -> Iterator[DiffLine]:
    number = 0
    for line in patch.split("\n"):
        if line.startswith("@@"):
            number = max(int(line.partition("+")[2].partition(" ")[0].partition(",")[0]), 1)
        elif line[:1] in ("+", "-", " "):
            yield DiffLine(line[0], number, line[1:].removesuffix("\r"))
            number += line[0] != "-"


def is_searched(path: str) -> bool:
    """A name in a document does not show that the code has it."""
    return not path.lower().endswith(DOCUMENT_ENDINGS)


def is_word(name: str) -> bool:
    return name.isascii() and name.isidentifier() and len(name) <= _MAX_NAME_LENGTH


def words_in(chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
    """The words of one file, a chunk at a time. A word may go on in the next chunk."""
    unfinished = b""
    for chunk in chunks:
        text, _, rest = (unfinished + chunk.translate(_ALL_ELSE_TO_SPACES)).rpartition(b" ")
        unfinished = rest[: _MAX_NAME_LENGTH + 1]
        yield text.split()
    yield [unfinished]


def verdicts(names: Iterable[str], words: Container[bytes], *, is_whole: bool) -> dict[str, bool]:
    """The answer of `find_names`. Only a search of every file shows that a name is absent."""
    found = {name: name.encode() in words for name in filter(is_word, names)}
    return {name: is_found for name, is_found in found.items() if is_found or is_whole}


@dataclass(frozen=True, slots=True)
class Unread:
    """Stands for the content of a path that was left unread."""

    why: Literal["absent", "symlink", "submodule", "too-large"]


@dataclass(frozen=True, slots=True)
class Removal:
    """The commit that took a file away."""

    commit: str
    day: str
    new_path: str | None
    """Its newest name if it was renamed, empty if it was deleted, and None if that is not known."""


@dataclass(frozen=True, slots=True)
class Neighbour:
    """Another open pull request that goes to the same branch."""

    number: int
    is_fork: bool
    head: str
    changes: tuple[Change, ...]
    changed_files: int = 0
    """More than `changes` holds, where the host cut the list."""
    designs: Mapping[str, bytes] = field(default_factory=dict)
    """The content of each design that it adds or edits, by path."""


class Neighbourhood(NamedTuple):
    pulls: tuple[Neighbour, ...] = ()
    note: str = ""
    """A sentence on those that were not read."""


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

    def read_base(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        """As `read`, at the tip of the base branch."""

    def read_before(self, paths: Collection[str], max_bytes: int) -> Mapping[str, bytes | Unread]:
        """As `read`, at the point where the proposal left the base."""

    def patches(self) -> Mapping[str, str | None]:
        """The hunks of each changed file's diff. None for one that is binary, or that the host leaves out."""

    def find_names(self, names: Collection[str]) -> Mapping[str, bool]:
        """Whether any file of the head but a document has each as a word. It leaves out what it cannot tell.

        That includes every name with more than ASCII letters, digits and underscores.
        """

    def blobs_when_written(self, files: Collection[Listed]) -> Mapping[Listed, str]:
        """Ask for the files of all designs at once, as pairs of design and path: a call costs two requests.

        Gives each file's blob just before the design's first commit on the base, or else in that commit,
        where that is known. A design that was moved counts as written by the move.
        """

    def removals(self, paths: Collection[str]) -> Mapping[str, Removal]:
        """How these missing paths went, on the base branch or the proposed one. It may miss some."""


@runtime_checkable
class PartlyListed(Protocol):
    """What a proposal has besides, if its base may hold entries of the kind `folder`."""

    def list_folders(self, folders: Collection[str]) -> None:
        """Put into `base` what lies right inside each folder, in place of the folder's own entry.

        Parents come before their children. Some do not exist, and those past a budget may be left out.
        """
