"""The work of `init --agent`: the agents' files are read and merged before any file is written."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lld_guard.agents.agent import Agent
from lld_guard.agents.hook import AGENTS
from lld_guard.agents.installing import with_hooks, with_instructions
from lld_guard.config.settings import BreakerSettings
from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.files import write_atomically
from lld_guard.findings import quote


@dataclass(frozen=True, slots=True)
class Merge:
    name: str
    purpose: str
    path: Path
    before: bytes | None
    after: bytes

    def save(self, dry_run: bool) -> str:
        """Gives the word for what it did."""
        if self.after == self.before:
            return "Kept"
        if dry_run:
            return "Would write" if self.before is None else "Would update"
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, self.after)
        except OSError as error:
            raise CouldNotCheckError(f"cannot write {quote(self.name)}: {error.strerror}") from error
        return "Wrote" if self.before is None else "Updated"


def merges(root: Path, names: Sequence[str], breaker: BreakerSettings) -> list[Merge]:
    found: dict[Path, Merge] = {}
    for agent in (AGENTS[name] for name in names):
        hooks = _hooks(agent, root, breaker.budget)
        found[hooks.path] = hooks
        path, before = _read(root, agent.instructions_file)
        start = before or b""
        if before is None and agent.instructions_file == "CLAUDE.md" and (root / "AGENTS.md").exists():
            # The team's instructions are there, and a file of Claude's own must not stand in for them.
            start = b"@AGENTS.md\n"
        purpose, after = "check the design, and stop when told to", with_instructions(start, breaker.label)
        found.setdefault(path, Merge(agent.instructions_file, purpose, path, before, after))
    return list(found.values())


def user_merges(names: Sequence[str]) -> list[Merge]:
    return [_hooks(AGENTS[name], None, BreakerSettings().budget) for name in dict.fromkeys(names)]


def _hooks(agent: Agent, root: Path | None, budget: int) -> Merge:
    """With no `root`, they go into the person's own settings."""
    name = agent.hooks_file if root else agent.user_hooks_path()
    path, before = _read(root, name)
    after = with_hooks(agent, before or b"", name, budget, is_users=root is None)
    return Merge(name, f"hooks that check what {agent.title} writes", path, before, after)


def path_warning() -> str:
    here = "" if shutil.which("lld-guard") else ", and it is not on yours"
    return f"The hooks do nothing where `lld-guard` is not on the PATH{here}."


def next_steps(root: Path, names: Sequence[str], action: str) -> Iterator[str]:
    if names:
        repository, _, ref = action.rpartition("@")
        yield path_warning()
        yield (
            "For a cloud agent, add this to its setup script, or to "
            "`.github/workflows/copilot-setup-steps.yml`:\n"
            f"  pip install git+https://github.com/{'/'.join(repository.split('/')[:2])}@{ref}"
        )
    # A file of instructions that we may just have written is no sign of another agent.
    ours = {AGENTS[name].instructions_file for name in names}
    for name, agent in AGENTS.items():
        if name in names:
            yield agent.after_install
        elif any((root / sign).exists() for sign in set(agent.signs) - ours) and not _has_hooks(root, name):
            yield f"To check designs inside {agent.title}, before the push: `lld-guard init --agent {name}`"


def _has_hooks(root: Path, name: str) -> bool:
    try:
        _, content = _read(root, AGENTS[name].hooks_file)
        return f" hook {name}".encode() in (content or b"")
    except UsageError:
        return False


def _read(root: Path | None, name: str) -> tuple[Path, bytes | None]:
    """Follows a link, as from `CLAUDE.md` to `AGENTS.md`, so that writing does not replace it."""
    try:
        path = Path(root or "", name).resolve()
        if root and not path.is_relative_to(root.resolve()):
            raise UsageError(f"{quote(name)} leads out of the repository, so nothing was written")
        return path, path.read_bytes() if path.exists() else None
    except (OSError, RuntimeError) as error:
        raise UsageError(f"cannot read {quote(name)}, so nothing was written: {error}") from error
