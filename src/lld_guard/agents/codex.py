"""Codex: https://developers.openai.com/codex/hooks, and the schemas in `codex-rs/hooks` of its source."""

from lld_guard.agents.agent import Agent, Edit, Event, Json, Payload, PayloadError, Plan, Stop


class CodexAgent(Agent):
    name = "codex"
    title = "Codex"
    hooks_file = ".codex/hooks.json"
    user_folder = ("CODEX_HOME", ".codex")
    user_hooks_file = "hooks.json"
    instructions_file = "AGENTS.md"
    signs = (".codex", "AGENTS.md")
    after_install = "Codex runs a new or changed hook only after you have trusted it in `/hooks`."
    never_fails = " || exit 0"  # On Windows it runs them in `cmd`.
    escapes_at = (Stop, Plan)

    def hooks(self, command: str, budget: int) -> dict[str, Json]:
        handlers = [{"type": "command", "command": command, "timeout": 60}]
        return {
            "SessionStart": {"hooks": handlers},
            "PostToolUse": {"matcher": "apply_patch", "hooks": handlers},
            "Stop": {"hooks": handlers},
        }

    def read(self, payload: Payload) -> Event | None:
        event, folder = payload.text("hook_event_name"), payload.folder
        if event == "PostToolUse" and payload.text("tool_name") == "apply_patch":
            return Edit(folder, patched_files(payload.text("tool_input", "command")))
        if event == "Stop":
            return _end_of_turn(payload, folder)
        return payload.as_start() if event == "SessionStart" else None


def patched_files(patch: str) -> list[str]:
    """Of the `apply_patch` tool, which Copilot has too."""
    if "*** Begin Patch" not in patch:
        raise PayloadError("its patch has no `*** Begin Patch`")
    headers = ("*** Add File: ", "*** Update File: ", "*** Move to: ")
    return [line.partition(": ")[2].strip() for line in patch.split("\n") if line.startswith(headers)]


def _end_of_turn(payload: Payload, folder: str) -> Stop | Plan | None:
    """Only the transcript names the mode, and holds the plan. In plan mode it may not edit the repository."""
    records = payload.transcript("task_started", "Plan")
    turn = [each for each in records if each.any_text("payload", "turn_id") == payload.get("turn_id")]
    if not any(each.any_text("payload", "collaboration_mode_kind") == "plan" for each in turn):
        return Stop([folder])
    plans = [each for each in turn if each.any_text("payload", "item", "type") == "Plan"]
    return Plan(folder, plans[-1].any_text("payload", "item", "text"), "") if plans else None
