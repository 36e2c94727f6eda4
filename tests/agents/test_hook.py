"""Each agent's hook, with payloads written from its documentation."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from lld_guard.agents.registry import AGENTS

LLD = "docs/lld/LLD-012.md"
SETTINGS = ".github/lld-guard.yml"
every_agent = pytest.mark.parametrize("agent", AGENTS)


def design(*paths):
    rows = "".join(f"| `{path}` | Modify |\n" for path in paths)
    return f"# 12 - Sync\n\n## Files Changed\n\n| File | Change Type |\n|---|---|\n{rows}"


GOOD, BAD = design("tools/sync.py"), design("tools/sinc.py")


def patch(name):
    files = f"*** Update File: tools/sync.py\n@@\n-a\n+b\n*** Add File: {name}\n+x\n"
    return f"*** Begin Patch\n{files}*** End Patch\n"


def edit(agent, name):
    cwd, path = str(Path.cwd()), str(Path(name).absolute())
    written = {"tool_name": "Write", "tool_input": {"file_path": path, "content": "x"}, "cwd": cwd}
    return {
        "claude": {"session_id": "s", "hook_event_name": "PostToolUse", **written},
        "cursor": {
            "hook_event_name": "postToolUse",
            "cursor_version": "3",
            "workspace_roots": [cwd],
            **written,
        },
        "codex": {
            "hook_event_name": "PostToolUse",
            "cwd": cwd,
            "tool_name": "apply_patch",
            "tool_input": {"command": patch(name)},
        },
        "copilot": {
            "timestamp": 1,
            "cwd": cwd,
            "toolName": "create",
            "toolArgs": {"path": path},
            "toolResult": {"resultType": "success"},
        },
    }[agent]


def stop(agent):
    cwd = str(Path.cwd())
    return {
        "claude": {"hook_event_name": "Stop", "cwd": cwd, "stop_hook_active": True},
        "cursor": {
            "hook_event_name": "stop",
            "cursor_version": "3",
            "workspace_roots": [cwd],
            "status": "completed",
        },
        "codex": {"hook_event_name": "Stop", "cwd": cwd, "turn_id": "t", "stop_hook_active": False},
        "copilot": {"timestamp": 1, "cwd": cwd, "stopReason": "end_turn"},
    }[agent]


def feedback(agent, reply):
    if agent == "codex":
        assert list(reply) == ["hookSpecificOutput"]
        assert reply["hookSpecificOutput"]["hookEventName"] == "PostToolUse"
        return reply["hookSpecificOutput"]["additionalContext"]
    return reply[{"claude": "reason", "cursor": "additional_context", "copilot": "additionalContext"}[agent]]


def refusal(agent, reply):
    if agent == "cursor":
        return reply.get("followup_message")
    return reply["reason"] if reply.get("decision") == "block" else None


@pytest.fixture
def project(repo):
    repo.commit({"tools/sync.py": "", "README.md": ""})
    repo.git("switch", "-qc", "feature")
    return repo


@pytest.fixture
def hook(cli):
    def run(agent, payload, *words):
        result = cli(
            "hook",
            agent,
            *words,
            stdin=payload if isinstance(payload, bytes) else json.dumps(payload).encode(),
        )
        assert result.code == 0
        run.err = result.err
        return json.loads(result.out or "{}")

    return run


@every_agent
def test_an_edit_gets_the_designs_errors_and_is_no_attempt(project, hook, agent):
    project.write({LLD: BAD, "docs/lld/LLD-013.md": design("vendor/quartz.py")})
    for _ in range(3):
        text = feedback(agent, hook(agent, edit(agent, LLD)))
    assert "Fix: Did you mean `tools/sync.py`?" in text
    assert "quartz" not in text
    assert "ttempt" not in refusal(agent, hook(agent, stop(agent)))
    project.write({LLD: GOOD})
    assert hook(agent, edit(agent, LLD)) == {}


@every_agent
def test_a_stop_is_refused_until_the_design_passes(project, hook, agent):
    project.commit({LLD: BAD})
    assert "`tools/sinc.py` does not exist" in refusal(agent, hook(agent, stop(agent)))
    assert "Attempt 2 fixed nothing" in refusal(agent, hook(agent, stop(agent)))
    project.commit({LLD: GOOD})
    assert (hook(agent, stop(agent)), hook.err) == ({}, "")
    assert project.git("status", "--porcelain", "--ignored") == ""


@every_agent
def test_the_breaker_ends_the_refusals(project, hook, cli, agent):
    project.commit({LLD: BAD})
    replies = [hook(agent, stop(agent)) for _ in range(5)]
    assert "Stop and ask a person" in json.dumps(replies[2])
    assert [refusal(agent, reply) for reply in replies[3:]] == [None, None]
    assert "could not fix 1 error" in hook.err
    assert project.git("status", "--porcelain", "--ignored") == ""
    cli("check", "--reset")
    assert refusal(agent, hook(agent, stop(agent)))


def test_claude_is_told_to_ask_without_being_blocked(project, hook):
    project.write({LLD: BAD})
    *_, last = (hook("claude", stop("claude")) for _ in range(3))
    assert sorted(last) == ["hookSpecificOutput", "systemMessage"]


def test_a_history_that_cannot_be_kept_refuses_nothing(project, hook):
    project.write({LLD: BAD})
    hook("codex", stop("codex"))
    (history,) = Path(".git/lld-guard").glob("*.json")
    history.write_text(json.dumps({"state": "v999:abc"}))
    assert list(hook("codex", stop("codex"))) == ["systemMessage"]


def test_an_error_that_the_design_already_had_is_excused(repo, hook):
    repo.commit({"tools/sync.py": "", LLD: BAD})
    repo.write({LLD: BAD + "\nDone.\n"})
    assert hook("claude", edit("claude", LLD)) == hook("claude", stop("claude")) == {}


def test_an_ignored_design_is_checked_after_an_edit(project, hook):
    project.write({".gitignore": "docs/\n", LLD: BAD})
    assert hook("claude", edit("claude", LLD))["reason"].endswith(f"lld-guard check {LLD}")


def test_a_reply_fits_what_agents_show(project, hook):
    project.write({LLD: design(*(f"gone/f{n}.py" for n in range(200)))})
    assert 7000 < len(feedback("cursor", hook("cursor", edit("cursor", LLD)))) < 10_000


def test_an_edit_in_a_linked_worktree_is_judged_there(project, hook, tmp_path):
    project.git("worktree", "add", "-q", "-b", "other", str(tmp_path / "linked"))
    project.path = tmp_path / "linked"
    project.write({LLD: BAD})
    for _ in range(2):
        assert "sinc.py" in hook("claude", edit("claude", project.path / LLD))["reason"]
    assert project.git("status", "--porcelain") == "?? docs/"


def test_an_unknown_base_is_reported_and_can_be_named(project, hook):
    project.git("branch", "-m", "main", "stable")
    project.git("branch", "beta")
    project.commit({LLD: BAD})
    assert "--base" in hook("claude", stop("claude"))["systemMessage"]
    assert hook("claude", stop("claude"), "--base", "stable")["reason"].endswith("check --base stable")


@pytest.mark.parametrize(
    "change",
    [
        {"toolName": "edit", "toolArgs": json.dumps({"path": LLD})},
        {"toolName": "apply_patch", "toolArgs": patch(LLD)},
        {"toolName": "apply_patch", "toolArgs": {"input": patch(LLD)}},
        {"toolName": "bash", "tool_name": "Edit", "tool_input": {"path": LLD}, "tool_result": {}},
    ],
)
def test_copilots_other_shapes(project, hook, change):
    project.write({LLD: BAD})
    assert "sinc.py" in hook("copilot", edit("copilot", "README.md") | change)["additionalContext"]


def test_cursor_may_call_the_file_its_path(project, hook):
    project.write({LLD: BAD})
    assert (
        "sinc.py" in hook("cursor", edit("cursor", LLD) | {"tool_input": {"path": LLD}})["additional_context"]
    )


def test_cursor_on_windows_sends_a_byte_order_mark(project, hook):
    project.write({LLD: BAD})
    assert hook("cursor", json.dumps(stop("cursor")).encode("utf-8-sig"))
    assert AGENTS["cursor"].read(stop("cursor") | {"workspace_roots": ["/c:/work"]}).folders == ["c:/work"]


def test_events_that_are_not_ours_get_no_reply(project, hook):
    project.write({LLD: BAD})
    viewed = {"toolName": "str_replace_editor", "toolArgs": {"command": "view", "path": LLD}}
    for agent, payload in [
        ("claude", edit("claude", LLD) | {"tool_name": "Read"}),
        ("claude", stop("claude") | {"permission_mode": "plan"}),
        ("claude", stop("claude") | {"timestamp": "now", "stop_reason": "end_turn"}),
        ("claude", stop("cursor")),
        ("claude", edit("claude", "docs/lld/deleted.md")),
        ("cursor", stop("cursor") | {"status": "aborted"}),
        ("codex", edit("codex", LLD) | {"tool_name": "Bash"}),
        ("copilot", stop("copilot") | {"agentName": "explore"}),
        ("copilot", edit("copilot", LLD) | {"toolName": "view"}),
        ("copilot", edit("copilot", LLD) | viewed),
    ]:
        assert (hook(agent, payload), hook.err) == ({}, ""), payload


def test_outside_git_nothing_is_said(tmp_path, monkeypatch, hook):
    monkeypatch.chdir(tmp_path)
    Path("LLD-1.md").write_text(BAD)
    assert hook("claude", edit("claude", "LLD-1.md")) == hook("claude", stop("claude")) == {}


@every_agent
@pytest.mark.parametrize("payload", [b"", b"[]", b"{}", b"\xff{", b"[" * 100_000], ids=range(5))
def test_an_unreadable_payload_is_reported_and_blocks_nothing(project, hook, agent, payload):
    assert set(hook(agent, payload)) <= {"systemMessage"}
    assert "nothing was checked: the payload" in hook.err


def test_a_payload_with_a_wrong_field_names_it(project, hook):
    for agent, payload, cause in [
        ("claude", edit("claude", LLD) | {"tool_input": 1}, "`tool_input.file_path`"),
        ("codex", edit("codex", LLD) | {"tool_input": {"command": "x"}}, "Begin Patch"),
        ("cursor", stop("cursor") | {"workspace_roots": "x"}, "`workspace_roots`"),
    ]:
        hook(agent, payload)
        assert cause in hook.err


def test_bad_settings_are_reported_but_not_after_an_edit_to_code(project, hook):
    project.write({SETTINGS: "pahts: []\n", LLD: BAD})
    for payload in (stop("claude"), edit("claude", LLD)):
        assert list(hook("claude", payload)) == ["systemMessage"]
        assert "pahts" in hook.err
    assert (hook("claude", edit("claude", "tools/sync.py")), hook.err) == ({}, "")


def test_a_bug_of_ours_blocks_nothing(project, hook, monkeypatch):
    monkeypatch.setattr("lld_guard.agents.checking.check_design", lambda *_: 1 / 0)
    assert "This is a bug" in hook("claude", stop("claude"))["systemMessage"]


def test_a_misspelt_agent_does_not_exit_with_the_code_that_blocks(cli):
    assert cli("hook", "claud").code == 1


def test_new_settings_are_noticed(project, hook):
    project.write({"plans/a.txt": BAD})
    for _ in range(2):
        assert hook("claude", edit("claude", "plans/a.txt")) == {}
    project.write({SETTINGS: "paths: [plans/*.txt]\n"})
    for _ in range(2):
        assert "sinc.py" in hook("claude", edit("claude", "plans/a.txt"))["reason"]


@pytest.mark.parametrize("name", ["tools/sync.py", "README.md"])
def test_an_edit_to_another_file_prints_nothing_and_loads_nothing_slow(project, hook, name):
    assert hook("claude", edit("claude", name)) == {}
    script = (
        "import sys; before = set(sys.modules); from lld_guard.cli.entry import main;"
        "sys.argv[1:] = ['hook', 'claude']; main(); print(*set(sys.modules) - before, file=sys.stderr)"
    )
    payload = json.dumps(edit("claude", name))
    done = subprocess.run([sys.executable, "-c", script], input=payload, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert not {"argparse", "typing", "pathlib", "dataclasses", "subprocess"} & set(done.stderr.split())
