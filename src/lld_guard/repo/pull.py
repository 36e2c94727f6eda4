"""A pull request, its commits and its comments as plain values, whoever hosts them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Pull:
    number: int
    head: str
    base_branch: str
    head_branch: str
    body: str = ""
    labels: frozenset[str] = frozenset()
    changed_files: int = 0
    created_at: str = ""
    """ISO 8601 in UTC, like `Commit.date`, so that the two compare as text."""
    is_fork: bool = False
    """Also true once the fork is deleted."""
    is_open: bool = True
    review_comments: int = 0
    author: str = ""
    """Empty for a deleted user."""
    stack_base: str = ""

    @property
    def trunk(self) -> str:
        """The branch that it ends up in. In a stack, `base_branch` is only the layer below."""
        return self.stack_base or self.base_branch


@dataclass(frozen=True, slots=True)
class Commit:
    sha: str
    parents: tuple[str, ...]
    message: str
    date: str = ""
    paths: tuple[str, ...] | None = None
    """Every path it touches, old names of renames too; None where that is not known in full."""


@dataclass(frozen=True, slots=True)
class Comment:
    id: int
    author: str
    """Empty for a deleted user."""
    body: str
    is_bot: bool = False
    is_edited: bool = False
    """Changed later than a few seconds after it was posted."""
