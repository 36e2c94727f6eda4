"""The result of one run, from which every format and template is made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal

from lld_guard.breaker.verdict import Verdict
from lld_guard.errors import ExitCode
from lld_guard.findings import CHECK_WEAKENED, UNEARNED, Category, Finding, How, Severity, Waiver, distinct
from lld_guard.logs.results import LogResult
from lld_guard.redact import redact, redacted
from lld_guard.results import DesignResult

FailOn = Literal["error", "warning", "never"]

_BLOCKING: dict[FailOn, tuple[Severity, ...]] = {
    "error": (Severity.ERROR,),
    "warning": (Severity.ERROR, Severity.WARNING),
    "never": (),
}
_CAUSES = {
    Category.INFRASTRUCTURE: "the infrastructure",
    Category.BASE: "the base branch",
    Category.FLAKY: "a flaky test",
}
_RANK = {severity: rank for rank, severity in enumerate(Severity)}


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    NEEDS_HUMAN = "needs-human"
    SKIPPED = "skipped"
    ERROR = "error"


_EXIT_CODES = {
    Status.FAIL: ExitCode.FINDINGS,
    Status.NEEDS_HUMAN: ExitCode.BREAKER_OPEN,
    Status.ERROR: ExitCode.COULD_NOT_CHECK,
}


@dataclass(frozen=True, slots=True)
class Resolved:
    """An error that an earlier push had and the head has not."""

    code: str
    file: str | None
    path: str | None
    how: How
    test: str | None = None


@dataclass(frozen=True, slots=True)
class Report:
    findings: tuple[Finding, ...] = ()
    """Errors first, secrets redacted, without the waived ones."""
    design: DesignResult | None = None
    log: LogResult | None = None
    notes: tuple[str, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    waived: tuple[tuple[Finding, Waiver], ...] = ()
    fail_on: FailOn = "error"
    verdict: Verdict | None = None
    """None where no history is kept."""
    lineage: str | None = None
    """Where this attempt's record is."""
    resolved: tuple[Resolved, ...] = ()
    has_unproven: bool = False
    """Whether a test that failed earlier has not been seen to pass."""
    error: str | None = None
    """Why nothing could be checked."""
    recheck: str = "lld-guard check"
    """The command that checks the same designs again."""

    @classmethod
    def of(
        cls, result: DesignResult | LogResult, waivers: Sequence[Waiver] = (), fail_on: FailOn = "error"
    ) -> "Report":
        """Every way out starts here, so this is where the secrets in a result are redacted."""
        result = redacted(replace(result, findings=tuple(map(_without_secret_fix, result.findings))))
        findings = (part for each in result.findings for part in _split_by(waivers, each))
        ranked = sorted(findings, key=lambda finding: (_RANK[finding.severity], finding.category is not None))
        pairs = [(f, next((w for w in waivers if w.covers(f)), None)) for f in distinct(ranked)]
        return cls(
            findings=tuple(finding for finding, waiver in pairs if not waiver),
            design=result if isinstance(result, DesignResult) else None,
            log=result if isinstance(result, LogResult) else None,
            notes=result.notes,
            waivers=tuple(waivers),
            waived=tuple((finding, waiver) for finding, waiver in pairs if waiver),
            fail_on=fail_on,
        )

    @classmethod
    def failed(cls, message: str) -> "Report":
        return cls(error=redact(message))

    def with_notes(self, *notes: str) -> "Report":
        return replace(self, notes=tuple(dict.fromkeys((*self.notes, *map(redact, notes)))))

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    @property
    def blocking(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity in _BLOCKING[self.fail_on])

    @property
    def doubts(self) -> tuple[Finding, ...]:
        """The warnings that a pass is not earned."""
        return tuple(f for f in self.findings if f.code in UNEARNED and f.severity is Severity.WARNING)

    @property
    def other_causes(self) -> list[Category]:
        """If something blocks and none of it is the author's: whose it is."""
        categories = {finding.category for finding in self.blocking}
        return [] if None in categories else [category for category in Category if category in categories]

    @property
    def other_causes_in_words(self) -> str:
        return " and ".join(_CAUSES[cause] for cause in self.other_causes)

    @property
    def instruction_if_not_own(self) -> str:
        """What to do when nothing that blocks is the author's; empty otherwise."""
        causes = self.other_causes_in_words
        is_base = Category.BASE in self.other_causes
        what = "update the branch once the base is green" if is_base else "run it again"
        return causes and f"The cause is {causes}, not this change. Do not change the code: {what}."

    @property
    def status(self) -> Status:
        if self.error is not None:
            return Status.ERROR
        if self.verdict and self.verdict.reason:
            return Status.NEEDS_HUMAN
        if self.blocking:
            return Status.FAIL
        design = self.design or DesignResult()
        is_weakened = any(finding.code == CHECK_WEAKENED for finding in design.findings)
        return Status.PASS if self.log or design.documents or is_weakened else Status.SKIPPED

    @property
    def exit_code(self) -> ExitCode:
        # A breaker that stays open after a pass keeps its label, and fails no job.
        return _EXIT_CODES[self.status] if self.blocking or self.error is not None else ExitCode.PASS

    @property
    def advice(self) -> str:
        return self.verdict.advice if self.verdict else ""


def _split_by(waivers: Sequence[Waiver], finding: Finding) -> Sequence[Finding]:
    if any(waiver.covers(part) for waiver in waivers for part in finding.parts):
        return [replace(part, severity=finding.severity) for part in finding.parts]
    return (finding,)


def _without_secret_fix(finding: Finding) -> Finding:
    """Offered as a suggestion, a fix that holds a secret would either publish it or overwrite it."""
    fix = finding.fix if redacted(finding.fix) == finding.fix else None
    return replace(finding, fix=fix, parts=tuple(map(_without_secret_fix, finding.parts)))
