"""PyGithub, set up for one repository. Each use of it is retried within a bound, or raises a HostError."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from traceback import walk_tb
from typing import Any, Generic, TypeVar
from urllib.parse import quote, urlsplit

import requests
from github import Auth, BadAttributeException, Github, GithubException
from github.GithubObject import GithubObject
from github.PaginatedList import PaginatedList
from github.Requester import Requester
from urllib3 import Retry

from lld_guard import __version__
from lld_guard.errors import UsageError
from lld_guard.hosts.github import retries
from lld_guard.hosts.github.retries import Retries, StatusError, TemporaryError, TooHeavyError
from lld_guard.hosts.protocol import HostError

T = TypeVar("T")
Item = TypeVar("Item", bound=GithubObject)

PULLS = "pull-requests"
API_VERSION = "2022-11-28"
TIMEOUT_SECONDS = 20
PAGE_SIZE = 100
MAX_PAGES = 200
CHUNK_BYTES = 1 << 16
GONE = (404, 410)
IN_REPOSITORY = "repository(owner: $owner, name: $name)"
# PyGithub asks again without end after a 202, and takes a redirect that it does not follow for success.
NOT_AN_ANSWER = (202, 302, 303, 307, 308)
_WRONG_SHAPE = (BadAttributeException, AttributeError, LookupError, TypeError, ValueError)
# What PyGithub raises for an answer of the wrong shape, or a link that leads to another host.
MALFORMED = (*_WRONG_SHAPE, AssertionError, RuntimeError)


@dataclass(frozen=True, slots=True)
class Query(Generic[T]):
    """GraphQL about our repository."""

    fields: str
    variables: Mapping[str, tuple[str, object]]
    """Each with its type and its value."""
    convert: Callable[[Any], T]
    scope: str = "contents"


class Client:
    def __init__(self, api_url: str, graphql_url: str, repository: str, token: str) -> None:
        if not re.fullmatch(r"[!-~]+", token):
            raise UsageError("the token is empty, or holds a character that no GitHub token has")
        if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository, re.ASCII):
            raise UsageError(f"the repository must be given as owner/name, not {repository!r}")
        self.repository = repository
        self.retries = Retries()
        self._token = token
        self.github = _connect(web_address(api_url), token)
        self.repo = self.github.get_repo(repository)
        self.repo_for_downloads = _connect(web_address(api_url), token, allowed=302).get_repo(repository)
        self._graphql = _connect(web_address(graphql_url).removesuffix("/graphql"), token).requester

    def known(self, kind: type[Item], **fields: str) -> Item:
        """An object of which we know enough to use it, so that no request is spent on fetching it."""
        return self.github.create_from_raw_data(kind, fields)

    def raw(self, verb: str, path: str) -> Callable[[], object]:
        """A call for `read` or `write`, where PyGithub has no method that works."""
        return partial(self.github.requester.requestJsonAndCheck, verb, f"{self.repo.url}/{path}")

    def read(self, task: str, scope: str, call: Callable[[], T]) -> T:
        """`task` names the call in messages, and `scope` is the permission that guards it, as `contents`.

        PyGithub's objects are lazy, so `call` must read from them all that it needs.
        """
        return self.retries.run(lambda: self._once(task, f"{scope}: read", call))

    def write(
        self, task: str, scope: str, call: Callable[[], T], landed: Callable[[], T | None] | None = None
    ) -> T:
        """Without `landed` (see `Retries.run`), the write must be one that does no harm when made twice."""
        return self.retries.run(lambda: self._once(task, f"{scope}: write", call), landed)

    def download(self, subject: str, scope: str, locate: Callable[[], str]) -> requests.Response:
        """Starts to stream a file from the address that `locate` is redirected to."""
        location = self.read(f"find {subject}", scope, locate)
        if not location.startswith(("https://", f"{urlsplit(self.github.requester.base_url).scheme}://")):
            raise HostError(f"GitHub gave no secure address for {subject}")
        return self.retries.run(lambda: _open(location, subject))

    def pages(
        self, task: str, scope: str, listing: PaginatedList[Item], convert: Callable[[Item], T]
    ) -> Iterator[list[T]]:
        def page() -> list[T]:
            # The listing keeps the pages that it has, so a retry asks only for the one that failed.
            return [convert(item) for item in next(islice(listing.pages(), index, None))]

        for index in range(MAX_PAGES):  # noqa: B007
            yield self.read(task, scope, page)
            if not listing.has_unfetched_pages:
                return
        raise HostError(f"GitHub has more than {MAX_PAGES} pages when asked to {task}")

    def items(
        self, task: str, scope: str, listing: PaginatedList[Item], convert: Callable[[Item], T]
    ) -> list[T]:
        return [item for page in self.pages(task, scope, listing, convert) for item in page]

    def graphql(self, query: str, **variables: object) -> Any:
        """A call for `read` or `write`. There, an answer with errors becomes a StatusError, as in REST."""
        return self._graphql.graphql_query(query, variables)[1]["data"]

    def query_in_batches(
        self, task: str, items: Sequence[str], size: int, ask: Callable[[Sequence[str]], Query[list[T]]]
    ) -> Iterator[T]:
        """The answers to all batches. One that is too heavy for GitHub is halved, and never sent again."""
        while items:
            batch = items[:size]
            try:
                yield from self.query(task, ask(batch), can_shrink=len(batch) > 1)
            except TooHeavyError:
                if len(batch) == 1:
                    raise
                size = len(batch) // 2
            else:
                items = items[len(batch) :]

    def query_objects(
        self, task: str, names: Sequence[str], size: int, fields: str, convert: Callable[[str, Any], T | None]
    ) -> Iterator[tuple[str, T]]:
        """Git objects, each named by its id or as `COMMIT:PATH`. One that converts to None is left out."""

        def ask(batch: Sequence[str]) -> Query[list[tuple[str, T | None]]]:
            aliases = {f"o{index}": name for index, name in enumerate(batch)}
            argument, kind = ("expression", "String") if ":" in batch[0] else ("oid", "GitObjectID")
            return Query(
                " ".join(f"{alias}: object({argument}: ${alias}) {{ {fields} }}" for alias in aliases),
                {alias: (kind, name) for alias, name in aliases.items()},
                lambda found: [(name, convert(name, found[alias])) for alias, name in aliases.items()],
            )

        answers = self.query_in_batches(task, names, size, ask)
        return ((name, value) for name, value in answers if value is not None)

    def query(self, task: str, query: Query[T], *, can_shrink: bool = False) -> T:
        owner, name = self.repository.split("/")
        declared = "".join(f", ${variable}: {kind}!" for variable, (kind, _) in query.variables.items())
        text = f"query($owner: String!, $name: String!{declared}) {{ {IN_REPOSITORY} {{ {query.fields} }} }}"
        values = {"owner": owner, "name": name} | {key: value for key, (_, value) in query.variables.items()}

        def call() -> T:
            return query.convert(required(required(self.graphql(text, **values))["repository"]))

        return self.retries.run(lambda: self._once(task, f"{query.scope}: read", call, can_shrink))

    def _once(self, task: str, permission: str, call: Callable[[], T], can_shrink: bool = False) -> T:
        try:
            return call()
        except GithubException as error:
            raise retries.status_failure(task, error, permission, self._token, can_shrink) from None
        except requests.exceptions.RetryError:
            raise TemporaryError(
                f"GitHub was not ready, or redirected the request, when asked to {task} "
                "(was the repository renamed or moved?)"
            ) from None
        except requests.RequestException as error:
            raise retries.network_failure(f"GitHub to {task}", error) from None
        except MALFORMED as error:
            if isinstance(error, TypeError) and _was_raised_by_us(error):
                raise
            raise TemporaryError(f"GitHub's answer was malformed when asked to {task}") from None


def _open(location: str, subject: str) -> requests.Response:
    try:
        # The address is signed and on another host: it gets no token, and nothing from ~/.netrc either.
        response = requests.get(location, stream=True, timeout=TIMEOUT_SECONDS, auth=Requester.noopAuth)
    except requests.RequestException as error:
        raise retries.network_failure(subject, error) from None
    if response.status_code == 200:
        return response
    response.close()
    message = f"the host of {subject} answered {response.status_code}"
    if response.status_code in GONE:
        raise StatusError(message, response.status_code)
    raise (TemporaryError if response.status_code >= 500 else HostError)(message)


def _was_raised_by_us(error: Exception) -> bool:
    *_, (frame, _) = walk_tb(error.__traceback__)
    return not frame.f_globals["__name__"].startswith("github.")


def required(value: T | None) -> T:
    """A part of an answer that GitHub always sends."""
    if value is None:
        raise LookupError
    return value


def _connect(url: str, token: str, allowed: int | None = None) -> Github:
    """With PyGithub's own retries and pauses off: they repeat writes, and may sleep for an hour."""
    errors = set(NOT_AN_ANSWER) - {allowed}
    never = Retry(
        0, read=False, allowed_methods=None, status_forcelist=errors, respect_retry_after_header=False
    )
    return Github(
        base_url=url,
        auth=Auth.Token(token),
        user_agent=f"lld-guard/{__version__}",
        api_version=API_VERSION,
        timeout=TIMEOUT_SECONDS,
        per_page=PAGE_SIZE,
        lazy=True,
        retry=never,
        seconds_between_requests=None,
        seconds_between_writes=None,
    )


@contextmanager
def ignoring(*statuses: int) -> Iterator[None]:
    try:
        yield
    except StatusError as error:
        if error.status not in statuses:
            raise


def encoded(text: str, safe: str = "/") -> str:
    return quote(text, safe=safe, errors="replace")


def web_address(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url.rstrip("/")
    raise UsageError(f"GitHub's address must be an http or https URL, not {url!r}")
