"""Settings and templates. They come from the trunk, so nothing that is unmerged can loosen the gate."""

import posixpath
from collections.abc import Iterator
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
    content = proposal.read_trunk([job.config], MAX_SETTINGS_BYTES)[job.config]
    settings = job.settings or _parse(content, job.config)
    misnamed = DEFAULT_SETTINGS_PATH.replace(".yml", ".yaml") in proposal.trees.of(proposal.trunk)
    if content == Unread("absent") and (job.config != DEFAULT_SETTINGS_PATH or misnamed):
        proposal.notes.append(f"The base branch has no {quote(job.config)}, so the default settings apply.")
    settings = replace(settings, paths=job.paths or settings.paths, lineage=job.lineage or settings.lineage)
    folder = _template_folder(settings)
    return Policy(settings, Pages(_read_templates(proposal, folder) if folder else None))


def _read_templates(proposal: HostedProposal, folder: str) -> dict[str, str]:
    proposal.trees.list_folders([proposal.trunk], [folder])
    tree, notes, templates = proposal.trees.of(proposal.trunk), proposal.notes, {}
    paths = [path for path in tree if posixpath.dirname(path) == folder and path.endswith(".j2")]
    if not paths:
        notes.append(f"The base branch has no templates in {quote(folder)}, so the built-in ones are used.")
    if paths[_MAX_TEMPLATES:]:
        notes.append(f"Only the first {_MAX_TEMPLATES} templates in {quote(folder)} were read.")
    for path, source in proposal.read_trunk(paths[:_MAX_TEMPLATES], _MAX_TEMPLATE_BYTES).items():
        if isinstance(source, Unread):
            notes.append(f"The template {quote(path)} was not read ({source.why}).")
        else:
            templates[posixpath.basename(path)] = decode(source).text
    return templates


def policy_findings(proposal: HostedProposal, job: Job, settings: Settings) -> Iterator[Finding]:
    """A change to the gate is pointed out. Broken settings are stopped here, before they block everyone."""
    folder = _template_folder(settings)
    for change in proposal.changes:
        if job.config in change.paths or posixpath.dirname(change.path) == folder:
            message = f"This pull request changes {quote(change.path)}, which takes effect once it is merged."
            guidance = "Review the change: it alters what lld-guard does for every later pull request."
            key = fingerprint("settings-changed", message)
            yield Finding("settings-changed", Severity.NOTICE, message, key, guidance, change.path)
        if change.path == job.config and change.kind != "delete":
            try:
                _parse(proposal.read([job.config], MAX_SETTINGS_BYTES)[job.config], job.config)
            except UsageError as error:
                yield from (_invalid(job.config, line) for line in str(error).splitlines() if line.strip())


def _invalid(path: str, problem: str) -> Finding:
    place, _, message = problem.removeprefix(path).removeprefix(":").partition(" ")
    line = int(place[:-1]) if place[:-1].isdecimal() and problem.startswith(path) else None
    message = message if problem.startswith(path) else problem.strip()
    guidance = "Correct the settings: once merged, they would fail every pull request."
    key = fingerprint("settings-invalid", message)
    return Finding("settings-invalid", Severity.ERROR, message, key, guidance, path, line)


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
