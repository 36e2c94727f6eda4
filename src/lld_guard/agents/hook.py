"""Answers one call of a hook. Nothing that goes wrong here may hold the agent up."""

import json
import os
import sys

from lld_guard.agents import sieve
from lld_guard.agents.agent import Agent, Edit, Json, PayloadError, Stop
from lld_guard.agents.registry import AGENTS


def answer(name: str, base: str | None = None) -> int:
    """Reads the payload from standard input, and prints the reply if there is one."""
    agent = AGENTS[name]
    try:
        reply = _reply(agent, _read_event(agent), base)
    except Exception as error:
        from lld_guard.agents.faults import report_fault

        reply = report_fault(agent, error)
    if reply:
        print(json.dumps(reply))
    # Exit code 2 would block the agent, and with most others it would not read the reply.
    return 0


def _read_event(agent: Agent) -> Edit | Stop | None:
    if sys.stdin is None or sys.stdin.isatty():
        raise PayloadError("it comes on standard input, and none is piped in")
    try:
        payload = json.loads(sys.stdin.buffer.read())
        if not isinstance(payload, dict):
            raise PayloadError("it is no JSON object")
        return agent.read(payload)
    except (ValueError, RecursionError) as error:
        raise PayloadError(f"it is not JSON ({error})") from error


def _reply(agent: Agent, event: Edit | Stop | None, base: str | None) -> Json:
    if isinstance(event, Stop):
        from lld_guard.agents.checking import at_stop

        roots = dict.fromkeys(map(sieve.find_checkout, event.folders))
        return at_stop(agent, [root for root in roots if root], base)
    if event and (edited := _possible_designs(event)):
        from lld_guard.agents.checking import after_edit

        return after_edit(agent, edited, base)
    return {}


def _possible_designs(edit: Edit) -> dict[str, list[str]]:
    """By checkout: an agent may edit in a worktree other than the one that it started in."""
    found: dict[str, list[str]] = {}
    for written in edit.paths:
        folder, name = os.path.split(os.path.join(edit.folder, written))
        root, path = sieve.find_checkout(folder), os.path.join(os.path.realpath(folder), name)
        if root and os.path.isfile(path) and sieve.may_be_design(root, path):
            found.setdefault(root, []).append(path)
    return found
