"""Answers one call of a hook. Nothing that goes wrong here may hold the agent up."""

import json
import os
import re
import sys
import time

from lld_guard.agents import sieve
from lld_guard.agents.agent import (
    Agent,
    Edit,
    Event,
    Json,
    Payload,
    PayloadError,
    Plan,
    Start,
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
_CONVERSATION_KEYS = ("conversation_id", "session_id", "sessionId")


def answer(name: str, base: str | None = None, *, is_users: bool = False) -> int:
    """Reads the payload from standard input, and prints the reply if there is one.

    `is_users` says that the hook is installed for one person, in every repository.
    """
    began = time.time()
    # A plugin's command is the same as a person's, but its environment is not.
    caller = f"{name} {is_users} {os.environ.get('CLAUDE_PLUGIN_ROOT')}"
    named = agent = AGENTS[name]
    try:
        payload = _read_payload()
        agent = _sender_of(payload, named)
        event = agent.read(payload)
        reply = _reply(agent, event, payload, base, caller, began, is_users) if event else {}
    except Exception as error:
        reply = tell_user(agent, f"nothing was checked: {_cause_of(error, agent)}")
    # Cursor takes a reply to one of Claude's hooks in Claude's form.
    if agent is not named and isinstance(prompt := reply.get("followup_message"), str):
        reply |= named.send_back(prompt)
    if reply:
        print(json.dumps(reply))
    # Exit code 2 would block the agent, and with most others it would not read the reply.
    return 0


def _read_payload() -> Payload:
    if sys.stdin is None or sys.stdin.isatty():
        raise PayloadError("it comes on standard input, and none is piped in")
    try:
        payload = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError) as error:
        raise PayloadError(f"it is not JSON ({error})") from error
    if not isinstance(payload, dict):
        raise PayloadError("it is not a JSON object")
    return Payload(payload)


def _sender_of(payload: Payload, named: Agent) -> Agent:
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


def _reply(
    agent: Agent, event: Event, payload: Payload, base: str | None, caller: str, began: float, is_users: bool
) -> Json:
    edited = _possible_designs(event) if isinstance(event, Edit) else {}
    is_delegated = any(payload.get(key) for key in ("agent_id", "agentId", "agentName"))
    is_of_no_concern = not (edited or event.is_draft) if isinstance(event, Edit) else is_delegated
    if is_of_no_concern:
        return {}
    from lld_guard.agents.checking import Hook, time_limit
    from lld_guard.agents.once import first_call

    conversation = next(filter(None, map(payload.any_text, _CONVERSATION_KEYS)), "")
    # Any of the hooks may be the one that checks, so all follow the project's.
    top = sieve.find_checkout(event.folders[0]) or event.folders[0]
    projects = sieve.text_of(os.path.join(top, agent.hooks_file))
    named = re.search(r" hook \w+ --base[ =](\w[\w./@~^-]*)", projects)
    needs_designs = is_users and not re.search(r"lld.guard\S* hook ", projects)
    hook = Hook(agent, conversation, event.folders, base or (named and named[1]), needs_designs=needs_designs)
    if not (root := next(iter(edited), None) or hook.home()):
        return {}
    # Edits of one file may run side by side, and each is an event of its own.
    versions = [os.stat(path).st_mtime_ns for paths in edited.values() for path in paths]
    key = f"{agent.name} {conversation} {type(event).__name__} {edited} {versions}"
    with time_limit(agent), first_call(root, key, caller, began) as is_first:
        if not is_first:
            return {}
        if isinstance(event, Edit):
            draft = hook.after_draft(event.paths[0]) if event.is_draft else {}
            return hook.after_edit(edited, is_delegated=is_delegated) | draft
        if isinstance(event, Plan):
            return hook.before_approval(event)
        return hook.at_start() if isinstance(event, Start) else hook.at_stop()


def _possible_designs(edit: Edit) -> dict[str, list[str]]:
    """By checkout: an agent may edit in a worktree other than the one that it started in."""
    found: dict[str, list[str]] = {}
    for written in edit.paths:
        folder, name = os.path.split(os.path.join(edit.folders[0], written))
        root, path = sieve.find_checkout(folder), os.path.join(os.path.realpath(folder), name)
        if root and os.path.isfile(path) and sieve.may_be_design(root, path):
            found.setdefault(root, []).append(path)
    return found
