"""What reading gives: each place that names a file, and what it says of the file."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from lld_guard.findings import quote
from lld_guard.lld.read.hedges import Hedge
from lld_guard.lld.read.passages import Passage, Task
from lld_guard.lld.read.paths import NamedPath
from lld_guard.lld.read.scope import Scope
from lld_guard.lld.read.vocabulary import ChangeType


class Strength(StrEnum):
    """The first two claim a change, and are the design's rows."""

    DECLARED = "declared"
    """The file is marked with a change type."""
    STATED = "stated"
    """A task, a sentence or a list without types says that it changes."""
    CITED = "cited"
    """It is spoken of as existing, as in "see PATH"."""
    LINKED = "linked"
    """A relative link leads to it."""
    RUN = "run"
    """A command runs it."""
    NAMED = "named"
    """It only comes up."""


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """How one table, bullet list or run of headings writes its rows. Only a table has columns."""

    columns: int = 0
    path_column: int = 0
    type_column: int | None = None
    takes_additions: bool = True
    """False for a table whose heading makes every row something else, such as "Files to Delete"."""
    heading_level: int = 0

    @property
    def takes_any_type(self) -> bool:
        """Whether a row can state its own type, and does not get it from the table's heading."""
        return not self.columns or self.type_column is not None

    def write(self, like: str, path: str, change: str, note: str = "") -> str:
        """A new row that can stand beside the line `like`."""
        if not self.takes_additions:
            return Layout().write("- ", path, change)
        if self.heading_level:
            return f"{'#' * self.heading_level} {change}: {quote(path)}"
        margin = re.split(r"[^\s>]", like, maxsplit=1)[0]
        if not self.columns:
            bullet = re.match(r"[\s>]*(?:[-*+]|\d+[.)])\s+", like)
            return f"{bullet[0] if bullet else margin}{change}: {quote(path)}"
        cells = [""] * self.columns
        cells[-1] = note
        cells[self.path_column] = quote(path).replace("|", "\\|")
        if self.type_column is not None:
            cells[self.type_column] = change
        return f"{margin}| {' | '.join(cells)} |"


NO_COLUMNS = Layout()


class Mention(NamedTuple):
    """A line that names several paths gives several. One with no path and no fault is a caption."""

    passage: Passage
    line: int
    cell: str
    """The text that holds the path."""
    scope: Scope
    """What it sits under."""
    named: NamedPath | None = None
    change: ChangeType | None = None
    strength: Strength = Strength.DECLARED
    hedge: Hedge | None = None
    layout: Layout = NO_COLUMNS
    is_listed: bool = False
    """It stands in a file list, and not in a task or sentence."""
    is_directory: bool = False
    renamed_from: NamedPath | None = None
    must_exist: bool = False
    """Whether it says that its path, or a rename's source, is there already."""
    is_alternative: bool = False
    """It is one of "`a` or `b`", of which only one must exist."""
    is_inferred: bool = False
    """Its type comes from a description, such as "Split out of the cart", which may fit a new file too."""
    unknown_type: str | None = None
    fault: str = ""
    """Why no path could be read. It completes "The row ..."."""
    words: str = ""
    """What a row says of its file, besides the path and the type."""
    cited_line: int = 0
    """The furthest line of the file that it points at, or 0. A range points at its start."""
    symbols: tuple[str, ...] = ()
    """The functions and classes that are said to be in the file already."""
    placed_symbols: tuple[str, ...] = ()
    """Those that are said to be in it, with no word on whether they are new."""

    @property
    def task(self) -> Task | None:
        return self.passage.row_tasks.get(self.line, self.passage.task)

    @property
    def is_ticked(self) -> bool:
        return self.task is not None and self.task.is_ticked

    @property
    def is_row(self) -> bool:
        """Whether it claims a change, in a list or in a sentence. The JSON report calls these `rows`."""
        return self.strength in (Strength.DECLARED, Strength.STATED) and not self.scope.set_aside_by

    @property
    def is_in_passing(self) -> bool:
        """Whether it takes the file to exist, and does not say what happens to it."""
        is_only_listed = self.change is None and self.passage.scope.is_affected
        return self.strength in (Strength.CITED, Strength.LINKED) or (
            self.strength is Strength.STATED and is_only_listed
        )

    @property
    def is_in_table(self) -> bool:
        return bool(self.layout.columns) and self.is_listed

    @property
    def named_subject(self) -> NamedPath | None:
        """`subject`, with how it was written."""
        return self.renamed_from or self.named

    @property
    def all_named(self) -> list[NamedPath]:
        """A rename's source, if it has one, and then its own path."""
        return [each for each in (self.renamed_from, self.named) if each]

    @property
    def path(self) -> str:
        """Empty where it has no path inside the repository."""
        return self.named.path if self.named and not self.named.is_outside else ""

    @property
    def subject(self) -> str:
        """The path that may have to exist: a rename's source, or else its own."""
        return self.renamed_from.path if self.renamed_from else self.path

    @property
    def creates(self) -> bool:
        if self.change is ChangeType.RENAME:
            return self.renamed_from is not None
        return self.change in (ChangeType.ADD, ChangeType.EITHER)
