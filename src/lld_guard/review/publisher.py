"""Publishing a verdict on a pull request.

Every write is safe to repeat. The lineage comes first, and our comment after all that it must remember,
so a run that ends anywhere between is completed by the next one.
"""

import contextlib
from dataclasses import replace

from lld_guard.breaker.state import State
from lld_guard.findings import Severity
from lld_guard.hosts.protocol import Host, HostError, RefusedError
from lld_guard.report.budget import size
from lld_guard.report.model import Report
from lld_guard.report.pages import COMMENT_BYTES, Notice, Pages
from lld_guard.report.view import Context
from lld_guard.review import escalation
from lld_guard.review.checks import CHECK_NAME, check_run
from lld_guard.review.conversation import Sticky, state_line
from lld_guard.review.job import Outcome, OvertakenError
from lld_guard.review.publication import Publication
from lld_guard.review.recording import save_lineage
from lld_guard.review.steering import Steering
from lld_guard.review.suggestions import suggest, withdraw_repeats
from lld_guard.review.writes import Writes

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
        _rerun(run, run.memory.state, is_due=not run.report.blocking and _was_steered(run))
    return _outcome(run, is_published)


def publish_decisions(run: Publication, sticky: Sticky, steering: Steering) -> Outcome:
    """For a command to a name that summarises tool output, when there are no logs to judge again."""
    _answer(run, steering)
    with contextlib.suppress(OvertakenError):
        _update_breakers(run)
        with run.writes.trying("the comment was not written"):
            _restate(run, sticky, run.state)
        _rerun(run, run.memory.state, is_due=_is_affected(run, run.memory.state))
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
    for sibling in run.memory.siblings:
        if sibling.state is None:
            continue
        state = sibling.state.following(run.state.decisions)
        if state.history != sibling.state.history:
            with run.writes.trying("the comments of other checks were not updated"):
                _restate(run, sibling, replace(state, labelled=state.labelled and bool(run.writes.outage)))
        _rerun(run, sibling.state, is_due=_is_affected(run, sibling.state))


def _needs_comment(run: Publication) -> bool:
    """A pull request that never failed gets none, unless a command needs recording."""
    has_errors = bool(run.report.blocking or run.report.count(Severity.ERROR))
    return has_errors or run.memory.sticky is not None or run.state.revision > 0


def _write_comment(run: Publication) -> None:
    line = state_line(run.state)
    text = run.pages.comment(run.noted_report, run.context, COMMENT_BYTES - size(line) - _MARKER_BYTES)
    run.put("comment", run.context.name, f"{text}\n\n{line}")


def _restate(run: Publication, sticky: Sticky, state: State) -> None:
    """Store a new state in a comment whose findings are not at hand."""
    was_reset = sticky.state is not None and sticky.state.history != state.history
    text = run.pages.notice(Notice("reset", name=sticky.name)) if was_reset else sticky.text
    line = state_line(state)
    run.put("comment", sticky.name, f"{text if size(text + line) < COMMENT_BYTES else ''}\n\n{line}")


def _was_steered(run: Publication) -> bool:
    is_same_head = run.memory.state.history.head == run.sha
    return is_same_head and (
        run.examiner.job.comment is not None or run.state.decisions != run.memory.state.decisions
    )


def _is_affected(run: Publication, state: State) -> bool:
    """Whether this run waived something that failed the given name on this very head."""
    codes = {
        waiver.code for waiver in set(run.state.decisions.waivers) - set(run.memory.state.decisions.waivers)
    }
    marks = state.history.attempts[-1].marks if state.history.attempts else ()
    return state.history.head == run.sha and any(mark.code in codes for mark in marks)


def _rerun(run: Publication, state: State, *, is_due: bool) -> None:
    """A job that failed stays red, whatever the check run says since."""
    if is_due and state.failed_run and state.failed_run != run.examiner.job.run_id:
        with run.writes.trying("the failed job was not run again", is_essential=False):
            run.host.rerun_failed_jobs(state.failed_run)
