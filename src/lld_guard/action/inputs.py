"""The action's inputs and the runner's variables. An unset or empty one means the default."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar, get_args
from urllib import parse

from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, LineageMode, bounded_globs
from lld_guard.errors import UsageError
from lld_guard.findings import quote
from lld_guard.lineage.layout import DESIGN_NAME, LOGS_NAME
from lld_guard.report.model import FailOn

StepOutcome = Literal["success", "failure", "cancelled", "skipped"]
_Choice = TypeVar("_Choice", bound=str)
_MAX_NAME = 60


@dataclass(frozen=True, slots=True)
class Inputs:
    token: str = field(repr=False)
    is_workflow_token: bool
    """Whether it is `GITHUB_TOKEN`. Its login is known, which saves a request."""
    paths: tuple[str, ...]
    config: str
    lineage: LineageMode | None
    fail_on: FailOn
    logs: tuple[str, ...]
    outcome: StepOutcome | None
    name: str
    working_directory: str
    """Relative to the workspace; empty for the workspace itself."""


@dataclass(frozen=True, slots=True)
class Runner:
    event_name: str
    event_path: Path
    repository: str
    api_url: str
    graphql_url: str
    server_url: str
    sha: str
    run_id: int | None
    run_attempt: int
    job: str
    """Names the job that we run in, apart from the others of its matrix."""
    workspace: Path
    manual_url: str
    """In the repository that the action came from. Empty for a copy inside the workspace."""


def read_runner(environment: Mapping[str, str]) -> Runner:
    def required(name: str) -> str:
        if not environment.get(name):
            raise UsageError(
                f"{name} is not set. `lld-guard action` runs in a workflow; try `lld-guard demo`."
            )
        return environment[name]

    api_url = (environment.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")
    run_id, attempt = environment.get("GITHUB_RUN_ID", ""), environment.get("GITHUB_RUN_ATTEMPT", "")
    job = (environment.get(name) for name in ("GITHUB_WORKFLOW", "GITHUB_JOB", "LLD_GUARD_MATRIX_INDEX"))
    server_url = (environment.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")
    home, ref = environment.get("LLD_GUARD_REPOSITORY"), environment.get("LLD_GUARD_REF") or "HEAD"
    return Runner(
        event_name=required("GITHUB_EVENT_NAME"),
        event_path=Path(required("GITHUB_EVENT_PATH")),
        repository=required("GITHUB_REPOSITORY"),
        api_url=api_url,
        graphql_url=environment.get("GITHUB_GRAPHQL_URL") or f"{api_url.removesuffix('/v3')}/graphql",
        server_url=server_url,
        sha=environment.get("GITHUB_SHA", ""),
        run_id=int(run_id) if run_id.isdecimal() else None,
        run_attempt=int(attempt) if attempt.isdecimal() else 1,
        job=" / ".join(filter(None, job)),
        workspace=Path(environment.get("GITHUB_WORKSPACE") or ".").absolute(),
        manual_url=f"{server_url}/{parse.quote(f'{home}/blob/{ref}')}/docs" if home else "",
    )


def read_inputs(environment: Mapping[str, str], workspace: Path) -> Inputs:
    def text(name: str) -> str:
        return environment.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()

    def lines(name: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, text(name).splitlines())))

    if not text("token"):
        raise UsageError("the input `token` is empty")
    name = text("name") or (LOGS_NAME if lines("logs") else DESIGN_NAME)
    if len(name) > _MAX_NAME or not name.isprintable():
        raise UsageError(f"the input `name` must be one line of at most {_MAX_NAME} characters")
    if lines("logs") and name == DESIGN_NAME:
        raise UsageError(f"the input `name` cannot be `{DESIGN_NAME}` with `logs`: that name checks the LLDs")
    if text("outcome") and not lines("logs"):
        raise UsageError("the input `outcome` needs `logs`")
    # YAML 1.1 tools write an unquoted `off` back as `false`.
    lineage = "off" if text("lineage").lower() == "false" else text("lineage")
    return Inputs(
        token=text("token"),
        is_workflow_token=environment.get("LLD_GUARD_IS_WORKFLOW_TOKEN") == "true",
        paths=_globs("paths", lines("paths")),
        config=_inside("config", text("config") or DEFAULT_SETTINGS_PATH, workspace),
        lineage=_choice("lineage", lineage, get_args(LineageMode)),
        fail_on=_choice("fail-on", text("fail-on"), get_args(FailOn)) or "error",
        logs=_globs("logs", lines("logs")),
        outcome=_outcome(text("outcome")),
        name=name,
        working_directory=_inside("working-directory", text("working-directory"), workspace),
    )


def _globs(name: str, globs: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return bounded_globs(globs)
    except ValueError as error:
        raise UsageError(f"the input `{name}` is refused: {error}") from None


def _choice(name: str, value: str, choices: tuple[_Choice, ...]) -> _Choice | None:
    chosen = next((choice for choice in choices if choice == value.lower()), None)
    if value and chosen is None:
        raise UsageError(f"the input `{name}` is {quote(value)}, but must be one of: {', '.join(choices)}")
    return chosen


def _outcome(value: str) -> StepOutcome | None:
    if value.removeprefix("-").isdecimal():
        return "failure" if value.strip("-0") else "success"
    outcome: StepOutcome | None = _choice("outcome", value, get_args(StepOutcome))
    return outcome


def _inside(name: str, value: str, workspace: Path) -> str:
    if Path(value).is_relative_to(workspace):
        value = Path(value).relative_to(workspace).as_posix()
    path = posixpath.normpath(value.replace("\\", "/"))
    if path.partition("/")[0] in ("", "..") or Path(path).is_absolute():
        raise UsageError(f"the input `{name}` is {quote(value)}, but must be a path inside the repository")
    return "" if path == "." else path
