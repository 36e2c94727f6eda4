"""What every agent's module provides, and the moments at which an agent calls us."""

import json
import os
import sys
from abc import ABC, abstractmethod

Json = dict[str, object]


class PayloadError(Exception):
    """The payload is not what the agent's documentation describes."""


class Start:
    """A new conversation begins in these folders."""

    def __init__(self, folders: list[str]) -> None:
        self.folders = folders


class Edit:
    """The agent has written these files. A relative path starts at `folder`."""

    def __init__(self, folder: str, paths: list[str], *, is_draft: bool = False) -> None:
        """`is_draft` says that the file is the plan which the agent will ask its user to approve."""
        self.folder, self.paths, self.is_draft = folder, paths, is_draft
        self.folders = [folder]


class Plan:
    """The agent is about to ask its user to approve this plan."""

    def __init__(self, folder: str, text: str, path: str) -> None:
        self.folders, self.text, self.path = [folder], text, path


class Stop:
    """The agent wants to end its turn in these folders."""

    def __init__(self, folders: list[str]) -> None:
        self.folders = folders


Event = Start | Edit | Plan | Stop


class Agent(ABC):
    name: str
    """What the command line calls it."""
    title: str
    hooks_file: str
    user_folder: tuple[str, str]
    """The variable that moves the folder of a person's own settings, and where in their home it is."""
    user_hooks_file: str
    instructions_file: str
    signs: tuple[str, ...]
    """Files and folders that show that a repository is used with this agent."""
    after_install: str
    """What its user must still do or know."""
    never_fails = "; exit 0"
    """Ends a command so that it succeeds where lld-guard is not installed, in `sh` and in PowerShell."""
    escapes_at: tuple[type[Event], ...] = ()
    """The events at which its model gets our reply with `<` turned into `&lt;`."""

    @abstractmethod
    def hooks(self, command: str, budget: int) -> dict[str, Json]:
        """The entry to add to `hooks` in `hooks_file`, for each event. `budget` is the breaker's."""

    def required_settings(self) -> Json:
        """Other keys without which the agent ignores `hooks_file`."""
        return {}

    def home(self) -> str:
        variable, folder = self.user_folder
        return os.environ.get(variable) or os.path.expanduser(f"~/{folder}")

    def user_hooks_path(self) -> str:
        return os.path.join(self.home(), self.user_hooks_file)

    @abstractmethod
    def read(self, payload: Json) -> Event | None:
        """None for an event that does not concern us."""

    def after_edit(self, prompt: str, *, has_errors: bool) -> Json:
        """Shows the agent a text beside the result of its edit."""
        return nested("PostToolUse", additionalContext=prompt)

    def send_back(self, prompt: str) -> Json:
        """Refuses to let the agent stop."""
        return {"decision": "block", "reason": prompt}

    def hand_over(self, prompt: str) -> Json:
        """Has the agent ask its user. Most agents hear nothing at a stop unless they get one more turn."""
        return self.send_back(prompt)

    def deny_plan(self, prompt: str, warning: str) -> Json:
        """`warning` is for the person, who is asked to approve this same plan if the breaker opens."""
        return self.send_back(prompt)

    def remark_on_plan(self, prompt: str) -> Json:
        """Empty if the agent can hear nothing about a plan unless it is denied."""
        return {}

    def show(self, message: str) -> Json:
        """Empty if the agent has no way to show a message without acting on it."""
        return {"systemMessage": message}


def nested(event: str, **fields: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def any_text_at(value: object, *keys: str) -> str:
    """The string under these nested keys, or else an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def text_at(payload: object, *keys: str) -> str:
    """The string under these nested keys, which must be there."""
    if not (value := any_text_at(payload, *keys)):
        raise PayloadError(f"`{'.'.join(keys)}` is missing, or is not text")
    return value


def folder_of(payload: Json) -> str:
    """The agent's working directory, else the one that it started us in."""
    return text_at(payload, "cwd") if payload.get("cwd") else "."


def conversation_of(payload: Json) -> str:
    """Empty if the agent does not say."""
    ids = (payload.get(key) for key in ("conversation_id", "session_id", "sessionId"))
    return next((each for each in ids if isinstance(each, str)), "")


def is_from_a_sub_agent(payload: Json) -> bool:
    return any(payload.get(key) for key in ("agent_id", "agentId", "agentName"))


def start_in(payload: Json, folders: list[str]) -> Start | None:
    """A conversation that is resumed, forked or compacted has a past that we may not have seen."""
    return Start(folders) if payload.get("source") in (None, "startup", "new", "clear") else None


def transcript_records(path: object, *kinds: str) -> list[object]:
    """Its lines of JSON that name one of the `kinds`. This is no stable interface, so a fault gives none."""
    marks = [f'"{kind}"'.encode() for kind in kinds]
    try:
        with open(str(path), "rb") as transcript:
            whole = (line for line in transcript if line.rstrip().endswith(b"}"))
            return [json.loads(line) for line in whole if any(mark in line for mark in marks)]
    except (OSError, ValueError):
        return []


def patched_files(patch: str) -> list[str]:
    """Of the `apply_patch` tool, which Codex and Copilot share."""
    if "*** Begin Patch" not in patch:
        raise PayloadError("its patch has no `*** Begin Patch`")
    headers = ("*** Add File: ", "*** Update File: ", "*** Move to: ")
    return [line.partition(": ")[2].strip() for line in patch.split("\n") if line.startswith(headers)]


def tell_user(agent: Agent, message: str) -> Json:
    """Standard error is the only way with some agents, which keep it in their log of hooks."""
    from lld_guard.report.escape import terminal

    message = terminal(f"lld-guard: {message}")
    print(message, file=sys.stderr)
    return agent.show(message)
