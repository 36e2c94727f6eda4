"""What a run's result means for its name's history."""

from dataclasses import replace

from lld_guard.breaker.history import digest_of
from lld_guard.breaker.verdict import judge
from lld_guard.lineage.layout import DESIGN_NAME
from lld_guard.report.model import Report
from lld_guard.review.heads import only_follows_base
from lld_guard.review.job import Job
from lld_guard.review.publication import Publication
from lld_guard.state.model import State


def is_blind(job: Job, state: State) -> bool:
    """A comment's run has none of the head's logs. Checking anything else in their name could pass them."""
    if job.comment is None:
        return False
    is_design = job.name == DESIGN_NAME or bool(job.paths) or state.kind == "design"
    return job.summarize is not None or state.kind == "logs" or not is_design


def is_aside(state: State, job: Job, sha: str) -> bool:
    """Of several workflows under one name, the first to fail has the history until it passes."""
    is_failing = bool(state.history.attempts) or state.history.head == sha
    return bool(job.workflow) and is_failing and state.workflow not in ("", job.workflow)


def noting_workflow(state: State, job: Job, report: Report, sha: str) -> State:
    failed = {name: at for name, at in state.also_failed.items() if at == sha and name != job.workflow}
    if report.blocking and is_aside(state, job, sha):
        failed[job.workflow] = sha
    return replace(state, also_failed=failed)


def judge_push(run: Publication) -> None:
    job, history, errors = run.examiner.job, run.state.history, run.report.blocking
    only_follows = (
        history.digest == digest_of(errors)
        and history.head is not None
        and history.head != run.sha
        and only_follows_base(run.objects, run.examiner.proposal, run.sha, history.head)
    )
    verdict = judge(history, errors, run.sha, run.examiner.settings.breaker, counts=not only_follows)
    is_same_head = history.head == run.sha
    run.report = replace(run.report, verdict=verdict)
    run.state = replace(
        run.state.judged(verdict.history, run.sha),
        kind="logs" if job.summarize else "design",
        failed_run=(job.run_id or (run.state.failed_run if is_same_head else None)) if errors else None,
        workflow=job.workflow if errors else "",
    )
