"""Running the rules on a commit's LLDs, or the parsers on its logs. Both read only what they need."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from lld_guard.config.settings import LogSettings
from lld_guard.findings import Finding
from lld_guard.lld.check import check_design
from lld_guard.lld.results import DesignResult
from lld_guard.logs.results import LogResult
from lld_guard.repo.proposal import Neighbourhood
from lld_guard.review.commands.parsing import first_word
from lld_guard.review.commands.pending import pending_commands
from lld_guard.review.load.ahead import read_ahead
from lld_guard.review.load.policy import policy_findings
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.snapshot import Snapshot

MAX_DOCUMENTS = 200


class BaseRun(NamedTuple):
    """A failed run on the base branch, whose logs are read only if no other pull request has done so."""

    key: str
    url: str
    read: Callable[[HostedProposal], Sequence[Finding]]


class Summarizer(NamedTuple):
    run: Callable[[LogSettings, HostedProposal], LogResult]
    find_red_base: Callable[[str, LogSettings], BaseRun | None] | None = None
    """It is given the base branch."""


def with_results(snapshot: Snapshot, proposal: HostedProposal, summarize: Summarizer | None) -> Snapshot:
    job, settings, state = snapshot.job, snapshot.policy.settings, snapshot.memory.state
    commands = [command for _, commands in pending_commands(snapshot) for command in commands]
    # On a comment, the workspace's logs would be those of the default branch.
    log = summarize.run(settings.logs, proposal) if summarize and not job.comment else None
    # A waiver serves every name, so the LLDs say which paths it can name even where they are not judged.
    if (log or snapshot.lacks_logs) and not any(command.verb == "waive" for command in commands):
        return replace(snapshot, log=log)

    read_ahead(proposal, settings)
    named = [first_word(command.words)[0] for command in commands if command.verb == "profile"]
    chosen = {
        name if name in snapshot.policy.profiles else None for name in [state.decisions.profile, *named]
    }
    # Under its old profile, an error that has gone shows whether it was fixed.
    chosen |= {error.profile for error in state.past.errors if error.profile in snapshot.policy.profiles}
    designs = {name: _check(snapshot, proposal, name) for name in chosen}
    # A hand-off says what each other profile would make of the design.
    may_hand_off = bool(state.history.attempts) or settings.breaker.budget == 1
    if may_hand_off and not log and any(design.findings for design in designs.values()):
        others = (name for name in snapshot.policy.profiles if name not in designs)
        designs |= {name: _check(snapshot, proposal, name) for name in others}
    return replace(snapshot, log=log, designs=designs)


def _check(snapshot: Snapshot, proposal: HostedProposal, profile: str | None) -> DesignResult:
    settings = snapshot.policy.settings
    # In a merge queue nothing is waited for: the files must be there.
    is_open_pull = snapshot.pull is not None and snapshot.job.base is None
    neighbours = partial(proposal.neighbours, settings) if is_open_pull else Neighbourhood
    result = check_design(
        proposal,
        settings,
        profile=profile,
        limit=MAX_DOCUMENTS,
        neighbours=neighbours,
        read_merged=proposal.read_trunk,
    )
    return replace(result, findings=(*result.findings, *policy_findings(proposal, snapshot.job, settings)))
