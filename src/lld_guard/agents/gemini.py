"""Gemini CLI: `docs/hooks/reference.md` in the package `@google/gemini-cli-core`."""

import os

from lld_guard.agents.agent import Agent, Edit, Event, Json, Payload, Plan, Stop, nested

_EDIT_TOOLS = ("write_file", "replace")
_PLAN_TOOL = "exit_plan_mode"


class GeminiAgent(Agent):
    name = "gemini"
    title = "Gemini CLI"
    hooks_file = ".gemini/settings.json"
    user_folder = ("GEMINI_CLI_HOME", "")
    user_hooks_file = ".gemini/settings.json"
    instructions_file = "GEMINI.md"
    signs = (".gemini", "GEMINI.md")
    after_install = "In Gemini CLI, `/hooks` shows that they are loaded."
    # It shows the person a shell's "command not found". To PowerShell, this variable is the same as `$null`.
    never_fails = " 2>${null-/dev/null}; exit 0"
    escapes_at = (Edit,)

    def hooks(self, command: str, budget: int) -> dict[str, Json]:
        handlers = [{"name": "lld-guard", "type": "command", "command": command, "timeout": 60_000}]
        return {
            "SessionStart": {"hooks": handlers},
            "BeforeTool": {"matcher": f"^{_PLAN_TOOL}$", "hooks": handlers},
            "AfterTool": {"matcher": f"^({'|'.join(_EDIT_TOOLS)})$", "hooks": handlers},
            "AfterAgent": {"hooks": handlers},
        }

    def read(self, payload: Payload) -> Event | None:
        event, folder = payload.text("hook_event_name"), payload.folder
        if event == "AfterTool" and payload.text("tool_name") in _EDIT_TOOLS:
            return Edit(folder, [payload.text("tool_input", "file_path")])
        if event == "BeforeTool" and payload.text("tool_name") == _PLAN_TOOL:
            return Plan(folder, "", _plan_path(payload, folder))
        if event == "AfterAgent":
            return Stop([folder])
        return payload.as_start() if event == "SessionStart" else None

    def after_edit(self, prompt: str, *, has_errors: bool) -> Json:
        return nested("AfterTool", additionalContext=prompt)

    def send_back(self, prompt: str) -> Json:
        return {"decision": "deny", "reason": prompt}


def _plan_path(payload: Payload, folder: str) -> str:
    """The name starts at the project if that leads into the folder of plans, and else at that folder."""
    name = payload.any_text("tool_input", "plan_path") or payload.text("tool_input", "plan_filename")
    plans = os.path.join(os.environ.get("GEMINI_PLANS_DIR", folder), "")
    in_project = os.path.normpath(os.path.join(folder, name))
    return in_project if in_project.startswith(plans) else os.path.join(plans, name)
