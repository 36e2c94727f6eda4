"""The agents, by the name that the command line takes."""

from lld_guard.agents.agent import Agent
from lld_guard.agents.claude import Claude
from lld_guard.agents.codex import Codex
from lld_guard.agents.copilot import Copilot
from lld_guard.agents.cursor import Cursor

AGENTS: dict[str, Agent] = {"claude": Claude(), "cursor": Cursor(), "codex": Codex(), "copilot": Copilot()}
