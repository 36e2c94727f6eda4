"""Requests, responses and routes."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode


@dataclass
class Request:
    method: str
    url: str
    path: str
    query: dict
    headers: dict = field(repr=False)
    body: Any = field(repr=False)
    status: int | None = None
    reply: Any = field(default=None, repr=False)

    @property
    def is_mutation(self):
        return self.path == "graphql" and self.body["query"].startswith("mutation")

    @property
    def is_write(self):
        return self.is_mutation or (self.method != "GET" and self.path != "graphql")

    def __str__(self):
        return "POST createCommitOnBranch" if self.is_mutation else f"{self.method} {self.path}"


class Response(NamedTuple):
    status: int
    body: Any = None
    headers: dict | None = None

    def content(self):
        if self.body is None or isinstance(self.body, bytes):
            return self.body or b""
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


class ApiError(Exception):
    def __init__(self, status, message="Not Found", *errors):
        self.response = Response(status, {"message": message} | ({"errors": list(errors)} if errors else {}))


class Routes(list):
    def __call__(self, method, pattern, *scopes):
        """Registers `handler(github, request, *groups)`. Any one of the scopes lets a token in."""

        def register(handler):
            self.append((method, re.compile(pattern), scopes, handler))
            return handler

        return register


def require(condition, problem):
    if not condition:
        raise ApiError(422, "Validation Failed", {"code": "custom", "message": problem})


def found(thing):
    if thing is None:
        raise ApiError(404)
    return thing


def paged(request, items, render=lambda item: item, key=None):
    size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
    shown = [render(item) for item in items[(page - 1) * size : page * size]]
    links = {"prev": page - 1} if page > 1 else {}
    if page * size < len(items):
        links |= {"next": page + 1, "last": -(-len(items) // size)}
    link = ", ".join(
        f'<{request.url}?{urlencode(request.query | {"page": n})}>; rel="{rel}"' for rel, n in links.items()
    )
    return Response(
        200, {"total_count": len(items), key: shown} if key else shown, {"Link": link} if link else {}
    )
