"""Histories as the lineage holds them, for the cases that are slow or hard to bring about for real."""

import json

from lld_guard.stats.figures import count
from lld_guard.stats.records import assemble


def error(path, code="path-missing", *, near=(), **fields):
    basics = {"code": code, "severity": "error", "fingerprint": f"{code} {path}", "path": path}
    return basics | {"candidates": near} | fields


class History:
    """Each call adds a step. A plain string stands for a `path-missing` error."""

    def __init__(self, pull=1, name="design", branch=None):
        self.files, self._revision, self._attempt, self._drafts, self._pushes = {}, 0, 0, {}, 0
        self._header = {"version": 1, "name": name, "pull": pull, "branch": branch}
        self._key = f"{pull or branch}-{name}"

    def fail(self, *errors, opens=None, other=(), **fields):
        """`other` are the errors of a second document."""
        self.lose()
        for folder, found in {f"{self._key}-a": errors, f"{self._key}-b": other}.items():
            self._drafts[folder] = draft = self._drafts.get(folder, 0) + bool(found)
            if found and draft <= 20:
                record = {"kind": "attempt", "draft": draft, "fail_on": "error"}
                record["breaker"] = {"attempt": self._attempt, "reason": opens}
                record["diagnostics"] = [error(each) if isinstance(each, str) else each for each in found]
                self._add(f"{folder}/validation-errors-draft{draft:03}-{self._pushes:07}", record | fields)
        return self

    def lose(self):
        """A failed push that left no record."""
        self._revision, self._attempt, self._pushes = self._revision + 1, self._attempt + 1, self._pushes + 1
        return self

    def fix(self):
        self._pushes += 1
        return self.event("pass")

    def event(self, kind, **fields):
        self._revision += 1
        self._attempt *= kind not in ("pass", "reset")
        for folder in "ab":
            self._add(f"{self._key}-{folder}/{kind}-pr-1-{self._revision:03}-0", {"kind": kind} | fields)
        return self

    def waive(self, code="path-missing", path=None, reason="Generated"):
        return self.event("waive", code=code, path=path, reason=reason)

    def _add(self, name, record):
        record = self._header | {"revision": self._revision, "sha": f"{self._pushes:07}"} | record
        self.files[f"docs/lineage/active/{name}.json"] = json.dumps(record).encode()


def files_of(*histories):
    return {path: content for history in histories for path, content in history.files.items()}


def figures_of(*histories):
    return count(assemble(files_of(*histories).items()))
