"""Answers one call of a hook. Nothing that goes wrong here may hold the agent up."""

import json
import os
import sys

from lld_guard.agents import sieve
from lld_guard.agents.agent import (
    Agent,
    Edit,
    Event,
    Json,
    PayloadError,
    Plan,
    Start,
    conversation_of,
    is_from_a_sub_agent,
    tell_user,
)
from lld_guard.agents.claude import ClaudeAgent
from lld_guard.agents.codex import CodexAgent
from lld_guard.agents.copilot import CopilotAgent
from lld_guard.agents.cursor import CursorAgent
from lld_guard.agents.gemini import GeminiAgent

AGENTS: dict[str, Agent] = {
    agent.name: agent for agent in (ClaudeAgent(), CursorAgent(), CodexAgent(), CopilotAgent(), GeminiAgent())
}


def answer(name: str, base: str | None = None, *, is_users: bool = False) -> int:
    """Reads the payload from standard input, and prints the reply if there is one.

    `is_users` says that the hook is installed for one person, in every repository.
    """
    named = agent = AGENTS[name]
    try:
        payload = _read_payload()
        agent = _sender_of(payload, named)
        event = agent.read(payload)
        is_ours = event and not _is_served_elsewhere(agent, named, event.folders[0], is_users=is_users)
        reply = _reply(agent, event, payload, base) if event and is_ours else {}
    except Exception as error:
        reply = tell_user(agent, f"nothing was checked: {_cause_of(error, agent)}")
    # Cursor takes a reply to one of Claude's hooks in Claude's form.
    if agent is not named and isinstance(prompt := reply.get("followup_message"), str):
        reply |= named.send_back(prompt)
    if reply:
        print(json.dumps(reply))
    # Exit code 2 would block the agent, and with most others it would not read the reply.
    return 0


def _read_payload() -> Json:
    if sys.stdin is None or sys.stdin.isatty():
        raise PayloadError("it comes on standard input, and none is piped in")
    try:
        payload = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError) as error:
        raise PayloadError(f"it is not JSON ({error})") from error
    if not isinstance(payload, dict):
        raise PayloadError("it is not a JSON object")
    return payload


def _sender_of(payload: Json, named: Agent) -> Agent:
    """Cursor and Copilot also run Claude's hooks, with payloads of their own."""
    if named.name == "claude" and "cursor_version" in payload:
        return AGENTS["cursor"]
    return AGENTS["copilot"] if named.name == "claude" and "timestamp" in payload else named


def _cause_of(error: Exception, agent: Agent) -> str:
    import traceback

    from lld_guard.errors import GuardError

    if isinstance(error, PayloadError):
        return f"this is not a payload that {agent.title} sends: {error}"
    if isinstance(error, GuardError | OSError):
        return str(error)
    if os.environ.get("LLD_GUARD_DEBUG"):
        traceback.print_exception(error)
    return f"unexpected {type(error).__name__}: {error}. This is a bug; LLD_GUARD_DEBUG=1 shows where."


def _is_served_elsewhere(sender: Agent, named: Agent, folder: str, *, is_users: bool) -> bool:
    """An event counts once: an agent's own hook goes before Claude's, a project's before a person's."""
    checkout = sieve.find_checkout(folder) or folder
    files = []
    if sender is not named:
        files += [(sender, os.path.join(checkout, sender.hooks_file)), (sender, sender.user_hooks_path())]
    if is_users:
        files.append((named, os.path.join(named.project_of(folder, checkout), named.hooks_file)))
    own = os.path.realpath(named.user_hooks_path()) if is_users else ""
    return any(
        f" hook {agent.name}" in sieve.text_of(path) for agent, path in files if os.path.realpath(path) != own
    )


def _reply(agent: Agent, event: Event, payload: Json, base: str | None) -> Json:
    edited = _possible_designs(event) if isinstance(event, Edit) else {}
    is_delegated = is_from_a_sub_agent(payload)
    is_of_no_concern = not edited if isinstance(event, Edit) else is_delegated
    if is_of_no_concern:
        return {}
    from lld_guard.agents.checking import Hook

    hook = Hook(agent, conversation_of(payload), event.folders, base)
    if isinstance(event, Plan):
        return hook.before_approval(event)
    if isinstance(event, Edit):
        return hook.after_edit(edited, is_delegated=is_delegated)
    return hook.at_start() if isinstance(event, Start) else hook.at_stop()


def _possible_designs(edit: Edit) -> dict[str, list[str]]:
    """By checkout: an agent may edit in a worktree other than the one that it started in."""
    found: dict[str, list[str]] = {}
    for written in edit.paths:
        folder, name = os.path.split(os.path.join(edit.folder, written))
        root, path = sieve.find_checkout(folder), os.path.join(os.path.realpath(folder), name)
        if root and os.path.isfile(path) and sieve.may_be_design(root, path):
            found.setdefault(root, []).append(path)
    return found
