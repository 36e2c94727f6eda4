"""Claude Code: https://code.claude.com/docs/en/hooks."""

import os

from lld_guard.agents.agent import Agent, Edit, Event, Json, Payload, Plan, Stop, nested

_EDIT_TOOLS = ("Write", "Edit", "MultiEdit")
_PLAN_TOOL = "ExitPlanMode"


class ClaudeAgent(Agent):
    name = "claude"
    title = "Claude Code"
    hooks_file = ".claude/settings.json"
    user_folder = ("CLAUDE_CONFIG_DIR", ".claude")
    user_hooks_file = "settings.json"
    instructions_file = "CLAUDE.md"
    signs = (".claude", "CLAUDE.md")
    after_install = "In Claude Code, `/hooks` shows that they are loaded."

    def hooks(self, command: str, budget: int) -> dict[str, Json]:
        handlers = [{"type": "command", "command": command, "timeout": 60}]
        return {
            "SessionStart": {"hooks": handlers},
            "PreToolUse": {"matcher": _PLAN_TOOL, "hooks": handlers},
            "PostToolUse": {"matcher": "|".join(_EDIT_TOOLS), "hooks": handlers},
            "Stop": {"hooks": handlers},
        }

    def read(self, payload: Payload) -> Event | None:
        event, folder = payload.text("hook_event_name"), payload.folder
        is_planning = payload.get("permission_mode") == "plan"
        if event == "PostToolUse" and payload.text("tool_name") in _EDIT_TOOLS:
            path = payload.text("tool_input", "file_path")
            return Edit(folder, [path], is_draft=is_planning and _may_be_plan(path, folder))
        if event == "PreToolUse" and payload.text("tool_name") == _PLAN_TOOL:
            text, path = (payload.any_text("tool_input", key) for key in ("plan", "planFilePath"))
            return Plan(folder, text, path)
        # In plan mode it may not edit the repository, so sending it back could only loop.
        if event == "Stop" and not is_planning and not _is_waiting(payload):
            return Stop([folder])
        return payload.as_start() if event == "SessionStart" else None

    def after_edit(self, prompt: str, *, has_errors: bool) -> Json:
        return self.send_back(prompt) if has_errors else nested("PostToolUse", additionalContext=prompt)

    def hand_over(self, prompt: str) -> Json:
        return nested("Stop", additionalContext=prompt)

    def deny_plan(self, prompt: str, warning: str) -> Json:
        # A message that comes with the dialog is drawn after it, but up to ten lines of a denial are above.
        reason = f"{prompt}\nlld-guard: {warning}".replace("\n\n", "\n")
        return nested("PreToolUse", permissionDecision="deny", permissionDecisionReason=reason)

    def remark_on_plan(self, prompt: str) -> Json:
        return nested("PreToolUse", additionalContext=prompt)


def _may_be_plan(path: str, folder: str) -> bool:
    """Plans are in `~/.claude/plans` or in the project. Its notes, which it may also write, are not."""
    project = os.path.join(os.environ.get("CLAUDE_PROJECT_DIR") or folder, "")
    return path.endswith(".md") and (path.startswith(project) or os.path.dirname(path).endswith("plans"))


def _is_waiting(payload: Payload) -> bool:
    """For work that will wake it. A shell may be a server that never ends, so that is no reason."""
    tasks = payload.get("background_tasks")
    return isinstance(tasks, list) and any(isinstance(t, dict) and t.get("type") != "shell" for t in tasks)
