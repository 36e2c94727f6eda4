"""What other tests rely on the fake to do, beyond answering."""

import json
from pathlib import Path

from lld_guard.hosts.protocol import CheckRun


def test_restore_undoes_everything_and_keeps_handles(github, host, pull):
    comment, head = pull.comment("Before"), pull.head
    saved = github.snapshot()
    for _ in range(2):
        host.edit_comment(comment.id, "After")
        host.add_label(1, "stop")
        host.add_commit("lineage", None, {"a": ""}, "Record")
        host.add_check_run(CheckRun("name", pull.push({"b": ""}), True, "Title", "Summary"))
        github.restore(saved)
        assert (pull.head, pull.comments, comment.body, pull.labels) == (head, [comment], "Before", [])
        assert (github.check_runs, github.requests, github.messages("lineage")) == ([], [], [])


def test_a_hook_can_make_requests_of_its_own(github, host, pull):
    github.before(2, lambda: github.host().add_comment(1, "Between"))
    host.add_comment(1, "First")
    host.add_comment(1, "Last")
    assert [comment.body for comment in pull.comments] == ["First", "Between", "Last"]


def test_a_rebase_keeps_the_change(github, host, pull):
    before = host.changes(1)
    tip = github.commit({"b": ""})
    assert host.commit(pull.rebase()).parents == (tip,)
    assert host.changes(1) == before


def test_the_runners_environment_holds_the_event(github, pull, tmp_path):
    environment = github.environment(github.events.pull_request(pull), tmp_path / "runner")
    assert json.loads(Path(environment["GITHUB_EVENT_PATH"]).read_bytes())["number"] == 1
