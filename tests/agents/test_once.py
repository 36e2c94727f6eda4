"""However many of our hooks an agent calls, each event is checked once."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.agents import captured, edit, refusal, stop

PLAN = "docs/plans/sync.md"


@pytest.fixture(autouse=True)
def wrong_plan(project):
    project.write({PLAN: "# Plan\n\n- Modify: `tools/sinc.py`\n"})


@pytest.fixture
def call(hook, monkeypatch):
    """Calls the hooks that are installed in these ways, and gives the one reply."""

    def run(agent, payload, *ways):
        replies = []
        for way in ways:
            monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", "/plugin" * (way == "plugin"))
            replies.append(hook(agent, payload, *["--user"] * (way != "project")))
        (reply,) = filter(None, replies)
        return reply

    return run


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot"])
def test_two_equal_events_are_two_in_whatever_order_the_hooks_come(call, agent):
    for ways in (("project", "user", "plugin"), ("plugin", "project", "user")):
        assert call(agent, edit(agent, PLAN), *ways)
    assert "ttempt" not in refusal(agent, call(agent, stop(agent), "user", "plugin", "project"))
    assert "Attempt 2" in refusal(agent, call(agent, stop(agent), "project", "user", "plugin"))


def test_a_persons_hook_checks_where_the_projects_are_not_run(call, cli):
    cli("init", "--agent", "codex")
    assert "ttempt" not in refusal("codex", call("codex", stop("codex"), "user"))
    assert "Attempt 2" in refusal("codex", call("codex", stop("codex"), "user"))


def test_an_agents_own_hook_and_claudes_share_an_event(hook):
    own = stop("copilot")
    claudes = captured("copilot", "stop_through_claude") | {"session_id": own["sessionId"]}
    assert [bool(hook(*each)) for each in [("copilot", own), ("claude", claudes)] * 2] == [True, False] * 2


def test_equal_commands_that_run_side_by_side_count_once(hook):
    command = [sys.executable, "-c", "import lld_guard.agents.hook as h; h.answer('claude')"]
    # Both have begun once they have taken more than a pipe holds.
    payload = json.dumps(stop("claude")).encode() + b" " * 200_000
    hooks = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
    for each in hooks:
        each.stdin.write(payload)
    assert [bool(each.communicate()[0]) for each in hooks] == [True, False]
    assert "Attempt 2" in refusal("claude", hook("claude", stop("claude")))


def test_a_hook_that_takes_anothers_place_later_checks_at_once(call, monkeypatch):
    call("claude", stop("claude"), "project")
    later = time.time() + 61
    monkeypatch.setattr("time.time", lambda: later)
    assert "Attempt 2" in refusal("claude", call("claude", stop("claude"), "plugin"))


@pytest.mark.parametrize("content", ["", "[]", '{"a": 1}', '{"a": ["b", 1]}'])
def test_a_damaged_record_holds_no_check_back(project, call, content):
    project.write({".git/lld-guard/events/recent.json": content})
    assert refusal("claude", call("claude", stop("claude"), "project", "user"))


def test_a_read_only_checkout_that_passes_hears_nothing(hook, monkeypatch):
    Path(PLAN).unlink()
    monkeypatch.setattr("os.access", lambda *_: False)
    assert (hook("claude", stop("claude")), Path(".git/lld-guard/events").exists()) == ({}, False)


def test_a_persons_hook_follows_the_projects_base(project, call):
    project.git("branch", "release/1.0")
    command = {"type": "command", "command": "lld-guard hook claude --base release/1.0; exit 0"}
    project.write({".claude/settings.json": json.dumps({"hooks": {"Stop": [{"hooks": [command]}]}})})
    assert refusal("claude", call("claude", stop("claude"), "user")).endswith("check --base release/1.0")
