"""Each agent's hook, with the payloads that it really sends."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from lld_guard.agents.agent import Payload
from lld_guard.agents.hook import AGENTS
from tests.support.agents import captured, edit, feedback, patch, refusal, stop
from tests.support.designs import SECTIONS
from tests.support.repo import Repo

LLD = "docs/lld/LLD-012.md"
SETTINGS = ".github/lld-guard.yml"
every_agent = pytest.mark.parametrize("agent", AGENTS)


def design(*paths):
    rows = "".join(f"| `{path}` | Modify |\n" for path in paths)
    return f"# 12 - Sync\n\n## Files Changed\n\n| File | Change Type |\n|---|---|\n{rows}{SECTIONS}"


GOOD, BAD = design("tools/sync.py"), design("tools/sinc.py")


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
    replies, logged = zip(*((hook(agent, stop(agent)), hook.err) for _ in range(5)), strict=True)
    assert "Stop and ask a person" in json.dumps(replies[2])
    assert [refusal(agent, reply) for reply in replies[3:]] == [None, None]
    assert ["could not fix 1 error" in each for each in logged] == [False, False, False, True, False]
    assert replies[4] == {}
    assert project.git("status", "--porcelain", "--ignored") == ""
    cli("check", "--reset")
    assert project.git("status", "--porcelain", "--ignored") == ""
    assert refusal(agent, hook(agent, stop(agent)))


def test_the_person_is_told_again_of_a_new_error_or_a_new_loop(project, hook, cli):
    def told(stops):
        return ["systemMessage" in hook("claude", stop("claude")) for _ in range(stops)]

    project.write({LLD: BAD})
    assert told(5) == [False, False, False, True, False]
    project.write({LLD: design("tools/sinc.py", "tools/ghost.py")})
    assert told(2) == [True, False]
    cli("check", "--reset")
    assert told(5) == [False, False, False, True, False]


@pytest.mark.parametrize("code", [errno.EROFS, errno.EPERM])
def test_a_reset_in_a_sandbox_says_that_a_person_must_run_it(project, cli, monkeypatch, code):
    def refuse(folder):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("lld_guard.lineage.tracker.locked", refuse)
    result = cli("check", "--reset")
    assert (result.code, "A person must run this command" in result.err) == (4, True)


@every_agent
def test_no_text_is_offered_for_pasting_where_it_would_arrive_escaped(project, hook, agent):
    project.write({"docs/plans/a.md": "# Plan\n\n- Modify: `tools/sinc.py` to return `List<Price>`\n"})
    told = {
        "edit": feedback(agent, hook(agent, edit(agent, "docs/plans/a.md"))),
        "stop": refusal(agent, hook(agent, stop(agent))),
    }
    for event, text in told.items():
        is_escaped = (agent, event) in (("codex", "stop"), ("gemini", "edit"))
        assert ("List<Price>" not in text, "XML entities" in text) == (is_escaped, is_escaped)
        assert "Did you mean `tools/sync.py`?" in text


def test_claude_is_told_to_ask_without_being_blocked(project, hook):
    project.write({LLD: BAD})
    *_, last = (hook("claude", stop("claude")) for _ in range(3))
    assert sorted(last) == ["hookSpecificOutput"]


def test_a_history_that_cannot_be_kept_refuses_nothing(project, hook):
    project.write({LLD: BAD})
    hook("codex", stop("codex"))
    (history,) = Path(".git/lld-guard").rglob("*.attempts")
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
    text = feedback("cursor", hook("cursor", edit("cursor", LLD)))
    assert 7000 < len(text) < 10_000
    assert f"There are {200 - text.count('[path-missing]')} more" in text


def test_one_patch_gets_the_errors_of_every_checkout(project, hook, tmp_path):
    other = Repo(tmp_path / "other")
    other.write({LLD: design("ghost.py")})
    project.write({LLD: BAD})
    both = patch(LLD).replace("tools/sync.py", str(other.path / LLD))
    text = feedback("codex", hook("codex", edit("codex", LLD) | {"tool_input": {"command": both}}))
    assert ("ghost.py" in text, "sinc.py" in text) == (True, True)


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
    payload = Payload(stop("cursor") | {"workspace_roots": ["/c:/work"]})
    assert AGENTS["cursor"].read(payload).folders == ["c:/work"]


def test_events_that_are_not_ours_get_no_reply(project, hook):
    project.write({LLD: BAD})
    viewed = {"toolName": "str_replace_editor", "toolArgs": {"command": "view", "path": LLD}}
    for agent, payload in [
        ("claude", edit("claude", LLD) | {"tool_name": "Read"}),
        ("claude", stop("claude") | {"permission_mode": "plan"}),
        ("claude", stop("claude") | {"background_tasks": [{"type": "shell"}, {"type": "subagent"}]}),
        ("claude", stop("claude") | {"hook_event_name": "SubagentStop", "agent_id": "a"}),
        ("claude", edit("claude", "docs/lld/deleted.md")),
        ("cursor", stop("cursor") | {"status": "aborted"}),
        ("codex", edit("codex", LLD) | {"tool_name": "Bash"}),
        ("copilot", stop("copilot") | {"agentId": "explore"}),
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
    assert "nothing was checked: this is not a payload" in hook.err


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
    monkeypatch.setattr("lld_guard.agents.designs.check_design", lambda *_, **__: 1 / 0)
    project.write({LLD: BAD})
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


def test_a_running_shell_does_not_switch_the_check_off(project, hook):
    project.write({LLD: BAD})
    assert refusal("claude", hook("claude", stop("claude") | {"background_tasks": [{"type": "shell"}]}))


def test_copilot_in_vs_code_gets_nested_replies(project, hook):
    project.write({LLD: BAD})
    common = {"timestamp": "2026-01-02T00:00:00Z", "cwd": str(project.path)}
    written = {"tool_name": "create_file", "tool_input": {"filePath": LLD}, "tool_response": ""}
    reply = hook("copilot", common | written | {"hook_event_name": "PostToolUse"})
    assert "sinc.py" in reply["hookSpecificOutput"]["additionalContext"]
    assert (
        hook("copilot", common | written | {"hook_event_name": "PostToolUse", "tool_name": "read_file"}) == {}
    )
    nested = hook("copilot", common | {"hook_event_name": "Stop"})["hookSpecificOutput"]
    assert (nested["hookEventName"], nested["decision"], "sinc.py" in nested["reason"]) == (
        "Stop",
        "block",
        True,
    )


@pytest.mark.parametrize("payload", [("cursor", "stop"), ("copilot", "stop_through_claude")])
def test_claudes_hooks_serve_the_agents_that_run_them(project, hook, payload):
    project.write({LLD: BAD})
    assert refusal("claude", hook("claude", captured(*payload)))


def test_copilots_autopilot_is_sent_back_when_it_says_that_it_is_done(project, hook):
    project.write({LLD: BAD})
    reply = hook("copilot", captured("copilot", "done"))
    assert (reply["permissionDecision"], "sinc.py" in reply["permissionDecisionReason"]) == ("deny", True)
    project.write({LLD: GOOD})
    assert hook("copilot", captured("copilot", "done")) == {}


def test_a_repository_without_designs_hears_nothing(project, hook):
    project.git("branch", "-m", "main", "stable")
    project.git("branch", "beta")
    assert (hook("claude", stop("claude"), "--user"), hook.err) == ({}, "")


def test_the_index_is_never_rewritten(project, hook, cli):
    project.write({LLD: BAD})
    os.utime("README.md", (0, 0))
    index = Path(".git/index").read_bytes()
    assert hook("claude", edit("claude", LLD)) and hook("claude", stop("claude")) and cli("check").code
    assert Path(".git/index").read_bytes() == index


def test_a_check_that_the_agent_would_cut_off_says_so_first(project):
    script = (
        "import threading; from lld_guard.agents import checking, hook; checking.MAX_SECONDS = 0;"
        "checking.Hook.at_stop = lambda _: threading.Event().wait(); hook.answer('claude')"
    )
    payload = json.dumps(stop("claude"))
    done = subprocess.run([sys.executable, "-c", script], input=payload, capture_output=True, text=True)
    assert done.returncode == 0
    assert "nothing was checked within 0 seconds" in json.loads(done.stdout)["systemMessage"]
