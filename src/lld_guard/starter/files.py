"""Fits the files of this folder to one repository. As they stand, they are the manual's examples."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from lld_guard.config.settings import LineageMode, Settings
from lld_guard.starter.survey import Workflow

DEFAULT_ACTION = "org/lld-guard@v1"
DESIGN_WORKFLOW = "lld-guard.yml"
FORKS_WORKFLOW = "lld-guard-forks.yml"
CI_WORKFLOW = "lld-guard-ci.yml"
_MAX_NAME = 30


@dataclass(frozen=True, slots=True)
class Starter:
    action: str = DEFAULT_ACTION
    lineage: LineageMode = "branch"

    def settings(self, paths: Sequence[str] = ()) -> str:
        """A setting that has its default value is left out, so that it follows our releases."""
        repository, _, ref = self.action.partition("@")
        text = _read("settings.yml").replace(DEFAULT_ACTION.replace("@", "/"), _raw_path(repository, ref))
        if self.lineage != Settings().lineage:
            text = re.sub("# lineage: .*", f"lineage: {_string(self.lineage)}", text)
        return (
            re.sub("# paths: .*", lambda _: f"paths:\n{yaml_items(paths)}", text, count=1) if paths else text
        )

    def design_workflow(self) -> str:
        return self._workflow(DESIGN_WORKFLOW)

    def forks_workflow(self, watched: Sequence[Workflow]) -> str:
        """`watched` check the designs of pull requests; with none, it is the one that we write."""
        text = self._workflow(FORKS_WORKFLOW)
        return _watch(text, watched) if watched else text

    def ci_workflow(self, watched: Sequence[Workflow]) -> str:
        text = self._workflow(CI_WORKFLOW)
        if len(watched) > 1:
            # Under one name, a workflow that passes would clear the failures of another.
            head, mark, step = text.partition("    steps:\n      - ")
            names = _names(watched)
            steps = [
                f"if: {_condition(each.path)}\n        {step.replace('name: ci', f'name: {name}')}"
                for each, name in zip(watched, names, strict=True)
            ]
            text = head + mark + "      - ".join(steps)
        return _watch(text, watched)

    def _workflow(self, name: str) -> str:
        text = _read(name)
        if re.search("@[0-9a-f]{40}$", self.action):
            text = re.sub(r" # zizmor: ignore\[unpinned-uses\].*", "", text)
        if self.lineage == "off":
            text = re.sub("contents: write .*", "contents: read # the designs and the settings", text)
        return text.replace(DEFAULT_ACTION, self.action)


def yaml_items(values: Sequence[str]) -> str:
    return "\n".join(f"  - {_string(value)}" for value in values)


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _raw_path(repository: str, ref: str) -> str:
    owner, name, *folders = repository.split("/")
    return "/".join((owner, name, ref, *folders))


def _string(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def _watch(text: str, workflows: Sequence[Workflow]) -> str:
    # GitHub reads these names as patterns.
    names = dict.fromkeys(_string(re.sub(r"[\\*?+\[\]!]", r"\\\g<0>", each.name)) for each in workflows)
    return re.sub(r"workflows: \[.*\]", lambda _: f"workflows: [{', '.join(names)}]", text, count=1)


def _condition(path: str) -> str:
    condition = "github.event.workflow.path == '{}'".format(path.replace("'", "''"))
    return _string(condition) if re.search("[:#]", path) else condition


def _names(workflows: Sequence[Workflow]) -> list[str]:
    names: list[str] = []
    for workflow in workflows:
        words = re.findall("[a-z0-9]+", PurePosixPath(workflow.path).stem.lower())
        name = "-".join(["ci", *(word for word in words if word != "ci")])[:_MAX_NAME].rstrip("-")
        while name in names:
            name += f"-{len(names) + 1}"
        names.append(name)
    return names
