"""The agents, by the name that the command line takes."""

from lld_guard.agents.agent import Agent
from lld_guard.agents.claude import ClaudeAgent
from lld_guard.agents.codex import CodexAgent
from lld_guard.agents.copilot import CopilotAgent
from lld_guard.agents.cursor import CursorAgent

AGENTS: dict[str, Agent] = {
    "claude": ClaudeAgent(),
    "cursor": CursorAgent(),
    "codex": CodexAgent(),
    "copilot": CopilotAgent(),
}
