"""What the bot would have done, taking each commit of a local range as a push."""

from collections.abc import Iterator
from dataclasses import dataclass

from lld_guard.config.settings import Settings
from lld_guard.errors import CouldNotCheckError
from lld_guard.hosts.local import LocalHost
from lld_guard.hosts.protocol import Suggestion
from lld_guard.report.model import Report
from lld_guard.review.conversation import visible_text
from lld_guard.review.job import Job
from lld_guard.review.run import review


@dataclass(frozen=True, slots=True)
class Push:
    """One commit, its report, and what its review changed."""

    sha: str
    subject: str
    report: Report
    comments: tuple[tuple[str, str], ...]
    """`posted` or `edited`, and the text that a reader sees."""
    labels_added: frozenset[str]
    labels_removed: frozenset[str]
    suggestions: tuple[Suggestion, ...]
    files: dict[str, str]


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
