"""Copilot, also in VS Code: https://docs.github.com/copilot/reference/hooks-reference."""

import json
import os
import time

from lld_guard.agents.agent import (
    Agent,
    Edit,
    Event,
    Json,
    PayloadError,
    Plan,
    Stop,
    any_text_at,
    folder_of,
    nested,
    patched_files,
    start_in,
    text_at,
    transcript_records,
)

_EDIT_TOOLS = ("create", "edit", "str_replace_editor", "apply_patch")
_IN_VS_CODE = (
    "create_file",
    "replace_string_in_file",
    "multi_replace_string_in_file",
    "insert_edit_into_file",
)
_ALL_EDIT_TOOLS = (*_EDIT_TOOLS, *_IN_VS_CODE, "Write", "Edit")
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
    signs = (
        ".github/copilot-instructions.md",
        ".github/instructions",
        ".github/workflows/copilot-setup-steps.yml",
    )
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

    def read(self, payload: Json) -> Event | None:
        # Copilot CLI names the event only when it runs Claude's hooks. VS Code always does.
        event, folder = payload.get("hook_event_name"), folder_of(payload)
        if "stopReason" in payload or event == "Stop":
            return None if _is_planning(payload) else Stop([folder])
        if "toolResult" not in payload and payload.get("toolName") in (_PLAN_TOOL, _DONE_TOOL):
            return self._plan(payload, folder) if payload["toolName"] == _PLAN_TOOL else Stop([folder])
        if "toolResult" in payload and text_at(payload, "toolName") in _EDIT_TOOLS:
            return Edit(folder, _edited(payload.get("toolArgs")))
        if ("tool_result" in payload or event == "PostToolUse") and text_at(
            payload, "tool_name"
        ) in _ALL_EDIT_TOOLS:
            return Edit(folder, _edited(payload.get("tool_input")))
        if "timestamp" not in payload:
            raise PayloadError("it has no `timestamp`")
        return (
            start_in(payload, [folder])
            if event == "SessionStart" or (not event and "source" in payload)
            else None
        )

    def _plan(self, payload: Json, folder: str) -> Plan:
        path = os.path.join(self.home(), "session-state", text_at(payload, "sessionId"), "plan.md")
        summary = "" if os.path.isfile(path) else any_text_at(payload, "toolArgs", "summary")
        return Plan(folder, summary, "" if summary else path)

    # The command line reads the flat keys, and VS Code only the nested ones.

    def after_edit(self, prompt: str, *, has_errors: bool) -> Json:
        return {"additionalContext": prompt} | nested("PostToolUse", additionalContext=prompt)

    def send_back(self, prompt: str) -> Json:
        refusal = super().send_back(prompt)
        before_a_tool: Json = {"permissionDecision": "deny", "permissionDecisionReason": prompt}
        return refusal | before_a_tool | nested("Stop", **refusal)


def _is_planning(payload: Json) -> bool:
    """Then it may not edit the repository, so sending it back could only loop."""
    path = payload.get("transcriptPath") or payload.get("transcript_path")
    if _last_mode(path) != "plan":
        return False
    # The transcript is written with a delay, so it may still lack the plan's approval.
    time.sleep(0.3)
    return _last_mode(path) == "plan"


def _last_mode(transcript: object) -> str:
    *_, last = None, *transcript_records(transcript, "session.mode_changed", "user.message")
    return any_text_at(last, "data", "newMode") or any_text_at(last, "data", "agentMode")


def _edited(arguments: object) -> list[str]:
    """The arguments are an object, the same as a string of JSON, or a patch."""
    if isinstance(arguments, str):
        if not arguments.startswith("{"):
            return patched_files(arguments)
        try:
            arguments = json.loads(arguments)
        except ValueError as error:
            raise PayloadError(f"its `toolArgs` is not JSON ({error})") from error
    if isinstance(arguments, dict):
        for key in arguments.keys() & {"input", "patch"}:
            return patched_files(text_at(arguments, key))
        if arguments.get("command") == "view":
            return []
        if isinstance(several := arguments.get("replacements"), list):
            return [text_at(each, "filePath") for each in several]
        for key in arguments.keys() & {"filePath", "file_path"}:
            return [text_at(arguments, key)]
    return [text_at(arguments, "path")]
