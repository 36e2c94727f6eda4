"""An error that the base branch has too, with the same values and no worse, is not the author's."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from lld_guard.blame.places import Edits, jobs_of, without_shard
from lld_guard.findings import Category, Finding, Severity, fingerprint
from lld_guard.logs.findings.fingerprints import steady
from lld_guard.logs.results import TOO_MANY, UNEXPLAINED, UNKNOWN_TOOL
from lld_guard.patterns import regex

MAX_ERRORS = 2000
_SHORTEST_MESSAGE = 5
_SAYS_NO_CAUSE = regex(
    r"(?i)\bexit|\*\*\*|does not say|\babove\b|\b(?:build|check|command|process|task|test)s?\b.*\bfail"
)
_FIGURE_NAME_OR_PATH = regex(r"""\d|(?<!\w)[`'"]\S|\w[./_]\w""")
_LEAVE_IT = "It fails on the base branch too. Leave it, and update this branch once the base is green."


@dataclass(frozen=True, slots=True)
class RedBase:
    """A failed run on the base branch."""

    key: str
    """Names the run's attempt, and how its logs were read."""
    url: str
    errors: tuple[str, ...] = ()
    """A hash for each error in each job."""
    shortfalls: dict[str, float] = field(default_factory=dict)
    """By such a hash: how far a figure was from its threshold."""
    stand_ins: dict[str, list[str]] = field(default_factory=dict)
    """For each cancelled leg of a matrix, the legs that failed. Which of them fails first is chance."""


def red_base(key: str, url: str, findings: Iterable[Finding], cancelled_jobs: Iterable[str]) -> RedBase:
    in_jobs = ((each, job) for each in findings if is_comparable(each) for job in jobs_of(each))
    kept = list(islice(in_jobs, MAX_ERRORS))
    shortfalls = {_hash(each, job): each.shortfall for each, job in kept if each.shortfall}
    failed, cancelled = sorted({job for _, job in kept}), map(without_shard, cancelled_jobs)
    stand_ins = {job: [each for each in failed if _matrix_of(each) == _matrix_of(job)] for job in cancelled}
    return RedBase(key, url, tuple(_hash(each, job) for each, job in kept), shortfalls, stand_ins)


def is_comparable(finding: Finding) -> bool:
    """Two failures with the same vague words may have quite different causes."""
    if finding.severity is not Severity.ERROR or finding.category or finding.code == TOO_MANY:
        return False
    said = finding.message
    is_telling = len(said.split()) >= _SHORTEST_MESSAGE and not _SAYS_NO_CAUSE.search(said)
    names_a_cause = finding.code == UNEXPLAINED and is_telling and _FIGURE_NAME_OR_PATH.search(said)
    return finding.tool != UNKNOWN_TOOL or bool(names_a_cause)


def excuse(
    findings: Iterable[Finding], base: RedBase, edits: Edits, passed_jobs: Collection[str]
) -> Iterator[Finding]:
    """Each job in which it fails here uses up one failure of the base, so no more may fail than there."""
    left = Counter(base.errors)

    def take(finding: Finding, job: str) -> bool:
        stand_ins = (each for each in base.stand_ins.get(job, ()) if each not in passed_jobs)
        for mark in (_hash(finding, each) for each in (job, *stand_ins)):
            if left[mark] and (finding.shortfall or 0) <= base.shortfalls.get(mark, 0):
                left[mark] -= 1
                return True
        return False

    for finding in findings:
        may_be = is_comparable(finding) and not edits.touch(finding)
        if may_be and all(take(finding, job) for job in jobs_of(finding)):
            yield replace(finding, category=Category.BASE, guidance=_LEAVE_IT, link=base.url)
        else:
            yield finding


def _matrix_of(job: str) -> str:
    return job.partition(" (")[0]


def _hash(finding: Finding, job: str) -> str:
    """A fingerprint leaves out the values, and which of a test's assertions failed. An excuse needs both."""
    values = steady(f"{finding.message}\n{finding.detail}") if finding.shortfall is None else ""
    line = (finding.logged_line or finding.line) if finding.test else None
    return fingerprint(finding.fingerprint, job, values, str(line))
