"""Copilot, also in VS Code: https://docs.github.com/copilot/reference/hooks-reference."""

import json
import os
import time

from lld_guard.agents.agent import (
    Agent,
    Edit,
    Event,
    Json,
    Payload,
    PayloadError,
    Plan,
    Stop,
    nested,
)
from lld_guard.agents.codex import patched_files

_EDIT_TOOLS = ("create", "edit", "str_replace_editor", "apply_patch")
_REPLACING_IN_VS_CODE = ("replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file")
_ALL_EDIT_TOOLS = (*_EDIT_TOOLS, "create_file", *_REPLACING_IN_VS_CODE, "Write", "Edit")
_PLAN_TOOL = "exit_plan_mode"
# With `--autopilot -p`, Copilot ignores a refusal of the stop that follows this tool.
_DONE_TOOL = "task_complete"


class CopilotAgent(Agent):
    name = "copilot"
    title = "Copilot"
    hooks_file = ".github/hooks/lld-guard.json"
    user_folder = ("COPILOT_HOME", ".copilot")
    user_hooks_file = "hooks/lld-guard.json"
    instructions_file = ".github/copilot-instructions.md"
    signs = (instructions_file, ".github/instructions", ".github/workflows/copilot-setup-steps.yml")
    after_install = "Copilot runs them in a trusted folder."

    def hooks(self, command: str, budget: int) -> dict[str, Json]:
        handler: Json = {"type": "command", "bash": command, "powershell": command, "timeoutSec": 60}
        return {
            "sessionStart": handler,
            "preToolUse": {**handler, "matcher": f"{_PLAN_TOOL}|{_DONE_TOOL}"},
            "postToolUse": {**handler, "matcher": "|".join(_EDIT_TOOLS)},
            "agentStop": handler,
        }

    def required_settings(self) -> Json:
        return {"version": 1}

    def read(self, payload: Payload) -> Event | None:
        # Copilot CLI names the event only when it runs Claude's hooks. VS Code always does.
        event, folder = payload.get("hook_event_name"), payload.folder
        if "stopReason" in payload or event == "Stop":
            return None if _is_planning(payload) else Stop([folder])
        if "toolResult" not in payload and payload.get("toolName") in (_PLAN_TOOL, _DONE_TOOL):
            return self._plan(payload, folder) if payload["toolName"] == _PLAN_TOOL else Stop([folder])
        if "toolResult" in payload and payload.text("toolName") in _EDIT_TOOLS:
            return Edit(folder, _edited(payload.get("toolArgs")))
        is_after_a_tool = "tool_result" in payload or event == "PostToolUse"
        if is_after_a_tool and payload.text("tool_name") in _ALL_EDIT_TOOLS:
            return Edit(folder, _edited(payload.get("tool_input")))
        if "timestamp" not in payload:
            raise PayloadError("it has no `timestamp`")
        is_start = event == "SessionStart" or (not event and "source" in payload)
        return payload.as_start() if is_start else None

    def _plan(self, payload: Payload, folder: str) -> Plan:
        path = os.path.join(self.home(), "session-state", payload.text("sessionId"), "plan.md")
        summary = "" if os.path.isfile(path) else payload.any_text("toolArgs", "summary")
        return Plan(folder, summary, "" if summary else path)

    # The command line reads the flat keys, and VS Code only the nested ones.

    def after_edit(self, prompt: str, *, has_errors: bool) -> Json:
        return {"additionalContext": prompt} | nested("PostToolUse", additionalContext=prompt)

    def send_back(self, prompt: str) -> Json:
        refusal = super().send_back(prompt)
        before_a_tool: Json = {"permissionDecision": "deny", "permissionDecisionReason": prompt}
        return refusal | before_a_tool | nested("Stop", **refusal)


def _is_planning(payload: Payload) -> bool:
    """Then it may not edit the repository, so sending it back could only loop."""
    if _last_mode(payload) != "plan":
        return False
    # The transcript is written with a delay, so it may still lack the plan's approval.
    time.sleep(0.3)
    return _last_mode(payload) == "plan"


def _last_mode(payload: Payload) -> str:
    *_, last = Payload(), *payload.transcript("session.mode_changed", "user.message")
    return last.any_text("data", "newMode") or last.any_text("data", "agentMode")


def _edited(arguments: object) -> list[str]:
    """The arguments are an object, the same as a string of JSON, or a patch."""
    if isinstance(arguments, str):
        if not arguments.startswith("{"):
            return patched_files(arguments)
        try:
            arguments = json.loads(arguments)
        except ValueError as error:
            raise PayloadError(f"its `toolArgs` is not JSON ({error})") from error
    given = Payload(arguments)
    for key in given.keys() & {"input", "patch"}:
        return patched_files(given.text(key))
    if given.get("command") == "view":
        return []
    if isinstance(several := given.get("replacements"), list):
        return [Payload(each).text("filePath") for each in several]
    return [given.text(next((key for key in ("filePath", "file_path") if key in given), "path"))]
