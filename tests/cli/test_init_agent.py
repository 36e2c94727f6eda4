import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from lld_guard.agents.hook import AGENTS

CLAUDE = Path(".claude/settings.json")
# The hooks files that `init` wrote in each version.
RELEASED = Path(__file__).parent / "released_hooks"


def everything(repo):
    return {name: Path(name).read_bytes() for name in repo.git("ls-files", "-co").splitlines()}


@pytest.mark.parametrize("name", AGENTS)
def test_the_second_run_changes_nothing(repo, cli, name):
    assert cli("init", "--agent", name).code == 0
    first, agent = everything(repo), AGENTS[name]
    hooks = json.loads(first[agent.hooks_file])["hooks"]
    assert {f"lld-guard hook {name}" in json.dumps(entries) for entries in hooks.values()} == {True}
    assert b"stop and ask a person" in first[agent.instructions_file]
    assert cli("init", "--agent", name).out.count("Kept") == 4
    assert everything(repo) == first
    assert f"--agent {name}" not in cli("init").out


def test_the_installed_command_sends_the_agent_back(repo, cli):
    repo.commit({"shop/cart.py": ""})
    repo.write({".kiro/specs/a/tasks.md": "# Tasks\n\n- Modify: `shop/carts.py`\n"})
    cli("init", "--agent", "Cursor")
    settings = json.loads(Path(".cursor/hooks.json").read_text())
    _, *words = shlex.split(settings["hooks"]["stop"][0]["command"].partition(";")[0])
    reply = cli(*words, stdin=b'{"hook_event_name": "stop", "status": "completed"}').out
    assert (settings["version"], "`shop/cart.py`" in json.loads(reply)["followup_message"]) == (1, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_all_else_in_the_files_is_kept(repo, cli, encoding):
    own = {"hooks": [{"type": "command", "command": "make lint"}]}
    mine = {"model": "é", "hooks": {"Stop": [own], "SessionStart": []}, "env": {"A": "1"}}
    notes = "# Règles\r\nBe brief.".encode(encoding)
    text = json.dumps(mine, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    repo.write({CLAUDE: text.encode(encoding), "CLAUDE.md": notes})
    assert cli("init", "--agent", "claude").out.count("Updated ") == 2
    merged = json.loads(CLAUDE.read_bytes())
    assert merged["hooks"].pop("PreToolUse") and merged["hooks"]["SessionStart"].pop()
    assert merged["hooks"].pop("PostToolUse") and merged["hooks"]["Stop"].pop() != own
    assert json.dumps(merged) == json.dumps(mine)
    assert CLAUDE.read_bytes().startswith('{\r\n\t"model": "é",\r\n'.encode())
    assert Path("CLAUDE.md").read_bytes().decode(encoding).startswith("# Règles\r\nBe brief.\r\n\r\n<!--")


def test_a_command_that_the_user_adapted_is_recognised(repo, cli):
    cli("init", "--agent", "claude")
    adapted = CLAUDE.read_text().replace("lld-guard hook", "uvx lld-guard@1 hook")
    CLAUDE.write_text(adapted)
    cli("init", "--agent", "claude")
    assert CLAUDE.read_text() == adapted


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n// mine\n"a": 1}', "line 2"),
        ("[]", "must be an object"),
        ('{"hooks": {"Stop": {}}}', "`hooks.Stop` must be a list"),
        ('{"a": 1, "a": 2}', "`a` comes twice"),
    ],
)
def test_a_file_that_cannot_be_parsed_stops_everything(repo, cli, content, cause):
    repo.write({CLAUDE: content})
    result = cli("init", "--agent", "codex", "--agent", "claude")
    assert (result.code, cause in result.err) == (2, True)
    assert everything(repo) == {CLAUDE.as_posix(): content.encode()}
    assert "--agent claude" in cli("init").out


def test_a_folder_in_a_files_place_is_named(repo, cli):
    repo.write({"CLAUDE.md/x": ""})
    assert "cannot read `CLAUDE.md`" in cli("init", "--agent", "claude").err
    repo.write({".codex": ""})
    assert "cannot write `.codex/hooks.json`" in cli("init", "--agent", "codex").err


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_a_link_is_followed_inside_the_repository_only(repo, cli):
    repo.write({"AGENTS.md": "Be brief.\n"})
    Path("CLAUDE.md").symlink_to("AGENTS.md")
    cli("init", "--agent", "claude", "--agent", "codex", "--agent", "cursor")
    assert Path("CLAUDE.md").is_symlink()
    assert Path("AGENTS.md").read_text().count("<!-- lld-guard -->") == 1
    Path(".github/copilot-instructions.md").symlink_to(repo.path.parent / "elsewhere.md")
    assert "leads out of the repository" in cli("init", "--agent", "copilot").err


