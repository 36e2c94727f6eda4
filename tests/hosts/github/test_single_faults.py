"""Whichever request of a write fails once, before or after its effect, the write is made exactly once."""

import pytest

from lld_guard.hosts.protocol import Annotation, CheckRun, Suggestion

NOTES = tuple(Annotation("a.md", line + 1, "warning", "rule", "Fix it.") for line in range(120))
WRITES = {
    "comment": lambda host, pull: host.add_comment(1, "Text\n"),
    "edit": lambda host, pull: host.edit_comment(pull.comments[0].id, "New"),
    "delete": lambda host, pull: host.delete_comment(pull.comments[0].id),
    "reaction": lambda host, pull: host.acknowledge(pull.comments[0].id),
    "label": lambda host, pull: host.add_label(1, "stop"),
    "unlabel": lambda host, pull: host.remove_label(1, "old"),
    "pass": lambda host, pull: host.add_check_run(CheckRun("gate", pull.head, True, "Title", "Text", NOTES)),
    "failure": lambda host, pull: host.add_check_run(
        CheckRun("gate", pull.head, False, "Title", "Text", NOTES)
    ),
    "status": lambda host, pull: host.set_status(pull.head, "gate", "failure", "Text", ""),
    "review": lambda host, pull: host.add_review(1, pull.head, "Text", [Suggestion("docs/a.md", 1, 1, "A")]),
    "new branch": lambda host, pull: host.add_commit("records", None, {"a": "a"}, "Record"),
    "commit": lambda host, pull: host.add_commit("main", host.commit("main"), {"a": "a"}, "Record"),
    "rerun": lambda host, pull: host.rerun_failed_jobs(1),
}


def end_state(github, pull):
    return (
        [
            (comment.author, comment.body, list(comment.reactions))
            for comment in pull.comments + pull.review_comments
        ],
        list(pull.labels),
        [(run.conclusion, list(run.annotations)) for run in github.check_runs],
        github.merge_box(pull.head),
        [(github.messages(branch), github.files(branch)) for branch in ("records", "main")],
        github.runs[1].reruns,
    )


@pytest.mark.parametrize("after", [False, True], ids=["before its effect", "after its effect"])
@pytest.mark.parametrize("fault", [{"status": 502}, {"status": None}], ids=["502", "dropped"])
@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_each_request_fails_in_turn(github, pull, write, fault, after):
    pull.comment("Text\n", by="someone")
    pull.label("old")
    github.add_run(pull, id=1)
    start, before = github.snapshot(), end_state(github, pull)
    write(github.host(), pull)
    expected = end_state(github, pull)
    assert expected != before

    for number in range(1, len(github.requests) + 1):
        github.restore(start)
        github.fail(number, after=after, **fault)
        write(github.host(), pull)
        assert end_state(github, pull) == expected, number


def test_a_graphql_outage_that_answers_200_is_tried_again(github, host):
    github.fail(
        "graphql", 200, body={"errors": [{"message": "Something went wrong while executing your query."}]}
    )
    assert host.is_self(github.login)
