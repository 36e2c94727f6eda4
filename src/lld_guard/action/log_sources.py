"""The two places that the action takes tool output from: files in the workspace, and a run's failed jobs."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache, partial

from lld_guard import __version__
from lld_guard.action import merged_lines
from lld_guard.action.inputs import Inputs, Runner
from lld_guard.blame.base import RedBase, red_base
from lld_guard.blame.relays import is_relay
from lld_guard.config.document import Node, YamlError, read_document
from lld_guard.config.settings import LogSettings
from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import fingerprint, quote
from lld_guard.hosts.github.events import WorkflowRunEvent
from lld_guard.hosts.github.host import GitHubHost
from lld_guard.hosts.github.runs import MAX_JOBS_EXPLAINED, EndedJob, FinishedRun, is_unclear
from lld_guard.hosts.protocol import RefusedError
from lld_guard.logs.input.reading import file_source
from lld_guard.logs.results import Ending, LogResult, Source
from lld_guard.logs.summary import empty_note, summarize
from lld_guard.repo.globs import files_matching
from lld_guard.repo.proposal import Unread
from lld_guard.repo.pull import Pull
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.load.results import BaseRun, Summarizer

_MAX_SOURCE_BYTES = 1 << 20
MAX_ANCESTOR_DAYS = 7


def from_files(inputs: Inputs, runner: Runner) -> Summarizer:
    workspace = runner.workspace

    def read_tested(path: str) -> bytes | None:
        # Under any other event the workspace holds the default branch, or whatever the workflow chose.
        file = workspace / path
        if runner.event_name != "pull_request" or file.is_symlink() or not file.is_file():
            return None
        return file.read_bytes() if file.stat().st_size <= merged_lines.MAX_BYTES else None

    def run(settings: LogSettings, proposal: HostedProposal) -> LogResult:
        if not (files := files_matching(workspace, inputs.logs)):
            globs = ", ".join(map(quote, inputs.logs))
            raise CouldNotCheckError(f"no file matches the input `logs`: {globs}")
        relocate = partial(merged_lines.relocated, proposal=proposal, read_tested=read_tested)
        return summarize(
            [Source(path.name, file_source(path).chunks) for path in files],
            settings,
            root=str(workspace / inputs.working_directory),
            prefix=inputs.working_directory,
            failed=None if inputs.outcome is None else inputs.outcome == "failure",
            one_step=True,
            relocate=relocate if runner.event_name.startswith(("pull_request", "workflow_run")) else None,
            tracked=_tracked(proposal, proposal.sha),
            read_files=lambda paths: _read(proposal, paths),
        )

    return Summarizer(run)


def from_jobs(host: GitHubHost, event: WorkflowRunEvent, prefix: str) -> Summarizer | None:
    """None for a run that was cancelled by a person or a newer push, and not by a time limit."""
    run = _WorkflowRun(host, event, prefix)
    is_cancelled = event.conclusion == "cancelled" and not any(job.ending for job in run.jobs())
    return None if is_cancelled else Summarizer(run.summarize, run.find_red_base)


class _WorkflowRun:
    def __init__(self, host: GitHubHost, event: WorkflowRunEvent, prefix: str) -> None:
        self._host, self._event, self._prefix = host, event, prefix
        self._logs = _JobLogs(host, event.head_sha)
        self._workflow = event.path.partition("@")[0]
        self._tests_a_merge = event.event.startswith("pull_request")
        self.jobs = cache(partial(host.ended_jobs, event.id, event.run_attempt))

    def summarize(self, settings: LogSettings, proposal: HostedProposal) -> LogResult:
        event, logs = self._event, self._logs
        if event.conclusion == "success":
            return LogResult(step=event.name or None)
        jobs = [job for job in self.jobs() if job.has_failed]
        if jobs[1:] and (workflow := self._read_workflow(proposal)):
            # If only relays have failed they stay, since the run is red.
            jobs = [job for job in jobs if not is_relay(workflow, job.name, job.failed_steps)] or jobs
        if sum(map(is_unclear, self.jobs())) > MAX_JOBS_EXPLAINED:
            proposal.notes.append(f"Only the {MAX_JOBS_EXPLAINED} longest stopped jobs were looked into.")
        relocate = partial(merged_lines.relocated, proposal=proposal, read_tested=logs.read_tested)
        result = summarize(
            [logs.source(job) for job in jobs],
            settings,
            prefix=self._prefix,
            step=((*jobs[0].failed_steps, jobs[0].name)[0] if len(jobs) == 1 else event.name) or None,
            failed=True,
            tracked=_tracked(proposal, proposal.sha),
            read_files=lambda paths: _read(proposal, paths),
            relocate=relocate if self._tests_a_merge else None,
        )
        notes = (logs.notes.get(note, note) for note in result.notes)
        passed = tuple(job.name for job in self.jobs() if job.conclusion == "success")
        return replace(result, notes=tuple(filter(None, notes)), passed_jobs=passed)

    def _read_workflow(self, proposal: HostedProposal) -> Node | None:
        path = self._workflow
        is_as_on_base = self._tests_a_merge and all(change.path != path for change in proposal.changes)
        content = (proposal.read_base if is_as_on_base else proposal.read)([path], _MAX_SOURCE_BYTES)[path]
        try:
            return read_document(content) if isinstance(content, bytes) else None
        except YamlError as error:
            proposal.notes.append(f"{quote(path)} was not searched for jobs that relay results: {error}")
            return None

    def find_red_base(self, settings: LogSettings, proposal: HostedProposal, pull: Pull) -> BaseRun | None:
        host, tip = self._host, proposal.comparison.base_tip
        if not (self._workflow and (run := self._run_on_base(proposal, pull)) and run.has_failed):
            return None
        key = f"{run.id}-{run.attempt}-{fingerprint(__version__, self._prefix, repr(settings))}"

        def read() -> RedBase:
            jobs, logs = host.ended_jobs(run.id, run.attempt), _JobLogs(host, "")
            sources, tracked = [logs.source(job) for job in jobs if job.has_failed], _tracked(proposal, tip)
            result = summarize(sources, settings, prefix=self._prefix, failed=True, tracked=tracked)
            cancelled = [job.name for job in jobs if job.conclusion == "cancelled"]
            return red_base(key, run.url, result.findings, cancelled)

        return BaseRun(key, read)

    def _run_on_base(self, proposal: HostedProposal, pull: Pull) -> FinishedRun | None:
        """That of the commit merged against, or else a recent one of its nearest ancestor that has one."""
        host, checkout, started = self._host, self._logs.checkout, self._event.created_at or datetime.now(UTC)
        runs = host.finished_runs(self._workflow, pull.trunk)
        if not any(run.has_failed for run in runs):
            return None
        sha = checkout.merged_into or proposal.comparison.merge_base
        if self._tests_a_merge and not checkout.commit:
            # No log names that commit, so take the base as it was when this run started.
            sha, runs = proposal.comparison.base_tip, [run for run in runs if run.created_at <= started]
        sha = sha if pull.trunk == pull.base_branch else host.compare(pull.trunk, sha).merge_base
        newest = {run.sha: run for run in reversed(runs)}
        if sha in newest:
            return newest[sha]
        run = next((newest[commit.sha] for commit in next(host.log(sha), ()) if commit.sha in newest), None)
        return run if run and started - run.created_at <= timedelta(MAX_ANCESTOR_DAYS) else None


class _JobLogs:
    def __init__(self, host: GitHubHost, head: str) -> None:
        self._host = host
        self.checkout = merged_lines.CheckoutWatcher(head)
        self.notes: dict[str, str] = {}
        """What to say of a job with no log, in place of the note that its log is empty."""

    def source(self, job: EndedJob) -> Source:
        command = f"gh api repos/{self._host.repository}/actions/jobs/{job.id}/logs"
        return Source(job.name, self._chunks(job), job.failed_steps, job.ending, job.reason, True, command)

    def _chunks(self, job: EndedJob) -> Iterator[bytes]:
        """A job that never started, or whose log is gone, has failed all the same."""
        if job.ending is Ending.NEVER_STARTED:
            self.notes[empty_note(job.name)] = ""
            return
        try:
            yield from self.checkout.watch(self._host.job_log(job.id))
        except RefusedError as error:
            if error.permission:
                raise
            self.notes[empty_note(job.name)] = f"GitHub no longer has the log of the job {quote(job.name)}."

    def read_tested(self, path: str) -> bytes | None:
        # GitHub keeps a test merge commit only for a while.
        with suppress(RefusedError):
            return self._host.file(self.checkout.commit, path) if self.checkout.commit else None
        return None


def _tracked(proposal: HostedProposal, sha: str) -> Collection[str] | None:
    """Part of a tree would complete a path to the wrong file of that name."""
    return None if proposal.trees.is_partial(sha) else proposal.trees.of(sha)


def _read(proposal: HostedProposal, paths: Collection[str]) -> dict[str, bytes]:
    contents = proposal.read(paths, _MAX_SOURCE_BYTES)
    if Unread("too-large") in contents.values():
        proposal.notes.append(f"No code is shown from files over {_MAX_SOURCE_BYTES >> 20} MB.")
    return {path: content for path, content in contents.items() if isinstance(content, bytes)}
