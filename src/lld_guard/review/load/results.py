"""Running the rules on a commit's designs, and what a run for tool output is given in their place."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from lld_guard.blame.base import RedBase
from lld_guard.checker.check import check_design
from lld_guard.config.settings import LogSettings, Settings
from lld_guard.lld.select.selection import is_lld
from lld_guard.logs.results import LogResult
from lld_guard.repo.owners import owners_file
from lld_guard.repo.proposal import Neighbourhood
from lld_guard.repo.pull import Pull
from lld_guard.results import DesignResult
from lld_guard.review.commands import first_word, pending_commands
from lld_guard.review.load.policy import policy_findings
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.snapshot import Snapshot

MAX_DOCUMENTS = 200


class BaseRun(NamedTuple):
    """A failed run on the base branch, whose logs are read only if no other pull request has done so."""

    key: str
    read: Callable[[], RedBase]


class Summarizer(NamedTuple):
    run: Callable[[LogSettings, HostedProposal], LogResult]
    find_red_base: Callable[[LogSettings, HostedProposal, Pull], BaseRun | None] | None = None


def with_designs(snapshot: Snapshot, proposal: HostedProposal) -> Snapshot:
    """Checks the designs under each profile that may apply, and that the snapshot does not have yet."""
    settings, state, profiles = snapshot.policy.settings, snapshot.memory.state, snapshot.policy.profiles
    commands = [command for _, commands in pending_commands(snapshot) for command in commands]
    # A waiver serves every name, so a run for tool output needs the designs to know which paths it may name.
    if (snapshot.log or snapshot.lacks_logs) and not any(command.verb == "waive" for command in commands):
        return snapshot

    def checked(names: Iterable[str | None]) -> dict[str | None, DesignResult]:
        return {name: snapshot.designs.get(name) or _check(snapshot, proposal, name) for name in names}

    _read_ahead(proposal, settings)
    named = [first_word(command.words)[0] for command in commands if command.verb == "profile"]
    chosen = {name if name in profiles else None for name in [state.decisions.profile, *named]}
    # Under its old profile, an error that has gone shows whether it was fixed.
    designs = checked(chosen | {error.profile for error in state.past.errors if error.profile in profiles})
    # A hand-off says what each other profile would make of the design.
    may_hand_off = bool(state.history.attempts) or settings.breaker.budget == 1
    if may_hand_off and not snapshot.log and any(design.findings for design in designs.values()):
        designs |= checked(name for name in profiles if name not in designs)
    return replace(snapshot, designs=designs)


def _check(snapshot: Snapshot, proposal: HostedProposal, profile: str | None) -> DesignResult:
    settings = snapshot.policy.settings
    # In a merge queue nothing is waited for: the files must be there.
    is_open_pull = snapshot.pull is not None and snapshot.job.base is None
    neighbours = partial(proposal.neighbours, settings) if is_open_pull else Neighbourhood
    others = [each.state for each in snapshot.memory.siblings if each.state]
    result = check_design(
        proposal,
        settings,
        profile=profile,
        limit=MAX_DOCUMENTS,
        failed=lambda: [error for each in others for error in each.past.errors if each.kind == "logs"],
        neighbours=neighbours,
        read_merged=proposal.read_trunk,
    )
    return replace(result, findings=(*result.findings, *policy_findings(proposal, snapshot.job, settings)))


def _read_ahead(proposal: HostedProposal, settings: Settings) -> None:
    """Rules are likely to ask for these files, so they share the request that reads the designs."""
    designs = [path for c in proposal.changes if is_lld(path := c.old_path or c.path, settings)]
    proposal.expect(
        base=[*filter(None, [owners_file(proposal.base)]), ".gitignore", *designs],
        head=[change.path for change in proposal.changes if change.path.endswith(".py")],
    )
