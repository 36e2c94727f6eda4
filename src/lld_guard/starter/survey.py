"""The workflows that a repository already has."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

Role = Literal["design", "forks", "ci"]
WORKFLOWS_FOLDER = ".github/workflows"


@dataclass(frozen=True, slots=True)
class Workflow:
    path: str
    name: str
    on_pull_request: bool
    roles: frozenset[Role]
    """What it already uses lld-guard for."""


def is_workflow(path: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(WORKFLOWS_FOLDER)}/[^/]+\.ya?ml", path))


def read_workflow(path: str, content: bytes, action: str) -> Workflow | None:
    """None if GitHub could not run it either."""
    try:
        document = YAML(typ="base").load(content)
    except (YAMLError, RecursionError):
        return None
    triggers = _mapping(document).get("on")
    if not triggers:
        return None
    events = [triggers] if isinstance(triggers, str) else list(triggers)
    steps = [
        _mapping(step)
        for job in _mapping(document.get("jobs")).values()
        for step in _mapping(job).get("steps", ())
    ]
    ours = [step for step in steps if _is_ours(str(step.get("uses")), action)]
    roles = frozenset(_role(_mapping(step.get("with")), events) for step in ours)
    # GitHub calls a workflow without a name by its path.
    return Workflow(path, str(document.get("name") or path), "pull_request" in events, roles)


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _is_ours(uses: str, action: str) -> bool:
    repository = uses.partition("@")[0].lower()
    return repository.endswith("/lld-guard") or repository == action.partition("@")[0].lower()


def _role(inputs: Mapping[str, Any], events: Collection[str]) -> Role:
    if "workflow_run" in events:
        return "forks" if inputs.get("name", "design") == "design" else "ci"
    return "ci" if "logs" in inputs else "design"
