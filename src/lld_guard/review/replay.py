"""What the bot would have done, taking each commit of a local range as a push, or as a pull request."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from lld_guard.errors import CouldNotCheckError
from lld_guard.hosts.local import LocalHost
from lld_guard.hosts.objects import Objects
from lld_guard.hosts.protocol import Suggestion
from lld_guard.repo.pull import Commit
from lld_guard.report.model import Report
from lld_guard.review.conversation import visible_text
from lld_guard.review.job import Job
from lld_guard.review.load.proposal import HostedProposal
from lld_guard.review.load.results import MAX_DOCUMENTS
from lld_guard.review.run import review


@dataclass(frozen=True, slots=True)
class Push:
    """One commit, its report, and what its review changed."""

    sha: str
    subject: str
    report: Report
    comments: tuple[tuple[str, str], ...] = ()
    """`posted` or `edited`, and the text that a reader sees."""
    labels_added: frozenset[str] = frozenset()
    labels_removed: frozenset[str] = frozenset()
    suggestions: tuple[Suggestion, ...] = ()
    files: dict[str, str] = field(default_factory=dict)


def replay(host: LocalHost, commits: list[str], settings: Settings | None = None) -> Iterator[Push]:
    for sha in commits:
        comments, labels = dict(host.posted), set(host.labels)
        reviews, written = len(host.reviews), len(host.commits)
        try:
            report = review(host, Job(sha, settings=settings), host.push(sha)).report
        except CouldNotCheckError as error:
            report = Report.failed(str(error))
        yield Push(
            sha=sha,
            subject=host.commit(sha).message.partition("\n")[0],
            report=report,
            comments=tuple(
                ("edited" if number in comments else "posted", visible_text(comment.body))
                for number, comment in host.posted.items()
                if comments.get(number) != comment
            ),
            labels_added=frozenset(host.labels - labels),
            labels_removed=frozenset(labels - host.labels),
            suggestions=tuple(each for posted in host.reviews[reviews:] for each in posted),
            files={
                p: text for commit in [*host.commits.values()][written:] for p, text in commit.files.items()
            },
        )


def replay_each(host: LocalHost, commits: list[str], settings: Settings) -> Iterator[Push]:
    """A pull request with one push has no history and no breaker, so only the rules are run."""
    for sha in commits:
        commit = host.commit(sha)
        try:
            report = Report.of(check_design(_as_proposal(host, commit), settings, limit=MAX_DOCUMENTS))
        except CouldNotCheckError as error:
            report = Report.failed(str(error))
        yield Push(sha, commit.message.partition("\n")[0], report)


def _as_proposal(host: LocalHost, commit: Commit) -> HostedProposal:
    """Its message stands for the pull request's body, and GitHub's message for a merge names the branch."""
    if not commit.parents:
        raise CouldNotCheckError("it is the first commit of this clone, so nothing can be compared with it")
    proposal = HostedProposal(Objects(host), None, commit.sha, commit.parents[0])
    proposal.changes = host.history.changes(commit.parents[0], commit.sha)
    proposal.description = commit.message
    merge = re.match(r"Merge pull request #\d+ from [^/\s]+/(\S+)", commit.message)
    proposal.branch = merge[1] if merge else ""
    return proposal
