"""The parts of GitHub's replies that we rely on."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from lld_guard.hosts import protocol

Sha = Annotated[str, StringConstraints(pattern=r"^(?:[0-9a-f]{40}|[0-9a-f]{64})$")]


class Model(BaseModel):
    # A run uses few of these, so each is compiled when first needed.
    model_config = ConfigDict(frozen=True, defer_build=True)


def first_problem(error: ValidationError) -> str:
    """Without the offending value, which is not ours to print."""
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc'])) or 'the whole'}: {problem['msg']}"


class User(Model):
    login: str = ""
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class Label(Model):
    name: str


class Repository(Model):
    full_name: str


class Object(Model):
    sha: Sha


class Ref(Model):
    object: Object


class Comparison(Model):
    base_commit: Object
    merge_base_commit: Object


class TreeEntry(Model):
    path: str
    mode: str
    type: Literal["blob", "tree", "commit"]
    sha: Sha
    size: int | None = None


class Tree(Model):
    tree: list[TreeEntry]
    truncated: bool


class Blob(Model):
    content: str


class Content(Model):
    type: str
    sha: Sha
    content: str = ""


class Signature(Model):
    date: str = ""


class GitCommit(Model):
    message: str
    tree: Object
    committer: Signature | None = None


class File(Model):
    filename: str
    status: str
    previous_filename: str | None = None
    patch: str | None = None


class Commit(Model):
    sha: Sha
    commit: GitCommit
    parents: list[Object]
    files: list[File] | None = None


class Branch(Model):
    ref: str
    sha: Sha
    repo: Repository | None = None

    def is_in(self, repository: str) -> bool:
        return self.repo is not None and self.repo.full_name.casefold() == repository.casefold()


class ListedPull(Model):
    number: int
    head: Branch


class Pull(ListedPull):
    base: Branch
    state: str
    changed_files: int
    body: str | None = None
    labels: list[Label] = Field(default_factory=list)
    created_at: str = ""
    locked: bool = False
    review_comments: int = 0

    def as_pull(self) -> protocol.Pull:
        return protocol.Pull(
            number=self.number,
            head=self.head.sha,
            base_branch=self.base.ref,
            head_branch=self.head.ref,
            body=self.body or "",
            labels=frozenset(label.name for label in self.labels),
            changed_files=self.changed_files,
            created_at=self.created_at,
            is_fork=not (self.base.repo and self.head.is_in(self.base.repo.full_name)),
            is_open=self.state == "open",
            is_locked=self.locked,
            review_comments=self.review_comments,
        )


class Comment(Model):
    id: int
    user: User | None = None
    body: str | None = None
    html_url: str = ""
    created_at: str = ""
    updated_at: str = ""

    def as_comment(self) -> protocol.Comment:
        user = self.user or User()
        is_edited = self.updated_at != self.created_at
        return protocol.Comment(self.id, user.login, self.body or "", self.html_url, user.is_bot, is_edited)


class IssueEvent(Model):
    event: str | None = None
    actor: User | None = None
    label: Label | None = None


class Permission(Model):
    permission: str


class CheckOutput(Model):
    title: str | None = None
    summary: str | None = None


class CheckRun(Model):
    id: int
    name: str = ""
    conclusion: str | None = None
    output: CheckOutput = Field(default_factory=CheckOutput)
    html_url: str | None = None
    external_id: str | None = None


class CheckRuns(Model):
    check_runs: list[CheckRun]


class Step(Model):
    name: str
    conclusion: str | None = None


class Job(Model):
    id: int
    name: str
    html_url: str | None = None
    conclusion: str | None = None
    steps: list[Step] = Field(default_factory=list)


class Jobs(Model):
    jobs: list[Job]


class GraphError(Model):
    type: str = ""
    message: str = ""


class Graph(Model):
    data: dict[str, dict[str, Any] | None] | None = None
    errors: list[GraphError] = Field(default_factory=list)
