"""The login under which a token's comments appear."""

from lld_guard.hosts.github.client import Client, ignoring
from lld_guard.hosts.protocol import HostError

DEFAULT_LOGIN = "github-actions[bot]"
INSTALLATION_TOKEN_PREFIX = "ghs_"
REFUSED_OR_UNSUPPORTED = (400, 403, 404, 405, 410, 422)
REFUSAL_TYPES = ("FORBIDDEN", "INSUFFICIENT_SCOPES")


def own_login(client: Client, *, is_installation: bool) -> str:
    """A wrong guess would post a second comment, so an outage is an error and never the default."""
    # REST's `/user` is closed to installation tokens.
    with ignoring(*REFUSED_OR_UNSUPPORTED):
        answer = client.ask("query { viewer { login } }")
        login = ((answer.data or {}).get("viewer") or {}).get("login")
        if login and isinstance(login, str):
            # REST puts the suffix on every App's login; GraphQL does not always.
            is_app = is_installation or f"{login}[bot]" == DEFAULT_LOGIN
            return f"{login.removesuffix('[bot]')}[bot]" if is_app else login
        if not any(e.type in REFUSAL_TYPES or "doesn't exist on type" in e.message for e in answer.errors):
            raise HostError("GitHub did not say whose token this is")
    return DEFAULT_LOGIN
