"""One push from start to end: read, find, decide, publish."""

import contextlib
from dataclasses import replace

from lld_guard.breaker.history import digest_of
from lld_guard.breaker.state import Decisions, State
from lld_guard.breaker.verdict import judge
from lld_guard.errors import CouldNotCheckError, GuardError
from lld_guard.findings import quote
from lld_guard.hosts.protocol import Comparison, Host, Pull, RefusedError
from lld_guard.lineage.layout import DESIGN_NAME, LINEAGE_BRANCH, is_lineage
from lld_guard.lld.rules.registry import RULES
from lld_guard.report.model import Report
from lld_guard.report.view import Context
from lld_guard.review import publisher
from lld_guard.review.escalation import has_label
from lld_guard.review.examiner import Examiner
from lld_guard.review.heads import only_follows_base, stands_for
from lld_guard.review.job import Job, Outcome, OvertakenError
from lld_guard.review.memory import Memory, recall
from lld_guard.review.proposal import HostedProposal, Objects
from lld_guard.review.publication import Publication
from lld_guard.review.steering import Steering, Vocabulary, pending_commands, steer, who_reset_by_label
from lld_guard.review.writes import Writes

_MAX_ROUNDS = 5


def review_pull(host: Host, pull: Pull, job: Job) -> Outcome:
    """`pull` may be out of date, as an event's payload is: it is read again before anything is written."""
    objects = Objects(host)
    for _ in range(_MAX_ROUNDS):
        is_head = pull.head == job.sha or stands_for(objects, pull.head) == stands_for(objects, job.sha)
        if not (is_head and pull.is_open):
            why = "This commit is no longer the head" if pull.is_open else "The pull request is closed"
            note = f"{why}, so the comment, the label and the lineage stay as they are."
            return _check_only(objects, pull, host.compare(pull.base_branch, job.sha), job, note)
        try:
            return _review_head(objects, pull, job)
        except OvertakenError:
            pull = host.pull(pull.number)
        except RefusedError:
            # The base branch in an old payload may be gone by now.
            known, pull = pull, host.pull(pull.number)
            if pull.base_branch == known.base_branch:
                raise
    raise CouldNotCheckError("the pull request kept changing while it was being checked; run this again")


def review_commit(host: Host, base: str, pull: Pull | None, job: Job) -> Outcome:
    """Only a check run, on a commit that is no pull request's head, under the decisions made on `pull`."""
    return _check_only(Objects(host), pull, Comparison(base, base), job)


def _review_head(objects: Objects, known: Pull, job: Job) -> Outcome:
    host = objects.host
    proposal = HostedProposal(objects, known, known.head, host.compare(known.base_branch, known.head))
    examiner = Examiner(proposal, job)
    memory = recall(host, known, examiner)
    sha = stands_for(objects, known.head) if _may_be_lineage(examiner, memory.state) else known.head
    steering = _obey(host, memory, examiner)
    is_blind = _is_blind(job, memory.state)
    report = Report() if is_blind else examiner.report(steering.state.decisions).with_notes(*memory.notes)

    pull = host.pull(known.number)
    if _what_is_checked(pull) != _what_is_checked(known):
        raise OvertakenError
    if memory.is_newer:
        return (
            Outcome(report.with_notes(*memory.notes)) if is_blind else _publish_check(host, examiner, report)
        )

    state = _noting_workflow(_obey_label(host, pull, memory, steering.state, examiner), job, report, sha)
    context = _context(host, pull, examiner, memory, state)
    run = Publication(
        objects, pull, sha, examiner, memory, state, report, context, Writes(is_fork=pull.is_fork)
    )
    if is_blind:
        return publisher.publish_decisions(run, steering)
    if _is_aside(state, job, sha):
        run.report = report.with_notes(
            f"The comment and the history under this name follow {quote(state.workflow)}."
        )
        return publisher.publish_aside(run, steering)
    _judge(run)
    outcome = publisher.publish_verdict(run, steering)
    if run.is_overtaken and run.has_shown and not (job.summarize or job.mending):
        _mend(run)
    return outcome


def _mend(run: Publication) -> None:
    """GitHub has no conditional write, so we may just have written over the newer push's run. Do it again."""
    with contextlib.suppress(GuardError):
        pull = run.host.pull(run.pull.number)
        review_pull(run.host, pull, replace(run.examiner.job, sha=pull.head, run_id=None, mending=run.state))


