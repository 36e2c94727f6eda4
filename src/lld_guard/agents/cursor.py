"""Cursor: https://cursor.com/docs/hooks, with version 1 of its hooks file."""

import re

from lld_guard.agents.agent import (
    Agent,
    Edit,
    Event,
    Json,
    Payload,
    PayloadError,
    Start,
    Stop,
)

# It must be the breaker that ends a loop, also after its budget is raised or in another repository.
_LOOP_LIMIT = 100


class CursorAgent(Agent):
    name = "cursor"
    title = "Cursor"
    hooks_file = ".cursor/hooks.json"
    user_folder = ("", ".cursor")
    user_hooks_file = "hooks.json"
    instructions_file = "AGENTS.md"
    signs = (".cursor", ".cursorrules")
    after_install = "Cursor runs them in a trusted workspace."

    def hooks(self, command: str, budget: int) -> dict[str, Json]:
        # `afterFileEdit` takes no reply, so it cannot reach the agent.
        return {
            "sessionStart": {"command": command, "timeout": 60},
            "postToolUse": {"command": command, "matcher": "Write", "timeout": 60},
            "stop": {"command": command, "timeout": 60, "loop_limit": max(_LOOP_LIMIT, 2 * budget)},
        }

    def required_settings(self) -> Json:
        return {"version": 1}

    def read(self, payload: Payload) -> Event | None:
        event = payload.text("hook_event_name")
        if event == "postToolUse" and payload.text("tool_name") == "Write":
            # The documentation does not name this tool's arguments.
            key = "path" if "path" in Payload(payload.get("tool_input")) else "file_path"
            return Edit(_roots(payload)[0], [payload.text("tool_input", key)])
        # A turn that the user aborted, or that ended in an error, stays ended.
        if event == "stop" and payload.text("status") == "completed":
            return Stop(_roots(payload))
        return Start(_roots(payload)) if event == "sessionStart" else None

    def after_edit(self, prompt: str, *, has_errors: bool) -> Json:
        return {"additional_context": prompt}

    def send_back(self, prompt: str) -> Json:
        return {"followup_message": prompt}

    def show(self, message: str) -> Json:
        return {}


def _roots(payload: Payload) -> list[str]:
    roots = payload.get("workspace_roots") or ["."]
    if not isinstance(roots, list) or not all(isinstance(root, str) for root in roots):
        raise PayloadError("its `workspace_roots` is no list of folders")
    # On Windows they come as the path of a URL: `/c:/work`.
    return [re.sub("^/(?=[A-Za-z]:)", "", root) for root in roots]
