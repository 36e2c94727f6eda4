"""Codex: https://developers.openai.com/codex/hooks, and the schemas in `codex-rs/hooks` of its source."""

from lld_guard.agents.agent import (
    Agent,
    Edit,
    Event,
    Json,
    Plan,
    Stop,
    any_text_at,
    folder_of,
    patched_files,
    start_in,
    text_at,
    transcript_records,
)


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

    def read(self, payload: Json) -> Event | None:
        event, folder = text_at(payload, "hook_event_name"), folder_of(payload)
        if event == "PostToolUse" and text_at(payload, "tool_name") == "apply_patch":
            return Edit(folder, patched_files(text_at(payload, "tool_input", "command")))
        if event == "Stop":
            return _end_of_turn(payload, folder)
        return start_in(payload, [folder]) if event == "SessionStart" else None


def _end_of_turn(payload: Json, folder: str) -> Stop | Plan | None:
    """Only the transcript names the mode, and holds the plan. In plan mode it may not edit the repository."""
    records = transcript_records(payload.get("transcript_path"), "task_started", "Plan")
    turn = [each for each in records if any_text_at(each, "payload", "turn_id") == payload.get("turn_id")]
    if not any(any_text_at(each, "payload", "collaboration_mode_kind") == "plan" for each in turn):
        return Stop([folder])
    plans = [each for each in turn if any_text_at(each, "payload", "item", "type") == "Plan"]
    return Plan(folder, any_text_at(plans[-1], "payload", "item", "text"), "") if plans else None
