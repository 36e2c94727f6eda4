"""Finding what is wrong with one commit: in its LLDs, or in the output of a tool."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache, cached_property

from lld_guard.findings import quote
from lld_guard.lld.design import check_design
from lld_guard.lld.profiles import profile_names
from lld_guard.lld.results import DesignResult
from lld_guard.logs.results import LogResult
from lld_guard.report.model import Report
from lld_guard.review.job import Job
from lld_guard.review.policy import load_policy, policy_findings
from lld_guard.review.proposal import HostedProposal
from lld_guard.state.model import Decisions

MAX_DOCUMENTS = 200


class Examiner:
    def __init__(self, proposal: HostedProposal, job: Job) -> None:
        self.proposal = proposal
        self.job = job
        policy = load_policy(proposal, job)
        self.settings, self.pages, self._notes = policy.settings, policy.pages, policy.notes
        self.profiles = list(profile_names(self.settings))
        self._designs = cache(self._check_designs)

    def report(self, decisions: Decisions) -> Report:
        report = Report.of(self._log or self._designs(decisions.profile), decisions.waivers, self.job.fail_on)
        if report.design and decisions.profile not in (None, *self.profiles):
            report = report.with_notes(
                f"The settings no longer have the profile {quote(str(decisions.profile))}."
            )
        return report.with_notes(*self._notes)

    def places(self, decisions: Decisions) -> Collection[str]:
        """Every path and file that a waiver could name. Commands serve all names, so LLDs always count."""
        results: list[DesignResult | LogResult] = [self._designs(decisions.profile), self._log or LogResult()]
        findings = [finding for result in results for finding in Report.of(result).findings]
        return {place for finding in findings for place in (finding.subject, finding.file) if place}

    def tool_codes(self) -> Collection[str]:
        return {finding.code for finding in self._log.findings} if self._log else ()

    def other_profiles(self, report: Report, decisions: Decisions) -> dict[str, int]:
        """How many errors each profile would leave, of those that are not in use."""
        if not report.design or not report.design.documents:
            return {}
        in_use = {document.profile for document in report.design.documents}
        names = [name for name in self.profiles if in_use != {name}]
        return {name: len(self.report(replace(decisions, profile=name)).blocking) for name in names}

    @cached_property
    def _log(self) -> LogResult | None:
        # On a comment, the workspace's logs would be those of the default branch.
        summarize = None if self.job.comment else self.job.summarize
        return summarize(self.settings.logs, self.proposal) if summarize else None

    def _check_designs(self, profile: str | None) -> DesignResult:
        known = profile if profile in self.profiles else None
        result = check_design(self.proposal, self.settings, profile=known, limit=MAX_DOCUMENTS)
        return replace(
            result, findings=(*result.findings, *policy_findings(self.proposal, self.job, self.settings))
        )
