"""What the fake remembers, and what people can do to it."""

from dataclasses import dataclass, field
from typing import Any

MAINTAINER = "maintainer"


@dataclass(eq=False)
class Comment:
    id: int
    author: str | None
    body: str
    created: int
    edits: int = 0
    lag: int = 0
    """Seconds by which `updated_at` is late although nobody edited it."""
    reactions: list = field(default_factory=list)
    place: dict = field(default_factory=dict)
    """For a review comment: path, line, start_line and commit_id."""

    def edit(self, body):
        self.body = body
        self.edits += 1


@dataclass(eq=False)
class CheckRun:
    id: int
    name: str
    sha: str
    external_id: str = ""
    author: str = ""
    status: str = "queued"
    conclusion: str | None = None
    title: str = ""
    summary: str = ""
    annotations: list = field(default_factory=list)


@dataclass(eq=False)
class Status:
    sha: str
    context: str
    state: str
    description: str
    target_url: str | None


@dataclass(eq=False)
class Job:
    id: int
    name: str
    log: bytes | None
    conclusion: str
    step: str
    attempt: int
    annotations: tuple
    minutes: int


@dataclass(eq=False)
class Run:
    github: Any = field(repr=False)
    id: int
    fields: dict
    """Its part of the event's payload."""
    jobs: list = field(default_factory=list)
    reruns: int = 0

    def add_job(self, name, log="", conclusion="failure", step="Run tests", annotations=(), minutes=5):
        log = log.encode() if isinstance(log, str) else log
        attempt = self.fields["run_attempt"]
        self.jobs.append(
            Job(self.github.next_id(), name, log, conclusion, step, attempt, annotations, minutes)
        )
        return self.jobs[-1]


@dataclass(eq=False)
class Pull:
    github: Any = field(repr=False)
    number: int
    branch: str
    base: str
    body: str | None
    author: str | None
    fork: str | None
    created: int
    state: str = "open"
    trunk: str | None = None
    """Set for a layer of a stack."""
    locked: bool = False
    is_too_heavy: bool = False
    """GraphQL times out on any page that holds it."""
    is_fork_deleted: bool = False
    labels: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    review_comments: list = field(default_factory=list)
    reviews: list = field(default_factory=list)
    issue_events: list = field(default_factory=list)

    @property
    def ref(self):
        return f"forks/{self.fork}/{self.branch}" if self.fork else f"heads/{self.branch}"

    @property
    def head(self):
        return self.github.store.ref(self.ref)

    @property
    def head_repository(self):
        name = self.github.repository
        return None if self.is_fork_deleted else f"{self.fork}/{name.split('/')[1]}" if self.fork else name

    @property
    def bot_comments(self):
        return [comment for comment in self.comments if comment.author == self.github.login]

    @property
    def fork_point(self):
        return self.github.store.merge_base(self.github.tip(self.base), self.head)

    def diff(self):
        return self.github.store.diff(self.fork_point, self.head)

    def push(self, files=None, message="Change"):
        return self.force_push(self.github.make_commit([self.head], files or {}, message))

    def force_push(self, sha):
        self.github.store.set_ref(self.ref, sha)
        return sha

    def merge_base(self):
        """Merges the base branch in. Where both sides changed a file, the pull request's version wins."""
        return self.force_push(self.on_base(f"Merge branch '{self.base}'", self.head))

    def rebase(self):
        """As one commit."""
        return self.force_push(self.on_base("Rebased"))

    def on_base(self, message, *first_parents):
        """A commit with the base's tip plus what this pull request changes."""
        store, tip = self.github.store, self.github.tip(self.base)
        before, after, base = store.leaves(self.fork_point), store.leaves(self.head), store.leaves(tip)
        files = {path: node for path, node in after.items() if before.get(path) != node}
        files |= {path: None for path in before if path not in after and path in base}
        tree = store.write_tree(store.commit(tip).tree, files)
        return store.write_commit(tree, [*first_parents, tip], message, self.github.tick())

    def delete_fork(self):
        self.is_fork_deleted = True

    def comment(self, body, by=MAINTAINER, lag=0):
        self.comments.append(Comment(self.github.next_id(), by, body, self.github.tick(), lag=lag))
        return self.comments[-1]

    def label(self, name, by=MAINTAINER):
        self.github.labels.add(name)
        if name not in self.labels:
            self.labels.append(name)
            self.issue_events.append(("labeled", name, by))

    def unlabel(self, name, by=MAINTAINER):
        self.labels.remove(name)
        self.issue_events.append(("unlabeled", name, by))
