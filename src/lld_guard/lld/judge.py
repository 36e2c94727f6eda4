"""Runs the rules on one document."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, NamedTuple

from lld_guard.config.settings import Settings
from lld_guard.findings import Finding, Severity, fingerprint, quote
from lld_guard.lld.advice.suggestions import Suggester
from lld_guard.lld.advice.wording import listing
from lld_guard.lld.code.modules import Modules
from lld_guard.lld.code.plan_code import PlanCode
from lld_guard.lld.code.snippets import MAX_SNIPPETS
from lld_guard.lld.conformance.brief import DesignSummary, summary_of
from lld_guard.lld.conformance.collisions import Collision, collisions
from lld_guard.lld.conformance.work import Work
from lld_guard.lld.context import Design, Problem, Rule
from lld_guard.lld.markdown.blocks import UnreadableError
from lld_guard.lld.markdown.document import read_document
from lld_guard.lld.read.directives import Directives, read_directives
from lld_guard.lld.read.outline import Task, read_passages
from lld_guard.lld.read.reading import Reading, read_design
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.contents import (
    MAX_FILE_BYTES,
    MAX_FILES_FOR_A_DESIGN,
    MAX_FILES_IN_A_RUN,
    Contents,
)
from lld_guard.lld.resolve.progress import Progress, state_of
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.resolve.resolver import Resolver, settle_all
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.results import PlanState, RowResult, TaskCount
from lld_guard.lld.rules import task_undone
from lld_guard.lld.rules.registry import RULES
from lld_guard.lld.select import profiles
from lld_guard.lld.select.families import is_archived
from lld_guard.wording import shorten

MAX_FINDINGS_OF_A_RULE = 20
_MAX_EXCERPT = 500
_KINDS: tuple[Literal["needs", "searches"], ...] = ("needs", "searches")
_ALSO = " Also: "
_SEARCHED_LESS = (
    "The repository is too large to list whole, so suggestions come only from folders that designs name."
)


@dataclass(slots=True)
class Judgement:
    """All that is kept of a document once it has been judged."""

    path: str
    profile: str
    directives: Directives = field(default_factory=Directives)
    rows: tuple[RowResult, ...] = ()
    tasks: TaskCount = field(default_factory=TaskCount)
    state: PlanState = "not-started"
    summary: DesignSummary = field(default_factory=DesignSummary)
    findings: list[Finding] = field(default_factory=list)
    silenced: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    parts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By fingerprint, the parts of each finding that reports several things."""

    @property
    def has_errors(self) -> bool:
        return any(finding.severity is Severity.ERROR for finding in self.findings)

    def faults_in(self, finding: Finding) -> Counter[str]:
        parts = self.parts.get(finding.fingerprint, ())
        return Counter([fingerprint(finding.code, part) for part in parts] or [finding.fingerprint])


class Draft(NamedTuple):
    """A document to judge."""

    path: str
    content: bytes
    earlier: bytes | None
    """Its content before this change; None if the change writes it."""
    profile: str | None = None


