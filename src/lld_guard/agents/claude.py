"""Claude Code: https://code.claude.com/docs/en/hooks, as of version 2.1.240."""

from lld_guard.agents.agent import Agent, Edit, Json, Stop, folder_of, text_at

_EDIT_TOOLS = ("Write", "Edit", "MultiEdit")


class ClaudeAgent(Agent):
    title = "Claude Code"
    hooks_file = ".claude/settings.json"
    instructions_file = "CLAUDE.md"
    signs = (".claude", "CLAUDE.md")
    after_install = "In Claude Code, `/hooks` shows that they are loaded."

    def hooks(self, command: str) -> dict[str, Json]:
        handlers = [{"type": "command", "command": command, "timeout": 60}]
        return {
            "PostToolUse": {"matcher": "|".join(_EDIT_TOOLS), "hooks": handlers},
            "Stop": {"hooks": handlers},
        }

    def read(self, payload: Json) -> Edit | Stop | None:
        if _is_from_another_agent(payload):
            return None
        event = text_at(payload, "hook_event_name")
        if event == "PostToolUse" and text_at(payload, "tool_name") in _EDIT_TOOLS:
            return Edit(folder_of(payload), [text_at(payload, "tool_input", "file_path")])
        # In plan mode it may not edit the repository, so sending it back could only loop.
        if event == "Stop" and payload.get("permission_mode") != "plan":
            return Stop([folder_of(payload)])
        return None

    def after_edit(self, prompt: str) -> Json:
        return {"decision": "block", "reason": prompt}

    def hand_over(self, prompt: str) -> Json:
        return {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": prompt}}

    def tell_user(self, message: str) -> Json:
        return {"systemMessage": message}


def _is_from_another_agent(payload: Json) -> bool:
    """Cursor and Copilot also run Claude's hooks. They have their own, and a stop must count once."""
    is_copilot = "timestamp" in payload and ("stop_reason" in payload or "tool_result" in payload)
    return is_copilot or "cursor_version" in payload
