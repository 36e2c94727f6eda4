"""The breaker and the lineage for a loop on one machine, before anything is pushed."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from lld_guard.blame import endings, flaky
from lld_guard.blame.places import Edits
from lld_guard.breaker.history import History
from lld_guard.breaker.verdict import Verdict, judge
from lld_guard.config.settings import Settings
from lld_guard.decoding import decode
from lld_guard.errors import CouldNotCheckError
from lld_guard.files import locked, write_atomically
from lld_guard.findings import PastError, fingerprint, quote
from lld_guard.git import commands as git
from lld_guard.git.worktree import Worktree, open_worktree
from lld_guard.lineage.layout import Origin, is_lineage
from lld_guard.lineage.records import pending_records, read_snapshot
from lld_guard.logs.results import LogResult
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from lld_guard.state import codec as state_codec
from lld_guard.state.model import MAX_PAST_ERRORS, Past, State, Trial
from lld_guard.work.rules.check_weakened import MAX_BYTES_COMPARED, MAX_FILES_COMPARED

_NO_COMMIT = "0" * 40


class Tracker:
    """History is kept in the git directory, by branch and name. Lineage files go into the work tree."""

    def __init__(self, root: Path, file: Path, origin: Origin, sha: str) -> None:
        self._root, self._file, self._origin, self._sha = root, file, origin, sha

    @classmethod
    def of_checkout(cls, root: Path, name: str, file: Path | None = None) -> "Tracker":
        """With a `file`, the history is kept there, whatever the branch."""
        origin = Origin(name, branch=git.current_branch(root))
        # By hash, since two branches may differ only in letter case.
        file = file or git.git_directory(root) / "lld-guard" / f"{fingerprint(origin.branch, name)}.json"
        return cls(root, file, origin, git.find_commit(root, "HEAD") or _NO_COMMIT)

    def is_open(self) -> bool:
        """Whether the breaker is. `track` reports a history that cannot be read."""
        try:
            return self._load().history.is_open
        except (state_codec.NewerStateError, state_codec.DamagedStateError):
            return False

    def failures(self) -> list[PastError]:
        """The errors that tracked commands have had on this branch."""
        found: list[PastError] = []
        for file in self._file.parent.glob("*.json"):
            with suppress(OSError, ValueError, LookupError, TypeError):
                if json.loads(content := file.read_bytes())["branch"] == self._origin.branch:
                    found += read_snapshot(content).past.errors
        return found

    def track(self, report: Report, settings: Settings, *, reset: bool = False) -> Report:
        """Every failing run is an attempt, but for a `reset`: no push tells a new try from a repeated one."""
        with locked(self._file.parent):
            return self._track(report, settings, reset)

    def _track(self, report: Report, settings: Settings, reset: bool) -> Report:
        try:
            state = self._load()
        except state_codec.NewerStateError:
            return report.with_notes("A newer lld-guard keeps this branch's history, so it is left alone.")
        except state_codec.DamagedStateError:
            self._file.replace(self._file.with_suffix(".damaged"))
            state = State()
            report = report.with_notes("This branch's history was damaged, and starts afresh.")
        if report.log:
            report, state = self._with_flaky_tests(report, report.log, state)
        history = replace(state.history, head=None, last_excused="")
        if reset:
            state, verdict = state.reset("", "`--reset`", self._sha), Verdict(History())
        else:
            verdict = judge(history, report.blocking, self._sha, settings.breaker)
        report, trees = replace(report, verdict=verdict), dict[str, Any]()
        if report.log and (report.blocking or any(error.sha for error in state.past.errors)):
            report, state, trees = self._with_endings(report, state)
        if report.verdict and not reset:
            state = state.with_history(report.verdict.history, self._sha)
        if state.history.is_open:
            report = report.with_notes("Once a person has decided, `--reset` closes the breaker.")
        if settings.lineage == "off":
            state = replace(state, unsaved=())
        else:
            try:
                state, report = self._record(state, report)
            except OSError as error:
                report = report.with_notes(f"Lineage was not saved: {quote(str(error))}.")
        header = {"version": state_codec.VERSION, "branch": self._origin.branch}
        content = {**header, "state": state_codec.encode(state), "trees": trees}
        write_atomically(self._file, json.dumps(content).encode())
        return report

    def _with_flaky_tests(self, report: Report, log: LogResult, state: State) -> tuple[Report, State]:
        """A test that fails and then passes on an unchanged tree is flaky."""
        if not (state.failed_tests or any(finding.test for finding in log.findings)):
            return report, state
        tree, today = self._tree, datetime.now(UTC).date()
        trial = Trial(tree, tree, 1 + max((each.trial.attempt for each in state.failed_tests), default=0))
        flakes, edits = flaky.recent(state.flakes, today), Edits(self._changed)
        log = replace(log, findings=tuple(flaky.excuse(log.findings, flakes, state, trial, edits)))
        return Report.of(log).with_notes(*report.notes), flaky.learn(state, log, trial, today, None)

    def _with_endings(self, report: Report, state: State) -> tuple[Report, State, dict[str, Any]]:
        """A failing tree is no commit, so its commit is kept with the texts of its changed checks."""
        trees = json.loads(self._file.read_bytes()).get("trees", {}) if state.past.errors else {}
        past = Past(tuple(error for error in state.past.errors if error.sha))
        earlier = partial(self._earlier, trees)
        found, notes = endings.find_endings(past, report.findings, self._worktree, earlier)
        push = endings.Push(self._tree, Edits(self._changed), found, {})
        past, report = endings.trace(replace(state, past=past), report, push)
        notes += (
            f"{quote(each.test or each.code)} went away without a fix ({quote(each.how)})."
            for each in report.resolved
            if each.how != "fixed"
        )
        # A branch may live for years, so a pass tells of each ending for the last time.
        is_over = not (report.blocking or (report.verdict and report.verdict.reason))
        errors = {each.fingerprint: replace(each, sha="") if is_over else each for each in past.errors}
        told = (each for each in state.past.errors if each.fingerprint not in errors)
        wanted = endings.files_to_compare(self._changed, past.errors)[:MAX_FILES_COMPARED] * (not is_over)
        read = self._worktree.read(wanted, MAX_BYTES_COMPARED)
        texts = {path: decode(each).text for path, each in read.items() if isinstance(each, bytes)}
        trees[self._tree] = {"commit": self._sha, "changed": self._changed, "texts": texts}
        trees = {each.sha: trees[each.sha] for each in errors.values() if each.sha in trees}
        past = Past((*errors.values(), *told)[:MAX_PAST_ERRORS])
        return report.with_notes(*notes), replace(state, past=past), trees

    def _earlier(self, trees: dict[str, Any], key: str) -> endings.Earlier:
        if not (then := trees.get(key)):
            raise CouldNotCheckError("the failing tree was not kept")
        has_moved = then["commit"] != self._sha and git.find_commit(self._root, then["commit"])
        since = open_worktree(self._root, then["commit"]) if has_moved else self._worktree
        texts = {path: text.encode() for path, text in then["texts"].items()}
        changed = {*then["changed"], *(path for change in since.changes for path in change.paths)}
        paths = set() if key == self._tree else changed
        return endings.Earlier(paths, paths, lambda *asked: {**since.read_before(*asked), **texts})

    @cached_property
    def _worktree(self) -> Worktree:
        return open_worktree(self._root)

    @cached_property
    def _changed(self) -> list[str]:
        return [change.path for change in self._worktree.changes if not is_lineage(change.path)]

    @cached_property
    def _tree(self) -> str:
        return fingerprint(self._worktree.fork_point or "", *map(self._stamp, self._changed))

    def _stamp(self, name: str) -> str:
        path = self._root / git.to_disk(name)
        if path.is_symlink() or not path.is_file():
            return name
        with path.open("rb") as file:
            return f"{name} {hashlib.file_digest(file, 'sha256').hexdigest()}"

    def _load(self) -> State:
        return read_snapshot(self._file.read_bytes()) if self._file.exists() else State()

    def _record(self, state: State, report: Report) -> tuple[State, Report]:
        context = Context(self._origin.name, self._sha)
        records = pending_records(state, report, self._origin, Pages(), context)
        # Another branch at this commit, or a run that crashed, may have used the next number.
        while taken := {
            Path(n).parent.name for n in records.files if n.endswith(".md") and (self._root / n).exists()
        }:
            state = replace(state, drafts=state.drafts | {name: records.state.drafts[name] for name in taken})
            records = pending_records(state, report, self._origin, Pages(), context)
        for name, text in records.files.items():
            path = self._root / name
            if not path.parent.resolve().is_relative_to(self._root.resolve()):
                raise OSError(f"{name} leads out of the repository through a link")
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, text.encode())
        attempts, report = records.state.history.attempts, report.with_notes(*records.notes)
        return records.state, replace(report, lineage=attempts[-1].record or None if attempts else None)