class Judge:
    def __init__(self, repository: Repository, settings: Settings, contents: Contents) -> None:
        self._repository = repository
        self._tree = repository.tree
        self._contents = contents
        self._modules = Modules(repository, contents)
        self._settings = settings
        self._first_design = ""
        self._suggester = Suggester(repository.tree)

    def resolve_all(self, drafts: Sequence[Draft]) -> list[tuple[Design, Judgement] | UnreadableError]:
        """Reads each one and resolves its mentions, or says why it cannot be read."""
        results: list[tuple[Design, Judgement] | UnreadableError] = []
        resolvers = []
        for draft in drafts:
            try:
                design, judgement, resolver = self._read(draft)
            except UnreadableError as error:
                results.append(error)
            else:
                results.append((design, judgement))
                resolvers.append(resolver)
        settle_all(resolvers, self._repository)
        readable = (each for each in results if isinstance(each, tuple))
        for (design, judgement), resolver in zip(readable, resolvers, strict=True):
            judgement.notes += resolver.notes
            if sum(passage.kind == "fence" for passage in design.passages) > MAX_SNIPPETS:
                judgement.notes.append(
                    f"In {quote(design.path)}, only the first {MAX_SNIPPETS:,} code blocks were checked."
                )
            judgement.rows = tuple(map(_as_result, design.rows))
            judgement.summary = summary_of(design.rows, design.progress)
            judgement.tasks, judgement.state = design.progress.count, state_of(design.progress, design.rows)
            judgement.notes += _notes_on_unchecked(design.rows, design.path)
            if self._tree.is_partial and any(row.is_missing for row in design.rows):
                judgement.notes.append(_SEARCHED_LESS)
        return results

    def resolve(self, draft: Draft) -> tuple[Design, Judgement] | None:
        (result,) = self.resolve_all([draft])
        return result if isinstance(result, tuple) else None

    def _read(self, draft: Draft) -> tuple[Design, Judgement, Resolver]:
        path, settings = draft.path, self._settings
        reading = read_design(draft.content)
        is_formal = profiles.is_formal(path, reading.document, reading.rows)
        directives = read_directives(reading.document)
        name = (
            draft.profile
            or (directives.profile if profiles.may_pick(directives.profile, settings) else None)
            or profiles.chosen_by_settings(path, settings)
            or (profiles.detect(reading.rows, self._tree) if is_formal else profiles.PLAN)
        )
        profile = profiles.resolve(name, settings)
        progress = Progress(reading.boxes, _earlier_boxes(draft, reading), is_archived=is_archived(path))
        is_plan = profile.is_plan
        resolver = Resolver(
            self._repository, path, reading, progress, is_plan=is_plan, is_formal=is_formal and not is_plan
        )
        code = PlanCode(
            reading.passages,
            resolver.targets,
            lambda: resolver.siblings,
            self._repository,
            self._contents,
            self._modules,
        )
        shared = self._tree, self._suggester, self._contents, code, partial(self._collisions, path, resolver)
        design = Design(
            path, reading.document, reading.passages, resolver.targets, progress, profile, *shared
        )
        return design, Judgement(path, name, directives, notes=self._notes_on(directives, path)), resolver

    def _collisions(self, path: str, resolver: Resolver) -> Iterator[Collision]:
        """Collisions of the change's code are reported once, on the first design."""
        repository = self._repository
        self._first_design = self._first_design or path
        changes = repository.changes if path == self._first_design else ()
        return collisions(resolver.rows, changes, repository.neighbours, resolver.depends_on)

    def check_all(self, designs: Sequence[tuple[Design, Judgement]]) -> None:
        """The files that their rules need are read in one batch, or two if there is code."""
        needs = [_files(design, "needs") for design, _ in designs]
        self._contents.load(needs, [_files(design, "searches") for design, _ in designs])
        # Aliases and re-exports lead to more files.
        with_imports = [design for design, _ in designs if design.code.uses]
        self._contents.load(*([_files(design, kind) for design in with_imports] for kind in _KINDS))
        self._repository.load_ignore_rules(
            path for each in with_imports for path in each.code.absent_modules()
        )
        for (design, judgement), paths in zip(designs, needs, strict=True):
            self.check(design, judgement)
            unread = self._contents.unread(paths)
            blocks = sum(bool(each.language or each.is_quotation) for each in design.code.snippets)
            judgement.summary = judgement.summary._replace(code_blocks=blocks, unread=tuple(unread))
            if unread:
                judgement.notes.append(
                    f"For {quote(design.path)}, nothing was looked up in {listing(unread, 'or', limit=3)}. "
                    f"Files of up to {MAX_FILE_BYTES // 1000} kB are read: {MAX_FILES_FOR_A_DESIGN} for a "
                    f"design, and {MAX_FILES_IN_A_RUN} in all."
                )

    def check_ticks(self, design: Design, judgement: Judgement) -> None:
        """An archived plan answers for nothing else."""
        rule = task_undone.RULE
        if rule.code in design.profile.severities and rule.needs:
            self._contents.load([list(rule.needs(design))], [[]])
            judgement.findings += self._unsilenced(rule, task_undone.check(design), design, judgement)

    def check(self, design: Design, judgement: Judgement) -> None:
        row_errors: dict[int | None, Finding] = {}
        for rule in RULES.values():
            if rule.check and rule.code in design.profile.severities:
                for finding in self._unsilenced(rule, rule.check(design), design, judgement):
                    if rule.per_row and finding.severity is Severity.ERROR:
                        first = row_errors.get(finding.line)
                        row_errors[finding.line] = _joined(first, finding, inserts_rows=rule.inserts_rows)
                    else:
                        judgement.findings.append(finding)
        judgement.findings[:0] = row_errors.values()

    def check_finished(self, design: Design, judgement: Judgement) -> None:
        """The code may have outgrown anything that it says, except a tick for a file that was never made."""
        if task_undone.RULE.code in design.profile.severities:
            never_made = (t for t in design.targets if t.is_undone and t.change is ChangeType.ADD)
            problems = task_undone.of_files(design, never_made)
            judgement.findings += self._unsilenced(task_undone.RULE, problems, design, judgement)

    def check_work(self, design: Design, work: Work, judgement: Judgement) -> None:
        for rule in RULES.values():
            if rule.check_work and rule.code in design.profile.severities:
                judgement.findings += self._unsilenced(rule, rule.check_work(design, work), design, judgement)

    def _unsilenced(
        self, rule: Rule, problems: Iterable[Problem], design: Design, judgement: Judgement
    ) -> list[Finding]:
        findings: list[Finding] = []
        seen = set()
        for problem in problems:
            if rule.is_capped and problem.key and problem.key in seen:
                continue
            seen.add(problem.key)
            if rule.is_capped and len(findings) == MAX_FINDINGS_OF_A_RULE:
                judgement.notes.append(
                    f"In {quote(design.path)}, only the first {len(findings)} findings of "
                    f"{quote(rule.code)} are shown."
                )
                break
            finding = _finding(rule, problem, design)
            if problem.parts[1:]:
                judgement.parts[finding.fingerprint] = problem.parts
            if not judgement.directives.silence(finding):
                findings.append(finding)
            elif finding.severity is not Severity.ERROR or {rule.code, "*"} & {*self._settings.allow.silence}:
                judgement.silenced.append(finding)
            else:
                findings.append(finding)
                judgement.notes.append(
                    f"{quote(design.path)} may not silence {quote(rule.code)}: it is not in `allow.silence`."
                )
        return findings

    def _notes_on(self, directives: Directives, path: str) -> list[str]:
        notes = [
            f"The comment on line {line} of {quote(path)} is neither `ignore CODE` nor `profile NAME`."
            for line in directives.unknown[:3]
        ]
        unknown = sorted({code for code, _ in directives.silences} - RULES.keys())
        notes += [f"{quote(path)} silences {quote(shorten(code))}, which is no rule." for code in unknown[:3]]
        if directives.profile and not profiles.may_pick(directives.profile, self._settings):
            is_known = directives.profile in profiles.profile_names(self._settings)
            why = "it is not in `allow.profiles`" if is_known else "there is no such profile"
            notes.append(
                f"{quote(path)} may not pick the profile {quote(shorten(directives.profile))}: {why}."
            )
        return notes


