"""Codex: https://developers.openai.com/codex/hooks, and the schemas in `codex-rs/hooks` of its source."""

import json

from lld_guard.agents.agent import Agent, Edit, Event, Json, Stop, folder_of, patched_files, start_in, text_at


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
        if event == "Stop" and not _is_planning(payload):
            return Stop([folder])
        return start_in(payload, [folder]) if event == "SessionStart" else None


def _is_planning(payload: Json) -> bool:
    """Only the transcript tells. That is no stable interface, so whatever cannot be read means no."""
    try:
        with open(str(payload.get("transcript_path")), "rb") as transcript:
            records = (json.loads(line).get("payload") for line in transcript if b'"task_started"' in line)
            return any(
                each.get("turn_id") == payload.get("turn_id")
                and each.get("collaboration_mode_kind") == "plan"
                for each in records
                if isinstance(each, dict)
            )
    except (OSError, ValueError, AttributeError):
        return False
