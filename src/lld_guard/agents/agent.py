"""What every agent's module provides, and the moments at which an agent calls us."""

import json
import os
import sys
from abc import ABC, abstractmethod

Json = dict[str, object]


class PayloadError(Exception):
    """The payload is not what the agent's documentation describes."""


class Event:
    """A moment at which an agent that works in these folders calls us."""

    def __init__(self, folders: list[str]) -> None:
        self.folders = folders


class Start(Event):
    """A new conversation begins."""


class Edit(Event):
    """The agent has written these files. A relative path starts at `folder`."""

    def __init__(self, folder: str, paths: list[str], *, is_draft: bool = False) -> None:
        """`is_draft` says that the file is the plan which the agent will ask its user to approve."""
        self.folders, self.paths, self.is_draft = [folder], paths, is_draft


class Plan(Event):
    """The agent is about to ask its user to approve this plan."""

    def __init__(self, folder: str, text: str, path: str) -> None:
        self.folders, self.text, self.path = [folder], text, path


class Stop(Event):
    """The agent wants to end its turn."""


class Payload(Json):
    """An object of JSON from an agent. Any other value is read as an empty one."""

    def __init__(self, value: object = None) -> None:
        super().__init__(value if isinstance(value, dict) else {})

    def any_text(self, *keys: str) -> str:
        """The string under these nested keys, or else an empty one."""
        value: object = self
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ""

    def text(self, *keys: str) -> str:
        """The string under these nested keys, which must be there."""
        if not (value := self.any_text(*keys)):
            raise PayloadError(f"`{'.'.join(keys)}` is missing, or is not text")
        return value

    @property
    def folder(self) -> str:
        """The agent's working directory, else the one that it started us in."""
        return self.text("cwd") if self.get("cwd") else "."

    def as_start(self) -> Start | None:
        """A conversation that is resumed, forked or compacted has a past that we may not have seen."""
        return Start([self.folder]) if self.get("source") in (None, "startup", "new", "clear") else None

    def transcript(self, *kinds: str) -> list["Payload"]:
        """Its records that name one of the `kinds`. This is no stable interface, so a fault gives none."""
        marks = [f'"{kind}"'.encode() for kind in kinds]
        try:
            with open(self.any_text("transcriptPath") or self.any_text("transcript_path"), "rb") as lines:
                whole = (line for line in lines if line.rstrip().endswith(b"}"))
                return [Payload(json.loads(line)) for line in whole if any(mark in line for mark in marks)]
        except (OSError, ValueError):
            return []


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
    def read(self, payload: Payload) -> Event | None:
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


def tell_user(agent: Agent, message: str) -> Json:
    """Standard error is the only way with some agents, which keep it in their log of hooks."""
    from lld_guard.report.escape import terminal

    message = terminal(f"lld-guard: {message}")
    print(message, file=sys.stderr)
    return agent.show(message)
