"""Runs `lld-guard action` against the fake GitHub, as a runner would."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from lld_guard.review.conversation import visible_text
from tests.support.designs import LLD, lld, row

LINEAGE = "lld-guard/lineage"
SETTINGS = ".github/lld-guard.yml"
VERDICT = ["POST check-runs", "POST statuses"]
GOOD = {LLD: lld(row("shop/cart.py"))}


def missing(*names, path=LLD):
    """A design with one `path-missing` error for each name, and no certain fix."""
    return {path: lld(*(row(f"shop/{name}_unheard_of.py") for name in names))}


@dataclass
class Run:
    code: int
    log: str
    outputs: dict
    summary: str
    requests: list

    @property
    def report(self):
        return json.loads(Path(self.outputs["report"]).read_text("utf-8"))

    @property
    def codes(self):
        return [each["code"] for each in self.report["diagnostics"] if each["severity"] == "error"]

    @property
    def verdict(self):
        return self.outputs["status"], int(self.outputs["attempt"]), self.outputs["reason"]

    @property
    def writes(self):
        return [re.sub(r"(?<=statuses)/\w+", "", str(r)) for r in self.requests if r.is_write]


class Bot:
    def __init__(self, github, cli, folder):
        self.github, self._cli, self._folder, self._runs = github, cli, folder, 0

    def run(self, event, files=None, environment=None, **inputs):
        self._runs += 1
        folder = self._folder / f"run{self._runs}"
        variables = self.github.environment(event, folder) | (environment or {})
        variables |= {f"INPUT_{key.upper()}": value for key, value in inputs.items()}
        for name, content in (files or {}).items():
            path = folder / "workspace" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode())
        start = len(self.github.requests)
        with mock.patch.dict(os.environ, variables):
            for name in [name for name in os.environ if name.startswith("INPUT_") and name not in variables]:
                del os.environ[name]
            result = self._cli("action")
        outputs = read_outputs((folder / "output").read_text("utf-8"))
        summary = (folder / "summary.md").read_text("utf-8")
        return Run(result.code, result.out + result.err, outputs, summary, self.github.requests[start:])

    def review(self, pull, **inputs):
        return self.run(self.github.events.pull_request(pull), **inputs)

    def push(self, pull, files=None, **inputs):
        pull.push(files)
        return self.review(pull, **inputs)

    def open(self, files, **inputs):
        pull = self.github.open_pull(files)
        return pull, self.review(pull, **inputs)

    def loop(self, files=None, **inputs):
        """A pull request whose breaker is open."""
        pull, _ = self.open(files or missing("a"), **inputs)
        self.push(pull, **inputs)
        assert self.push(pull, **inputs).code == 3
        return pull

    def say(self, pull, body, by="maintainer", **inputs):
        return self.run(self.github.events.issue_comment(pull, pull.comment(body, by)), **inputs)

    def unlabel(self, pull, by="maintainer"):
        pull.unlabel("needs-human", by)
        return self.run(self.github.events.pull_request(pull, "unlabeled", sender=by, label="needs-human"))

    def lineage(self, ref=LINEAGE):
        """Records by their path under the `active` folder."""
        files = self.github.files(ref) if self.github.tip(ref) else {}
        return {path.partition("/active/")[2]: text for path, text in files.items() if "/active/" in path}

    def check(self, sha, name="lld-guard"):
        return [check for check in self.github.check_runs if (check.sha, check.name) == (sha, name)][-1]


def ours(pull, kind):
    return [comment for comment in pull.bot_comments if comment.body.startswith(f"<!-- lld-guard:{kind} ")]


def sticky(pull, name="design"):
    (comment,) = [c for c in ours(pull, "comment") if c.body.startswith(f"<!-- lld-guard:comment {name} ")]
    return comment


def shown(comment):
    return visible_text(comment.body)


def read_outputs(text):
    entries = re.finditer(r"^([\w-]+)(?:=([^\n]*)|<<(\S+)\n(.*?)\n\3)$", text, re.MULTILINE | re.DOTALL)
    return {entry[1]: entry[2] if entry[3] is None else entry[4] for entry in entries}
