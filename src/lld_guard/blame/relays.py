"""A job that only relays the results of those that it `needs` has no error of its own."""

import glob
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from lld_guard.config.document import Node
from lld_guard.patterns import regex

_EXPRESSION = regex(r"\$\{\{[^{}]*\}\}")
_RUNS_AFTER_A_FAILURE = regex(r"(?i)(?:always|cancelled|failure)\(")
_READS_RESULTS = regex(r"(?i)\bneeds[.\[]\S{1,100}\.result|tojson\( ?needs ?\)|\bjobs\b.{0,80}\bconclusion")
_ONLY_FAILS = regex(r"(?:(?:echo|printf|exit|false|core\.setFailed|#)[^\n;&|]*+[\s;&]*+)++")


def is_relay(workflow: Node, name: str, failed_steps: Sequence[str]) -> bool:
    """GitHub's API does not say which jobs a job needs, so this goes by the workflow's file."""
    jobs = {_text(job, "name") or key: job for key, job in _mapping(workflow.child("jobs")).items()}
    # GitHub adds a matrix's values to the name, or the name of a job in the workflow that this one calls.
    alike = (key for key in jobs if _is_among(key, [name, re.split(r" \(| / ", name)[0]]))
    job = jobs.get(max(alike, key=lambda key: len(_EXPRESSION.sub("", key)), default=""))
    if not (job and job.child("needs") and _RUNS_AFTER_A_FAILURE.search(_text(job, "if"))):
        return False
    steps = listed.value if (listed := job.child("steps")) and isinstance(listed.value, list) else [job]
    failed = [step for step in steps if _is_among(_title(step), failed_steps)]
    return all(_READS_RESULTS.search(_text(job, "env")) or _only_relays(step) for step in failed or steps)


def _only_relays(step: Node) -> bool:
    script = _text(step, "run") or _text(step.child("with") or step, "script")
    # A step that fails because of an earlier step's outcome speaks for this job's own work.
    only_fails = _ONLY_FAILS.fullmatch(script) and ".outcome" not in _text(step, "if")
    return bool(only_fails or _READS_RESULTS.search(_text(step, "run", "env", "with")))


def _title(step: Node) -> str:
    return _text(step, "name") or "Run " + _text(step, "run", "uses").partition("\n")[0]


def _is_among(written: str, names: Sequence[str]) -> bool:
    return any(fnmatchcase(name, _EXPRESSION.sub("*", glob.escape(written))) for name in names)


def _mapping(node: Node | None) -> dict[str, Node]:
    return node.value if node and isinstance(node.value, dict) else {}


def _text(node: Node, *keys: str) -> str:
    """The text under these keys, and under the keys of a mapping such as `env`."""
    values = (each for child in map(node.child, keys) if child for each in (child, *_mapping(child).values()))
    return "\n".join(each.value.strip() for each in values if isinstance(each.value, str))
