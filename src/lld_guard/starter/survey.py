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
    is_ci: bool
    """It runs commands on the code of each push to a pull request, so a failure is for the author to mend."""
    roles: frozenset[Role]
    """What it already uses lld-guard for."""


def is_workflow(path: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(WORKFLOWS_FOLDER)}/[^/]+\.ya?ml", path))


def read_workflow(path: str, content: bytes, action: str, agents: Collection[str]) -> Workflow | None:
    """None if GitHub could not run it either."""
    try:
        document = YAML(typ="base").load(content)
    except (YAMLError, RecursionError):
        return None
    triggers = _mapping(document).get("on")
    if not triggers:
        return None
    events = [triggers] if isinstance(triggers, str) else list(triggers)
    jobs = {name: _mapping(job) for name, job in _mapping(document.get("jobs")).items()}
    ours = [step for job in jobs.values() for step in _steps(job) if _is_ours(str(step.get("uses")), action)]
    roles = frozenset(_role(_mapping(step.get("with")), events) for step in ours)
    types = _mapping(_mapping(triggers).get("pull_request")).get("types") or "synchronize"
    # GitHub compiles each agentic workflow to a `.lock.yml`.
    on_each_push = "pull_request" in events and "synchronize" in types and not path.endswith(".lock.yml")
    is_ci = on_each_push and any(_runs_the_code(name, job, agents) for name, job in jobs.items())
    # GitHub calls a workflow without a name by its path.
    return Workflow(path, str(document.get("name") or path), is_ci, roles)


def _runs_the_code(name: str, job: Mapping[str, Any], agents: Collection[str]) -> bool:
    """It checks the code out and runs a command, or calls a workflow of this repository, which may."""
    uses = " ".join(str(each.get("uses", "")) for each in (job, *_steps(job))).lower()
    if "pull_request.title" in str(job) or any(agent in f"{name} {uses}" for agent in agents):
        return False
    return uses.startswith("./") or ("checkout" in uses and any("run" in step for step in _steps(job)))


def _steps(job: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return [_mapping(step) for step in job.get("steps", ())]


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _is_ours(uses: str, action: str) -> bool:
    repository = uses.partition("@")[0].lower()
    return repository.endswith("/lld-guard") or repository == action.partition("@")[0].lower()


def _role(inputs: Mapping[str, Any], events: Collection[str]) -> Role:
    if "workflow_run" in events:
        return "forks" if inputs.get("name", "design") == "design" else "ci"
    return "ci" if "logs" in inputs else "design"
