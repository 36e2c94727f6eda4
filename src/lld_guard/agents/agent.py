"""What every agent's module provides, and the two moments at which an agent calls us."""

from abc import ABC, abstractmethod

Json = dict[str, object]


class PayloadError(Exception):
    """The payload is not what the agent's documentation describes."""


class Edit:
    """The agent has written these files. A relative path starts at `folder`."""

    def __init__(self, folder: str, paths: list[str]) -> None:
        self.folder, self.paths = folder, paths


class Stop:
    """The agent wants to end its turn in these folders."""

    def __init__(self, folders: list[str]) -> None:
        self.folders = folders


class Agent(ABC):
    title: str
    hooks_file: str
    instructions_file: str
    signs: tuple[str, ...]
    """Files and folders that show that a repository is used with this agent."""
    after_install: str
    """What its user must still do or know."""

    @abstractmethod
    def hooks(self, command: str) -> dict[str, Json]:
        """The entry to add to `hooks` in `hooks_file`, for each event."""

    def required_settings(self) -> Json:
        """Other keys without which the agent ignores `hooks_file`."""
        return {}

    @abstractmethod
    def read(self, payload: Json) -> Edit | Stop | None:
        """None for an event that does not concern us."""

    @abstractmethod
    def after_edit(self, prompt: str) -> Json:
        """Shows the agent a text beside the result of its edit."""

    def send_back(self, prompt: str) -> Json:
        """Refuses to let the agent stop."""
        return {"decision": "block", "reason": prompt}

    def hand_over(self, prompt: str) -> Json:
        """Has the agent ask its user. Most agents hear nothing at a stop unless they get one more turn."""
        return self.send_back(prompt)

    def tell_user(self, message: str) -> Json:
        """Empty if the agent has no way to show a message without acting on it."""
        return {}


def text_at(payload: object, *keys: str) -> str:
    """The string under these nested keys, which must be there."""
    value = payload
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    if not isinstance(value, str) or not value:
        raise PayloadError(f"it has no text at `{'.'.join(keys)}`")
    return value


def folder_of(payload: Json) -> str:
    """The agent's working directory, else the one that it started us in."""
    return text_at(payload, "cwd") if payload.get("cwd") else "."
