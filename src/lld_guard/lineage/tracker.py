"""The breaker and the lineage for a loop on one machine, before anything is pushed."""

import hashlib
import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from lld_guard.blame import flaky
from lld_guard.blame.places import Edits
from lld_guard.breaker.history import History
from lld_guard.breaker.verdict import Verdict, judge
from lld_guard.config.settings import Settings
from lld_guard.files import locked, write_atomically
from lld_guard.findings import fingerprint, quote
from lld_guard.git import commands as git
from lld_guard.git.worktree import open_worktree
from lld_guard.lineage.layout import MAX_DRAFTS, Origin, is_lineage
from lld_guard.lineage.records import pending_records, read_snapshot
from lld_guard.logs.results import LogResult
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from lld_guard.state import codec as state_codec
from lld_guard.state.model import State, Trial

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
            state, report = (
                State(),
                report.with_notes("This branch's history was damaged, and starts afresh."),
            )
        if report.log:
            report, state = self._with_flaky_tests(report, report.log, state)
        history = replace(state.history, head=None, last_excused="")
        if reset:
            state, verdict = state.reset("", "`--reset`", self._sha), Verdict(History())
        else:
            verdict = judge(history, report.blocking, self._sha, settings.breaker)
            state = state.with_history(verdict.history, self._sha)
        report = replace(report, verdict=verdict)
        if verdict.reason:
            report = report.with_notes("Once a person has decided, `--reset` closes the breaker.")
        if settings.lineage == "off":
            state = replace(state, unsaved=())
        else:
            try:
                state, report = self._record(state, report)
            except OSError as error:
                report = report.with_notes(f"Lineage was not saved: {quote(str(error))}.")
        content = {
            "version": state_codec.VERSION,
            "branch": self._origin.branch,
            "state": state_codec.encode(state),
        }
        write_atomically(self._file, json.dumps(content).encode())
        return report

    def _with_flaky_tests(self, report: Report, log: LogResult, state: State) -> tuple[Report, State]:
        """A test that fails and then passes on an unchanged tree is flaky."""
        if not (state.failed_tests or any(finding.test for finding in log.findings)):
            return report, state
        changed = [c.path for c in open_worktree(self._root).changes if not is_lineage(c.path)]
        tree, today = fingerprint(self._sha, *map(self._stamp, changed)), datetime.now(UTC).date()
        trial = Trial(tree, tree, 1 + max((each.trial.attempt for each in state.failed_tests), default=0))
        flakes = flaky.recent(state.flakes, today)
        log = replace(log, findings=tuple(flaky.excuse(log.findings, flakes, state, trial, Edits(changed))))
        return Report.of(log).with_notes(*report.notes), flaky.learn(state, log, trial, today, None)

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
        if records.is_full:
            report = report.with_notes(
                f"The lineage keeps only the first {MAX_DRAFTS} drafts of each design."
            )
        attempts = records.state.history.attempts
        return records.state, replace(report, lineage=attempts[-1].record or None if attempts else None)