def _obey(host: Host, memory: Memory, examiner: Examiner) -> Steering:
    if memory.is_newer:
        return Steering(memory.state)
    pending = pending_commands(memory.conversation, examiner.job, memory.state.decisions.last_comment)
    if not pending:
        return Steering(memory.state)
    histories = [state.history for state in memory.states(memory.state)]
    marks = [mark for history in histories for attempt in history.attempts for mark in attempt.marks]
    vocabulary = Vocabulary(
        codes={*RULES, *examiner.tool_codes(), *(mark.code for mark in marks)},
        profiles=examiner.profiles,
        places=lambda state: {
            *examiner.places(state.decisions),
            *(mark.place for mark in marks if mark.place),
        },
    )
    return steer(host, memory.state, pending, examiner.job, vocabulary)


def _obey_label(host: Host, pull: Pull, memory: Memory, state: State, examiner: Examiner) -> State:
    job, label = examiner.job, examiner.settings.breaker.label
    # With our comment gone, the hand-off shows that the label had been added.
    is_lost = memory.sticky is None and bool(memory.conversation.ours("handoff"))
    was_removed = not has_label(pull, label) and any(
        each.history.is_open and (each.labelled or is_lost or job.unlabeled) for each in memory.states(state)
    )
    if was_removed and (login := who_reset_by_label(host, pull, job, label)):
        return state.reset(login, f"removed the label {label}", job.sha)
    return state


def _what_is_checked(pull: Pull) -> tuple[object, ...]:
    return (
        pull.head,
        pull.base_branch,
        pull.head_branch,
        pull.body,
        pull.changed_files,
        pull.is_fork,
        pull.is_open,
    )


def _may_be_lineage(examiner: Examiner, state: State) -> bool:
    """Whether it is worth a request to ask if the head is a commit of lineage files only."""
    has_committed = examiner.settings.lineage == "pr" and bool(state.drafts)
    return has_committed or any(is_lineage(change.path) for change in examiner.proposal.changes)


def _is_blind(job: Job, state: State) -> bool:
    """A comment's run has none of the head's logs. Checking anything else in their name could pass them."""
    if job.comment is None:
        return False
    is_design = job.name == DESIGN_NAME or bool(job.paths) or state.kind == "design"
    return job.summarize is not None or state.kind == "logs" or not is_design


def _is_aside(state: State, job: Job, sha: str) -> bool:
    """Of several workflows under one name, the first to fail has the history until it passes."""
    is_failing = bool(state.history.attempts) or state.history.head == sha
    return bool(job.workflow) and is_failing and state.workflow not in ("", job.workflow)


def _noting_workflow(state: State, job: Job, report: Report, sha: str) -> State:
    failed = {name: at for name, at in state.also_failed.items() if at == sha and name != job.workflow}
    if report.blocking and _is_aside(state, job, sha):
        failed[job.workflow] = sha
    return replace(state, also_failed=failed)


def _judge(run: Publication) -> None:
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


def _context(host: Host, pull: Pull, examiner: Examiner, memory: Memory, state: State) -> Context:
    commits_to_pull = examiner.settings.lineage == "pr" and not pull.is_fork
    return Context(
        name=examiner.job.name,
        sha=examiner.job.sha,
        url=host.url,
        lineage_branch=pull.head_branch if commits_to_pull else LINEAGE_BRANCH,
        profile_by=state.decisions.profile_by,
        elsewhere=memory.trail.mistakes_elsewhere() if memory.trail else {},
    )


def _check_only(
    objects: Objects, pull: Pull | None, comparison: Comparison, job: Job, *notes: str
) -> Outcome:
    examiner = Examiner(HostedProposal(objects, pull, job.sha, comparison), job)
    decisions = recall(objects.host, pull, examiner).state.decisions if pull else Decisions()
    return _publish_check(objects.host, examiner, examiner.report(decisions).with_notes(*notes))


def _publish_check(host: Host, examiner: Examiner, report: Report) -> Outcome:
    context = Context(examiner.job.name, examiner.job.sha, host.url)
    return publisher.publish_check(host, report, examiner.pages, context)
