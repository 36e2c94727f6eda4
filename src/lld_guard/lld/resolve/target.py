"""What the resolver found for a mention. Rules and advice read this, and do not look the mention up again."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from lld_guard.findings import Severity
from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.paths import NamedPath
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.neighbours import OtherWork
from lld_guard.repo.proposal import Removal


class Presence(Enum):
    THERE = auto()
    """The tip of the base branch has it, or this change adds it."""
    CREATED = auto()
    """The design creates it, or a sibling does."""
    CARRIED_OUT = auto()
    """It was to be deleted or renamed, and has been."""
    AMBIGUOUS = auto()
    UNCHECKED = auto()
    NOT_NEEDED = auto()
    """It is not there, and the design does not say that it is."""
    MISSING = auto()


class Target(NamedTuple):
    mention: Mention
    """With paths that start at the repository's root, however they were written."""
    presence: Presence = Presence.NOT_NEEDED
    """Of `subject`."""
    severity: Severity | None = None
    """How much it matters that it is missing, by the table of certainty."""
    is_there: bool = False
    """Whether `path` exists. For a rename, that is the new name."""
    is_on_base: bool = False
    could_be: tuple[str, ...] = ()
    """The real paths that it could mean, where nothing tells them apart."""
    has_namesake: bool = False
    """It was written short, and another file ends in the same way."""
    unchecked: str = ""
    """Why the tree cannot say whether the path exists, as in "git ignores it"."""
    removal: Removal | None = None
    """The commit that took it away."""
    is_deleted_here: bool = False
    """The base has it, and this very change deletes it."""
    added_by: OtherWork | None = None
    """It is missing, and another open pull request adds it or plans to."""
    is_awaited: bool = False
    """That pull request really adds it, and this one says that it depends on it."""

    @property
    def is_missing(self) -> bool:
        return self.presence is Presence.MISSING

    @property
    def is_sure(self) -> bool:
        """Whether it is declared, and nothing casts doubt on that."""
        is_doubted = self.is_missing and self.severity is not Severity.ERROR
        return self.mention.strength is Strength.DECLARED and not is_doubted

    # Nearly every rule asks these of the mention.

    @property
    def line(self) -> int:
        return self.mention.line

    @property
    def named(self) -> NamedPath | None:
        return self.mention.named

    @property
    def path(self) -> str:
        return self.mention.path

    @property
    def subject(self) -> str:
        return self.mention.subject

    @property
    def change(self) -> ChangeType | None:
        return self.mention.change

    @property
    def creates(self) -> bool:
        return self.mention.creates

    @property
    def is_directory(self) -> bool:
        return self.mention.is_directory

    @property
    def is_row(self) -> bool:
        return self.mention.is_row


def first_of_each_path(targets: Iterable[Target]) -> list[Target]:
    first: dict[str, Target] = {}
    for target in targets:
        first.setdefault(target.subject, target)
    return list(first.values())
