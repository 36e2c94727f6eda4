"""Runs rules, and turns their problems into findings."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from lld_guard.findings import Finding, Severity, fingerprint, quote
from lld_guard.lld import profiles
from lld_guard.lld.code.snippets import MAX_SNIPPETS
from lld_guard.lld.design import Design
from lld_guard.lld.rule import Problem, Rule, Subject
from lld_guard.results import Tick
from lld_guard.wording import shorten

MAX_FINDINGS_OF_A_RULE = 20
_FURTHER_BATCHES = 2
_MAX_EXCERPT = 500
_ALSO = " Also: "


class Judgement(NamedTuple):
    """What some rules say of one document."""

    path: str
    findings: Sequence[Finding] = ()
    silenced: Sequence[Finding] = ()
    notes: Sequence[str] = ()
    faults: Mapping[str, Counter[str]] = MappingProxyType({})
    """By a finding's fingerprint, the things that it reports. They tell an old error from a new one."""
    excusable: Collection[str] = ()
    """The fingerprints of the findings that become notices if the document already had them."""
    ticks: Sequence[Tick] = ()


def load_files(designs: Sequence[Design], rules: Sequence[Rule[Design]]) -> list[list[str]]:
    """Reads what the rules need in as few batches as it can. Gives what a limit left unread."""

    def files(design: Design, kind: str) -> list[str]:
        asks = (getattr(rule, kind) for rule in rules if design.profile.severity(rule))
        return list(dict.fromkeys(path for ask in asks for path in ask(design)))

    if not designs:
        return []
    repository, needs = designs[0].repository, [files(design, "needs") for design in designs]
    repository.contents.load(needs, [files(design, "searches") for design in designs])
    # Aliases and re-exports lead to more files.
    importing = [design for design in designs if design.code.imports]
    for _ in range(_FURTHER_BATCHES):
        repository.contents.load(
            *([files(each, kind) for each in importing] for kind in ("needs", "searches"))
        )
    repository.load_ignore_rules(path for each in importing for path in each.code.absent_modules())
    repository.search_names(name for design in designs for name in files(design, "names"))
    return [repository.contents.unread(paths) for paths in needs]


def judge(
    design: Design, rules: Iterable[Rule[Subject]], subject: Subject, *, has_work: bool = False
) -> Judgement:
    """`has_work` says that the change carries the design's work."""
    row_errors: dict[int | None, Finding] = {}
    findings, silenced, notes, faults, excusable = [], [], [], {}, set()
    for rule in filter(design.profile.severity, rules):
        seen: set[str] = set()
        keeps_warning = rule.is_about_other_work or design.profile.has_set(rule.code)
        for problem in rule.check(subject):
            finding = _finding(rule, problem, design, has_work)
            if rule.is_capped and finding.fingerprint in seen:
                continue
            if rule.is_capped and len(seen) == MAX_FINDINGS_OF_A_RULE:
                notes.append(
                    f"In {quote(design.path)}, only the first {len(seen)} findings of {quote(rule.code)} "
                    f"are shown."
                )
                break
            faults[finding.fingerprint] = Counter(fingerprint(rule.code, part) for part in _parts(problem))
            is_error, allowed = finding.severity is Severity.ERROR, design.repository.settings.allow.silence
            if design.directives.silence(finding):
                if not is_error or {rule.code, "*"} & {*allowed}:
                    silenced.append(finding)
                    continue
                notes.append(
                    f"{quote(design.path)} may not silence {quote(rule.code)}: it is not in `allow.silence`."
                )
            seen.add(finding.fingerprint)
            if is_error or (finding.severity is Severity.WARNING and not keeps_warning):
                excusable.add(finding.fingerprint)
            if rule.per_row and is_error:
                row_errors[finding.line] = _joined(row_errors.get(finding.line), finding, rule)
            else:
                findings.append(finding)
    return Judgement(design.path, [*row_errors.values(), *findings], silenced, notes, faults, excusable)


def without_old_faults(now: Judgement, before: Judgement) -> Judgement:
    """A fault that the document already had, against the same tree, becomes a notice."""
    old = sum((before.faults[finding.fingerprint] for finding in before.findings), Counter[str]())
    findings = []
    for finding in now.findings:
        is_excusable = finding.fingerprint in now.excusable and finding.severity is not Severity.NOTICE
        if is_excusable and (faults := now.faults[finding.fingerprint]) <= old:
            old -= faults
            message = f"{finding.message} It was so before this change."
            finding = replace(finding, severity=Severity.NOTICE, message=message)
        findings.append(finding)
    return now._replace(findings=findings)


def unweighed(path: str, why: str) -> Judgement:
    return Judgement(path, notes=[f"The code was not held against {quote(path)}, which {why}."])


def notes_on(design: Design, codes: Callable[[], Collection[str]]) -> Iterator[str]:
    """On what was passed over in it, and on its comments to us. `codes` gives those of all rules."""
    path, directives, settings = quote(design.path), design.directives, design.repository.settings
    for line in directives.unknown[:3]:
        yield f"The comment on line {line} of {path} is neither `ignore CODE` nor `profile NAME`."
    for code in sorted({code for code, _ in directives.silences if code not in codes()})[:3]:
        yield f"{path} silences {quote(shorten(code))}, which is no rule."
    if directives.profile and not profiles.may_pick(directives.profile, settings):
        is_known = directives.profile in profiles.profile_names(settings)
        why = "it is not in `allow.profiles`" if is_known else "there is no such profile"
        yield f"{path} may not pick the profile {quote(shorten(directives.profile))}: {why}."
    if sum(passage.kind == "fence" for passage in design.passages) > MAX_SNIPPETS:
        yield f"In {path}, only the first {MAX_SNIPPETS:,} code blocks were checked."
    yield from design.notes


def _joined(first: Finding | None, second: Finding, rule: Rule[Any]) -> Finding:
    """A row gets one error. It tells of the next too, and loses its fix, which would only uncover that."""
    if first is None:
        return second
    also = "" if _ALSO in first.guidance else f"{_ALSO}{second.message}"
    replacement = first.replacement
    if rule.inserts_rows and replacement and second.replacement:
        replacement = f"{second.replacement}\n{replacement}"
    by_path = {part.subject: part for each in (second, first) for part in each.per_path[::-1]}
    parts = tuple(by_path.values())[::-1] if len(by_path) > 1 else ()
    return replace(first, guidance=first.guidance + also, replacement=replacement, fix=None, parts=parts)


def _parts(problem: Problem) -> tuple[str, ...]:
    return problem.parts or (problem.key or problem.subject or "",)


def _finding(rule: Rule[Any], problem: Problem, design: Design, has_work: bool) -> Finding:
    text, profile = design.document.line(problem.line), design.profile
    is_minor = (problem.is_minor or (has_work and rule.is_about_old_code)) and not profile.has_set(rule.code)
    return Finding(
        code=rule.code,
        severity=(None if problem.is_notice or is_minor else profile.severity(rule)) or Severity.NOTICE,
        message=problem.message,
        fingerprint=fingerprint(rule.code, *_parts(problem)),
        guidance=problem.guidance,
        file=design.path,
        line=problem.line,
        subject=problem.subject,
        candidates=problem.candidates,
        replacement=problem.replacement,
        fix=problem.fix,
        excerpt=((problem.line, shorten(text, _MAX_EXCERPT)),) if text.strip() else (),
        parts=tuple(_finding(rule, each, design, has_work) for each in problem.per_path),
    )
