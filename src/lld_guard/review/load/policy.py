"""Settings and templates. They come from the trunk, so nothing that is unmerged can loosen the gate."""

import posixpath
from dataclasses import replace

from lld_guard.checker.settings import check_settings
from lld_guard.config.loading import MAX_SETTINGS_BYTES, parse_settings
from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, Settings
from lld_guard.decoding import decode
from lld_guard.errors import UsageError
from lld_guard.findings import Finding, Severity, fingerprint, quote
from lld_guard.repo.proposal import Unread
from lld_guard.report.pages import Pages
from lld_guard.review.job import Job
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.snapshot import Policy

_MAX_TEMPLATES = 30
_MAX_TEMPLATE_BYTES = 1 << 20


def load_policy(proposal: HostedProposal, job: Job) -> Policy:
    notes = proposal.notes
    content = proposal.read_trunk([job.config], MAX_SETTINGS_BYTES)[job.config]
    settings = job.settings or _parse(content, job.config)
    misnamed = DEFAULT_SETTINGS_PATH.replace(".yml", ".yaml") in proposal.trees.of(proposal.trunk)
    if content == Unread("absent") and (job.config != DEFAULT_SETTINGS_PATH or misnamed):
        notes.append(f"The base branch has no {quote(job.config)}, so the default settings apply.")
    settings = replace(settings, paths=job.paths or settings.paths, lineage=job.lineage or settings.lineage)

    overrides = {}
    if folder := _template_folder(settings):
        proposal.trees.list_folders([proposal.trunk], [folder])
        paths = [
            p
            for p in proposal.trees.of(proposal.trunk)
            if posixpath.dirname(p) == folder and p.endswith(".j2")
        ]
        if not paths:
            notes.append(
                f"The base branch has no templates in {quote(folder)}, so the built-in ones are used."
            )
        if paths[_MAX_TEMPLATES:]:
            notes.append(f"Only the first {_MAX_TEMPLATES} templates in {quote(folder)} were read.")
        for path, source in proposal.read_trunk(paths[:_MAX_TEMPLATES], _MAX_TEMPLATE_BYTES).items():
            if isinstance(source, Unread):
                notes.append(f"The template {quote(path)} was not read ({source.why}).")
            else:
                overrides[posixpath.basename(path)] = decode(source).text
    return Policy(settings, Pages(overrides))


def policy_findings(proposal: HostedProposal, job: Job, settings: Settings) -> list[Finding]:
    """A change to the gate is pointed out. Broken settings are stopped here, before they block everyone."""
    folder = _template_folder(settings)
    findings = []
    for change in proposal.changes:
        if job.config in change.paths or posixpath.dirname(change.path) == folder:
            message = f"This pull request changes {quote(change.path)}, which takes effect once it is merged."
            guidance = "Review the change: it alters what lld-guard does for every later pull request."
            findings.append(_finding("settings-changed", Severity.NOTICE, change.path, message, guidance))
        if change.path == job.config and change.kind != "delete":
            try:
                _parse(proposal.read([job.config], MAX_SETTINGS_BYTES)[job.config], job.config)
            except UsageError as error:
                findings += _invalid(job.config, str(error))
    return findings


def _invalid(path: str, problems: str) -> list[Finding]:
    findings = []
    for problem in filter(str.strip, problems.splitlines()):
        place, _, message = problem.removeprefix(path).removeprefix(":").partition(" ")
        line = int(place[:-1]) if place[:-1].isdecimal() and problem.startswith(path) else None
        message = message if problem.startswith(path) else problem.strip()
        guidance = "Correct the settings: once merged, they would fail every pull request."
        findings.append(_finding("settings-invalid", Severity.ERROR, path, message, guidance, line))
    return findings


def _finding(
    code: str, severity: Severity, path: str, message: str, guidance: str, line: int | None = None
) -> Finding:
    return Finding(code, severity, message, fingerprint(code, message), guidance, path, line)


def _parse(content: bytes | Unread, path: str) -> Settings:
    if not isinstance(content, Unread):
        return parse_settings(content, path, check_settings)
    if content.why == "absent":
        return Settings()
    raise UsageError(f"{path}: settings must be a plain file of a sensible size, but this is: {content.why}.")


def _template_folder(settings: Settings) -> str | None:
    if settings.templates is None:
        return None
    return posixpath.normpath(settings.templates.replace("\\", "/")).strip("/")
