"""What a failed request means, and the one bounded layer that sends it again."""

import re
import time
from collections.abc import Callable, Set
from time import sleep
from typing import TypeVar

import requests
from github import GithubException
from urllib3.exceptions import ConnectTimeoutError

from lld_guard.hosts.protocol import HostError, RefusedError
from lld_guard.patterns import regex
from lld_guard.wording import shorten

T = TypeVar("T")

BACKOFF_SECONDS = (1, 2, 4)
RATE_LIMIT_SECONDS = 60
MAX_TOTAL_WAIT_SECONDS = 180
# Refusals that come as a 403, and that no `permissions:` line would lift.
NOT_A_PERMISSION = regex(
    r"locked|archived|github app|saml|allow list|already running|be retried|month ago|blocked|disabled", re.I
)
# GraphQL reports errors with status 200, and PyGithub as 400. Most have a type, but an outage has none.
GRAPHQL_OUTAGE = regex(r"something went wrong|timeout|timed out", re.I)
GRAPHQL_RATE_LIMITS = frozenset({"RATE_LIMITED", "RATE_LIMIT"})
GRAPHQL_RESOURCE_LIMITS = frozenset({"RESOURCE_LIMITS_EXCEEDED", "MAX_NODE_LIMIT_EXCEEDED"})
GRAPHQL_REFUSALS = frozenset({"FORBIDDEN", "INSUFFICIENT_SCOPES", "undefinedField"})


class StatusError(RefusedError):
    """A 4xx answer, for callers to whom some statuses mean something."""

    def __init__(
        self, message: str, status: int, permission: str | None = None, types: Set[str] = frozenset()
    ) -> None:
        super().__init__(message, permission)
        self.status = status
        self.types = types
        """Of GraphQL's errors, such as `STALE_DATA`."""


class TooHeavyError(HostError):
    """GraphQL gave up on a query, and would do so again. A smaller one may pass."""


class TemporaryError(HostError):
    """A failure that may be over after a wait."""

    def __init__(self, message: str, *, may_have_landed: bool = True, wait: float | None = None) -> None:
        super().__init__(message)
        self.may_have_landed = may_have_landed
        self.wait = wait


class Retries:
    """All requests of a run share one allowance for waiting."""

    def __init__(self) -> None:
        self.sleep = sleep
        self._waited = 0.0

    def run(self, attempt: Callable[[], T], landed: Callable[[], T | None] | None = None) -> T:
        """For a write that must not be made twice, `landed` finds the result of one whose answer was lost."""
        for backoff in BACKOFF_SECONDS:
            try:
                return attempt()
            except TemporaryError as failure:
                self.wait_or_raise(failure, backoff)
                if failure.may_have_landed and landed and (result := landed()):
                    return result
        return attempt()

    def wait_or_raise(self, failure: TemporaryError, backoff: float) -> None:
        wait = failure.wait or backoff
        if self._waited + wait > MAX_TOTAL_WAIT_SECONDS:
            raise failure
        self._waited += wait
        self.sleep(wait)


def status_failure(
    task: str, error: GithubException, permission: str, token: str, can_shrink: bool
) -> HostError:
    """`permission` is what a 403 means that the token lacks. `can_shrink` marks a batch of GraphQL."""
    reason = shorten(" ".join(_reason(error.data).replace(token, "***").split()), 300)
    message = f"GitHub answered {error.status} when asked to {task}" + (f": {reason}" if reason else "")
    types = set(map(_type_of, _errors(error.data)))
    if (wait := _rate_limit_wait(error, reason, types)) is not None:
        return TemporaryError(f"{message} (rate limited for {wait:.0f} s)", may_have_landed=False, wait=wait)
    is_outage = error.status == 400 and GRAPHQL_OUTAGE.search(reason)
    if types & GRAPHQL_RESOURCE_LIMITS or (can_shrink and (is_outage or error.status in (502, 504))):
        return TooHeavyError(message)
    if error.status >= 500 or error.status == 408 or is_outage:
        return TemporaryError(message)
    # GraphQL gives a ruleset's refusal the same type as a missing permission.
    is_forbidden = error.status == 403 or ("FORBIDDEN" in types and "not accessible by" in reason)
    if is_forbidden and not NOT_A_PERMISSION.search(reason):
        return StatusError(f"{message} (the token needs `{permission}`)", 403, permission)
    return StatusError(message, error.status, types=types)


def network_failure(target: str, error: requests.RequestException) -> TemporaryError:
    """Only the kind of error is named: its text may hold a header or a signed address."""
    cause = getattr(error.args[0], "reason", None) if error.args else None
    # urllib3 counts a refused connection and an unknown name as kinds of ConnectTimeoutError.
    never_connected = isinstance(error, requests.ConnectTimeout) or isinstance(cause, ConnectTimeoutError)
    message = f"could not reach {target}: {type(error).__name__}"
    return TemporaryError(message, may_have_landed=not never_connected)


def _errors(data: object) -> list[object]:
    return data["errors"] if isinstance(data, dict) and isinstance(data.get("errors"), list) else []


def _type_of(error: object) -> str:
    match error:
        case {"type": str(kind)} | {"extensions": {"code": str(kind)}}:
            return kind
    return ""


def _reason(data: object) -> str:
    if not isinstance(data, dict):
        return ""
    details = [e.get("message") or e.get("code") if isinstance(e, dict) else e for e in _errors(data)]
    return "; ".join(str(part) for part in (data.get("message"), *details) if part)


def _rate_limit_wait(error: GithubException, reason: str, types: Set[str]) -> float | None:
    says_so = re.search("(?i)rate limit|abuse detection", reason)
    is_limited = error.status == 429 or types & GRAPHQL_RATE_LIMITS or says_so
    if not (error.status == 403 or (is_limited and error.status < 500)):
        return None
    headers = error.headers or {}
    retry_after = headers.get("retry-after", "")
    reset = headers.get("x-ratelimit-reset", "")
    if retry_after.isdecimal():
        return max(float(retry_after), 1)
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(float(reset) - time.time(), 0) + 1
    return RATE_LIMIT_SECONDS if is_limited or retry_after else None
