"""The two places that the action takes tool output from: files in the workspace, and a run's failed jobs."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from wcmatch import glob

from lld_guard.action.inputs import Inputs
from lld_guard.config.logs import LogSettings
from lld_guard.errors import CouldNotCheckError
from lld_guard.findings import quote
from lld_guard.hosts.github.events import WorkflowRunEvent
from lld_guard.hosts.github.host import GitHubHost
from lld_guard.hosts.protocol import RefusedError
from lld_guard.logs.input.reading import file_source
from lld_guard.logs.results import LogResult, Source
from lld_guard.logs.summary import summarize
from lld_guard.repo.proposal import CommittedProposal
from lld_guard.review.job import Summarizer

_MAX_SOURCE_BYTES = 1 << 20
_GLOB_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.NEGATE | glob.NODIR


def from_files(inputs: Inputs, workspace: Path) -> Summarizer:
    def run(settings: LogSettings, proposal: CommittedProposal) -> LogResult:
        patterns = [pattern.replace("\\", "/") for pattern in inputs.logs]
        names = sorted(set(glob.glob(patterns, flags=_GLOB_FLAGS, root_dir=workspace)))
        files = [workspace / name for name in names if (workspace / name).is_file()]
        if not files:
            raise CouldNotCheckError(
                f"no file matches the input `logs`: {', '.join(map(quote, inputs.logs))}"
            )
        return summarize(
            [Source(path.name, file_source(path).chunks) for path in files],
            settings,
            root=str(workspace / inputs.working_directory),
            prefix=inputs.working_directory,
            failed=None if inputs.outcome is None else inputs.outcome == "failure",
            one_step=True,
            tracked=proposal.head,
            read_files=lambda paths: _read(proposal, paths),
        )

    return run


def from_jobs(host: GitHubHost, event: WorkflowRunEvent, inputs: Inputs) -> Summarizer:
    def run(settings: LogSettings, proposal: CommittedProposal) -> LogResult:
        if event.conclusion == "success":
            return LogResult(step=event.name or None)
        jobs = host.failed_jobs(event.id, event.run_attempt)
        return summarize(
            [Source(job.name, _unless_gone(host.job_log(job.id))) for job in jobs],
            settings,
            prefix=inputs.working_directory,
            step=(jobs[0].failed_step or jobs[0].name if len(jobs) == 1 else event.name) or None,
            failed=True,
            tracked=proposal.head,
            read_files=lambda paths: _read(proposal, paths),
        )

    return run


def _unless_gone(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A job that never started, or whose log has expired, has failed all the same."""
    try:
        yield from chunks
    except RefusedError as error:
        if error.permission:
            raise


def _read(proposal: CommittedProposal, paths: Collection[str]) -> dict[str, bytes]:
    contents = proposal.read(paths, _MAX_SOURCE_BYTES)
    return {path: content for path, content in contents.items() if isinstance(content, bytes)}
