"""Adds our hooks and instructions to the text of an agent's files, keeping all else that is in them."""

import json
import re

from lld_guard.agents.agent import Agent, Json
from lld_guard.decoding import decode
from lld_guard.errors import UsageError
from lld_guard.findings import quote

_MARK = "<!-- lld-guard -->"
_INSTRUCTIONS = f"""\
{_MARK}
## Designs and plans

After you write or change a design or plan, run `lld-guard check --format prompt` and correct each error.
Apply a fix that is certain, and check whether a guess is right before you use it.
Correct the design; never create a file or change lld-guard's settings just to make the check pass.
When lld-guard says to stop and ask, or a pull request is labelled `{{label}}`, stop and ask a person.
"""


def with_hooks(agent: Agent, content: bytes, file: str, budget: int, *, is_users: bool = False) -> bytes:
    """The hooks `file` with today's hooks in it: `content` itself if they already are."""
    text = decode(content).text
    try:
        before = json.loads(text if text.strip() else "{}", object_pairs_hook=_without_repeats)
        after = _merged(agent, before, budget, is_users)
        if after == before:
            return content
        indent = re.search(r"(?m)^[ \t]+(?=\")", text)
        text = json.dumps(after, indent=indent[0] if indent else 2, ensure_ascii=False, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"{quote(file)} is not the plain JSON that {agent.title} documents ({error}). "
            "Nothing was written; mend it, and run this again"
        ) from error
    return _like(content, f"{text}\n").encode(errors="backslashreplace")


def with_instructions(content: bytes, label: str) -> bytes:
    old = decode(content)
    if _MARK in old.text:
        start = b"--format prompt` and "
        return content.replace(start + b"apply every fix.", start + b"correct each error.")
    gap = "\n" * (2 - old.text.replace("\r", "")[-2:].count("\n")) if old.text else ""
    added = _like(content, gap + _INSTRUCTIONS.format(label=label))
    return content + added.encode(old.encoding, errors="replace")


def _merged(agent: Agent, settings: object, budget: int, is_users: bool) -> Json:
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise ValueError("it must be an object, and so must `hooks`")
    hooks = dict(settings.get("hooks", {}))
    command = f"lld-guard hook {agent.name}{' --user' * is_users}{agent.never_fails}"
    for event, entry in agent.hooks(command, budget).items():
        entries = hooks.get(event, [])
        if not isinstance(entries, list):
            raise ValueError(f"`hooks.{event}` must be a list")
        # A command of the user's own that calls us, such as `uvx lld-guard hook claude`, serves its event.
        is_served = re.search(rf"lld.guard\S* hook {agent.name}\b", json.dumps(entries))
        hooks[event] = [_upgraded(each, entry, agent) for each in entries] if is_served else [*entries, entry]
    missing = {key: value for key, value in agent.required_settings().items() if key not in settings}
    return {**missing, **settings, "hooks": hooks}


def _upgraded(entry: object, todays: Json, agent: Agent) -> object:
    """An entry that a release wrote gets today's command, and the limits that it lacks. Others stay."""
    if not isinstance(entry, dict):
        return entry
    if isinstance(handlers := entry.get("hooks"), list):
        return entry | {"hooks": [_upgraded(each, {}, agent) for each in handlers]}
    released = rf"(lld-guard hook {agent.name}(?: --user)?)(?:; exit 0|{re.escape(agent.never_fails)})?"
    commands = {
        key: found[1] + agent.never_fails
        for key in ("command", "bash", "powershell")
        if (found := re.fullmatch(released, str(entry.get(key))))
    }
    limits = {key: limit for key, limit in todays.items() if isinstance(limit, int) and key not in entry}
    return entry | commands | limits if commands else entry


def _without_repeats(pairs: list[tuple[str, object]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {quote(key)} comes twice")
        found[key] = value
    return found


def _like(content: bytes, text: str) -> str:
    """With the line ends that `content` has."""
    return text.replace("\n", "\r\n") if b"\r" in content else text
