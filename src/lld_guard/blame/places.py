"""Where a failure lies: in which jobs, and whether in a file that the change edits."""

from collections.abc import Collection

from lld_guard.findings import Finding
from lld_guard.patterns import WORD, regex
from lld_guard.repo.file_kinds import is_test
from lld_guard.repo.tree import name_in, parent_of

_PATH = regex(r"[\w./-]+")
_SHARD = regex(r"(?i)\b\d+(?:/| of )\d+\b|(?:shard|chunk|split|partition)[\W_]{0,2}\d+(?:(?:/| of )\d+)?")


def jobs_of(finding: Finding, own_job: str = "") -> tuple[str, ...]:
    """Tests move between the shards of a suite, so those count as one job."""
    return tuple(map(without_shard, finding.jobs)) or (own_job,)


def without_shard(job: str) -> str:
    return _SHARD.sub("#", job)


class Edits:
    """Tools write paths in many ways, so two that end alike match. In doubt, a failure is the author's."""

    def __init__(self, paths: Collection[str]) -> None:
        self._by_name: dict[str, list[list[str]]] = {}
        for path in paths:
            self._by_name.setdefault(name_in(path), []).append(path.split("/")[::-1])
        self._test_stems = {name_in(path).partition(".")[0] for path in paths if is_test(path)}
        self._test_folders = {f"/{parent_of(path)}" for path in paths if is_test(path) and "/" in path}

    def _has(self, path: str) -> bool:
        parts = [part for part in reversed(path.rstrip(".").split("/")) if part.strip(".")]
        # An absolute path may start in a container, so only its last folder is trusted.
        parts = parts[:2] if path.startswith("/") else parts
        alike = self._by_name.get(parts[0], ()) if parts and "." in parts[0] else ()
        return any(own[: len(parts)] == parts[: len(own)] for own in alike)

    def touch(self, finding: Finding) -> bool:
        texts = (finding.file or "", finding.test or "", finding.message, finding.detail, *finding.trace)
        if any(map(self._has, _PATH.findall(" ".join(texts).replace("\\", "/")))):
            return True
        # Some runners name a test by its class or its package, and give no file.
        is_in_package = any(f"/{place}".endswith(tuple(self._test_folders)) for place in finding.trace)
        is_by_class = not finding.file and not self._test_stems.isdisjoint(WORD.findall(finding.test or ""))
        return is_in_package or is_by_class