def _notes_on_unchecked(rows: list[Target], path: str) -> list[str]:
    by_reason: dict[str, dict[str, None]] = {}
    for row in rows:
        if row.unchecked:
            by_reason.setdefault(row.unchecked, {})[row.subject] = None
    return [
        f"In {quote(path)}, {listing(list(paths))} could not be checked: {reason}."
        for reason, paths in by_reason.items()
    ]


def _earlier_boxes(draft: Draft, reading: Reading) -> list[Task] | None:
    if draft.earlier is None or draft.earlier == draft.content:
        return None if draft.earlier is None else reading.boxes
    try:
        return read_passages(read_document(draft.earlier))[1]
    except UnreadableError:
        return []


def _files(design: Design, kind: Literal["needs", "searches"]) -> list[str]:
    asks = (getattr(rule, kind) for rule in RULES.values() if rule.code in design.profile.severities)
    return list(dict.fromkeys(path for ask in asks if ask for path in ask(design)))


def _joined(first: Finding | None, second: Finding, *, inserts_rows: bool) -> Finding:
    """A row gets one error. It tells of the next too, and loses its fix, which would only uncover that."""
    if first is None:
        return second
    also = "" if _ALSO in first.guidance else f"{_ALSO}{second.message}"
    replacement = first.replacement
    if inserts_rows and replacement and second.replacement:
        replacement = f"{second.replacement}\n{replacement}"
    by_path = {part.subject: part for each in (second, first) for part in each.per_path[::-1]}
    parts = tuple(by_path.values())[::-1] if len(by_path) > 1 else ()
    return replace(first, guidance=first.guidance + also, replacement=replacement, fix=None, parts=parts)


def _as_result(row: Target) -> RowResult:
    path = row.named.path if row.named else None
    return RowResult(
        row.line,
        path,
        row.change and row.change.value,
        row.is_directory,
        "declared" if row.is_sure else "stated",
    )


def _finding(rule: Rule, problem: Problem, design: Design) -> Finding:
    text = design.document.line(problem.line)
    return Finding(
        code=rule.code,
        severity=Severity.NOTICE if problem.is_notice else design.profile.severities[rule.code],
        message=problem.message,
        fingerprint=fingerprint(rule.code, *problem.parts or [problem.key or problem.subject or ""]),
        guidance=problem.guidance,
        file=design.path,
        line=problem.line,
        subject=problem.subject,
        candidates=problem.candidates,
        replacement=problem.replacement,
        fix=problem.fix,
        excerpt=((problem.line, shorten(text, _MAX_EXCERPT)),) if text.strip() else (),
        parts=tuple(_finding(rule, each, design) for each in problem.per_path),
    )
