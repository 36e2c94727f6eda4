"""The table that decides whether a path that should exist, and does not, blocks, warns or passes."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from typing import Literal

from lld_guard.findings import Severity
from lld_guard.lld.markdown.document import Document
from lld_guard.lld.read.hedges import NEGATIONS
from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.paths import USUAL_ROOTS, has_extension, is_glob, is_surely_a_path
from lld_guard.lld.read.progress import Progress
from lld_guard.lld.read.vocabulary import ChangeType, speaks_of_changing, speaks_of_making
from lld_guard.lld.resolve.places import Places
from lld_guard.lld.resolve.policy import PathPolicy
from lld_guard.lld.resolve.target import Target
from lld_guard.patterns import regex
from lld_guard.repo.tree import Tree, ancestors, name_in, parent_of

_ERROR, _WARNING, _NOTICE = Severity


class Case(Enum):
    """The table of certainty. A missing path gets the first case that fits it.

    Each case has what the manual says of it, and its severity. One in doubt is left to the `PathPolicy`.
    """

    FINISHED = "Its task is ticked in an older plan, or the plan is older than the file's removal", None
    ONLY_NAMED = "It is `named` or `run`", None
    SET_ASIDE = (
        "It stands in a sample of code, or under a heading such as Alternatives or Out of scope",
        _NOTICE,
    )
    CITED = (
        "It is `cited`, `linked` or listed as affected with no type. It is a notice unless we can name the "
        "file that was meant, or git shows that it was removed",
        _WARNING,
    )
    PERHAPS_NEW = (
        "The design generates its folder, or it is `stated` and the design seems to make it",
        _NOTICE,
    )
    STATED_DELETE_OR_GLOB = "It is `stated`, and is a glob or is to be deleted", _NOTICE
    STATED = "It is `stated`", _WARNING
    AWAITED = "An open pull request that this one depends on adds it", _WARNING
    UNLISTED = "It may lie in a package that the repository is too large to list", _WARNING
    HEDGED = 'It is hedged, as with "(maybe)", "if needed" or "handled in #52"', "in doubt"
    UNCERTAIN_MARK = "Its type comes from a description, or it may be no file", "in doubt"
    PERHAPS_MADE = 'An earlier task may make it, as "Create the model in PATH" does', "in doubt"
    ELSEWHERE = "It may belong to an example or another repository, or be personal, as `.env` is", "in doubt"
    DECLARED = "It is `declared` as a Modify, Delete or Rename", _ERROR

    def __init__(self, when: str, severity: Severity | Literal["in doubt"] | None) -> None:
        self.when, self._severity = when, severity

    def severity(self, policy: PathPolicy) -> Severity | None:
        return policy.in_doubt if self._severity == "in doubt" else self._severity


# Teams keep these out of git, often by an ignore file that is not in the repository.
_PERSONAL = regex(r"(?:^|/)\.env(?!.*(?:example|sample|template|dist))|\.local(?:\.\w+)?$")
# Under such words, files are those of an example, of the running program or of another repository.
_ANOTHER_PLACE = regex(
    r"for example|example(?: \w+)?:|scenario:|manual (?:test|verif)|data flow|at runtime|dependenc|librar"
    r"|\b(?:in|for|to) (?:the )?(?!(?:the|this|our|same|current)\b)[\w./`-]{1,80} repo(?:sitory)?\b"
)
_ANOTHER_REPOSITORY = regex(
    r"(?i)\b(?:(?:an)?other|separate|external|upstream|sibling|companion|cross"
    r"|[\w.-]{1,40}/[\w.-]{1,40}`?)[ -]"
    r"repo(?:s|sitory|sitories)?\b(?! (?:root|pattern|layer|class))"
)


class Certainty:
    """For one design."""

    def __init__(
        self,
        document: Document,
        targets: Sequence[Target],
        progress: Progress,
        policy: PathPolicy,
        places: Places,
        tree: Tree,
    ) -> None:
        self._document, self._progress, self._policy = document, progress, policy
        self._rows = [target for target in targets if target.is_row]
        self._places, self._tree = places, tree

    def severity(self, target: Target) -> Severity | None:
        mention, tree = target.mention, self._tree
        is_stated = mention.strength is Strength.STATED
        fits = {
            Case.FINISHED: self._is_finished(target),
            Case.ONLY_NAMED: mention.strength in (Strength.NAMED, Strength.RUN),
            Case.SET_ASIDE: mention.scope.set_aside_by,
            Case.CITED: mention.is_in_passing,
            Case.PERHAPS_NEW: not self._generated.isdisjoint(ancestors(target.subject))
            or (is_stated and self._may_be_new(target)),
            Case.STATED_DELETE_OR_GLOB: is_stated
            and (target.change is ChangeType.DELETE or is_glob(target.subject)),
            Case.STATED: is_stated,
            Case.AWAITED: target.is_awaited,
            Case.UNLISTED: tree.is_partial
            and not (
                self._policy.starts_at_root(mention) or self._places.is_settled(target.subject, mention.scope)
            ),
            Case.HEDGED: mention.hedge,
            Case.UNCERTAIN_MARK: _is_uncertain_mark(mention),
            Case.PERHAPS_MADE: self._may_be_made(target),
            Case.ELSEWHERE: _PERSONAL.search(target.subject) or self._may_lie_elsewhere(target),
            Case.DECLARED: True,
        }
        return next(case for case in Case if fits[case]).severity(self._policy)

    def _is_finished(self, target: Target) -> bool:
        """A task that this change ticks is left to `work/`, but a declared path must still exist."""
        progress, mention = self._progress, target.mention
        is_weighed = mention.is_ticked and mention.strength is not Strength.DECLARED
        is_outgrown = bool(target.removal) and (progress.is_finished or not target.is_row)
        return progress.was_ticked_before(mention.task) or (
            not progress.is_new and (is_weighed or is_outgrown)
        )

    def _may_be_new(self, target: Target) -> bool:
        path, tree, line = target.subject, self._tree, self._document.line(target.line)
        if not target.change and path in self._written:
            return True
        # Words such as "add the key to PATH" are said of new files too, as where a plan starts a new tree.
        is_in_new_tree = "/" in path and not tree.exists(path.partition("/")[0])
        has_namesake = tree.endings.ending_in(name_in(path)) or tree.exists(name_in(path))
        return is_in_new_tree and not (has_namesake or speaks_of_changing(line))

    def _may_be_made(self, target: Target) -> bool:
        """By words that suit a new file too, or by a generator in a folder that the design starts."""
        first = self._first_rows.get(target.subject, target).mention
        label = self._document.line(first.line).partition(first.cell)[0]
        is_open = (first.creates and first.strength is Strength.STATED) or speaks_of_making(label)
        if is_open and not first.must_exist and first.change is not ChangeType.ADD:
            return True
        return not self._new_folders.isdisjoint(ancestors(target.subject))

    def _may_lie_elsewhere(self, target: Target) -> bool:
        """Nothing ties the path to this repository, and the document gives it another home."""
        top, slash, _ = target.subject.partition("/")
        if self._tree.exists(top):
            return False
        # Written from the folder above the checkout, every path starts with the repository's name.
        is_led_by_a_name = self._prefixes[top] > 1 and top not in USUAL_ROOTS
        is_told = bool(slash) and (is_led_by_a_name or self._tells_of_another_repository)
        return is_told or bool(_ANOTHER_PLACE.search(target.mention.scope.topic))

    @cached_property
    def _tells_of_another_repository(self) -> bool:
        said = (_ANOTHER_REPOSITORY.search(line) for line in self._document.lines if "repo" in line.lower())
        return any(NEGATIONS.isdisjoint(m.string[: m.start()].lower().split()[-6:]) for m in said if m)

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
        folders = {parent_of(p) for p in self._written if is_glob(p) and not name_in(p).strip("*")}
        return {folder for folder in folders if not self._tree.exists(folder)}


def _is_uncertain_mark(mention: Mention) -> bool:
    named = mention.named_subject
    is_file = named and (
        is_surely_a_path(named.written) or (has_extension(named.path) and mention.is_in_table)
    )
    is_half_a_rename = mention.change is ChangeType.RENAME and not mention.renamed_from
    return not is_file or mention.is_inferred or mention.change is ChangeType.KEEP or is_half_a_rename
