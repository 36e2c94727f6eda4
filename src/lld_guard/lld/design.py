"""A design that has been read and resolved. Rules are given one, and find in it all that they need."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from lld_guard.lld import profiles
from lld_guard.lld.code.plan_code import PlanCode
from lld_guard.lld.markdown.blocks import UnreadableError
from lld_guard.lld.markdown.document import Document
from lld_guard.lld.profiles import Profile
from lld_guard.lld.read.commands import ScriptCall, script_calls
from lld_guard.lld.read.directives import Directives, read_directives
from lld_guard.lld.read.passages import Passage
from lld_guard.lld.read.progress import Progress, read_progress
from lld_guard.lld.read.reading import read_design
from lld_guard.lld.read.requirement_ids import RequirementIds, read_requirement_ids
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.contents import Contents
from lld_guard.lld.resolve.directories import Directories
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.resolve.resolver import Unresolved, resolve_all
from lld_guard.lld.resolve.target import Presence, Target
from lld_guard.lld.select.selection import is_archived
from lld_guard.repo.proposal import Unread
from lld_guard.repo.tree import Tree
from lld_guard.results import PlanState

if TYPE_CHECKING:
    from lld_guard.lld.advice.adviser import Adviser
    from lld_guard.lld.advice.suggestions import Suggester


class Draft(NamedTuple):
    """A document to read."""

    path: str
    content: bytes | Unread
    earlier: bytes | None
    """Its content before this change; None if the change writes it."""
    profile: str | None = None


@dataclass(frozen=True, eq=False)
class Design:
    path: str
    document: Document
    passages: list[Passage]
    progress: Progress
    profile: Profile
    directives: Directives
    targets: list[Target]
    notes: list[str]
    """On what could not be read or resolved."""
    repository: Repository

    @property
    def tree(self) -> Tree:
        return self.repository.tree

    @property
    def contents(self) -> Contents:
        return self.repository.contents

    @cached_property
    def rows(self) -> list[Target]:
        """The targets that claim a change."""
        return [target for target in self.targets if target.is_row]

    @cached_property
    def references(self) -> list[Target]:
        return [each for each in self.targets if not (each.is_row or each.mention.scope.set_aside_by)]

    @cached_property
    def listed(self) -> list[Target]:
        """The rows of the file list, without what tasks and sentences say."""
        return [row for row in self.rows if row.mention.is_listed]

    @cached_property
    def rows_on_line(self) -> Mapping[int, list[Target]]:
        found: defaultdict[int, list[Target]] = defaultdict(list)
        for row in self.rows:
            found[row.line].append(row)
        return found

    @cached_property
    def last_row(self) -> Target | None:
        return next((row for row in reversed(self.listed or self.rows) if row.named), None)

    @cached_property
    def directories(self) -> Directories:
        rows = self.rows if self.profile.is_plan else self.listed
        return Directories(rows, self.tree, need_declaring=self.profile.wants_directory_rows)

    @cached_property
    def code(self) -> PlanCode:
        return PlanCode(self.path, self.passages, self.targets, self.repository)

    @cached_property
    def requirement_ids(self) -> RequirementIds:
        return read_requirement_ids(self.document)

    @cached_property
    def commands(self) -> list[ScriptCall]:
        return script_calls(self.passages)

    @cached_property
    def suggester(self) -> "Suggester":
        """Advice is slow to import, and a sound design needs none."""
        from lld_guard.lld.advice.suggestions import suggester_for

        return suggester_for(self.tree)

    @cached_property
    def adviser(self) -> "Adviser":
        from lld_guard.lld.advice.adviser import Adviser

        return Adviser(self.document, self.rows, self.suggester, self.contents)

    @property
    def state(self) -> PlanState:
        """By its checkboxes. Without any, by whether the files to add, delete or rename show the work."""
        progress = self.progress
        if progress.is_finished or progress.boxes:
            return "done" if progress.is_finished else "in-progress" if progress.count.done else "not-started"
        signs = [
            row.is_there and not (progress.is_new and row.is_on_base)
            if row.creates
            else row.presence is Presence.CARRIED_OUT
            for row in self.rows
            if row.is_sure and row.path and not (row.is_directory or row.mention.hedge)
            if row.change in (ChangeType.ADD, ChangeType.DELETE, ChangeType.RENAME)
        ]
        return "not-started" if not any(signs) else "done" if all(signs) else "in-progress"

    def is_as_on_base(self, target: Target) -> bool:
        """What the design says of a file's text can be checked only until the work on that file starts."""
        is_begun = self.contents.is_edited(target.path) or target.mention.is_ticked
        return target.is_on_base and not target.has_namesake and not is_begun

    def other_version(self, path: str, content: bytes | Unread) -> "Design | None":
        """Under the same profile; None if it cannot be read."""
        draft = Draft(path, content, content if isinstance(content, bytes) else None, self.profile.name)
        return next(iter(read_designs([draft], self.repository)[0]), None)


def read_designs(drafts: Sequence[Draft], repository: Repository) -> tuple[list[Design], dict[str, str]]:
    """Also gives each draft that cannot be read, with the words that complete "The document ..."."""
    unreadable, read = {}, []
    for draft in drafts:
        try:
            reading = read_design(draft.content)
        except UnreadableError as error:
            unreadable[draft.path] = str(error)
            continue
        repository.siblings.learn(draft.path, draft.content, reading.rows)
        directives = read_directives(reading.document)
        profile = profiles.choose(draft.path, reading, draft.profile, directives.profile, repository)
        progress = read_progress(reading, draft.content, draft.earlier, is_archived=is_archived(draft.path))
        read.append((Unresolved(draft.path, reading, progress, profile.paths), profile, directives))
    resolved = resolve_all([each for each, _, _ in read], repository)
    designs = [
        Design(path, reading.document, reading.passages, progress, profile, directives, *found, repository)
        for ((path, reading, progress, _), profile, directives), found in zip(read, resolved, strict=True)
    ]
    return designs, unreadable
