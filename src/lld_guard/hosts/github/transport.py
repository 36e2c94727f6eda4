"""Sends requests through PyGithub, with one bounded retry layer, and turns every failure into a HostError."""

import json
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import sleep as real_sleep
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
from github import Auth, Github
from github.Requester import HTTPRequestsConnectionClass, HTTPSRequestsConnectionClass
from urllib3.exceptions import ConnectTimeoutError

from lld_guard import __version__
from lld_guard.errors import UsageError
from lld_guard.hosts.protocol import HostError, RefusedError

T = TypeVar("T")

API_VERSION = "2022-11-28"
TIMEOUT_SECONDS = 20
BACKOFF_SECONDS = (1, 2, 4)
RATE_LIMIT_SECONDS = 60
MAX_TOTAL_WAIT_SECONDS = 180
# Refusals that come as a 403, and that no `permissions:` line would lift.
NOT_A_PERMISSION = re.compile(
    r"locked|archived|github app|saml|allow list|already running|be retried|month ago|blocked|disabled", re.I
)


class StatusError(RefusedError):
    """A 4xx answer, for callers to whom some statuses mean something."""

    def __init__(self, message: str, status: int, permission: str | None = None) -> None:
        super().__init__(message, permission)
        self.status = status


class PassingError(HostError):
    """A failure that may be over after a wait."""

    def __init__(self, message: str, *, may_have_landed: bool = True, wait: float | None = None) -> None:
        super().__init__(message)
        self.may_have_landed = may_have_landed
        self.wait = wait


@dataclass(frozen=True, slots=True)
class Reply:
    request: str
    """Names the request in messages."""
    status: int
    headers: Mapping[str, str]
    text: str

    @property
    def has_next_page(self) -> bool:
        return 'rel="next"' in self.headers.get("link", "")


class Transport:
    def __init__(self, token: str, sleep: Callable[[float], None] | None = None) -> None:
        if not re.fullmatch(r"[!-~]+", token):
            raise UsageError("the token is empty, or holds a character that no GitHub token has")
        self._token = token
        self._sleep = sleep or real_sleep
        self._waited = 0.0
        self._origins: dict[str, _Origin] = {}

    def send(
        self,
        verb: str,
        url: str,
        *,
        query: Mapping[str, str | int] | None = None,
        body: Mapping[str, Any] | None = None,
        permission: str | None = None,
        is_read: bool = False,
    ) -> Reply:
        """`permission` is what a 403 means that the token lacks. `is_read` marks a POST that only asks."""
        return self.retrying(
            lambda: self._send_once(verb, url, query, body, permission), is_read=is_read or verb == "GET"
        )

    def retrying(self, attempt: Callable[[], T], *, is_read: bool) -> T:
        """A write is tried again only if it is certain that it did not land."""
        for backoff in BACKOFF_SECONDS:
            try:
                return attempt()
            except PassingError as failure:
                wait = failure.wait or backoff
                if (failure.may_have_landed and not is_read) or self._waited + wait > MAX_TOTAL_WAIT_SECONDS:
                    raise
                self._waited += wait
                self._sleep(wait)
        return attempt()

    def _send_once(
        self,
        verb: str,
        url: str,
        query: Mapping[str, str | int] | None,
        body: Mapping[str, Any] | None,
        permission: str | None,
    ) -> Reply:
        parts = urlsplit(url)
        address = f"{parts.scheme}://{parts.netloc}"
        if address not in self._origins:
            self._origins[address] = _Origin(address, self._token)
        origin = self._origins[address]
        request = f"{verb} {parts.path}"
        try:
            status, headers, text = origin.requester.requestJson(
                verb, parts.path, dict(query or {}), input=body, cnx=origin.connection
            )
        except requests.RequestException as error:
            raise network_failure(f"{parts.netloc} ({request})", error) from None
        except (RuntimeError, AssertionError, ValueError, OverflowError):
            # PyGithub's ways to reject a redirect that leads away or in circles, and unreadable headers.
            raise HostError(f"GitHub's answer to {request} has a bad redirect or header") from None
        reply = Reply(request, status, headers, text)
        if status >= 300 and (status, verb) != (302, "GET"):
            raise self._failure(reply, permission)
        return reply

    def _failure(self, reply: Reply, permission: str | None) -> HostError:
        reason = " ".join(_reason(reply.text).replace(self._token, "***").split())[:300]
        message = f"GitHub answered {reply.request} with {reply.status}" + (f": {reason}" if reason else "")
        if (wait := _rate_limit_wait(reply, reason)) is not None:
            return PassingError(
                f"{message} (rate limited for {wait:.0f} s)", may_have_landed=False, wait=wait
            )
        if reply.status >= 500 or reply.status == 408:
            return PassingError(message)
        if reply.status < 400:
            return HostError(f"{message} (was the repository renamed or moved?)")
        if reply.status == 403 and permission and not NOT_A_PERMISSION.search(reason):
            return StatusError(f"{message} (the token needs `{permission}`)", 403, permission)
        return StatusError(message, reply.status)


class _Origin:
    """PyGithub's requester for one scheme, host and port, with its own retries and pauses off."""

    def __init__(self, address: str, token: str) -> None:
        self.requester = Github(
            base_url=address,
            auth=Auth.Token(token),
            user_agent=f"lld-guard/{__version__}",
            api_version=API_VERSION,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
        parts = urlsplit(address)
        kind = HTTPSRequestsConnectionClass if parts.scheme == "https" else HTTPRequestsConnectionClass
        self.connection = kind(parts.hostname or "", parts.port, timeout=TIMEOUT_SECONDS)
        self.connection.session.hooks["response"].append(_on_response)


def _on_response(response: requests.Response, **_: object) -> None:
    response.encoding = "utf-8"
    if response.status_code == 202 and response.request.method == "GET":
        # PyGithub would ask again without end.
        raise PassingError("GitHub is still preparing its answer (202)")


def network_failure(target: str, error: requests.RequestException) -> PassingError:
    """Only the kind of error is named: its text may hold a header or a signed address."""
    cause = getattr(error.args[0], "reason", None) if error.args else None
    # urllib3 counts a refused connection and an unknown name as kinds of ConnectTimeoutError.
    never_connected = isinstance(error, requests.ConnectTimeout) or isinstance(cause, ConnectTimeoutError)
    return PassingError(
        f"could not reach {target}: {type(error).__name__}", may_have_landed=not never_connected
    )


def _reason(text: str) -> str:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return ""
    if not isinstance(data, dict):
        return ""
    errors = data["errors"] if isinstance(data.get("errors"), list) else []
    details = [e.get("message") or e.get("code") if isinstance(e, dict) else e for e in errors]
    return "; ".join(str(part) for part in (data.get("message"), *details) if part)


def _rate_limit_wait(reply: Reply, reason: str) -> float | None:
    if reply.status not in (403, 429):
        return None
    retry_after = reply.headers.get("retry-after", "")
    reset = reply.headers.get("x-ratelimit-reset", "")
    if retry_after.isdecimal():
        return max(float(retry_after), 1)
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(float(reset) - time.time(), 0) + 1
    if reply.status == 429 or retry_after or re.search(r"rate limit|abuse detection", reason, re.I):
        return RATE_LIMIT_SECONDS
    return None
