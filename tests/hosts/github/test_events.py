from datetime import datetime

import pytest

from lld_guard.errors import UsageError
from lld_guard.hosts.github.events import parse_event


def parsed(event):
    return parse_event(event.name, event.encode())


@pytest.mark.parametrize("name", ["pull_request", "pull_request_target"])
def test_pull_request(github, pull, name):
    event = parsed(github.events.pull_request(pull, "unlabeled", sender="tidy[bot]", label="stop", name=name))
    assert (event.action, event.number, event.head_sha) == ("unlabeled", 1, pull.head)
    assert (event.sender, event.sender_is_bot, event.label) == ("tidy[bot]", True, "stop")


def test_the_payloads_pull_request_is_used_only_if_it_is_whole(github, host, pull):
    event = github.events.pull_request(pull)
    assert parsed(event).pull == host.pull(1)
    del event.payload["pull_request"]["changed_files"]
    assert parsed(event).pull is None


def test_deleted_users_and_forks(github):
    pull = github.open_pull(fork="outsider", author=None)
    pull.delete_fork()
    event = parsed(github.events.pull_request(pull))
    assert (event.sender, event.sender_is_bot, event.label) == ("", False, "")
    assert parsed(github.events.issue_comment(pull, pull.comment("Text", by=None))).comment.author == ""
    event = parsed(github.events.workflow_run(github.add_run(pull, conclusion=None, head_branch=None)))
    assert (event.head_repository, event.head_branch, event.conclusion) == ("",) * 3
    assert event.pull_requests == ()


@pytest.mark.parametrize("is_pull_request", [True, False])
def test_issue_comment(github, host, pull, is_pull_request):
    event = parsed(github.events.issue_comment(pull, pull.comment("Text"), is_pull_request=is_pull_request))
    assert (event.action, event.number, event.is_pull_request) == ("created", 1, is_pull_request)
    assert [event.comment] == host.comments(1)


def test_workflow_run(github, pull):
    run = github.add_run(pull, run_attempt=2, pull_requests=[{"number": 1}, None])
    event = parsed(github.events.workflow_run(run))
    fields = {key: value for key, value in run.fields.items() if key not in ("run_started_at", "status")}
    assert event.model_dump() == fields | {
        "action": "completed",
        "created_at": datetime.fromisoformat(run.fields["created_at"]),
        "id": run.id,
        "head_repository": "o/r",
        "pull_requests": (1,),
    }
    run.fields["pull_requests"] = None
    assert parsed(github.events.workflow_run(run)).pull_requests == ()


def test_merge_group(github):
    github.commit({}, "pr-9-a/main")
    event = github.events.merge_group(github.open_pull({"a": ""}, base="pr-9-a/main", number=41))
    group = parsed(event)
    assert group.number == 41
    assert (group.base_sha, set(github.files(group.head_sha))) == (github.tip("pr-9-a/main"), {"a"})
    event.payload["merge_group"]["head_ref"] = "refs/heads/other"
    assert parsed(event).number is None


@pytest.mark.parametrize(
    ("name", "payload", "message"),
    [
        ("push", b"{}", "'push' is not supported; run lld-guard on pull_request"),
        ("pull_request", b"", "not JSON"),
        ("pull_request", b"\xff", "not JSON"),
        ("pull_request", b"[]", "malformed"),
        ("pull_request", b'{"pull_request": null}', "pull_request.number"),
        (
            "pull_request",
            b'{"pull_request": {"number": 1, "head": {"sha": "../x"}}}',
            "pull_request.head.sha",
        ),
        ("issue_comment", b'{"action": "created", "issue": {"number": 1}, "comment": {}}', "no comment"),
    ],
)
def test_bad_events(name, payload, message):
    with pytest.raises(UsageError, match=message):
        parse_event(name, payload)