def test_a_new_file_for_claude_takes_in_the_shared_instructions(repo, cli):
    repo.write({"AGENTS.md": "Be brief.\n"})
    cli("init", "--agent", "claude")
    assert Path("CLAUDE.md").read_text().startswith("@AGENTS.md\n\n")


def test_a_dry_run_writes_nothing(repo, cli):
    repo.write({"AGENTS.md": "Be brief.\n"})
    assert "Would update AGENTS.md" in cli("init", "--agent", "codex", "--dry-run").out
    assert everything(repo) == {"AGENTS.md": b"Be brief.\n"}


def test_our_own_instructions_are_no_sign_of_another_agent(repo, cli):
    repo.commit({"a.py": ""})
    assert "--agent codex" not in cli("init", "--agent", "cursor").out


def test_plain_init_suggests_the_agents_that_it_sees(repo, cli):
    repo.write({"CLAUDE.md": "", ".cursor/rules/a.mdc": ""})
    printed = cli("init").out
    assert [name for name in AGENTS if f"init --agent {name}" in printed] == ["claude", "cursor"]
    assert not CLAUDE.exists()


@pytest.mark.parametrize("name", AGENTS)
def test_where_it_is_not_installed_every_command_succeeds(repo, cli, name):
    assert "For a cloud agent" in cli("init", "--agent", name).out
    (command,) = set(re.findall(r'"(lld-guard hook[^"]*)"', Path(AGENTS[name].hooks_file).read_text()))
    done = subprocess.run(["/bin/sh", "-c", command], env={"PATH": "/nowhere"}, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
    # Only Gemini shows the person what a hook that succeeds writes to standard error.
    assert name != "gemini" or done.stderr == b""


def test_the_entries_of_an_earlier_release_are_upgraded_and_nothing_else(repo, cli):
    mine = {"command": "make lint"}
    old = {"version": 1, "hooks": {"stop": [mine, {"command": "lld-guard hook cursor", "timeout": 5}]}}
    repo.write({".cursor/hooks.json": json.dumps(old), ".github/lld-guard.yml": "breaker: {budget: 200}"})
    cli("init", "--agent", "cursor")
    hooks = json.loads(Path(".cursor/hooks.json").read_text())["hooks"]
    command = "lld-guard hook cursor; exit 0"
    assert hooks["stop"] == [mine, {"command": command, "timeout": 5, "loop_limit": 400}]
    assert [entry["command"] for entry in hooks["sessionStart"] + hooks["postToolUse"]] == [command] * 2


@pytest.mark.parametrize("sample", sorted(RELEASED.glob("*.json")), ids=lambda path: path.stem)
def test_what_a_release_installed_becomes_what_we_install_today(repo, cli, sample):
    name, *user = sample.stem.split("-")[1:]
    words = ["init", "--agent", name, *(f"--{each}" for each in user)]
    file = Path(AGENTS[name].user_hooks_path() if user else AGENTS[name].hooks_file)
    cli(*words)
    todays = json.loads(file.read_text())
    file.write_bytes(sample.read_bytes())
    cli(*words)
    assert json.loads(file.read_text()) == todays


@pytest.mark.parametrize(
    "command",
    [
        "lld-guard hook claude && npm test",
        "npm test; lld-guard hook claude",
        "uvx lld-guard@1 hook claude",
        "lld-guard hook claude --base origin/release",
    ],
)
def test_a_users_own_command_is_left_alone_and_other_events_get_ours(repo, cli, command):
    mine = [{"hooks": [{"type": "command", "command": command, "statusMessage": "lld-guard hook claude"}]}]
    file = Path(AGENTS["claude"].user_hooks_path())
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps({"hooks": {"Stop": mine}}))
    cli("init", "--agent", "claude", "--user")
    hooks = json.loads(file.read_text())["hooks"]
    assert hooks.pop("Stop") == mine
    commands = [entry["hooks"][0]["command"] for (entry,) in hooks.values()]
    assert commands == ["lld-guard hook claude --user; exit 0"] * 3


@pytest.mark.parametrize("name", AGENTS)
def test_one_person_installs_it_from_anywhere(tmp_path, monkeypatch, cli, name):
    monkeypatch.chdir(tmp_path)
    assert [cli("init", "--agent", name, "--user").out.split()[0] for _ in range(2)] == ["Wrote", "Kept"]
    (file,) = (path for path in tmp_path.rglob("*") if path.is_file())
    assert file.is_relative_to(tmp_path / f"home/.{name}")
    assert f"lld-guard hook {name} --user" in file.read_text()
    assert cli("init", "--user").code == 2
