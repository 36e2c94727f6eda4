"""The two places that the action takes tool output from: files in the workspace, and a run's failed jobs."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from lld_guard import __version__
from lld_guard.action import merged_lines
from lld_guard.action.inputs import Inputs, Runner
from lld_guard.config.settings import LogSettings
from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import Finding, fingerprint, quote
from lld_guard.hosts.github.events import WorkflowRunEvent
from lld_guard.hosts.github.host import GitHubHost
from lld_guard.hosts.github.runs import MAX_JOBS_EXPLAINED, EndedJob, is_unclear
from lld_guard.hosts.protocol import RefusedError
from lld_guard.logs.input.reading import file_source
from lld_guard.logs.results import Ending, LogResult, Source
from lld_guard.logs.summary import empty_note, summarize
from lld_guard.repo.globs import files_matching
from lld_guard.repo.proposal import Unread
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.load.results import BaseRun, Summarizer

_MAX_SOURCE_BYTES = 1 << 20


def from_files(inputs: Inputs, runner: Runner) -> Summarizer:
    workspace = runner.workspace

    def read_tested(path: str) -> bytes | None:
        # Under any other event the workspace holds the default branch, or whatever the workflow chose.
        file = workspace / path
        if runner.event_name != "pull_request" or file.is_symlink() or not file.is_file():
            return None
        return file.read_bytes() if file.stat().st_size <= merged_lines.MAX_BYTES else None

    def run(settings: LogSettings, proposal: HostedProposal) -> LogResult:
        files = files_matching(workspace, inputs.logs)
        if not files:
            raise CouldNotCheckError(
                f"no file matches the input `logs`: {', '.join(map(quote, inputs.logs))}"
            )
        relocate = partial(merged_lines.relocated, proposal=proposal, read_tested=read_tested)
        return summarize(
            [Source(path.name, file_source(path).chunks) for path in files],
            settings,
            root=str(workspace / inputs.working_directory),
            prefix=inputs.working_directory,
            failed=None if inputs.outcome is None else inputs.outcome == "failure",
            one_step=True,
            relocate=relocate if runner.event_name.startswith(("pull_request", "workflow_run")) else None,
            tracked=_tracked(proposal),
            read_files=lambda paths: _read(proposal, paths),
        )

    return Summarizer(run)


def from_jobs(host: GitHubHost, event: WorkflowRunEvent, inputs: Inputs) -> Summarizer | None:
    """None for a run that was cancelled by a person or a newer push, and not by a time limit."""
    ended_jobs = cache(partial(host.ended_jobs, event.id, event.run_attempt))
    if event.conclusion == "cancelled" and not any(job.ending for job in ended_jobs()):
        return None

    def run(settings: LogSettings, proposal: HostedProposal) -> LogResult:
        if event.conclusion == "success":
            return LogResult(step=event.name or None)
        jobs, logs = [job for job in ended_jobs() if job.has_failed], _JobLogs(host, event.head_sha)
        if sum(map(is_unclear, ended_jobs())) > MAX_JOBS_EXPLAINED:
            proposal.notes.append(
                f"GitHub was asked why jobs stopped only for the {MAX_JOBS_EXPLAINED} longest."
            )
        relocate = partial(merged_lines.relocated, proposal=proposal, read_tested=logs.read_tested)
        result = summarize(
            [logs.source(job) for job in jobs],
            settings,
            prefix=inputs.working_directory,
            step=((*jobs[0].failed_steps, jobs[0].name)[0] if len(jobs) == 1 else event.name) or None,
            failed=True,
            tracked=_tracked(proposal),
            read_files=lambda paths: _read(proposal, paths),
            relocate=relocate if event.event.startswith("pull_request") else None,
        )
        notes = (logs.notes.get(note, note) for note in result.notes)
        passed = tuple(job.name for job in ended_jobs() if job.conclusion == "success")
        return replace(result, notes=tuple(filter(None, notes)), passed_jobs=passed)

    return Summarizer(run, partial(_find_red_base, host, event, inputs.working_directory))


def _find_red_base(
    host: GitHubHost, event: WorkflowRunEvent, prefix: str, branch: str, settings: LogSettings
) -> BaseRun | None:
    run = host.newest_run(event.path, branch, before=event.created_at) if event.path else None
    if not run or run.conclusion == "success":
        return None

    def read(proposal: HostedProposal) -> Sequence[Finding]:
        logs, tip = _JobLogs(host, ""), proposal.comparison.base_tip
        sources = [logs.source(job) for job in host.ended_jobs(run.id, run.attempt) if job.has_failed]
        tracked = None if proposal.trees.is_partial(tip) else proposal.base
        return summarize(sources, settings, prefix=prefix, failed=True, tracked=tracked).findings

    key = f"{run.id}-{run.attempt}-{fingerprint(__version__, prefix, repr(settings))[:8]}"
    return BaseRun(key, run.url, read)


class _JobLogs:
    def __init__(self, host: GitHubHost, head: str) -> None:
        self._host = host
        self._checkout = merged_lines.CheckoutWatcher(head)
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
            yield from self._checkout.watch(self._host.job_log(job.id))
        except RefusedError as error:
            if error.permission:
                raise
            self.notes[empty_note(job.name)] = f"GitHub no longer has the log of the job {quote(job.name)}."

    def read_tested(self, path: str) -> bytes | None:
        # GitHub keeps a test merge commit only for a while.
        with suppress(RefusedError):
            return self._host.file(self._checkout.commit, path) if self._checkout.commit else None
        return None


def _tracked(proposal: HostedProposal) -> Collection[str] | None:
    """Part of a tree would complete a path to the wrong file of that name."""
    return None if proposal.trees.is_partial(proposal.sha) else proposal.trees.of(proposal.sha)


def _read(proposal: HostedProposal, paths: Collection[str]) -> dict[str, bytes]:
    contents = proposal.read(paths, _MAX_SOURCE_BYTES)
    if Unread("too-large") in contents.values():
        proposal.notes.append(f"No code is shown from files over {_MAX_SOURCE_BYTES >> 20} MB.")
    return {path: content for path, content in contents.items() if isinstance(content, bytes)}
