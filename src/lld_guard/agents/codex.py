"""Codex: https://developers.openai.com/codex/hooks, and the schemas in `codex-rs/hooks` of its source."""

from lld_guard.agents.agent import Agent, Edit, Json, Stop, folder_of, text_at
from lld_guard.agents.patches import patched_files


class CodexAgent(Agent):
    title = "Codex"
    hooks_file = ".codex/hooks.json"
    instructions_file = "AGENTS.md"
    signs = (".codex", "AGENTS.md")
    after_install = "Codex runs them only after you have trusted this project, and them in `/hooks`."

    def hooks(self, command: str) -> dict[str, Json]:
        handlers = [{"type": "command", "command": command, "timeout": 60}]
        return {"PostToolUse": {"matcher": "apply_patch", "hooks": handlers}, "Stop": {"hooks": handlers}}

    def read(self, payload: Json) -> Edit | Stop | None:
        event = text_at(payload, "hook_event_name")
        if event == "PostToolUse" and text_at(payload, "tool_name") == "apply_patch":
            return Edit(folder_of(payload), patched_files(text_at(payload, "tool_input", "command")))
        if event == "Stop" and payload.get("permission_mode") != "plan":
            return Stop([folder_of(payload)])
        return None

    def after_edit(self, prompt: str) -> Json:
        # A `block` would replace the tool's result, and Codex would not learn that its patch was applied.
        return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": prompt}}

    def tell_user(self, message: str) -> Json:
        return {"systemMessage": message}
