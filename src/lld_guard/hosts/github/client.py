"""One repository's REST and GraphQL endpoints: addresses, paging, and replies checked against models."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

from pydantic import TypeAdapter, ValidationError

from lld_guard.errors import UsageError
from lld_guard.hosts.github import replies
from lld_guard.hosts.github.transport import Reply, StatusError, Transport
from lld_guard.hosts.protocol import HostError

T = TypeVar("T")

PAGE_SIZE = 100
MAX_PAGES = 200


class Client:
    def __init__(self, transport: Transport, api_url: str, graphql_url: str, repository: str) -> None:
        if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository, re.ASCII):
            raise UsageError(f"the repository must be given as owner/name, not {repository!r}")
        self.transport = transport
        self.repository = repository
        self.root = f"{web_address(api_url)}/repos/{repository}"
        self._graphql_url = web_address(graphql_url)

    def get(self, path: str, scope: str, **query: str | int) -> Reply:
        """`scope` is the permission that guards the path, such as `contents`."""
        return self.transport.send("GET", f"{self.root}/{path}", query=query, permission=f"{scope}: read")

    def write(self, verb: str, path: str, scope: str, body: Mapping[str, Any] | None = None) -> Reply:
        return self.transport.send(verb, f"{self.root}/{path}", body=body, permission=f"{scope}: write")

    def pages(self, shape: type[T], path: str, scope: str, **query: str | int) -> Iterator[T]:
        # Counted here, not taken from the Link header, so that the token goes to no address but ours.
        for page in range(1, MAX_PAGES + 1):
            reply = self.get(path, scope, **query, per_page=PAGE_SIZE, page=page)
            yield parse(shape, reply)
            if not reply.has_next_page:
                return
        raise HostError(f"GitHub's list of {path} is longer than {MAX_PAGES} pages")

    def items(self, shape: type[list[T]], path: str, scope: str, **query: str | int) -> list[T]:
        return [item for page in self.pages(shape, path, scope, **query) for item in page]

    def ask(self, query: str, **variables: str) -> replies.Graph:
        body = {"query": query, "variables": variables}
        return parse(replies.Graph, self.transport.send("POST", self._graphql_url, body=body, is_read=True))


def parse(shape: type[T], reply: Reply) -> T:
    try:
        value: T = _adapter(shape).validate_python(json.loads(reply.text))  # type: ignore[arg-type]
    except ValidationError as error:
        problem = replies.first_problem(error)
        raise HostError(f"GitHub's answer to {reply.request} is malformed ({problem})") from None
    except (ValueError, RecursionError):
        raise HostError(f"GitHub's answer to {reply.request} is not JSON") from None
    return value


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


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
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise UsageError(f"GitHub's address must be an http or https URL, not {url!r}")
    return url.rstrip("/")
