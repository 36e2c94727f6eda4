"""Copilot's command line and cloud agent: https://docs.github.com/copilot/reference/hooks-reference."""

import json

from lld_guard.agents.agent import Agent, Edit, Json, PayloadError, Stop, folder_of, text_at
from lld_guard.agents.patches import patched_files

_EDIT_TOOLS = ("create", "edit", "str_replace_editor", "apply_patch")


class CopilotAgent(Agent):
    title = "Copilot"
    hooks_file = ".github/hooks/lld-guard.json"
    instructions_file = ".github/copilot-instructions.md"
    signs = (
        ".github/copilot-instructions.md",
        ".github/instructions",
        ".github/workflows/copilot-setup-steps.yml",
    )
    after_install = "For the cloud agent, install it in `.github/workflows/copilot-setup-steps.yml`."

    def hooks(self, command: str) -> dict[str, Json]:
        handler: Json = {"type": "command", "bash": command, "powershell": command, "timeoutSec": 60}
        return {"postToolUse": {**handler, "matcher": "|".join(_EDIT_TOOLS)}, "agentStop": handler}

    def required_settings(self) -> Json:
        return {"version": 1}

    def read(self, payload: Json) -> Edit | Stop | None:
        # Its own payloads do not name their event. Those in the format of VS Code do.
        if "stopReason" in payload or payload.get("hook_event_name") == "Stop":
            return None if "agentName" in payload else Stop([folder_of(payload)])
        if "toolResult" in payload and text_at(payload, "toolName") in _EDIT_TOOLS:
            return Edit(folder_of(payload), _edited(payload.get("toolArgs")))
        if "tool_result" in payload and text_at(payload, "tool_name") in ("Write", "Edit", *_EDIT_TOOLS):
            return Edit(folder_of(payload), _edited(payload.get("tool_input")))
        if "timestamp" not in payload:
            raise PayloadError("it has no `timestamp`")
        return None

    def after_edit(self, prompt: str) -> Json:
        return {"additionalContext": prompt}


def _edited(arguments: object) -> list[str]:
    """The arguments are an object, the same as a string of JSON, or a patch."""
    if isinstance(arguments, str):
        if not arguments.startswith("{"):
            return patched_files(arguments)
        arguments = json.loads(arguments)
    if isinstance(arguments, dict):
        for key in arguments.keys() & {"input", "patch"}:
            return patched_files(text_at(arguments, key))
        if arguments.get("command") == "view":
            return []
    return [text_at(arguments, "path")]
