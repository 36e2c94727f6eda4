"""The table that decides whether a path that should exist, and does not, blocks, warns or passes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property

from lld_guard.config.homes import TOOL_FOLDERS
from lld_guard.findings import Severity
from lld_guard.lld.markdown.document import Document
from lld_guard.lld.read.hedges import NEGATIONS
from lld_guard.lld.read.mention import Strength
from lld_guard.lld.read.paths import USUAL_ROOTS, has_extension, is_glob, is_surely_a_path
from lld_guard.lld.read.vocabulary import ChangeType, speaks_of_changing
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.resolve.target import Target
from lld_guard.patterns import regex
from lld_guard.repo.tree import ancestors, name_in, parent_of

_ERROR, _WARNING, _NOTICE = Severity


class Case(Enum):
    """The table of certainty. A missing path gets the first case that fits it.

    Each case has what the manual says of it, its severity in a plan, and its severity in a formal LLD.
    """

    FINISHED = (
        "Its task was ticked before this change, or the plan is older than the file's removal",
        None,
        None,
    )
    UNDONE = (
        "A task that this change ticks in an older plan names it, so that `task-undone` reports it instead",
        None,
        None,
    )
    ONLY_NAMED = "It is `named` or `run`, or is given as the output of a step", None, None
    SET_ASIDE = (
        "It stands in a sample of code, or under a heading such as Alternatives or Out of scope",
        _NOTICE,
        _NOTICE,
    )
    FOREIGN = "It is `cited`, and is a tool's own file or belongs to another repository", _NOTICE, _NOTICE
    PERHAPS_NEW = (
        "The design generates its folder, or it is not `declared` and the design seems to make it",
        _NOTICE,
        _NOTICE,
    )
    STATED_DELETE_OR_GLOB = "It is `stated`, and is a glob or is to be deleted", _NOTICE, _NOTICE
    UNMARKED = "It is `stated`, `cited` or `linked`", _WARNING, _WARNING
    AWAITED = "An open pull request that this one depends on adds it", _WARNING, _WARNING
    PAST_A_LIMIT = "It may lie in a package that the repository is too large to list", _WARNING, _WARNING
    HEDGED = 'It is hedged, as with "(maybe)", "if needed" or "handled in #52"', _WARNING, _ERROR
    UNCERTAIN_MARK = "Its type comes from a description, or it may be no file", _WARNING, _ERROR
    PERHAPS_MADE = 'An earlier task may make it, as "Create the model in PATH" does', _WARNING, _ERROR
    ELSEWHERE = (
        "It may belong to an example or another repository, or be personal, as `.env` is",
        _WARNING,
        _ERROR,
    )
    MARKED = "It is `declared` as a Modify, Delete or Rename", _ERROR, _ERROR

    def __init__(self, when: str, in_plan: Severity | None, in_formal: Severity | None) -> None:
        self.when, self.in_plan, self.in_formal = when, in_plan, in_formal


# Teams keep these out of git, often by an ignore file that is not in the repository.
_PERSONAL = regex(r"(?:^|/)\.env(?!.*(?:example|sample|template|dist))|\.local(?:\.\w+)?$")
# Under such words, files are those of an example or of the running program.
_ILLUSTRATION = regex(r"for example|example(?: \w+)?:|scenario:|manual (?:test|verif)|data flow|at runtime")
_LIBRARIES = regex(r"dependenc|librar|packages")
_ANOTHER_REPOSITORY = regex(
    r"\b(?:(?:an)?other|separate|external|upstream|sibling|companion|cross|[\w.-]{1,40}/[\w.-]{1,40}`?)[ -]"
    r"repo(?:s|sitory|sitories)?\b(?! (?:root|pattern|layer|class))",
    re.IGNORECASE,
)
_IN_A_NAMED_REPOSITORY = regex(
    r"\b(?:in|for|to) (?:the )?(?!(?:the|this|our|same|current)\b)[\w./`-]{1,80} repo(?:sitory)?\b"
)
_MAKES = regex(r"\b(?:create|write|generate|scaffold|split|extract|copy)\b", re.IGNORECASE)
_PART = regex(r"\w\(|\b(?:method|function|field|helper|test|case)s?\b(?![/_.])", re.IGNORECASE)
_ENTRY = regex(r"\b[Tt]he `[^`]{1,200}` (?:line|entry|row|bullet)\b(?! ?\d| point)")
_OUTPUT = regex(r"(?i)[ *_+>-]{0,20}(?:outputs?|deliverables?|produces)[*_]{0,3}:")
_HOME_FOLDER = regex(r"`~/[\w-]+/[\w-]+/")
_MANY_CITED = 4


class Certainty:
    """For one design."""

    def __init__(
        self, document: Document, targets: Sequence[Target], repository: Repository, is_plan: bool
    ) -> None:
        self._document = document
        self._targets = targets
        self._rows = [target for target in targets if target.is_row]
        self._repository = repository
        self._tree = repository.tree
        self._is_plan = is_plan

    def severity(self, target: Target, known: set[Case]) -> Severity | None:
        """`known` has the cases that the resolver has already found to fit."""
        fitting = known.union(self._cases(target))
        case = next(case for case in Case if case in fitting)
        return case.in_plan if self._is_plan else case.in_formal

    def _cases(self, target: Target) -> Iterator[Case]:
        strength, line = target.strength, self._document.line(target.line)[:1000]
        fits = {
            Case.ONLY_NAMED: strength in (Strength.NAMED, Strength.RUN)
            or (strength is Strength.CITED and name_in(target.subject) in self._outputs),
            Case.SET_ASIDE: target.scope.set_aside_by,
            Case.FOREIGN: strength is Strength.CITED
            and (self._cites_another_repository or target.subject.partition("/")[0] in TOOL_FOLDERS),
            Case.STATED_DELETE_OR_GLOB: strength is Strength.STATED
            and (target.change is ChangeType.DELETE or is_glob(target.subject)),
            Case.PERHAPS_NEW: not self._generated.isdisjoint(ancestors(target.subject))
            or (strength in (Strength.STATED, Strength.CITED) and self._may_be_new(target, line)),
            Case.UNMARKED: strength is not Strength.DECLARED,
            Case.HEDGED: target.hedge,
            Case.UNCERTAIN_MARK: _is_uncertain_mark(target),
            Case.PERHAPS_MADE: self._may_be_made(target),
            Case.ELSEWHERE: _PERSONAL.search(target.subject) or self._may_lie_elsewhere(target),
            Case.MARKED: True,
        }
        return (case for case, does_fit in fits.items() if does_fit)

    def _may_be_new(self, target: Target, line: str) -> bool:
        path = target.subject
        if name_in(path) in self._outputs:
            return True
        if (not target.change and path in self._written) or _ENTRY.search(line):
            return True  # In "update the `cart.py` entry", what changes is some list of files.
        # Words such as "add the key to PATH" are said of new files too, as where a plan starts a new tree.
        is_in_new_tree = "/" in path and not self._tree.exists(path.partition("/")[0])
        has_namesake = bool(self._repository.endings.ending_in(name_in(path))) or self._tree.exists(
            name_in(path)
        )
        return (
            target.strength is Strength.STATED
            and is_in_new_tree
            and not (has_namesake or speaks_of_changing(line))
        )

    def _may_be_made(self, target: Target) -> bool:
        """A generator may fill a folder that the design starts. "Create a method in PATH" makes no file."""
        first = self._first_rows.get(target.subject)
        words = self._document.line(first.line) if first and first.change is ChangeType.EITHER else ""
        is_in_new_folder = not self._new_folders.isdisjoint(ancestors(target.subject))
        return is_in_new_folder or (bool(_MAKES.search(words)) and not _PART.search(words))

    def _may_lie_elsewhere(self, target: Target) -> bool:
        """Nothing ties the path to this repository, and the document gives it another home."""
        top, slash, _ = target.subject.partition("/")
        if self._tree.exists(top):
            return False
        if _ILLUSTRATION.search(target.scope.topic) or _IN_A_NAMED_REPOSITORY.search(target.scope.topic):
            return True
        if not slash:
            return top.endswith(".js") and bool(_LIBRARIES.search(target.scope.topic))
        # Written from the folder above the checkout, every path starts with the repository's name.
        return (self._prefixes[top] > 1 and top not in USUAL_ROOTS) or self._tells_of_another_repository

    @cached_property
    def _tells_of_another_repository(self) -> bool:
        said = (_ANOTHER_REPOSITORY.search(line) for line in self._document.lines if "repo" in line.lower())
        return any(
            NEGATIONS.isdisjoint(match.string[: match.start()].lower().split()[-6:])
            for match in said
            if match
        )

    @cached_property
    def _cites_another_repository(self) -> bool:
        cited = {each.path for each in self._targets if each.strength is Strength.CITED and each.is_missing}
        has_other_checkout = any(map(_HOME_FOLDER.search, self._document.lines))
        return len(cited) >= _MANY_CITED and (has_other_checkout or self._tells_of_another_repository)

    @cached_property
    def _first_rows(self) -> dict[str, Target]:
        return {row.path: row for row in reversed(self._rows)}

    @cached_property
    def _prefixes(self) -> Counter[str]:
        """How many real paths follow each first name."""
        parts = (path.partition("/") for path in self._first_rows)
        return Counter(top for top, _, rest in parts if "/" in rest and self._tree.exists(rest))

    @cached_property
    def _written(self) -> set[str]:
        return {row.path for row in self._rows if row.creates}

    @cached_property
    def _new_folders(self) -> set[str]:
        made = (row.path for row in self._rows if row.creates and row.change is not ChangeType.EITHER)
        return {folder for path in made for folder in ancestors(path) if not self._tree.exists(folder)}

    @cached_property
    def _generated(self) -> set[str]:
        folders = {
            parent_of(path) for path in self._written if is_glob(path) and not name_in(path).strip("*")
        }
        return {folder for folder in folders if not self._tree.exists(folder)}

    @cached_property
    def _outputs(self) -> str:
        """The lines that give the results of a step, as in "Output: `research.md`"."""
        return " ".join(filter(_OUTPUT.match, self._document.lines))


def _is_uncertain_mark(target: Target) -> bool:
    named = target.named_subject
    is_file = named and (
        is_surely_a_path(named.written) or (has_extension(named.path) and target.is_in_table)
    )
    is_half_a_rename = target.change is ChangeType.RENAME and not target.renamed_from
    return not is_file or target.is_inferred or target.change is ChangeType.KEEP or is_half_a_rename
