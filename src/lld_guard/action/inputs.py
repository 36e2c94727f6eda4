"""The action's inputs and the runner's variables. An unset or empty one means the default."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypeVar, get_args
from urllib import parse

from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, LineageMode, bounded_globs
from lld_guard.errors import UsageError
from lld_guard.findings import quote
from lld_guard.hosts.protocol import WORKFLOW_LOGIN
from lld_guard.lineage.layout import DESIGN_NAME, LOGS_NAME
from lld_guard.report.model import FailOn
from lld_guard.review.job import Job

StepOutcome = Literal["success", "failure", "cancelled", "skipped"]
_Choice = TypeVar("_Choice", bound=str)
_MAX_NAME = 60


class Runner:
    def __init__(self, environment: Mapping[str, str]) -> None:
        def required(name: str) -> str:
            if value := environment.get(name):
                return value
            raise UsageError(
                f"{name} is not set. `lld-guard action` runs in a workflow; try `lld-guard demo`."
            )

        get = environment.get
        self.event_name = required("GITHUB_EVENT_NAME")
        self.event_path = Path(required("GITHUB_EVENT_PATH"))
        self.repository = required("GITHUB_REPOSITORY")
        self.api_url = (get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")
        self.graphql_url = get("GITHUB_GRAPHQL_URL") or f"{self.api_url.removesuffix('/v3')}/graphql"
        self.server_url = (get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")
        self.sha = get("GITHUB_SHA", "")
        self.workspace = Path(get("GITHUB_WORKSPACE") or ".").absolute()
        run_id, attempt = get("GITHUB_RUN_ID", ""), get("GITHUB_RUN_ATTEMPT", "")
        self.run_id = int(run_id) if run_id.isdecimal() else None
        self.run_attempt = int(attempt) if attempt.isdecimal() else 1
        job = get("GITHUB_WORKFLOW"), get("GITHUB_JOB"), get("LLD_GUARD_MATRIX_INDEX")
        self.job = " / ".join(filter(None, job))
        """Names the job that we run in, apart from the others of its matrix."""
        home, ref = get("LLD_GUARD_REPOSITORY"), get("LLD_GUARD_REF") or "HEAD"
        self.manual_url = f"{self.server_url}/{parse.quote(f'{home}/blob/{ref}')}/docs" if home else ""
        """In the repository that the action came from. Empty for a copy inside the workspace."""


class Inputs:
    def __init__(self, environment: Mapping[str, str], runner: Runner) -> None:
        def text(name: str) -> str:
            return environment.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()

        self.token, logs = text("token"), text("logs")
        if not self.token:
            raise UsageError("the input `token` is empty")
        self.login = WORKFLOW_LOGIN if environment.get("LLD_GUARD_IS_WORKFLOW_TOKEN") == "true" else ""
        name = text("name") or (LOGS_NAME if logs else DESIGN_NAME)
        if len(name) > _MAX_NAME or not name.isprintable():
            raise UsageError(f"the input `name` must be one line of at most {_MAX_NAME} characters")
        if logs and name == DESIGN_NAME:
            raise UsageError(f"the input `name` cannot be `{name}` with `logs`: that name checks designs")
        if text("outcome") and not logs:
            raise UsageError("the input `outcome` needs `logs`")
        # YAML 1.1 tools write an unquoted `off` back as `false`.
        lineage = "off" if text("lineage").lower() == "false" else text("lineage")
        self.job = Job(
            runner.sha,
            name,
            paths=_globs("paths", text("paths")),
            config=_inside("config", text("config") or DEFAULT_SETTINGS_PATH, runner.workspace),
            lineage=_choice("lineage", lineage, get_args(LineageMode)),
            fail_on=_choice("fail-on", text("fail-on"), get_args(FailOn)) or "error",
            manual_url=runner.manual_url,
        )
        self.logs = _globs("logs", logs)
        self.outcome = _outcome(text("outcome"))
        self.working_directory = _inside("working-directory", text("working-directory"), runner.workspace)
        """Relative to the workspace; empty for the workspace itself."""


def _globs(name: str, lines: str) -> tuple[str, ...]:
    try:
        return bounded_globs(tuple(filter(None, map(str.strip, lines.splitlines()))))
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
