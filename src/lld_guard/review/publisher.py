"""Publishing a verdict on a pull request.

Every write is safe to repeat. The lineage comes first, and our comment after all that it must remember,
so a run that ends anywhere between is completed by the next one.
"""

import contextlib
from dataclasses import replace

from lld_guard.findings import Severity
from lld_guard.hosts.protocol import CheckRun, Host, HostError, RefusedError
from lld_guard.report.budget import size
from lld_guard.report.model import Report
from lld_guard.report.pages import COMMENT_BYTES, Notice, Pages
from lld_guard.report.view import Context
from lld_guard.review import escalation
from lld_guard.review.checks import CHECK_NAME, check_name, check_run
from lld_guard.review.conversation import Sticky, state_line
from lld_guard.review.job import Outcome, OvertakenError
from lld_guard.review.publication import Publication
from lld_guard.review.recording import save_lineage
from lld_guard.review.steering import Steering
from lld_guard.review.suggestions import suggest, withdraw_repeats
from lld_guard.review.writes import Writes
from lld_guard.state.model import State

_MARKER_BYTES = 1_000


def publish_verdict(run: Publication, steering: Steering) -> Outcome:
    """Raises OvertakenError only while nothing shows the verdict yet."""
    trying = run.writes.trying
    is_published, new_head = False, None
    _answer(run, steering)
    with trying("lineage was not saved", is_essential=False):
        new_head = save_lineage(run)
    with trying("the check run was not created"):
        _add_checks(run, new_head)
        is_published = True
    run.pull = replace(run.pull, head=new_head or run.pull.head)
    with contextlib.suppress(OvertakenError):
        _update_breakers(run)
        with trying("the hand-off was not posted"):
            escalation.hand_off(run)
        with trying("the fixes were not suggested", is_essential=False):
            suggest(run)
        with trying("the comment was not written"):
            if _needs_comment(run):
                _write_comment(run)
                is_published = True
        with contextlib.suppress(HostError):
            if run.memory.conversation.was_contested:
                withdraw_repeats(run)
            if run.has_shown:
                run.ensure_current()
        _rerun(run)
    return _outcome(run, is_published)


def publish_decisions(run: Publication, steering: Steering) -> Outcome:
    """For a command to a name that summarises tool output, when there are no logs to judge again."""
    _answer(run, steering)
    run.state = run.settled(run.state)
    with run.writes.trying("lineage was not saved", is_essential=False):
        save_lineage(run)
    with contextlib.suppress(OvertakenError):
        _update_breakers(run)
        with run.writes.trying("the comment was not written"):
            if run.memory.sticky or run.state.revision:
                _restate_own(run)
    return _outcome(run, is_published=True)


def publish_aside(run: Publication, steering: Steering) -> Outcome:
    """For a run of another workflow than the one whose failures this name's history is about."""
    _answer(run, steering)
    if run.report.blocking:
        with run.writes.trying("the check run was not created"):
            _add_checks(run, None)
    with contextlib.suppress(OvertakenError), run.writes.trying("the comment was not written"):
        if run.state != run.memory.state:
            _restate_own(run)
    return _outcome(run, is_published=True)


def publish_check(host: Host, report: Report, pages: Pages, context: Context) -> Outcome:
    """Only the check run, for a run that has no say in the pull request's history."""
    writes, is_published = Writes(), False
    with writes.trying("the check run was not created"):
        context = replace(context, check_url=host.add_check_run(check_run(report, pages, context)))
        is_published = True
    return Outcome(
        report.with_notes(*writes.warnings), context, pages, writes.warnings, is_published, writes.outage
    )


def _outcome(run: Publication, is_published: bool) -> Outcome:
    return Outcome(
        run.noted_report, run.context, run.pages, run.writes.warnings, is_published, run.writes.outage
    )


def _answer(run: Publication, steering: Steering) -> None:
    for reply in steering.replies:
        text = "\n\n".join(map(run.pages.notice, reply.notices))
        # An outage ends the run here: once the state is saved, no later run would send this reply.
        with run.writes.trying("a command was not answered", only=RefusedError):
            run.put("reply", str(reply.comment_id), text, reply.tag)
    for comment_id in steering.accepted:
        # The comment shows what was decided, and some tokens may not react.
        with contextlib.suppress(HostError):
            run.host.acknowledge(comment_id)


def _add_checks(run: Publication, new_head: str | None) -> None:
    if not run.report.blocking and run.sha in run.state.also_failed.values():
        run.report = run.report.with_notes("Another workflow failed under this name, so the check stays red.")
        return
    check = check_run(run.noted_report, run.pages, run.context)
    for sha in dict.fromkeys(filter(None, (check.sha, run.pull.head, new_head))):
        run.context = replace(run.context, check_url=run.host.add_check_run(replace(check, sha=sha)))
    if new_head:
        # Our commit may start no workflow, so the other names cannot be left to come back by themselves.
        for other in run.host.finished_checks(run.pull.head):
            if other.name != check.name and other.name.partition(" / ")[0] == CHECK_NAME:
                run.host.add_check_run(replace(other, sha=new_head))


def _update_breakers(run: Publication) -> None:
    with run.writes.trying("the label was not changed"):
        escalation.update_label(run)
    with run.writes.trying("an earlier hand-off was not closed"):
        escalation.stand_down(run)
    states = run.states
    for sibling in run.memory.siblings:
        if sibling.state and (state := states[sibling.name]).history != sibling.state.history:
            with run.writes.trying("the results of other names were not updated"):
                _restate(run, sibling, replace(state, labelled=state.labelled and bool(run.writes.outage)))


def _needs_comment(run: Publication) -> bool:
    """A pull request that never failed gets none, unless a command needs recording."""
    has_errors = bool(run.report.blocking or run.report.count(Severity.ERROR))
    return has_errors or run.memory.sticky is not None or run.state.revision > 0


def _write_comment(run: Publication) -> None:
    line = state_line(run.state)
    text = run.pages.comment(run.noted_report, run.context, COMMENT_BYTES - size(line) - _MARKER_BYTES)
    run.put("comment", run.context.name, f"{text}\n\n{line}")


def _restate_own(run: Publication) -> None:
    text = run.memory.sticky.text if run.memory.sticky else ""
    _restate(run, Sticky(run.context.name, text, run.memory.state), run.state)


def _restate(run: Publication, sticky: Sticky, state: State) -> None:
    """Store a new state in a comment whose findings are not at hand."""
    text, before = sticky.text, (sticky.state or state).history
    if before.head and not state.history.head:
        text = run.pages.notice(Notice("waived", name=sticky.name))
        run.host.add_check_run(CheckRun(check_name(sticky.name), run.pull.head, True, "Waived", text))
    elif before.attempts and not state.history.attempts:
        text = run.pages.notice(Notice("reset", name=sticky.name))
    line = state_line(state)
    if not text or size(text + line) > COMMENT_BYTES:
        text = run.pages.notice(Notice("recorded", name=sticky.name))
    run.put("comment", sticky.name, f"{text}\n\n{line}")


def _rerun(run: Publication) -> None:
    """A job that failed stays red, even though a command has turned the check run green."""
    before, job = run.memory.state, run.examiner.job
    was_steered = job.comment is not None or run.state.decisions != before.decisions
    has_turned = before.history.head == run.sha and not run.report.blocking
    if was_steered and has_turned and before.failed_run and before.failed_run != job.run_id:
        with run.writes.trying("the failed job was not run again", is_essential=False):
            run.host.rerun_failed_jobs(before.failed_run)
