"""Deciding takes values and gives values, so these tests have no host and no repository."""

from dataclasses import replace

from lld_guard.findings import Finding, Severity
from lld_guard.repo.pull import Comment, Pull
from lld_guard.results import DesignResult, DocumentResult
from lld_guard.review import outcome
from lld_guard.review.conversation import Conversation
from lld_guard.review.decide import decide
from lld_guard.review.job import Job
from lld_guard.review.snapshot import Memory, Snapshot
from lld_guard.state.model import State

DOCUMENT = DocumentResult("plan.md", "plan", None, ())
ERROR = Finding("path-missing", Severity.ERROR, "Not there.", "f1", file="plan.md", subject="a.py")


def push(sha, *findings, state=None, comments=(), **fields):
    return Snapshot(
        Job(sha),
        Pull(1, sha, "main", "feature"),
        sha,
        memory=Memory(state or State(), Conversation(comments)),
        designs={None: DesignResult((DOCUMENT,), findings)},
        **fields,
    )


def kinds(decided):
    return [type(write) for write in decided.writes]


def test_a_pass_gets_no_comment():
    assert kinds(decide(push("a"))) == [outcome.SaveLineage, outcome.ShowCheck]


def test_the_third_like_failure_calls_a_person_before_the_comment_remembers_it():
    state = None
    for sha in "abc":
        decided = decide(push(sha, ERROR, state=state))
        state = decided.state
    assert decided.report.status == "needs-human"
    assert kinds(decided)[2:] == [outcome.SetLabel, outcome.HandOff, outcome.WriteComment]


def test_deciding_again_on_the_same_commit_changes_nothing():
    first = decide(push("a", ERROR))
    assert decide(push("a", ERROR, state=first.state)).state == first.state


def test_a_merge_of_the_base_is_no_attempt():
    state = decide(push("a", ERROR)).state
    assert decide(push("b", ERROR, state=state, only_follows_base=True)).report.verdict.attempt == 1


def test_a_commit_that_is_not_the_head_gets_only_its_check():
    decided = decide(replace(push("a", ERROR), head=None))
    assert (kinds(decided), decided.state) == ([outcome.ShowCheck], State())


def test_a_waiver_counts_only_with_write_access():
    comments = (Comment(7, "kim", "/lld-guard waive path-missing a.py it comes later"),)
    results = [
        decide(push("a", ERROR, comments=comments, can_write=access))
        for access in ({"kim": True}, {"kim": False}, {})
    ]
    assert [(each.report.status, kinds(each)[0]) for each in results] == [
        ("pass", outcome.Acknowledge),
        ("fail", outcome.Reply),
        ("fail", outcome.Reply),
    ]
